//! What steers the review of a pull request: its base commit, and never its own files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Session;
use crate::disk::Files;
use crate::git::{CommitFiles, Tracked, fold_case};
use crate::settings::REPOSITORY_FILE;
use crate::state::STATE_FOLDER;

/// In the git folder, which no commit can write to.
const SHELTER: &str = "squad-host";

/// The base commit, and beside it the project's records that are on disk and in no commit.
struct BaseFiles {
    commit: CommitFiles,
    main_root: PathBuf,
    tracked: Tracked,
    shelter: Option<PathBuf>,
}

impl Session {
    /// From now on, settings, agents, rules, plugins, instructions and memory are the commit's.
    pub fn steer_from(&mut self, commit: &str) -> Result<()> {
        let (workspace, repository) = (self.workspace.clone(), self.workspace.repository()?);
        let tracked = repository.tracked_in(STATE_FOLDER)?;
        workspace.steering_commit.set(commit.into()).map_err(|_| anyhow!("there are two bases"))?;
        let commit = CommitFiles::new(&workspace, commit);
        let is_in_the_way = |path: &String| {
            Path::new(&fold_case(path)).starts_with(STATE_FOLDER)
                && path != REPOSITORY_FILE
                && !commit.holds(Path::new(path))
        };
        self.shelter = (repository.tracked()?.iter().any(is_in_the_way))
            .then(|| repository.common_dir.join(SHELTER));
        let (main_root, shelter) = (workspace.main_root().to_owned(), self.shelter.clone());
        self.base = Some(Arc::new(BaseFiles { commit, main_root, tracked, shelter }));
        Ok(())
    }

    /// What the project's folder is below.
    pub fn records_root(&self) -> &Path {
        self.shelter.as_deref().unwrap_or(self.workspace.main_root())
    }

    /// The repository's files that steer a review.
    pub fn steering(&self) -> Arc<dyn Files> {
        self.base.clone().unwrap_or_else(|| Arc::new(self.workspace.root.clone()))
    }
}

impl BaseFiles {
    /// Where to look for it, if it is in a project's folder: never among what came with the checkout.
    fn roots_of(&self, relative: &Path) -> impl Iterator<Item = &PathBuf> {
        let is_record = relative.starts_with(STATE_FOLDER) && relative.components().count() > 2;
        let own = (!self.tracked.holds(relative)).then_some(&self.main_root);
        self.shelter.iter().chain(own).filter(move |_| is_record)
    }
}

impl Files for BaseFiles {
    fn read(&self, relative: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let on_disk = self.roots_of(relative).map(|root| root.read(relative, limit));
        let mut all = [self.commit.read(relative, limit)].into_iter().chain(on_disk);
        all.find_map(Result::transpose).transpose()
    }

    fn list(&self, relative: &Path) -> io::Result<Vec<String>> {
        let mut names = self.commit.list(relative)?;
        for root in self.roots_of(relative) {
            let counts = |name: &String| self.roots_of(&relative.join(name)).any(|it| it == root);
            names.extend(root.list(relative)?.into_iter().filter(counts));
        }
        names.sort();
        names.dedup();
        Ok(names)
    }
}
