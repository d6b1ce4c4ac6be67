//! Converts to and from the records that all worlds share.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::bindings::types;
use crate::change::{ChangedFile, FileKind, Hunk, Origin, Status, Text};

pub(super) fn changed_file(file: &ChangedFile) -> types::ChangedFile {
    let hunk = |Hunk { old, new }: &Hunk| types::Hunk {
        old_start: old.start,
        old_count: old.end - old.start,
        new_start: new.start,
        new_count: new.end - new.start,
    };
    types::ChangedFile {
        path: file.path.clone(),
        old_path: file.old_path.clone(),
        status: match file.status {
            Status::Added => types::Status::Added,
            Status::Modified => types::Status::Modified,
            Status::Deleted => types::Status::Deleted,
            Status::Renamed => types::Status::Renamed,
        },
        kind: match file.kind {
            FileKind::Code => types::FileKind::Code,
            FileKind::Config => types::FileKind::Config,
            FileKind::Data => types::FileKind::Data,
            FileKind::Prose => types::FileKind::Prose,
            FileKind::Other => types::FileKind::Other,
        },
        origin: match file.origin {
            Origin::Authored => types::Origin::Authored,
            Origin::Lockfile => types::Origin::Lockfile,
            Origin::Generated => types::Origin::Generated,
            Origin::Vendored => types::Origin::Vendored,
        },
        hunks: file.hunks.iter().map(hunk).collect(),
    }
}

pub(super) fn span(text: &Text, bytes: &Range<usize>) -> types::Span {
    let position = |offset: usize| {
        let line = text.line_at(offset);
        let whole = text.line_range(line);
        types::Position { line, column: (offset.min(whole.end) - whole.start) as u32 }
    };
    types::Span { start: position(bytes.start), end: position(bytes.end) }
}

/// Fails unless the span lies in the text.
pub(super) fn bytes(text: &Text, span: types::Span) -> Result<Range<usize>> {
    let offset = |types::Position { line, column }| {
        let lines = text.line_count();
        text.offset(line, column).with_context(|| {
            format!("there is no line {line}, column {column} in a file of {lines} lines")
        })
    };
    let bytes = offset(span.start)?..offset(span.end)?;
    ensure!(
        span.start.line <= text.line_count().max(1),
        "line {} is past the end of the file",
        span.start.line
    );
    ensure!(bytes.start <= bytes.end, "a span ends before it starts");
    Ok(bytes)
}
