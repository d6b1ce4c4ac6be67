//! Findings in a document: where they are, how they are shown, and what can be done with them.

pub mod actions;
pub mod backlog;
pub mod carry;
pub mod diagnostics;
pub mod drift;
pub mod gates;
pub mod hover;
mod mark;
mod note;
pub mod rulings;

pub use mark::{MOST_MARKS, Mark, Raised};
pub use note::Note;
