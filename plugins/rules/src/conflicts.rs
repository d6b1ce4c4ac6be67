//! Markers that a merge left behind.

use memchr::memmem;
use squad_sdk::reviewer::Finding;
use squad_sdk::{ChangedFile, Position, Span};

use crate::catalogue;

/// A conflict, or what is left of one.
struct Block {
    span: Span,
    is_touched: bool,
}

pub fn find(file: &ChangedFile, text: &str) -> Vec<Finding> {
    if ["<<<<<<<", ">>>>>>>"]
        .iter()
        .all(|marker| memmem::find(text.as_bytes(), marker.as_bytes()).is_none())
    {
        return Vec::new();
    }
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_open = false;
    for (line, number) in text.lines().zip(1..) {
        let opens = is_marker(line, '<');
        if !opens && !is_marker(line, '>') {
            continue;
        }
        let end = Position { line: number, column: line.len() as u32 };
        let is_touched = file.touches(number);
        match blocks.last_mut() {
            Some(block) if is_open && !opens => {
                (block.span.end, block.is_touched) = (end, block.is_touched || is_touched)
            }
            _ => blocks.push(Block {
                span: Span { start: Position { line: number, column: 0 }, end },
                is_touched,
            }),
        }
        is_open = opens;
    }
    let rule = catalogue::entry("conflict-marker");
    blocks.iter().filter(|block| block.is_touched).map(|block| rule.finding(block.span)).collect()
}

/// Git labels its markers, which tells them from rules under headings. `=======` has no label, so
/// it never counts alone. Prompts for coding models borrow the markers for SEARCH and REPLACE.
/// The `conflict-marker-size` attribute makes them longer.
fn is_marker(line: &str, sign: char) -> bool {
    let rest = line.trim_start_matches(sign);
    let label = rest.strip_prefix(' ').unwrap_or_default().trim();
    line.len() - rest.len() >= 7
        && !matches!(label, "" | "SEARCH" | "REPLACE")
        && !label.ends_with(['<', '>'])
}
