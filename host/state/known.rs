//! The repositories that this user has had reviewed: a file each, so that no writer needs a lock.

use std::path::{Path, PathBuf};

use super::{UserFolders, write};
use crate::{digest, disk};

const FOLDER: &str = "projects";
const PATH_BYTES: usize = 1 << 20;

impl UserFolders {
    /// A home that cannot be written to only makes reports cover less.
    pub fn remember_repository(&self, root: &Path) {
        let root = root.as_os_str().as_encoded_bytes();
        let record = self.data.join(FOLDER).join(digest::of(root));
        if !record.exists() {
            let _ = write::replace(&record, &[root]);
        }
    }

    /// Some may be gone.
    pub fn known_repositories(&self) -> Vec<PathBuf> {
        let records = self.data.join(FOLDER).read_dir().into_iter().flatten().flatten();
        let paths = records.filter_map(|record| disk::read_own(&record.path(), PATH_BYTES).ok()?);
        paths.map(|path| disk::path_from_bytes(&path)).filter(|path| path.is_absolute()).collect()
    }
}
