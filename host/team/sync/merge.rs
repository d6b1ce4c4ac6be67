//! Merges two edits of a Markdown text. Only edits of the same lines conflict.

use std::collections::HashSet;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::union::union;
use crate::team::codebase_map::is_draft;

const OPENING: &str = "<<<<<<< squad-host:";
const DIVIDER: &str = "=======";
const CLOSING: &str = ">>>>>>> squad-host:";

/// Lines of the older text, from 0, and what takes their place.
pub(super) type Edit = (Range<usize>, String);

/// Each with its line end.
pub(super) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub(super) fn edits(old: &str, new: &str) -> Vec<Edit> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let (new, wide) = (lines(new), |lines: Range<u32>| lines.start as usize..lines.end as usize);
    diff.hunks().map(|hunk| (wide(hunk.before), new[wide(hunk.after)].concat())).collect()
}

/// Each text ends with a line end. A conflict keeps both sides, under their `names`.
pub(super) fn merge(base: &str, sides: [&str; 2], names: [&str; 2]) -> String {
    match sides {
        [first, second] if first == base || first == second => return second.into(),
        [first, second] if second == base || base.is_empty() && is_draft(second) => {
            return first.into();
        }
        [first, second] if base.is_empty() && is_draft(first) => return second.into(),
        _ => {}
    }
    let of_side = |side: usize| edits(base, sides[side]).into_iter().map(move |edit| (edit, side));
    let mut all: Vec<(Edit, usize)> = of_side(0).chain(of_side(1)).collect();
    all.sort_by_key(|((lines, _), side)| (lines.start, lines.end, *side));

    let (base, mut merged, mut next, mut rest) = (lines(base), String::new(), 0, &all[..]);
    while let Some(((first, _), _)) = rest.first() {
        let mut span = first.clone();
        let meets = |((lines, _), _): &&(Edit, usize)| {
            let meets = lines.start < span.end || *lines == span;
            span.end = if meets { span.end.max(lines.end) } else { span.end };
            meets
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().take_while(meets).count());
        let [first, second] = [0, 1].map(|side| {
            let own = group.iter().filter(|(_, of)| *of == side).map(|(edit, _)| edit);
            applied(&base, span.clone(), own)
        });
        merged += &base[next..span.start].concat();
        merged += &match group {
            [((_, only), _)] => only.clone(),
            _ if first == second => first,
            _ if span.is_empty()
                && conflicts(&first).is_empty()
                && conflicts(&second).is_empty() =>
            {
                union(&first, &second)
            }
            _ => {
                format!(
                    "{OPENING} {}\n{first}{DIVIDER}\n{second}{CLOSING} {}\n",
                    names[0], names[1]
                )
            }
        };
        next = span.end;
    }
    merged + &base[next..].concat()
}

/// The first and last line of each conflict, from 1. A marker that was left alone is one too.
pub(super) fn conflicts(text: &str) -> Vec<[usize; 2]> {
    let (mut found, mut is_open) = (Vec::<[usize; 2]>::new(), false);
    for (line, number) in text.lines().zip(1..) {
        let (opens, closes) = (is_marker(line, OPENING), is_marker(line, CLOSING));
        match found.last_mut() {
            Some(open) if is_open && closes => open[1] = number,
            _ if opens || closes => found.push([number, number]),
            _ => continue,
        }
        is_open = opens;
    }
    found
}

/// A formatter takes markers for Markdown, and indents them, escapes them or spaces them out.
fn is_marker(line: &str, marker: &str) -> bool {
    let mut signs = line.chars().filter(|c| !matches!(c, ' ' | '\t' | '#' | '\\'));
    marker.chars().filter(|c| *c != ' ').all(|wanted| signs.next() == Some(wanted))
}

/// The dividers that are left in `settled`, after a conflict between `sides`. The same line also
/// underlines a heading, so those that the sides already had do not count.
pub(super) fn dividers_left(settled: &str, sides: [&str; 2]) -> Vec<[usize; 2]> {
    let (found, known) = (dividers(settled), sides.map(dividers));
    if known.iter().any(|known| known.len() >= found.len()) {
        return Vec::new();
    }
    let headings: HashSet<&str> = known.iter().flatten().map(|(_, above)| *above).collect();
    let left = found.into_iter().filter(|(_, above)| !headings.contains(above));
    left.map(|(number, _)| [number, number]).collect()
}

/// Those outside conflicts, each with its number and the line above it.
fn dividers(text: &str) -> Vec<(usize, &str)> {
    let conflicts = conflicts(text);
    let is_outside = |number: usize| {
        let next = conflicts.get(conflicts.partition_point(|[_, last]| *last < number));
        next.is_none_or(|[first, _]| number < *first)
    };
    let lines = (1..).zip([""].into_iter().chain(text.lines())).zip(text.lines());
    let found = lines.filter(|((number, _), line)| line.trim() == DIVIDER && is_outside(*number));
    found.map(|(divider, _)| divider).collect()
}

fn applied<'a>(base: &[&str], span: Range<usize>, edits: impl Iterator<Item = &'a Edit>) -> String {
    let (mut text, mut next) = (String::new(), span.start);
    for (lines, new) in edits {
        text += &(base[next..lines.start].concat() + new);
        next = lines.end;
    }
    text + &base[next..span.end].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(base: &str, first: &str, second: &str) -> String {
        merge(base, [first, second], ["one", "two"])
    }

    #[test]
    fn edits_of_neighbouring_lines_and_additions_at_one_place_merge() {
        assert_eq!(merged("a\nb\n", "A\nb\n", "a\nB\n"), "A\nB\n");
        assert_eq!(merged("a\n", "A\n", "a\nb\n"), "A\nb\n");
        assert_eq!(merged("- a\n", "- a\n- b\n- d\n", "- a\n- c\n- d\n"), "- a\n- b\n- d\n- c\n");
    }

    #[test]
    fn many_edits_among_repeated_lines_merge_quickly() {
        let text = |verdicts: [&str; 2]| -> String {
            let entry = |n: usize| format!("## {n}\n{}\n\nfiles: {}\n", verdicts[n % 2], n % 7);
            (0..20_000).map(entry).collect()
        };
        let [base, first, second] = [["a", "b"], ["A", "b"], ["a", "B"]].map(text);
        assert!(mangle::quickly(|| merged(&base, &first, &second)) == text(["A", "B"]));
    }

    #[test]
    fn edits_of_one_line_keep_both_sides() {
        let text = merged("a\nb\nc\n", "a\nB\nc\n", "a\nc\n");
        assert_eq!(text, format!("a\n{OPENING} one\nB\n=======\n{CLOSING} two\nc\n"));
        assert_eq!(conflicts(&text), [[2, 5]]);
    }
}
