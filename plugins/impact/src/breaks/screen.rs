//! Tells from text alone whether a file can hold a broken use, since parsing is dear.

use super::compare::Change;
use super::rivals::is_common;
use crate::languages::Language;
use crate::model::{Call, Kind};
use crate::text::{identifiers, is_among, is_capitalised, is_code, occurrences};

/// `names_it` says that the file names the changed module or type.
pub fn may_be_broken(text: &str, change: &Change, language: &Language, names_it: bool) -> bool {
    let old = &change.old;
    let is_suspect = |(before, after): (&str, &str)| {
        let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        let previous = identifiers(line).last().unwrap_or_default();
        let is_declared = line.ends_with(' ') && is_among(previous, "fn def func function");
        if is_declared || !line.trim().is_empty() && !is_code(line) {
            return false;
        }
        let (is_dotted, is_scoped) = (line.ends_with(['.', '>']), line.ends_with("::"));
        let is_reachable = match old.owners.last() {
            Some(owner) if is_scoped => {
                previous == owner
                    || !is_capitalised(previous)
                    || previous == "Self"
                    || line.ends_with(">::")
            }
            Some(_) => is_dotted || language.has_overloads || old.kind != Kind::Function,
            None => !is_dotted || names_it || !is_common(&old.name),
        };
        is_reachable && (change.is_removal() || may_not_fit(change, after))
    };
    let mut surroundings = occurrences(text, &old.name).map(|at| {
        let start = text.floor_char_boundary(at.saturating_sub(LONGEST));
        (&text[start..at], &text[at + old.name.len()..])
    });
    old.name == "default" && old.owners.is_empty() || surroundings.any(is_suspect)
}

/// How far from a name the text is read.
const LONGEST: usize = 1000;

fn may_not_fit(change: &Change, after: &str) -> bool {
    let Some(arguments) = after.strip_prefix('(') else {
        // Type arguments may come first, and an alias is called by another name.
        return ["<", "::<", "[", " (", "?.", " as ", ": ", ")"]
            .iter()
            .any(|start| after.starts_with(start))
            || after.starts_with(';') && change.old.owners.is_empty();
    };
    count(arguments).is_none_or(|positional| {
        let call = Call { positional, ..Call::default() };
        change.breaks(Some(&call), false) || change.breaks(Some(&call), true)
    })
}

/// How many arguments stand before the closing bracket, if they are plain enough to be sure.
fn count(arguments: &str) -> Option<usize> {
    let (mut depth, mut count, mut is_inside, mut is_quoted) = (0, 0, false, false);
    let head = &arguments[..arguments.floor_char_boundary(LONGEST)];
    for (at, byte) in head.bytes().enumerate() {
        match byte {
            b'\\' | b'\'' | b'`' | b'#' | b'/' if !is_quoted || byte == b'\\' => return None,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b')' if depth == 0 => return Some(count + usize::from(is_inside)),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 0 => count += 1,
            b':' if head[..at].ends_with(':') || head[at..].starts_with("::") => {}
            b'=' | b':' | b'<' | b'|' if depth == 0 => return None,
            _ => {}
        }
        is_inside =
            (is_inside || !byte.is_ascii_whitespace()) && (byte != b',' || depth > 0 || is_quoted);
    }
    None
}
