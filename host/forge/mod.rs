//! GitHub and GitLab, as far as the review of a pull request and the backlog need them.

mod api;
mod diff;
mod github;
mod github_repository;
mod gitlab;
mod issues;
#[cfg(test)]
mod properties;

use std::collections::HashMap;

use anyhow::Result;

pub use api::Failure;
pub use diff::FileDiff;
pub use github::GitHub;
pub use gitlab::GitLab;
pub use issues::{Issue, Issues};

/// One pull request, or merge request.
pub trait Forge: Sync {
    fn current(&self) -> Result<Current>;

    /// Those of the conversation and those on lines, each oldest first.
    fn comments(&self) -> Result<Vec<Comment>>;

    fn can_write(&self, author: &Author) -> Result<bool>;

    /// The lines that can take a comment, by the file's new path.
    fn diffs(&self) -> Result<HashMap<String, FileDiff>>;

    /// Adds to the conversation.
    fn say(&self, body: &str) -> Result<()>;

    /// How many comments `comment_on_lines` takes. They land together or not at all.
    fn comments_at_once(&self) -> usize;

    fn comment_on_lines(&self, head: &str, comments: &[&LineComment]) -> Result<()>;

    /// What follows the fence of a suggestion that replaces that many lines.
    fn suggestion_tag(&self, lines: u32) -> String;

    fn edit(&self, comment: &Comment, body: &str) -> Result<()>;

    /// Resolves or reopens the threads that these comments start.
    fn set_resolved(&self, threads: &[(&Comment, bool)]) -> Result<()>;

    fn remove_label(&self, label: &str) -> Result<()>;
}

/// The pull request as it is now, which may be later than the job.
pub struct Current {
    pub head: String,
    pub labels: Vec<String>,
}

pub struct Comment {
    pub id: u64,
    /// The same for a comment and its replies.
    pub thread: String,
    pub author: Author,
    /// It was written with our token.
    pub is_own: bool,
    /// With `\n` line ends.
    pub body: String,
    /// Nothing in the conversation.
    pub path: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Author {
    pub id: u64,
    pub name: String,
}

pub struct LineComment<'a> {
    pub path: &'a str,
    pub diff: &'a FileDiff,
    /// On the new side, and in one hunk of `diff`.
    pub first_line: u32,
    pub last_line: u32,
    pub body: String,
}
