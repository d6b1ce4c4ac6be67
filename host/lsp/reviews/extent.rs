//! The lines that "this range" stands for.

use std::ops::{Range, RangeInclusive};

use crate::change::Text;
use crate::syntax::{Definition, Outline, Tree};

/// A selection's lines. For a cursor, the function around it, else the definition, else the
/// paragraph.
pub fn lines(path: &str, text: &Text, selection: &Range<usize>) -> RangeInclusive<u32> {
    let lines = text.lines_of(selection);
    // In Helix and Kakoune, a cursor is a selection of one character.
    if text[selection.clone()].chars().nth(1).is_some() {
        return lines;
    }
    let line = *lines.start();
    let outline = Tree::of(path, text).map(|tree| Outline::of(&tree, text)).unwrap_or_default();
    let around = outline.around([line]).concat();
    let innermost = |is_it: fn(&Definition) -> bool| around.iter().rev().find(|it| is_it(it));
    // A callback is part of the function that passes it.
    let definition = innermost(|it| it.is_function && !it.name.is_empty())
        .or(innermost(|it| it.is_function))
        .or(around.last());
    if let Some(Definition { lines, .. }) = definition {
        return lines.start..=lines.end - 1;
    }
    let is_filled = |line: &u32| !text.line(*line).trim().is_empty();
    if !is_filled(&line) {
        return lines;
    }
    let first = (1..line).rev().take_while(is_filled).last();
    let last = (line + 1..=text.line_count()).take_while(is_filled).last();
    first.unwrap_or(line)..=last.unwrap_or(line)
}
