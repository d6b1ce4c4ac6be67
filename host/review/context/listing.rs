//! Code with a gutter: a changed file's hunks in their surroundings, or some lines of any file.

use std::collections::HashSet;
use std::ops::Range;

use super::Document;
use super::index::words;
use crate::change::{ChangedFile, FileKind, Hunk, Text};
use crate::syntax::Definition;

const WHOLE_FILE_LINES: u32 = 60;
const WHOLE_FUNCTION_LINES: usize = 120;
/// Around a hunk in a function that is too long to show, or in no function.
const WIDE_MARGIN: u32 = 15;
pub(super) const MARGIN: u32 = 3;
const HEADER_LINES: u32 = 2;
const COMMENT_LINES: u32 = 6;
const IMPORT_LINES: usize = 60;
const IMPORT_KEYWORDS: [&str; 9] =
    ["as", "crate", "from", "import", "include", "self", "type", "use", "using"];
/// A row can then be put in any request. The rest of its line follows in further rows.
const ROW_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    /// Each hunk with its function, and the imports that it uses.
    Functions,
    Hunks,
}

#[derive(Default)]
pub struct Listing {
    /// Each with its line end, and the new side's line at which it stands.
    pub rows: Vec<(u32, String)>,
    /// The lines of the new side that it shows, sorted and apart.
    pub shown: Vec<Range<u32>>,
}

impl Listing {
    pub fn of_change(
        file: &ChangedFile,
        old: Option<&Document>,
        new: Option<&Document>,
        width: Width,
    ) -> Self {
        let mut windows: Vec<Range<u32>> =
            file.hunks.iter().map(|hunk| widen(&hunk.new, MARGIN)).collect();
        windows.extend(
            new.filter(|_| width == Width::Functions)
                .map(|new| surroundings(new, &file.hunks))
                .unwrap_or_default(),
        );
        let masked = |document: Option<&Document>| {
            document.map(|document| document.masked.clone()).unwrap_or_default()
        };
        Self::of(&masked(old), &masked(new), &file.hunks, windows)
    }

    pub fn of_lines(document: &Document, windows: Vec<Range<u32>>) -> Self {
        Self::of(&Text::default(), &document.masked, &[], windows)
    }

    fn of(old: &Text, new: &Text, hunks: &[Hunk], windows: Vec<Range<u32>>) -> Self {
        let end = new.line_count() + 1;
        let mut listing = Self {
            rows: Vec::new(),
            shown: merge(
                windows.into_iter().map(|lines| lines.start.min(end)..lines.end.min(end)).collect(),
            ),
        };
        let mut hunks = hunks.iter().peekable();
        let (mut added, mut next_unshown) = (0..0, 1);
        for window in listing.shown.clone() {
            if window.start > next_unshown {
                listing.rows.push((window.start, "⋮\n".into()));
            }
            // One past the window, for lines that were removed after its last.
            for line in window.start..=window.end {
                if let Some(hunk) = hunks.next_if(|hunk| hunk.new.start <= line) {
                    hunk.old
                        .clone()
                        .for_each(|removed| listing.push(line, "-|", old.line(removed)));
                    added = hunk.new.clone();
                }
                if line < window.end {
                    listing.push(
                        line,
                        &format!("{line}{}|", if added.contains(&line) { '+' } else { ' ' }),
                        new.line(line),
                    );
                }
            }
            next_unshown = window.end;
        }
        if next_unshown < end && !listing.rows.is_empty() {
            listing.rows.push((next_unshown, "⋮\n".into()));
        }
        listing
    }

    fn push(&mut self, line: u32, gutter: &str, mut code: &str) {
        loop {
            let (row, rest) = code.split_at(code.floor_char_boundary(ROW_BYTES));
            self.rows.push((line, format!("{gutter}{row}\n")));
            code = rest;
            if code.is_empty() {
                return;
            }
        }
    }

    pub fn text(&self) -> String {
        self.rows.iter().map(|(_, row)| row.as_str()).collect()
    }
}

/// What a reader needs around the hunks.
fn surroundings(new: &Document, hunks: &[Hunk]) -> Vec<Range<u32>> {
    if new.text.line_count() <= WHOLE_FILE_LINES {
        return std::iter::once(1..u32::MAX).collect();
    } else if FileKind::of(&new.path) == FileKind::Prose {
        return Vec::new();
    }
    let outline = new.outline();
    let added =
        hunks.iter().flat_map(|hunk| hunk.new.clone()).flat_map(|line| words(new.text.line(line)));
    let used: HashSet<&str> =
        added.map(|(_, word)| word).filter(|word| !IMPORT_KEYWORDS.contains(word)).collect();
    let is_used = |line: &u32| words(new.text.line(*line)).any(|(_, word)| used.contains(word));
    let imports = outline.imports.iter().flat_map(|lines| {
        // The first and last lines of a list say where its names come from.
        let mut needed: Vec<u32> = lines.clone().filter(is_used).collect();
        needed.extend(
            [lines.start, lines.end - 1]
                .into_iter()
                .filter(|_| lines.clone().any(|line| is_used(&line))),
        );
        needed
    });
    let mut windows: Vec<Range<u32>> =
        imports.take(IMPORT_LINES).map(|line| line..line + 1).collect();
    // A hunk may start in one function and end in another.
    let ends: Vec<u32> = hunks
        .iter()
        .flat_map(|hunk| [hunk.new.start, hunk.new.end.saturating_sub(1).max(hunk.new.start)])
        .collect();
    for (around, line) in outline.around(ends.iter().copied()).into_iter().zip(ends) {
        let fits = |definition: &&&Definition| definition.lines.len() <= WHOLE_FUNCTION_LINES;
        let named = around
            .iter()
            .filter(fits)
            .find(|definition| definition.is_function && !definition.name.is_empty());
        let innermost = around.iter().rev().filter(fits).find(|definition| {
            definition.is_function || definition.lines.len() <= 2 * WIDE_MARGIN as usize
        });
        windows.push(match named.or(innermost) {
            Some(definition) => with_comments(&new.text, &definition.lines),
            None => widen(
                &(line..line + 1),
                if around.iter().any(|definition| definition.is_function) {
                    WIDE_MARGIN
                } else {
                    2 * MARGIN
                },
            ),
        });
        windows.extend(around.iter().map(|definition| header(definition)));
    }
    windows
}

pub(super) fn header(definition: &Definition) -> Range<u32> {
    let lines =
        if definition.is_function && !definition.name.is_empty() { HEADER_LINES } else { 1 };
    definition.lines.start..definition.lines.end.min(definition.lines.start + lines)
}

/// With the comments, attributes and decorators just above.
pub(super) fn with_comments(text: &Text, lines: &Range<u32>) -> Range<u32> {
    let belongs = |line: &u32| {
        ["//", "/*", "*", "#", "@", "["]
            .iter()
            .any(|start| text.line(*line).trim_start().starts_with(start))
    };
    let above = (lines.start.saturating_sub(COMMENT_LINES).max(1)..lines.start).rev();
    above.take_while(belongs).last().unwrap_or(lines.start)..lines.end
}

pub(super) fn widen(lines: &Range<u32>, margin: u32) -> Range<u32> {
    lines.start.saturating_sub(margin).max(1)..lines.end + margin
}

/// Sorts them, and joins those that overlap or leave a gap no longer than its mark.
pub(super) fn merge(mut windows: Vec<Range<u32>>) -> Vec<Range<u32>> {
    windows.sort_by_key(|lines| lines.start);
    windows.dedup_by(|later, kept| {
        let joins = later.start <= kept.end.saturating_add(1);
        kept.end = if joins { kept.end.max(later.end) } else { kept.end };
        joins
    });
    windows
}
