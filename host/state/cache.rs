use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::write;
use crate::disk;

const MOST_BYTES: u64 = 256 << 20;
/// What even a small file takes on disk.
const BLOCK_BYTES: u64 = 4096;
const ENTRY_LIMIT: usize = 1 << 30;

/// Values that can be computed again. An entry that is damaged or cannot be written is a miss.
#[derive(Clone, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
}

impl Cache {
    /// A cache in `folder`, or none at all if that is inside `repository`, whose author could
    /// then choose what it holds.
    pub fn outside(folder: PathBuf, repository: Option<&Path>) -> Self {
        let is_inside = |root| {
            folder
                .ancestors()
                .filter_map(|part| part.canonicalize().ok())
                .any(|part| part.starts_with(root))
        };
        Self { folder: (!repository.is_some_and(is_inside)).then_some(folder) }
    }

    /// For what is kept in another form than entries.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        let mut value = disk::read(self.folder.as_ref()?, Path::new(key), ENTRY_LIMIT).ok()??;
        let stored = value.split_off(value.len().checked_sub(Sha256::output_size())?);
        (stored == checksum(key, &value)).then_some(value)
    }

    pub fn put(&self, key: &str, value: &[u8]) {
        if let Some(folder) = &self.folder {
            let _ = write::replace(&folder.join(key), &[value, &checksum(key, value)]);
        }
    }

    /// Why nothing can be put in it, if it is meant to keep anything.
    pub fn fault(&self) -> Option<String> {
        let folder = self.folder.as_ref()?;
        let error =
            fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).err()?;
        Some(format!("cannot write to {}: {error}", folder.display()))
    }

    /// Removes the oldest entries, until the rest are within the bound.
    pub fn prune(&self) {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let measured = entries.filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((
                Reverse(metadata.modified().ok()?),
                metadata.len().next_multiple_of(BLOCK_BYTES),
                entry.path(),
            ))
        });
        let mut newest_first: Vec<_> = measured.collect();
        newest_first.sort();
        let mut total = 0;
        for (_, bytes, path) in newest_first {
            total += bytes;
            if total > MOST_BYTES {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// It covers the key, so that an entry under the wrong name is a miss too.
fn checksum(key: &str, value: &[u8]) -> Vec<u8> {
    Sha256::new().chain_update(key).chain_update(value).finalize().to_vec()
}
