//! Reading source code as plain text.

use memchr::memmem;

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_name(text: &str) -> bool {
    let is_part = |character| is_word_character(character) || character == '$';
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_part)
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Where `word` stands with no letter, digit or `_` beside it.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    memmem::find_iter(text.as_bytes(), word).filter(move |&at| {
        !word.is_empty()
            && !text[..at].ends_with(is_word_character)
            && !text[at + word.len()..].starts_with(is_word_character)
    })
}

/// For a whole file, in which `str::contains` is many times slower on this target.
pub fn holds(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

pub fn has_word(text: &str, word: &str) -> bool {
    occurrences(text, word).next().is_some()
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character)).filter(|word| is_name(word))
}

/// Whether a list, written with white space between its words, has this one.
pub fn is_among(word: &str, list: &str) -> bool {
    const LONG_LIST: usize = 256;
    let bytes = list.as_bytes();
    if bytes.len() < LONG_LIST {
        return word.len() <= bytes.len()
            && list.split_ascii_whitespace().any(|listed| listed == word);
    }
    let is_gap = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    !word.is_empty()
        && !word.contains(char::is_whitespace)
        && memmem::find_iter(bytes, word)
            .any(|at| is_gap(at.wrapping_sub(1)) && is_gap(at + word.len()))
}

pub fn has_any_word(text: &str, list: &str) -> bool {
    identifiers(text).any(|word| is_among(word, list))
}

/// The part of its line that stands before an offset.
pub fn line_before(text: &str, at: usize) -> &str {
    &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at]
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn leaves_parenthesis_open(line: &str) -> bool {
    line.matches('(').count() > line.matches(')').count()
}

/// Neither blank nor only a comment.
pub fn is_code(line: &str) -> bool {
    let line = line.trim();
    let is_comment = ["//", "/*", "* ", "*/"].iter().any(|start| line.starts_with(start))
        || line.starts_with('#') && !line.starts_with("#[") && !line.starts_with("#define");
    !is_comment && !matches!(line, "" | "*")
}

pub fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\'', '`'])
}

/// The offset of the first `quote` that no backslash escapes.
pub fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let closes = char::from(byte) == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

/// The segments of `a.b`, `a::b`, `a->b` or `a\b`. Nothing for any other expression.
pub fn segments(text: &str) -> Option<Vec<&str>> {
    const LONGEST: usize = 300;
    if text.len() > LONGEST {
        return None;
    }
    let parts = text.split("->").flat_map(|part| part.split("::"));
    let parts = parts.flat_map(|part| part.split(['.', '\\']));
    parts
        .map(|part| Some(part.trim().trim_end_matches(['?', '!'])).filter(|part| is_name(part)))
        .collect()
}

/// `a::Cart` for `&mut a::Cart<T>`.
pub fn type_path(text: &str) -> Option<Vec<&str>> {
    type_path_inside(text, "")
}

/// The same, looking through the `wrappers` that have the methods of what they hold, as `Arc` has.
pub fn type_path_inside<'a>(mut text: &'a str, wrappers: &str) -> Option<Vec<&'a str>> {
    loop {
        text = text.trim_start_matches([':', '&', '*', '?', '"', ' ']);
        if text.starts_with('\'') {
            text = text.split_once(' ')?.1;
        }
        let keywords = ["mut ", "dyn ", "impl "];
        text = keywords.iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
        let (head, arguments) = text.split_once(['<', '[']).unwrap_or((text, ""));
        if is_among(head, wrappers) && !arguments.is_empty() {
            text = arguments.strip_suffix(['>', ']'])?;
        } else if arguments.starts_with(']') || text.ends_with("[]") {
            return Some(vec!["Array"]);
        } else {
            return segments(head.trim_end_matches(['"', ':']));
        }
    }
}

/// `` `a` ``, `` `a` and `b` ``, or `` `a`, `b` and `c` ``.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
