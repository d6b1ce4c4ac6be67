//! A finding, fastened to bytes of a buffer.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use crate::change::{Shift, Text};
use crate::finding::Finding;
use crate::lsp::text::Snapshot;

/// Each keystroke moves them all. The least serious are left out.
pub const MOST_MARKS: usize = 1000;
/// Longer lines are not remembered, since minified code would be copied for each finding.
const LINES_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub struct Raised {
    pub finding: Finding,
    pub overturned_because: Option<String>,
    /// The whole lines that it was raised on, which its fix replaces.
    pub lines: Option<String>,
    /// Its fingerprint among the root's kept findings, once it has been seen there.
    pub kept_as: Option<String>,
}

#[derive(Clone)]
pub struct Mark {
    pub raised: Arc<Raised>,
    pub bytes: Range<usize>,
    /// For each related place, its offset if it is in the same file.
    pub related: Vec<Option<usize>>,
}

impl From<Finding> for Raised {
    fn from(finding: Finding) -> Self {
        Self { finding, overturned_because: None, lines: None, kept_as: None }
    }
}

impl Mark {
    /// Those whose code is still in the snapshot. One with no line goes at the top.
    pub fn place(
        all: impl IntoIterator<Item = impl Into<Raised>>,
        snapshot: &Snapshot,
    ) -> Vec<Self> {
        let mut all: Vec<Raised> = all.into_iter().map(Into::into).collect();
        all.sort_by_key(|raised| Reverse(raised.finding.severity));
        all.truncate(MOST_MARKS);
        let mut latest = (snapshot.text.clone(), Shift::default());
        let place = |mut raised: Raised| {
            let found = raised.finding.bytes().zip(raised.finding.source.take());
            let Some((bytes, source)) = found else {
                return Some(Self { raised: Arc::new(raised), bytes: 0..0, related: Vec::new() });
            };
            if latest.0 != source {
                latest = (source.clone(), Shift::between(&source, &snapshot.text));
            }
            let in_buffer = |line| {
                let at = latest.1.offset(start_of(&source, line));
                snapshot.in_buffer(&(at..at)).start
            };
            let finding = &raised.finding;
            let related = (finding.related.iter())
                .map(|related| (related.file == finding.file).then(|| in_buffer(related.line)))
                .collect();
            let lines = &source[source.bytes_of(&source.lines_of(&bytes))];
            raised.lines = (lines.len() <= LINES_BYTES).then(|| lines.to_owned());
            let bytes = snapshot.in_buffer(&latest.1.range(&bytes)?);
            Some(Self { raised: Arc::new(raised), bytes, related })
        };
        all.into_iter().filter_map(place).collect()
    }

    pub fn finding(&self) -> &Finding {
        &self.raised.finding
    }

    /// Whether its code is still there.
    pub fn follow(&mut self, shift: &Shift) -> bool {
        self.related.iter_mut().flatten().for_each(|offset| *offset = shift.offset(*offset));
        self.finding().line.is_none()
            || shift.range(&self.bytes).map(|bytes| self.bytes = bytes).is_some()
    }

    pub fn all_after(mut marks: Vec<Self>, shift: &Shift) -> Vec<Self> {
        marks.retain_mut(|mark| mark.follow(shift));
        marks
    }

    /// The bytes of the buffer to replace and their new text, unless its lines have been edited.
    pub fn fix(&self, snapshot: &Snapshot) -> Option<(Range<usize>, &str)> {
        let (fix, lines) = (self.finding().fix.as_ref()?, snapshot.lines_around(&self.bytes));
        (snapshot.text[lines.clone()] == *self.raised.lines.as_ref()?)
            .then(|| (snapshot.in_buffer(&lines), fix.as_str()))
    }
}

fn start_of(text: &Text, line: u32) -> usize {
    text.line_range(line.min(text.line_count()).max(1)).start
}
