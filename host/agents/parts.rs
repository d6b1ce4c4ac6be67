//! The pieces of prompt that belong to no one agent.

use std::sync::LazyLock;

use crate::finding::published_classes;

pub const REVIEWER_REPLY: &str = include_str!("../../agents/_parts/reviewer-reply.md");
pub const NEEDS_ANSWERED: &str = include_str!("../../agents/_parts/needs-answered.md");
pub const COMMIT_BY_COMMIT: &str = include_str!("../../agents/_parts/commit-by-commit.md");
pub const PAST_MISTAKES: &str = include_str!("../../agents/_parts/past-mistakes.md");
pub const FINAL_MESSAGE: &str = include_str!("../../agents/_parts/final-message.md");
pub const ACROSS_CHUNKS: &str = include_str!("../../agents/_parts/across-chunks.md");

/// What every reviewer is told first.
pub static SYSTEM: LazyLock<String> = LazyLock::new(|| {
    let rows = published_classes().map(|(name, _)| name);
    include_str!("../../agents/_parts/system.md")
        .replace("{classes}", &rows.collect::<Vec<_>>().join(", "))
});
