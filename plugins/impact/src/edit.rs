//! Both sides of a changed file, and the lines that differ.

use std::ops::Range;

use squad_sdk::reviewer::repo::{self, Side};
use squad_sdk::{ChangedFile, Hunk, Position, Span, Status};

pub struct Edit {
    pub file: ChangedFile,
    pub old: Text,
    pub new: Text,
}

pub struct Text {
    pub all: String,
    starts: Vec<usize>,
}

impl Edit {
    /// Nothing if a side is too large or is not text. `new` saves reading the new side again.
    pub fn read(file: ChangedFile, new: Option<String>) -> Option<Self> {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let old = match file.status {
            Status::Added => String::new(),
            _ => repo::read(old_path, Side::Old)?,
        };
        let new = match file.status {
            Status::Deleted => String::new(),
            _ => new.or_else(|| repo::read(&file.path, Side::New))?,
        };
        Some(Self { file, old: Text::new(old), new: Text::new(new) })
    }

    pub fn old_path(&self) -> &str {
        self.file.old_path.as_ref().unwrap_or(&self.file.path)
    }

    pub fn removed(&self, hunk: &Hunk) -> &str {
        self.old.lines(hunk.old_start..hunk.old_start + hunk.old_count)
    }

    pub fn added(&self, hunk: &Hunk) -> &str {
        self.new.lines(hunk.new_start..hunk.new_start + hunk.new_count)
    }

    pub fn removed_lines(&self) -> impl Iterator<Item = &str> {
        self.file.hunks.iter().flat_map(|hunk| self.removed(hunk).lines())
    }

    pub fn added_lines(&self) -> impl Iterator<Item = &str> {
        self.file.hunks.iter().flat_map(|hunk| self.added(hunk).lines())
    }

    /// The line that now stands where an old line stood.
    pub fn new_line_of(&self, old_line: u32) -> u32 {
        let before = self.file.hunks.partition_point(|hunk| hunk.old_start <= old_line);
        let Some(hunk) = self.file.hunks[..before].last() else { return old_line };
        let depth = old_line - hunk.old_start;
        match depth.checked_sub(hunk.old_count) {
            Some(beyond) => hunk.new_start + hunk.new_count + beyond,
            None => hunk.new_start + depth.min(hunk.new_count.saturating_sub(1)),
        }
    }

    /// A line of the new side without its indentation, or the last line if there are fewer.
    pub fn span(&self, line: u32) -> Span {
        let line = line.clamp(1, self.new.line_of(self.new.all.len().saturating_sub(1)));
        let text = self.new.line(line).trim_end();
        let at = |column: usize| Position { line, column: column as u32 };
        Span { start: at(text.len() - text.trim_start().len()), end: at(text.len()) }
    }
}

impl Text {
    pub fn new(all: String) -> Self {
        let after_ends = memchr::memchr_iter(b'\n', all.as_bytes()).map(|at| at + 1);
        Self { starts: std::iter::once(0).chain(after_ends).collect(), all }
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Lines are counted from 1. Those that do not exist are empty.
    pub fn lines(&self, numbers: Range<u32>) -> &str {
        self.all.get(self.start_of(numbers.start)..self.start_of(numbers.end)).unwrap_or_default()
    }

    pub fn line(&self, number: u32) -> &str {
        self.lines(number..number + 1).trim_end_matches('\n')
    }

    pub fn start_of(&self, line: u32) -> usize {
        self.starts.get(line.saturating_sub(1) as usize).copied().unwrap_or(self.all.len())
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}
