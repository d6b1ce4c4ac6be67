//! Applies the hunks of one file in a single pass. Diffy's own search takes the file's lines times
//! the hunk's, which is minutes for a large patch that was made against another base.

use anyhow::{Context, Result};
use diffy::{Hunk, Line};
use memchr::memmem;

/// A hunk whose lines have moved applies to their nearest copy below the hunk before it.
pub(super) fn apply(text: &[u8], hunks: &[Hunk<'_, [u8]>]) -> Result<Vec<u8>> {
    // A line is known by the line end before it, so that no search ends up in the middle of one.
    let old = [b"\n", text].concat();
    let lines: Vec<usize> = memchr::memchr_iter(b'\n', &old).collect();
    let (mut new, mut done, mut shift) = (Vec::with_capacity(text.len()), 0, 0);
    for (hunk, number) in hunks.iter().zip(1..) {
        let (mut before, mut after) = (vec![b'\n'], Vec::new());
        for line in hunk.lines() {
            if let Line::Context(text) | Line::Delete(text) = line {
                before.extend_from_slice(text);
            }
            if let Line::Context(text) | Line::Insert(text) = line {
                after.extend_from_slice(text);
            }
        }
        let range = hunk.old_range();
        let stated = range.start().saturating_sub(usize::from(!range.is_empty()));
        let expected = lines[stated.saturating_add_signed(shift).min(lines.len() - 1)];
        let at = match before.ends_with(b"\n") {
            true => nearest(&old[done..], &before, expected.saturating_sub(done)),
            false => old[done..].strip_suffix(&*before).map(<[u8]>::len),
        };
        let at = done
            + at.with_context(|| {
                format!("the lines of hunk {number} are not in it, white space included")
            })?;
        new.extend_from_slice(&old[done + 1..=at]);
        new.append(&mut after);
        done = at + before.len() - 1;
        shift = lines.partition_point(|line| *line < at).wrapping_sub(stated).cast_signed();
    }
    new.extend_from_slice(&old[done + 1..]);
    Ok(new)
}

fn nearest(text: &[u8], wanted: &[u8], expected: usize) -> Option<usize> {
    let starting_by = |start: usize| &text[..text.len().min(start + wanted.len())];
    let earlier = memmem::rfind(starting_by(expected), wanted);
    let reach = earlier.map_or(text, |earlier| starting_by(2 * expected - earlier));
    memmem::find(&reach[expected..], wanted).map(|later| expected + later).or(earlier)
}
