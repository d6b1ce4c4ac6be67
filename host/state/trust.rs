use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::{UserFolders, write};
use crate::digest;
use crate::settings::Risky;

/// What the user has trusted one repository with: a file for each set of values, so that
/// switching between branches does not ask again, and no writer replaces another's record.
pub struct TrustStore {
    repository: PathBuf,
    pub folder: PathBuf,
}

impl TrustStore {
    pub fn new(user: &UserFolders, repository: &Path) -> Self {
        let folder =
            user.data.join("trust").join(digest::of(repository.as_os_str().as_encoded_bytes()));
        Self { repository: repository.to_owned(), folder }
    }

    pub fn allows(&self, risky: &Risky) -> bool {
        self.record(risky).is_file()
    }

    /// The record holds no value of a setting, since one may be a credential.
    pub fn allow(&self, risky: &Risky) -> Result<()> {
        let record = json!({ "repository": self.repository.to_string_lossy(), "keys": risky.keys().collect::<Vec<_>>() });
        write::replace(&self.record(risky), &[record.to_string().as_bytes(), b"\n"])
            .with_context(|| format!("cannot record trust in {}", self.folder.display()))
    }

    /// Whether there was anything to revoke.
    pub fn revoke(&self) -> Result<bool> {
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            removed => removed
                .map(|()| true)
                .with_context(|| format!("cannot remove {}", self.folder.display())),
        }
    }

    fn record(&self, risky: &Risky) -> PathBuf {
        self.folder.join(format!("{}.json", risky.hash()))
    }
}
