//! The findings of the last review, so that `overturn M1` knows what is meant.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Case, Project};
use crate::digest;

const FOLDER: &str = "last-review";

impl Project {
    pub fn save_last_review(&self, worktree: &Path, cases: &[Case]) -> Result<()> {
        self.replace(&per_worktree(FOLDER, worktree), &serde_json::to_string(cases)?)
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
