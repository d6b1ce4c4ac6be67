//! Where the bytes of one text went in another.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Bytes that were replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// What it inserts starts, or ends, with a letter or digit, and so joins the word beside it.
    joins: (bool, bool),
    /// It changes only white space.
    is_layout: bool,
}

/// Edits in order, none overlapping.
#[derive(Debug, Default)]
pub struct Shift(Vec<Edit>);

impl Shift {
    pub fn between(old: &str, new: &str) -> Self {
        Self::within(0, old, new)
    }

    /// For a part of a text that starts at `offset`, when the rest is unchanged.
    pub fn within(offset: usize, old: &str, new: &str) -> Self {
        if old == new {
            return Self::default();
        }
        let (old_starts, new_starts) = (line_starts(old), line_starts(new));
        let mut input = InternedInput::default();
        input.reserve(old_starts.len() as u32, new_starts.len() as u32);
        // Lines are paired without their indent and their end, which formatters change.
        input.update_before(old_starts.windows(2).map(|line| old[line[0]..line[1]].trim()));
        input.update_after(new_starts.windows(2).map(|line| new[line[0]..line[1]].trim()));
        let (mut edits, mut paired) = (Vec::new(), (0, 0));
        let diff = Diff::compute(Algorithm::Myers, &input);
        let hunks = diff.hunks().map(|hunk| (hunk.before, hunk.after));
        // As many lines as before are likely the same lines, each edited.
        let unpaired = hunks.filter(|(before, after)| before.len() != after.len());
        let end = |starts: &[usize]| starts.len() as u32 - 1..starts.len() as u32 - 1;
        for (before, after) in unpaired.chain([(end(&old_starts), end(&new_starts))]) {
            let lines = |starts: &[usize], lines: Range<u32>| {
                starts[lines.start as usize]..starts[lines.end as usize]
            };
            for (a, b) in (paired.0..before.start).zip(paired.1..) {
                Edit::of_line(
                    old,
                    lines(&old_starts, a..a + 1),
                    new,
                    lines(&new_starts, b..b + 1),
                    &mut edits,
                );
            }
            paired = (before.end, after.end);
            edits.push(Edit::trimmed(
                old,
                lines(&old_starts, before),
                new,
                lines(&new_starts, after),
            ));
        }
        edits.retain(|edit| !edit.old.is_empty() || !edit.new.is_empty());
        let moved = |range: Range<usize>| offset + range.start..offset + range.end;
        let moved = |edit: Edit| Edit { old: moved(edit.old), new: moved(edit.new), ..edit };
        Self(edits.into_iter().map(moved).collect())
    }

    pub fn edits(&self) -> &[Edit] {
        &self.0
    }

    /// Nothing if more than the layout of those bytes was edited.
    pub fn range(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let first = self.0.partition_point(|edit| edit.old.end < bytes.start);
        let near = self.0[first..].iter().take_while(|edit| edit.old.start <= bytes.end);
        let alters = |Edit { old, joins, is_layout, .. }: &Edit| {
            old.start < bytes.end && bytes.start < old.end && !is_layout
                || old.start == bytes.end && joins.0 && !bytes.is_empty()
                || old.end == bytes.start && joins.1
        };
        if near.clone().any(alters) {
            return None;
        }
        // What is inserted at its end stays outside it.
        let at_end = near.into_iter().find(|edit| edit.old.start == bytes.end);
        let start = self.offset(bytes.start);
        Some(start..at_end.map_or(self.offset(bytes.end), |edit| edit.new.start).max(start))
    }

    /// An offset in replaced bytes goes to the start of their replacement.
    pub fn offset(&self, offset: usize) -> usize {
        let next = self.0.partition_point(|edit| edit.old.end <= offset);
        match (self.0.get(next), self.0[..next].last()) {
            (Some(around), _) if around.old.start < offset => around.new.start,
            (_, Some(last)) => last.new.end + (offset - last.old.end),
            _ => offset,
        }
    }
}

impl Edit {
    /// The indent is an edit of its own, so that the code between it and another edit is kept.
    fn of_line(
        old_text: &str,
        old: Range<usize>,
        new_text: &str,
        new: Range<usize>,
        edits: &mut Vec<Self>,
    ) {
        let (before, after) = (&old_text[old.clone()], &new_text[new.clone()]);
        if before != after {
            let code = (old.end - before.trim_start().len(), new.end - after.trim_start().len());
            edits.push(Self::trimmed(old_text, old.start..code.0, new_text, new.start..code.1));
            edits.push(Self::trimmed(old_text, code.0..old.end, new_text, code.1..new.end));
        }
    }

    /// Without what both sides start and end with.
    fn trimmed(old_text: &str, old: Range<usize>, new_text: &str, new: Range<usize>) -> Self {
        let shared = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
        let (before, after) = (&old_text[old.clone()], &new_text[new.clone()]);
        let start: usize = before.chars().zip(after.chars()).map_while(shared).sum();
        let (before, after) = (&before[start..], &after[start..]);
        let end: usize = before.chars().rev().zip(after.chars().rev()).map_while(shared).sum();
        let inserted = &after[..after.len() - end];
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        Self {
            old: old.start + start..old.end - end,
            new: new.start + start..new.end - end,
            is_layout: inserted.trim().is_empty() && before[..before.len() - end].trim().is_empty(),
            joins: (inserted.starts_with(is_word), inserted.ends_with(is_word)),
        }
    }
}

/// With the end of the text.
fn line_starts(text: &str) -> Vec<usize> {
    let after_line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    let mut starts: Vec<usize> =
        [0].into_iter().chain(after_line_ends).chain([text.len()]).collect();
    starts.dedup();
    starts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn follow(old: &str, code: &str, new: &str) -> Option<usize> {
        let start = old.find(code).unwrap();
        Shift::between(old, new).range(&(start..start + code.len())).map(|bytes| bytes.start)
    }

    #[test]
    fn code_moves_unless_it_is_edited() {
        assert_eq!(follow("key = a\n", "key = a", "key = b\nkey = a\n"), Some(8));
        assert_eq!(follow("if a:\nb()\nc()\n", "b()", "if a:\n  b()\n  c()\n"), Some(8));
        assert_eq!(follow("a\nf(x)\n", "f(x)", "a\r\nf(x)\r\n"), Some(3));
        assert_eq!(follow("a\n f(x,\n y)\n", "f(x,\n y)", "a\n\n\n   f(x,\n   y)\r\n"), Some(7));
        assert_eq!(follow("a\nf(x)\n", "f(x)", "a\nf(y)\n"), None);
        assert_eq!(follow("k = abc;\n", "abc", "k = abcd;\n"), None);
    }

    proptest! {
        #[test]
        fn what_is_followed_is_the_same_text(old in "[ab😀 \n]{0,30}", new in "[ab😀 \n]{0,30}", from in 0..40usize, length in 0..12usize) {
            let bytes = old.floor_char_boundary(from)..old.floor_char_boundary(from + length);
            let shift = Shift::between(&old, &new);
            prop_assert!(new.is_char_boundary(shift.offset(bytes.start)));
            if let Some(moved) = shift.range(&bytes) {
                let folded = |text: &str| text.split_whitespace().collect::<String>();
                prop_assert_eq!(folded(&new[moved]), folded(&old[bytes]));
            }
        }
    }
}
