//! What steers the review of a pull request: its base commit, and never its own files.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Session;
use crate::disk::{self, Files};
use crate::git::{CommitFiles, Workspace};
use crate::state::STATE_FOLDER;

/// The base commit, and beside it the project's records that are on disk and in no commit.
struct BaseFiles {
    commit: CommitFiles,
    workspace: Arc<Workspace>,
    /// In lower case, as a file system may ignore case.
    tracked: HashSet<String>,
}

impl Session {
    /// From now on, settings, agents, rules, plugins, instructions and memory are the commit's.
    pub fn steer_from(&mut self, commit: &str) -> Result<()> {
        let (workspace, repository) = (self.workspace.clone(), self.workspace.repository()?);
        let tracked = repository.tracked()?.into_iter().map(|path| fold_case(&path));
        let tracked = tracked.filter(|path| path.starts_with(STATE_FOLDER)).collect();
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
        let is_tracked = |path: &Path| self.tracked.contains(&fold_case(&disk::report_name(path)));
        relative.starts_with(STATE_FOLDER)
            && relative.components().count() > 2
            && !relative.ancestors().any(is_tracked)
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

/// Through upper case, so that `ſ` is `s`.
fn fold_case(path: &str) -> String {
    path.to_uppercase().to_lowercase()
}
