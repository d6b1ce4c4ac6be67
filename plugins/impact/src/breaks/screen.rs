//! Tells from text alone whether a file can hold a broken use, since parsing is dear.

use std::cell::LazyCell;

use super::compare::Change;
use super::rivals::is_common;
use crate::languages::{Language, Linking};
use crate::model::{Call, Kind};
use crate::text::{
    has_any_word, has_word, identifiers, is_among, is_capitalised, is_code, is_name, line_before,
    occurrences,
};

/// `names_it` says that the file names the changed module or type, and `is_own` that it defines it.
pub fn may_be_broken(
    text: &str,
    change: &Change,
    language: &Language,
    names_it: bool,
    is_own: bool,
) -> bool {
    let old = &change.old;
    let is_common_name = LazyCell::new(|| is_common(&old.name));
    let is_rust_function =
        language.endings == [".rs"] && old.kind == Kind::Function && old.owners.is_empty();
    let is_in_scope = LazyCell::new(|| is_own || may_use(text, &old.name));
    let is_suspect = |(before, after): (&str, &str)| {
        let line = line_before(before, before.len());
        let previous = identifiers(line).last().unwrap_or_default();
        if ends_with_keyword(line) || !line.trim().is_empty() && !is_code(line) {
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
            Some(owner) if is_dotted && old.kind == Kind::Function => {
                previous == owner || after.starts_with(['(', '<', ':', '?', ' '])
            }
            Some(_) => is_dotted || language.has_overloads || old.kind != Kind::Function,
            // Neither a method, a module, nor a name that the file does not import.
            None if is_rust_function
                && (line.ends_with('.') && !line.ends_with("..")
                    || after.starts_with("::") && !after.starts_with("::<")
                    || !is_scoped && !*is_in_scope) =>
            {
                false
            }
            None if names_it || !*is_common_name => true,
            None if matches!(language.linking, Linking::Modules(_)) => {
                is_scoped && !is_capitalised(previous) || may_be_import(line, after)
            }
            None => !is_dotted,
        };
        is_reachable && (change.is_removal() || may_not_fit(change, after))
    };
    let mut surroundings = occurrences(text, &old.name).map(|at| {
        let start = text.floor_char_boundary(at.saturating_sub(LONGEST));
        (&text[start..at], &text[at + old.name.len()..])
    });
    old.is_default_export() || surroundings.any(is_suspect)
}

/// Whether the name that follows is that of a function being defined.
pub fn ends_with_keyword(before: &str) -> bool {
    let before = before.strip_suffix(' ').unwrap_or_default();
    is_among(before.rsplit([' ', '\t']).next().unwrap_or_default(), "fn def func function")
}

/// Whether a `use` in a Rust file can bring in a name from another file.
fn may_use(text: &str, name: &str) -> bool {
    occurrences(text, "use").any(|at| {
        let line = line_before(text, at);
        let declaration = text[at..].split(';').next().unwrap_or_default();
        let is_of_tests =
            || declaration == "use super::*" && text[..at].trim_end().ends_with("mod tests {");
        !line.trim_start().starts_with("//")
            && (has_word(declaration, name) || declaration.contains('*') && !is_of_tests())
    })
}

fn may_be_import(before: &str, after: &str) -> bool {
    let is_listed = before.split(',').all(|item| item.trim().is_empty() || is_name(item.trim()));
    has_any_word(before, "import export use")
        || before.contains("const {")
        || is_listed && after.starts_with([',', '\n'])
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
