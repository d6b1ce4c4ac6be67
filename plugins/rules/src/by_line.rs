//! Runs the rules for files that have no grammar.

use squad_sdk::reviewer::{Finding, Place};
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
    let mut findings: Vec<Finding> = Vec::new();
    let mut said_once: Vec<(&str, usize)> = Vec::new();
    for (id, part) in hits {
        let (entry, start) = (catalogue::entry(id), offset(text, part));
        let span = lines.span(start..start + part.len());
        let is_touched = (span.start.line..=span.end.line).any(|line| file.touches(line));
        if !is_touched || entry.skips_tests && is_test {
            continue;
        }
        if let Some(&(_, first)) = said_once.iter().find(|(said, _)| *said == id) {
            let message = "Also here".into();
            findings[first].related.push(Place {
                path: path.into(),
                line: span.start.line,
                message,
            });
            continue;
        }
        if migration::SAID_ONCE.contains(&id) {
            said_once.push((id, findings.len()));
        }
        findings.push(entry.finding(span));
    }
    findings
}

/// Where a slice of `text` starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// The slice of `text` from the start of one of its slices to the end of another.
pub fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    &text[offset(text, first)..offset(text, last) + last.len()]
}
