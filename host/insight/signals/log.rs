//! Where the events are.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::record::NAME_BYTES;
use crate::disk;
use crate::insight::clones::with_clones;
use crate::insight::projects;
use crate::session::Session;
use crate::state::events::EVENTS_FILE;

/// A project's `squad-metrics.jsonl`, which may not exist yet.
#[derive(Clone, PartialEq, Eq)]
pub struct Log {
    /// The name of its folder, or of the first among its clones.
    pub project: String,
    /// Nothing for one of Review Squad's, whose folder is named after a path.
    pub repository: Option<PathBuf>,
    root: PathBuf,
    relative: PathBuf,
    /// For one of Review Squad's: by each name of a project in lower case, the one that it goes by.
    names: Arc<HashMap<String, String>>,
}

impl Log {
    /// Those of the projects below `roots`, or else of the known ones, and Review Squad's.
    pub fn find(session: &Session, roots: &[PathBuf]) -> Result<Vec<Self>> {
        let found = projects::below_or_known(session, roots)?;
        let (mut logs, mut names) = (Vec::new(), HashMap::new());
        for clones in with_clones(found.iter().collect()) {
            names.extend(clones.iter().map(|it| (it.name.to_lowercase(), clones[0].name.clone())));
            logs.extend(clones.iter().map(|clone| Self {
                project: clones[0].name.clone(),
                repository: Some(clone.root.clone()),
                root: clone.root.clone(),
                relative: clone.relative(EVENTS_FILE),
                names: Arc::default(),
            }));
        }
        let names = Arc::new(names);
        if let Some(folder) = session.user.as_ref().map(|user| user.home.join(".claude/projects")) {
            let folders = disk::list(&folder, Path::new("")).unwrap_or_default().into_iter();
            let theirs = folders.map(|project| Self {
                root: folder.join(&project).join("memory"),
                relative: EVENTS_FILE.into(),
                repository: None,
                names: names.clone(),
                project,
            });
            logs.extend(theirs.filter(|log| log.path().exists()));
        }
        Ok(logs)
    }

    /// That of a record with this `project` field, which only Review Squad's logs are trusted for.
    pub fn project_of<'a>(&'a self, stated: &'a Value) -> &'a str {
        let is_name = |name: &&str| (1..=NAME_BYTES).contains(&name.len());
        let stated = stated.as_str().filter(|name| self.repository.is_none() && is_name(name));
        let Some(stated) = stated else { return &self.project };
        self.names.get(&stated.to_lowercase()).map_or(stated, String::as_str)
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(&self.relative)
    }

    /// Nothing if it does not exist.
    pub fn open(&self) -> io::Result<Option<File>> {
        disk::open(&self.root, &self.relative)
    }
}
