use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::Repository;

/// The folder that paths are relative to: a repository, or any folder outside git.
pub struct Workspace {
    pub root: PathBuf,
    /// The base of the pull request under review. Without one, the change steers its own review.
    pub steering_commit: OnceLock<String>,
    repository: Option<Repository>,
}

impl Workspace {
    /// The repository that holds `folder`, else `folder` itself, which must be canonical.
    pub fn around(folder: &Path) -> Result<Self> {
        let repository = Repository::discover(folder)?;
        let root = repository.as_ref().map_or(folder, |repository| &repository.root).to_owned();
        Ok(Self { root, repository, steering_commit: OnceLock::new() })
    }

    pub fn repository(&self) -> Result<&Repository> {
        self.repository.as_ref().ok_or_else(|| {
            anyhow!(
                "{} is not in a git repository. Name the files or folders to review, as in `squad-host review .`",
                self.root.display()
            )
        })
    }

    pub fn is_working_tree(&self) -> bool {
        self.repository.as_ref().is_some_and(|repository| repository.has_working_tree)
    }

    /// The main working tree, which linked worktrees share their project and trust with.
    pub fn main_root(&self) -> &Path {
        let common_dir = self.repository.as_ref().map(|repository| &repository.common_dir);
        common_dir
            .filter(|dir| dir.ends_with(".git"))
            .and_then(|dir| dir.parent())
            .unwrap_or(&self.root)
    }

    /// An absolute path as seen from the root, if it is below it.
    pub fn relative(&self, path: &Path) -> Option<PathBuf> {
        // The root may be reached through a link, as `/tmp` is on macOS. Links below it stay.
        let is_root = |folder: &&Path| {
            *folder == self.root || folder.canonicalize().is_ok_and(|real| real == self.root)
        };
        let root = path.ancestors().filter(is_root).last()?;
        path.strip_prefix(root).ok().map(Path::to_owned)
    }
}

/// `folder/path` with `.` and `..` resolved as text, as git resolves them.
pub fn absolute(folder: &Path, path: &Path) -> PathBuf {
    let mut absolute = PathBuf::new();
    for component in folder.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(absolute.pop()),
            other => absolute.push(other),
        }
    }
    absolute
}
