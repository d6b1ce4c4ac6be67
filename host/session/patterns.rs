//! Which pattern library is in effect.

use anyhow::Result;

use super::Session;
use crate::state::{PatternHome, PatternLibrary};

impl Session {
    /// That of the current folder, else of the repository's root, else the user's.
    pub fn pattern_library(&self) -> Result<PatternLibrary> {
        let folders = [self.folder.as_path(), &self.workspace.root];
        PatternLibrary::load(PatternHome::among(&folders, self.user.as_ref()))
    }
}
