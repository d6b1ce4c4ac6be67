//! Reads git's diff into files, and the lines that a comment can be put on.

use crate::forge::{Anchor, Version};

pub struct File {
    /// Git's letter, such as `A` or `R`.
    pub status: char,
    pub old_path: String,
    pub path: String,
    /// Only the hunks. A binary file has none.
    pub patch: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub hunk: usize,
    pub old: Option<u64>,
    pub new: Option<u64>,
}

impl File {
    pub fn anchor(&self, version: &Version, line: &Line, start_line: Option<u64>) -> Anchor {
        Anchor {
            version: version.clone(),
            old_path: self.old_path.clone(),
            path: self.path.clone(),
            start_line,
            old_line: line.old,
            new_line: line.new,
        }
    }
}

/// `names` is the output of `--name-status -z`, which lists files in the order of the diff.
pub fn parse(names: &str, diff: &str) -> Vec<File> {
    let mut fields = names.split('\0');
    let mut sections = diff.split("\ndiff --git ");
    let mut files = Vec::new();
    while let Some(status) = fields.next().and_then(|field| field.chars().next()) {
        let mut next_path = || fields.next().expect("a path follows a status").to_owned();
        let old_path = next_path();
        let path = if status == 'R' { next_path() } else { old_path.clone() };
        // A change of type is shown as a removal and an addition.
        let own = sections.by_ref().take(if status == 'T' { 2 } else { 1 });
        let hunks: Vec<_> = own.filter_map(|text| Some(&text[text.find("\n@@ ")? + 1..])).collect();
        let patch = hunks.join("\n");
        files.push(File { status, old_path, path, lines: number_lines(&patch), patch });
    }
    files
}

fn number_lines(patch: &str) -> Vec<Line> {
    let (mut lines, mut hunk, mut old, mut new) = (Vec::new(), 0, 0.., 0..);
    for text in patch.lines() {
        match text.chars().next() {
            Some('@') => (hunk, old, new) = (hunk + 1, start(text, '-').., start(text, '+')..),
            Some('-') => lines.push(Line { hunk, old: old.next(), new: None }),
            Some('+') => lines.push(Line { hunk, old: None, new: new.next() }),
            Some(' ') => lines.push(Line { hunk, old: old.next(), new: new.next() }),
            _ => {}
        }
    }
    lines
}

fn start(hunk_header: &str, sign: char) -> u64 {
    let digits = hunk_header.split([' ', ',']).find_map(|word| word.strip_prefix(sign));
    digits.and_then(|digits| digits.parse().ok()).expect("a hunk's header has both starts")
}
