use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Lines that the change replaced, counted from 1. An empty side sits just before its start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// Lines are compared without their ends, so appending to a file that lacks a final line end does
/// not touch its last line.
pub(super) fn diff(old: &str, new: &str) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.split_terminator('\n'));
    input.update_after(new.split_terminator('\n'));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let from_one = |lines: Range<u32>| lines.start + 1..lines.end + 1;
    diff.hunks()
        .map(|hunk| Hunk { old: from_one(hunk.before), new: from_one(hunk.after) })
        .collect()
}

/// Hunks in which the selected lines count as added.
pub(super) fn select(selection: &[Range<u32>], line_count: u32) -> Vec<Hunk> {
    let mut selection = selection.to_vec();
    selection.sort_by_key(|lines| lines.start);
    let mut hunks: Vec<Hunk> = Vec::new();
    for lines in selection {
        let new = lines.start..lines.end.min(line_count + 1);
        match hunks.last_mut() {
            _ if new.is_empty() => {}
            Some(last) if new.start <= last.new.end => last.new.end = last.new.end.max(new.end),
            _ => hunks.push(Hunk { old: new.start..new.start, new }),
        }
    }
    hunks
}
