//! The forge's own hunks, which may differ from ours, and outside which it takes no comment.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub struct FileDiff {
    pub(super) old_path: String,
    /// By their number on the new side.
    lines: BTreeMap<u32, Line>,
}

struct Line {
    hunk: usize,
    /// Nothing for a line that was added.
    old: Option<u32>,
}

impl FileDiff {
    pub(super) fn parse(old_path: &str, patch: &str) -> Self {
        let (mut lines, mut hunk, mut next) = (BTreeMap::new(), 0, None);
        for text in patch.split_terminator('\n') {
            if text.starts_with("@@") {
                (hunk, next) = (hunk + 1, starts(text));
            }
            let Some((old, new)) = &mut next else { continue };
            // A blank line that stays may have lost its space.
            let sign = text.bytes().next().unwrap_or(b' ');
            let (is_old, is_new) = (matches!(sign, b' ' | b'-'), matches!(sign, b' ' | b'+'));
            lines.extend(is_new.then_some((*new, Line { hunk, old: is_old.then_some(*old) })));
            (*old, *new) = (old.saturating_add(is_old.into()), new.saturating_add(is_new.into()));
        }
        Self { old_path: old_path.to_owned(), lines }
    }

    /// All of these lines if one hunk holds them, or else the first of them that the diff shows.
    pub fn anchor(&self, wanted: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
        let hunk = |line: &u32| self.lines.get(line).map(|line| line.hunk);
        let (&first, _) = self.lines.range(wanted.clone()).next()?;
        Some(if hunk(wanted.start()).is_some() && hunk(wanted.start()) == hunk(wanted.end()) {
            wanted
        } else {
            first..=first
        })
    }

    pub(super) fn old_line(&self, new: u32) -> Option<u32> {
        self.lines.get(&new)?.old
    }
}

/// The first old and new line in `@@ -3,4 +5,6 @@`.
fn starts(header: &str) -> Option<(u32, u32)> {
    let mut sides = header.split(' ').skip(1);
    let mut start = || sides.next()?.get(1..)?.split(',').next()?.parse().ok();
    start().zip(start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_stays_whole_only_within_one_hunk() {
        let patch = "@@ -1,2 +1,3 @@ f\n a\n-b\n+B\n+C\n@@ -9 +10,2 @@\n z\n+@@\n\\ No newline\n";
        let diff = FileDiff::parse("a.py", patch);
        assert_eq!(diff.anchor(1..=3), Some(1..=3));
        assert_eq!(diff.anchor(3..=10), Some(3..=3));
        assert_eq!(diff.anchor(8..=11), Some(10..=10));
        assert_eq!(diff.anchor(4..=9), None);
        assert_eq!([2, 10, 11].map(|line| diff.old_line(line)), [None, Some(9), None]);
    }
}
