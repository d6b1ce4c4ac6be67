//! The unit that is sent and cached: a changed file, or a part of one that is too large to send whole.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::listing::merge;
use super::{Library, Listing, Reference, Room, Width, block, related};
use crate::change::{ChangedFile, Status};
use crate::digest;

/// A file's related code gets this much for each changed line, within the bounds below.
const RELATED_BYTES_A_LINE: usize = 80;
const RELATED_BYTES: Range<usize> = 2500..7000;

pub struct Piece {
    pub file: Arc<ChangedFile>,
    /// Its block.
    text: String,
    /// The lines of the new side that it spans.
    pub lines: Range<u32>,
    shown: Vec<Range<u32>>,
    references: Vec<Reference>,
    /// A hash of the file's content and of the code shown with it.
    pub identity: String,
}

impl Piece {
    /// Nothing is clipped: every changed line is in one of them.
    pub fn all_of(
        library: &Library,
        file: &Arc<ChangedFile>,
        width: Width,
        room: Room,
    ) -> Vec<Self> {
        let [old, new] = library.sides(file);
        let listing = Listing::of_change(file, old.as_deref(), new.as_deref(), width);
        let is_shown = |line: u32| {
            listing
                .shown
                .get(listing.shown.partition_point(|lines| lines.end <= line))
                .is_some_and(|lines| lines.contains(&line))
        };
        let mut references = if width == Width::Functions {
            related::references(library, file, &is_shown)
        } else {
            Vec::new()
        };
        let earned = file.changed_lines() * RELATED_BYTES_A_LINE;
        let mut left = earned.clamp(RELATED_BYTES.start, RELATED_BYTES.end).min(room.code() / 4);
        references.retain(|reference| {
            left.checked_sub(reference.bytes()).map(|rest| left = rest).is_some()
        });

        let contents =
            [&old, &new].map(|document| document.as_ref().map_or("", |document| &document.text));
        let related: Vec<String> = references.iter().map(Reference::identity).collect();
        let file_identity =
            digest::of_parts(&[&file.path, contents[0], contents[1], &related.join("\0")]);
        let parts = pack(listing.rows.iter().collect(), |(_, row)| row.len(), room.code() * 2 / 3);
        let piece = |(rows, number): (&Vec<&(u32, String)>, usize)| {
            let part = if parts.len() > 1 {
                format!(", part {number} of {}", parts.len())
            } else {
                String::new()
            };
            let text = block(
                "changed-file",
                &format!("{} ({}{part})", file.path, status(file)),
                &rows.iter().map(|(_, row)| row.as_str()).collect::<String>(),
            );
            let lines = rows[0].0..rows[rows.len() - 1].0 + 1;
            let shown = listing
                .shown
                .iter()
                .map(|shown| shown.start.max(lines.start)..shown.end.min(lines.end))
                .filter(|shown| !shown.is_empty())
                .collect();
            let identity = digest::of_parts(&[&file_identity, &text]);
            Self {
                file: file.clone(),
                text,
                lines,
                shown,
                references: references.clone(),
                identity,
            }
        };
        parts.iter().zip(1..).map(piece).collect()
    }

    /// Its path, and the lines that the change adds to it.
    pub fn added_code(&self) -> String {
        let rows = self.text.lines().filter_map(|row| row.split_once('|'));
        let added = rows.filter(|(gutter, _)| gutter.ends_with('+')).map(|(_, code)| code);
        added.chain([self.file.path.as_str()]).flat_map(|line| [line, "\n"]).collect()
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.references.iter().map(Reference::bytes).sum::<usize>()
    }

    /// Their blocks, and then their related code and `more`, with no line shown twice.
    pub fn render(pieces: &[&Self], more: &[Reference]) -> String {
        let mut by_path: BTreeMap<&str, Vec<&Reference>> = BTreeMap::new();
        for reference in pieces.iter().flat_map(|piece| &piece.references).chain(more) {
            by_path.entry(&reference.document.path).or_default().push(reference);
        }
        let related = by_path.into_iter().map(|(path, mut references)| {
            let shown: Vec<_> = pieces
                .iter()
                .filter(|piece| piece.file.path == path)
                .flat_map(|piece| &piece.shown)
                .collect();
            let is_new = |line: &u32| !shown.iter().any(|lines| lines.contains(line));
            references.retain(|reference| {
                reference.lines.iter().flat_map(Clone::clone).any(|line| is_new(&line))
            });
            let Some(first) = references.first() else { return String::new() };
            let lines = references
                .iter()
                .flat_map(|reference| reference.lines.clone())
                .flatten()
                .filter(is_new);
            let notes: BTreeSet<&str> =
                references.iter().map(|reference| reference.note.as_str()).collect();
            let listing = Listing::of_lines(
                &first.document,
                merge(lines.map(|line| line..line + 1).collect()),
            );
            block(
                "related-code",
                &format!("{path} ({})", Vec::from_iter(notes).join(", ")),
                &listing.text(),
            )
        });
        pieces.iter().map(|piece| piece.text.clone()).chain(related).collect()
    }
}

pub(super) fn status(file: &ChangedFile) -> String {
    match (&file.old_path, file.status) {
        (Some(old_path), _) => format!("renamed from {old_path}"),
        (_, Status::Added) => "new".into(),
        (_, Status::Deleted) => "deleted".into(),
        _ => "modified".into(),
    }
}

/// Runs of the items, in order, of about equal size and each within `most` unless one item is not.
pub fn pack<T>(items: Vec<T>, size: impl Fn(&T) -> usize, most: usize) -> Vec<Vec<T>> {
    let total: usize = items.iter().map(&size).sum();
    let even = total.div_ceil(total.div_ceil(most).max(1));
    let (mut runs, mut filled) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        if runs.is_empty() || filled + size(&item) > most || filled >= even.max(1) {
            runs.push(Vec::new());
            filled = 0;
        }
        filled += size(&item);
        runs.last_mut().expect("one was just added").push(item);
    }
    runs
}
