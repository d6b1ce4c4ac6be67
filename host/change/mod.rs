//! A change as plain data: its files, their two sides, and the lines that differ.

mod content;
mod file;
mod hunk;
mod kind;
pub mod limits;
mod origin;
mod shift;
mod splice;
mod text;
mod words;

use std::path::Path;
use std::sync::Arc;

pub use content::Content;
pub use file::{ChangedFile, LeftOut, Status, Versions};
pub use hunk::Hunk;
pub use kind::FileKind;
pub use origin::Origin;
pub use shift::{Edit, Shift};
pub use splice::splice;
pub use text::{Text, decode, occurrences};

pub struct Change {
    /// What was compared with what, for people.
    pub description: String,
    /// Sorted by path.
    pub files: Vec<Arc<ChangedFile>>,
    /// Oldest first.
    pub commits: Vec<Commit>,
    pub surroundings: Arc<dyn Surroundings>,
    pub branch: Option<String>,
    /// The newest commit that the change holds or builds on.
    pub head: Option<String>,
    /// What the user should know about how the change was read.
    pub notices: Vec<String>,
}

impl Change {
    pub fn file(&self, path: &str) -> Option<&Arc<ChangedFile>> {
        self.files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
            .map(|index| &self.files[index])
    }
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub sha: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Old,
    New,
}

/// Any file of the repository, before or after the change.
pub trait Surroundings: Send + Sync {
    /// Gives nothing for a file that is missing, not text, too large, or ignored by git.
    fn read(&self, path: &str, side: Side) -> Option<Text>;

    /// A file that steers the review: as a pull request's base has it, or else from the new side.
    fn read_steering(&self, path: &str) -> Option<Text>;

    /// The files after the change, sorted.
    fn paths(&self) -> Vec<String>;

    /// The id of the content after the change, if git has it. Equal ids mean equal text.
    fn content_id(&self, path: &str) -> Option<&str>;

    fn root(&self) -> &Path;

    /// Each old and new path, commit by commit and then for the change as a whole, even if the
    /// review was narrowed to other files.
    fn renames(&self) -> Vec<(String, String)>;
}
