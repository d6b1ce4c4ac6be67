//! What steers the review of a pull request: its base commit, and never its own files.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Session;
use crate::disk::{self, Files};
use crate::git::{CommitFiles, Tracked, Workspace};
use crate::state::STATE_FOLDER;

/// The base commit, and beside it the project's records that are on disk and in no commit.
struct BaseFiles {
    commit: CommitFiles,
    workspace: Arc<Workspace>,
    tracked: Tracked,
}

impl Session {
    /// From now on, settings, agents, rules, plugins, instructions and memory are the commit's.
    pub fn steer_from(&mut self, commit: &str) -> Result<()> {
        let (workspace, repository) = (self.workspace.clone(), self.workspace.repository()?);
        let tracked = repository.tracked_in(STATE_FOLDER)?;
        workspace.steering_commit.set(commit.into()).map_err(|_| anyhow!("there are two bases"))?;
        let commit = CommitFiles::new(&workspace, commit);
        self.base = Some(Arc::new(BaseFiles { commit, workspace, tracked }));
        Ok(())
    }

    /// The repository's files that steer a review.
    pub fn steering(&self) -> Arc<dyn Files> {
        self.base.clone().unwrap_or_else(|| Arc::new(self.workspace.root.clone()))
    }
}

impl BaseFiles {
    /// Whether it is in a project's folder, and did not come with the checkout.
    fn is_record(&self, relative: &Path) -> bool {
        relative.starts_with(STATE_FOLDER)
            && relative.components().count() > 2
            && !self.tracked.holds(relative)
    }
}

impl Files for BaseFiles {
    fn read(&self, relative: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
        match self.commit.read(relative, limit)? {
            None if self.is_record(relative) => {
                disk::read(self.workspace.main_root(), relative, limit)
            }
            committed => Ok(committed),
        }
    }

    fn list(&self, relative: &Path) -> io::Result<Vec<String>> {
        let mut names = self.commit.list(relative)?;
        if self.is_record(relative) {
            let on_disk = disk::list(self.workspace.main_root(), relative)?.into_iter();
            names.extend(on_disk.filter(|name| self.is_record(&relative.join(name))));
            names.sort();
            names.dedup();
        }
        Ok(names)
    }
}
