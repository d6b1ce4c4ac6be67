//! Where the events are.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::disk::{self, Found};
use crate::insight::projects;
use crate::session::Session;
use crate::state::STATE_FOLDER;
use crate::state::events::EVENTS_FILE;

/// A project's `squad-metrics.jsonl`, which may not exist yet.
#[derive(Clone, PartialEq, Eq)]
pub struct Log {
    /// The name of its folder.
    pub project: String,
    /// Nothing for one of Review Squad's, whose folder is named after a path.
    pub repository: Option<PathBuf>,
    root: PathBuf,
    relative: PathBuf,
}

impl Log {
    /// Those of the projects below `roots`, or else of the known ones, and Review Squad's.
    pub fn find(session: &Session, roots: &[PathBuf]) -> Result<Vec<Self>> {
        let own = projects::below_or_known(session, roots)?.into_iter().map(|project| Self {
            relative: Path::new(STATE_FOLDER).join(&project.name).join(EVENTS_FILE),
            repository: Some(project.root.clone()),
            project: project.name,
            root: project.root,
        });
        let mut logs: Vec<Self> = own.collect();
        if let Some(folder) = session.user.as_ref().map(|user| user.home.join(".claude/projects")) {
            let names = disk::list(&folder, Path::new("")).unwrap_or_default().into_iter();
            let theirs = names.map(|project| Self {
                root: folder.join(&project).join("memory"),
                relative: EVENTS_FILE.into(),
                repository: None,
                project,
            });
            logs.extend(theirs.filter(|log| log.path().exists()));
        }
        Ok(logs)
    }

    pub fn path(&self) -> PathBuf {
        self.root.join(&self.relative)
    }

    /// Nothing if it does not exist.
    pub fn open(&self) -> io::Result<Option<File>> {
        match disk::find(&self.root, &self.relative)? {
            Found::File(file) => Ok(Some(file)),
            Found::Missing => Ok(None),
            Found::Folder => Err(io::Error::other("it is a folder")),
            Found::Symlink => Err(disk::behind_link()),
        }
    }
}
