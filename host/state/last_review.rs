//! The findings of the last review, so that `overturn M1` knows what is meant.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Case, Project};
use crate::digest;
use crate::disk::{self, Found};

const FOLDER: &str = "last-review";

impl Project {
    pub fn save_last_review(&self, worktree: &Path, cases: &[Case]) -> Result<()> {
        let name = per_worktree(FOLDER, worktree);
        // An older record would give the ids that were just printed to other findings.
        self.replace(&name, &serde_json::to_string(cases)?).inspect_err(|_| {
            if let Ok(Found::File(_)) = disk::find(&self.root, &self.relative(&name)) {
                let _ = std::fs::remove_file(self.path(&name));
            }
        })
    }

    pub fn last_review(&self, worktree: &Path) -> Result<Vec<Case>> {
        let text = self.read(&per_worktree(FOLDER, worktree))?;
        let cases = if text.is_empty() { Ok(Vec::new()) } else { serde_json::from_str(&text) };
        cases.context("the record of the last review is damaged. Run `squad-host review` again")
    }
}

/// Each working tree has its own.
pub(super) fn per_worktree(folder: &str, worktree: &Path) -> String {
    format!("{folder}/{:.16}.json", digest::of(worktree.as_os_str().as_encoded_bytes()))
}
