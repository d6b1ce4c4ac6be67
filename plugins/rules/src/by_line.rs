//! Runs the rules for files that have no grammar.

use squad_sdk::reviewer::Finding;
use squad_sdk::{ChangedFile, Lines, paths};

use crate::{catalogue, dockerfile, migration, workflow};

/// A rule's id, and the slice of the file's text that breaks it.
pub type Hit<'a> = (&'static str, &'a str);

pub fn find(file: &ChangedFile, text: &str) -> Vec<Finding> {
    let path = file.path.as_str();
    let hits = if workflow::is_one(path) {
        workflow::find(text)
    } else if migration::is_one(path) {
        migration::find(path, text)
    } else if dockerfile::is_one(path) {
        dockerfile::find(text)
    } else {
        return Vec::new();
    };
    let lines = Lines::new(text);
    let is_test = paths::is_test(path);
    hits.into_iter()
        .map(|(id, part)| (catalogue::entry(id), offset(text, part), part.len()))
        .filter(|(entry, ..)| !(entry.skips_tests && is_test))
        .map(|(entry, start, length)| entry.finding(lines.span(start..start + length)))
        .collect()
}

/// Where a slice of `text` starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// The slice of `text` from the start of one of its slices to the end of another.
pub fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    &text[offset(text, first)..offset(text, last) + last.len()]
}
