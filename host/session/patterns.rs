//! Which pattern library is in effect.

use std::path::Path;

use anyhow::Result;

use super::Session;
use crate::state::{Pattern, PatternHome, PatternLibrary};

impl Session {
    /// That of the current folder, else of the repository's root, else the user's.
    pub fn pattern_library(&self) -> Result<PatternLibrary> {
        let folders = [self.folder.as_path(), &self.workspace.root];
        PatternLibrary::load(PatternHome::among(&folders, self.user.as_ref()))
    }

    /// The patterns of that library, except that a pull request is held to those of its base.
    pub(super) fn steering_patterns(&self) -> Result<Vec<Pattern>> {
        let (root, files) = (&self.workspace.root, self.steering());
        for folder in self.folder.strip_prefix(root).into_iter().chain([Path::new("")]) {
            if let Some(patterns) = PatternLibrary::patterns_at(&*files, folder)? {
                return Ok(patterns);
            }
        }
        let own = Some(PatternHome::among(&[], self.user.as_ref()))
            .filter(|home| self.base.is_none() || !home.is_below(root));
        Ok(PatternLibrary::load(own.unwrap_or(PatternHome::Nowhere))?.patterns)
    }
}
