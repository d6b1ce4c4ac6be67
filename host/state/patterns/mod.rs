//! `squad-patterns/`: the library of mistakes that recur across projects, and the logs beside it.

mod cite;
mod keywords;
mod label;
mod parse;
#[cfg(test)]
mod properties;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

pub use keywords::Keywords;

use super::project::LockedLog;
use super::{UserFolders, write};
use crate::change::{Text, decode};
use crate::disk::{self, Files};

const PATTERNS_FOLDER: &str = "squad-patterns";
pub const LEARNINGS_LOG: &str = ".learnings-log.jsonl";
/// In use until there is a file, which starts as a copy of it.
pub const STARTING_LIBRARY: &str = include_str!("../../../agents/_patterns/recurring-blockers.md");
const LIBRARY_FILE: &str = "recurring-blockers.md";
const LIBRARY_BYTES: usize = 16 << 20;
const LOG_BYTES: usize = 1 << 30;

pub struct PatternLibrary {
    pub patterns: Vec<Pattern>,
    /// Nothing while the starting library is in use.
    pub path: Option<PathBuf>,
    home: PatternHome,
    bytes: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Pattern {
    /// Without its number.
    pub title: String,
    /// The Markdown under its heading, without its citations.
    pub text: String,
    /// The `Pattern:` paragraph, else the first.
    pub description: String,
    /// As written, which may be a sentence. Empty if there is none.
    pub classification: String,
    pub keywords: Vec<String>,
    pub citations: Vec<Citation>,
    #[serde(skip)]
    opening: cite::Opening,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Citation {
    pub project: String,
    pub dates: String,
    pub summary: String,
}

/// The folder that holds a `squad-patterns`, or will.
#[derive(Clone)]
pub enum PatternHome {
    /// No link below it is followed.
    Repository(PathBuf),
    /// Its files may be links into the user's dotfiles.
    User(PathBuf),
    /// The account has no home folder.
    Nowhere,
}

impl PatternHome {
    /// The first of `folders` that has a `squad-patterns`, else the user's.
    pub fn among(folders: &[&Path], user: Option<&UserFolders>) -> Self {
        let has_one = |folder: &&&Path| folder.join(PATTERNS_FOLDER).is_dir();
        match (folders.iter().find(has_one), user) {
            (Some(folder), _) => Self::Repository(folder.to_path_buf()),
            (None, Some(user)) => Self::User(user.data.clone()),
            (None, None) => Self::Nowhere,
        }
    }

    /// Whether a checkout in `root` could have brought it along.
    pub fn is_below(&self, root: &Path) -> bool {
        let path = self.path(LIBRARY_FILE);
        path.ancestors().filter_map(|part| part.canonicalize().ok()).any(|it| it.starts_with(root))
    }

    /// A root, and the path below it in which no link is followed.
    fn place(&self, name: &str) -> io::Result<(PathBuf, PathBuf)> {
        match self {
            Self::Repository(root) => Ok((root.clone(), Path::new(PATTERNS_FOLDER).join(name))),
            Self::User(data) => {
                let folder = data.join(PATTERNS_FOLDER);
                let real = folder.join(name).canonicalize().ok();
                let split = |real: PathBuf| Some((real.parent()?.into(), real.file_name()?.into()));
                Ok(real.and_then(split).unwrap_or((folder, name.into())))
            }
            Self::Nowhere => Err(io::Error::other(
                "there is no home folder to keep it in. Set HOME, or make that folder here",
            )),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        match self {
            Self::Repository(root) | Self::User(root) => root.join(PATTERNS_FOLDER).join(name),
            Self::Nowhere => Path::new(PATTERNS_FOLDER).join(name),
        }
    }

    fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let Ok((root, relative)) = self.place(name) else { return Ok(None) };
        disk::read(&root, &relative, limit)
            .with_context(|| format!("cannot read {}", self.path(name).display()))
    }

    fn lock(&self, name: &str) -> Result<LockedLog> {
        let path = self.place(name).and_then(|(root, relative)| write::prepare(&root, &relative));
        LockedLog::open(path, self.path(name).display().to_string())
    }
}

impl PatternLibrary {
    pub fn load(home: PatternHome) -> Result<Self> {
        let bytes = home.read(LIBRARY_FILE, LIBRARY_BYTES)?;
        Ok(Self {
            patterns: patterns_in(bytes.as_deref().unwrap_or(STARTING_LIBRARY.as_bytes())),
            path: bytes.as_ref().map(|_| home.path(LIBRARY_FILE)),
            home,
            bytes,
        })
    }

    /// The patterns of the library in `folder` of a tree of files, if it has one.
    pub fn patterns_at(files: &dyn Files, folder: &Path) -> Result<Option<Vec<Pattern>>> {
        let relative = folder.join(PATTERNS_FOLDER).join(LIBRARY_FILE);
        let bytes = files
            .read(&relative, LIBRARY_BYTES)
            .with_context(|| format!("cannot read {}", relative.display()))?;
        Ok(bytes.as_deref().map(patterns_in))
    }

    /// Where the file is, or where the first citation will put it.
    pub fn destination(&self) -> PathBuf {
        self.home.path(LIBRARY_FILE)
    }

    /// A missing log is empty.
    pub fn read_log(&self, name: &str) -> Result<Text> {
        Ok(Text::new(&decode(&self.home.read(name, LOG_BYTES)?.unwrap_or_default())))
    }

    pub fn append_log(&self, name: &str, line: String) -> Result<()> {
        self.home.lock(name)?.append([line])
    }

    /// The library as it is now, which no other run changes until the log is dropped. The log bears
    /// the lock because the library's own file is replaced whole.
    pub fn lock(self) -> Result<(Self, LockedLog)> {
        let log = self.home.lock(LEARNINGS_LOG)?;
        Ok((Self::load(self.home)?, log))
    }

    /// Nothing while the starting library is in use.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// The bytes of the file with more citations. `additions` has those of each pattern, in order.
    pub fn citing(&self, additions: &[Vec<Citation>]) -> Result<Vec<u8>> {
        cite::add(self.bytes().unwrap_or(STARTING_LIBRARY.as_bytes()), &self.patterns, additions)
            .with_context(|| format!("cannot add to {}", self.destination().display()))
    }

    pub fn replace(&self, bytes: &[u8]) -> Result<()> {
        let place = self.home.place(LIBRARY_FILE);
        place
            .and_then(|(root, relative)| write::replace_in_repository(&root, &relative, bytes))
            .with_context(|| format!("cannot write {}", self.destination().display()))
    }
}

impl Pattern {
    pub fn cites(&self, project: &str) -> bool {
        let project = project.to_lowercase();
        self.citations.iter().any(|citation| citation.project.to_lowercase() == project)
    }
}

fn patterns_in(bytes: &[u8]) -> Vec<Pattern> {
    parse::patterns(&decode(bytes).replace("\r\n", "\n").replace('\r', "\n"))
}
