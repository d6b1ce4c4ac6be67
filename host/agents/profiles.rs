//! The agents that write code for `dispatch`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Agent, FILE_LIMIT, FOLDER, file, name_of, text_of};
use crate::disk;

const CLAUDE_FOLDER: &str = ".claude/agents";
const BUILT_IN: [(&str, &str); 3] = built_in!(
    "agents": "father-christmas-implement", "jared-implement", "stevey-boy-choi-implement"
);
const PLANNER: &str = include_str!("../../agents/planner.md");

/// Each name, with where its prompt is. Of two with one name, the first counts.
pub struct Profiles(Vec<(String, Place)>);

enum Place {
    BuiltIn(&'static str),
    /// A root, and a path below it in which no link is followed.
    Repository(PathBuf, PathBuf),
    Own(PathBuf),
}

impl Profiles {
    /// The repository's, the built-in ones, and the user's own for Claude Code.
    pub fn find(root: &Path, home: Option<&Path>) -> Result<Self> {
        let mut all = Vec::new();
        for folder in [FOLDER, CLAUDE_FOLDER].map(Path::new) {
            let files = disk::list(root, folder).with_context(|| folder.display().to_string())?;
            let place = |file: &str| Place::Repository(root.to_owned(), folder.join(file));
            all.extend(files.iter().filter_map(|file| Some((name_of(file)?.into(), place(file)))));
        }
        all.extend(BUILT_IN.map(|(name, text)| (name.to_owned(), Place::BuiltIn(text))));
        if let Some(folder) = home.map(|home| home.join(CLAUDE_FOLDER)) {
            let files = disk::list(&folder, Path::new("")).unwrap_or_default();
            let own = |file: &String| Some((name_of(file)?.into(), Place::Own(folder.join(file))));
            all.extend(files.iter().filter_map(own));
        }
        Ok(Self(all))
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.0.iter().map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Nothing if there is no such profile.
    pub fn get(&self, wanted: &str) -> Result<Option<Agent>> {
        let found = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let Some((name, place)) = found else { return Ok(None) };
        let bytes = match place {
            Place::BuiltIn(text) => Ok(Some(text.as_bytes().to_vec())),
            Place::Repository(root, file) => disk::read(root, file, FILE_LIMIT),
            Place::Own(file) => disk::read_own(file, FILE_LIMIT),
        };
        let read = || file::read_loosely(Agent::named(name), &text_of(&bytes?.unwrap_or_default()));
        read().map(Some).with_context(|| format!("the profile `{name}`"))
    }
}

impl Agent {
    pub fn planner() -> Self {
        file::read_loosely(Self::named("planner"), PLANNER).expect("it is built in")
    }

    /// One with no prompt of its own.
    pub fn fork() -> Self {
        Self::named("fork")
    }
}
