//! Renders a report. A format is one file, and none decides the exit code.

mod annotation;
pub mod comment;
mod escape;
mod facts;
mod github;
mod gitlab;
mod markdown;
mod page;
#[cfg(test)]
mod properties;
mod prose;
mod rdjson;
mod sarif;
mod tag;
mod text;

use clap::ValueEnum;

pub use escape::{code_block, code_span, markdown_prose, one_line, printable, without_commands};
pub use github::{step_summary, workflow_annotations};
pub use page::{Layout, Page};
pub use prose::markdown_blocks;
pub use tag::read_tag;

use crate::review::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Sarif,
    Github,
    Gitlab,
    Rdjson,
}

/// What the text format is written to.
#[derive(Clone, Copy)]
pub struct Screen {
    pub color: bool,
    pub columns: usize,
}

impl Screen {
    /// A file or a pipe.
    pub const PLAIN: Self = Self { color: false, columns: 100 };
}

pub fn render(report: &Report, format: Format, screen: Screen) -> String {
    match format {
        Format::Text => text::render(report, screen),
        Format::Markdown => markdown::render(report),
        Format::Json => json(report),
        Format::Sarif => json(&sarif::render(report)),
        Format::Github => github::render(report, screen),
        Format::Gitlab => json(&gitlab::render(report)),
        Format::Rdjson => json(&rdjson::render(report)),
    }
}

pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("reports have only string keys");
    escape::inert_json(&json) + "\n"
}
