//! Reads as much of TOML as manifests need.

use crate::text::unquoted;

pub struct Entry<'a> {
    pub table: &'a str,
    pub key: &'a str,
    /// As written, without comments, on one line.
    pub value: String,
}

pub fn entries(text: &str) -> Vec<Entry<'_>> {
    let (mut entries, mut table, mut depth) = (Vec::<Entry>::new(), "", 0);
    for line in text.lines() {
        let (code, opened) = scan(line);
        match (entries.last_mut(), code.split_once('=')) {
            (Some(entry), _) if depth > 0 => entry.value += code,
            _ if code.starts_with('[') => table = code.trim_matches(['[', ']', ' ']),
            (_, Some((key, value))) => entries.push(Entry {
                table,
                key: unquoted(key.trim()),
                value: value.trim().to_owned(),
            }),
            _ => {}
        }
        depth = (depth + opened).max(0);
    }
    entries
}

/// A line without its comment, and how many more brackets it opens than it closes.
fn scan(line: &str) -> (&str, i32) {
    let (mut quote, mut opened) = (None, 0);
    for (at, character) in line.char_indices() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, '[' | '{') => opened += 1,
            (None, ']' | '}') => opened -= 1,
            (None, '#') => return (line[..at].trim(), opened),
            _ => {}
        }
    }
    (line.trim(), opened)
}

pub fn strings(mut value: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (quote, rest) = value[value.find(['"', '\''])?..].split_at(1);
        let (string, rest) = rest.split_once(quote)?;
        value = rest;
        Some(string)
    })
}

pub fn string<'a>(entries: &'a [Entry], table: &str, key: &str) -> Option<&'a str> {
    strings(&entries.iter().find(|entry| (entry.table, entry.key) == (table, key))?.value).next()
}

/// The string at a key of an inline table.
pub fn field<'a>(value: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = value.split(['{', ',']).filter_map(|pair| pair.split_once('='));
    pairs.find(|(found, _)| found.trim() == key).and_then(|(_, value)| strings(value).next())
}
