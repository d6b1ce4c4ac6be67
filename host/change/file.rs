use std::ops::{Range, RangeInclusive};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Content, FileKind, Hunk, Origin, Side, Text, hunk, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed,
}

impl Status {
    pub fn of(has_old: bool, has_new: bool, has_moved: bool) -> Self {
        match (has_old, has_new, has_moved) {
            (_, false, _) => Self::Deleted,
            (false, _, _) => Self::Added,
            (_, _, true) => Self::Renamed,
            _ => Self::Modified,
        }
    }
}

/// Why a file was not reviewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LeftOut {
    /// It could not be read, or a reviewer failed on it.
    Failed,
    /// It is past the limit on file size or line length.
    TooLarge,
    /// It is generated, vendored or a lockfile. It was still scanned for secrets.
    Generated,
    /// It is made to hold secrets, so no model saw it. The offline reviewers did.
    Sensitive,
    Binary,
    /// The `ignore` setting names it.
    Ignored,
    Symlink,
    Submodule,
    RenamedOnly,
}

/// What a source of changes knows about one file.
#[derive(Default)]
pub struct Versions {
    pub path: String,
    /// The path before a rename.
    pub old_path: Option<String>,
    pub old: Option<Content>,
    pub new: Option<Content>,
    /// Lines that count as changed, in place of those that differ.
    pub selection: Option<Vec<Range<u32>>>,
    /// What the base's `linguist-*` attributes say.
    pub declared_origin: Option<Origin>,
}

#[derive(Debug)]
pub struct ChangedFile {
    pub path: String,
    /// The path before a rename.
    pub old_path: Option<String>,
    pub status: Status,
    pub kind: FileKind,
    pub origin: Origin,
    pub old: Option<Text>,
    pub new: Option<Text>,
    pub hunks: Vec<Hunk>,
    pub left_out: Option<LeftOut>,
    /// What went wrong, for a file that is `Failed` or `TooLarge`.
    pub problem: Option<String>,
}

impl ChangedFile {
    pub fn new(versions: Versions) -> Self {
        let Versions { path, old_path, old, new, selection, declared_origin } = versions;
        let status = Status::of(old.is_some(), new.is_some(), old_path.is_some());
        let old_text = old.as_ref().and_then(Content::text).cloned();
        let new_text = new.as_ref().and_then(Content::text).cloned();
        let (before, after) = (old_text.as_deref(), new_text.as_deref());
        let origin = Origin::of(&path, old_path.as_deref(), declared_origin, before, after);
        let mut file = Self { origin, old: old_text, ..Self::unread(path, old_path, status, None) };

        (file.left_out, file.problem) = match &new {
            None => (None, None),
            Some(Content::Binary) => (Some(LeftOut::Binary), None),
            Some(Content::Symlink) => (Some(LeftOut::Symlink), None),
            Some(Content::Submodule) => (Some(LeftOut::Submodule), None),
            Some(Content::Unreadable(cause)) => (Some(LeftOut::Failed), Some(cause.clone())),
            Some(Content::TooLarge) => too_large("it is over", limits::FILE_BYTES),
            Some(Content::Text(_)) if status == Status::Renamed && old == new => {
                (Some(LeftOut::RenamedOnly), None)
            }
            Some(Content::Text(_)) if origin != Origin::Authored => {
                (Some(LeftOut::Generated), None)
            }
            Some(Content::Text(text))
                if file.kind == FileKind::Code
                    && text.len() > limits::LINE_BYTES
                    && text.longest_line() > limits::LINE_BYTES =>
            {
                too_large("it has a line of over", limits::LINE_BYTES)
            }
            Some(Content::Text(text))
                if file.kind == FileKind::Code && text.len() > limits::CODE_BYTES =>
            {
                too_large("it is code of over", limits::CODE_BYTES)
            }
            Some(Content::Text(_)) => (None, None),
        };
        if matches!(file.left_out, None | Some(LeftOut::Generated)) {
            let after = new_text.clone().unwrap_or_default();
            file.hunks = match selection {
                Some(selection) => hunk::select(&selection, after.line_count()),
                None => hunk::diff(file.old.as_deref().unwrap_or_default(), &after),
            };
            file.new = new_text;
        }
        file
    }

    /// A file whose content is not needed.
    pub fn unread(
        path: String,
        old_path: Option<String>,
        status: Status,
        left_out: Option<LeftOut>,
    ) -> Self {
        Self {
            kind: FileKind::of(&path),
            origin: Origin::of(&path, old_path.as_deref(), None, None, None),
            path,
            old_path,
            status,
            old: None,
            new: None,
            hunks: Vec::new(),
            left_out,
            problem: None,
        }
    }

    pub fn text(&self, side: Side) -> Option<&Text> {
        match side {
            Side::Old => self.old.as_ref(),
            Side::New => self.new.as_ref(),
        }
    }

    pub fn removed_lines(&self) -> String {
        self.lines_in_hunks(Side::Old)
    }

    pub fn added_lines(&self) -> String {
        self.lines_in_hunks(Side::New)
    }

    fn lines_in_hunks(&self, side: Side) -> String {
        let Some(text) = self.text(side) else { return String::new() };
        let lines = |hunk: &Hunk| if side == Side::Old { &hunk.old } else { &hunk.new }.clone();
        self.hunks.iter().flat_map(lines).flat_map(|line| [text.line(line), "\n"]).collect()
    }

    /// Lines added plus lines removed.
    pub fn changed_lines(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.old.len() + hunk.new.len()).sum()
    }

    /// The bytes of each run of added or altered lines on the new side, in order.
    pub fn added_bytes(&self) -> Vec<Range<usize>> {
        let Some(text) = &self.new else { return Vec::new() };
        let added = self.hunks.iter().map(|hunk| &hunk.new).filter(|lines| !lines.is_empty());
        added.map(|lines| text.bytes_of(&(lines.start..=lines.end - 1))).collect()
    }

    /// Whether the change added or altered one of these lines of the new side.
    pub fn touches(&self, lines: &RangeInclusive<u32>) -> bool {
        let first = self.hunks.partition_point(|hunk| hunk.new.end <= *lines.start());
        let mut within =
            self.hunks[first..].iter().take_while(|hunk| hunk.new.start <= *lines.end());
        within.any(|hunk| !hunk.new.is_empty())
    }

    /// The hunk that removed one of these lines of the old side.
    pub fn removal_of(&self, lines: &RangeInclusive<u32>) -> Option<&Hunk> {
        let first = self.hunks.partition_point(|hunk| hunk.old.end <= *lines.start());
        self.hunks[first..]
            .iter()
            .take_while(|hunk| hunk.old.start <= *lines.end())
            .find(|hunk| !hunk.old.is_empty())
    }

    /// Whether leaving it out makes a review incomplete. Leaving out a huge data dump does not.
    pub fn is_missed(&self) -> bool {
        let is_source = self.origin == Origin::Authored
            && !matches!(self.kind, FileKind::Data | FileKind::Prose);
        self.left_out == Some(LeftOut::Failed)
            || self.left_out == Some(LeftOut::TooLarge) && is_source
    }
}

fn too_large(what: &str, limit: usize) -> (Option<LeftOut>, Option<String>) {
    (Some(LeftOut::TooLarge), Some(format!("{what} {} MiB", limit >> 20)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(old: &str, new: &str) -> ChangedFile {
        let content = |text| Some(Content::Text(Text::new(text)));
        ChangedFile::new(Versions {
            path: "a.py".into(),
            old: content(old),
            new: content(new),
            ..Versions::default()
        })
    }

    #[test]
    fn only_added_and_altered_lines_are_touched() {
        let file = edited("a\nb\nc\nd\n", "a\nc\nD\n");
        assert_eq!(file.changed_lines(), 3);
        assert!(!file.touches(&(1..=2)));
        assert!(file.touches(&(1..=3)));
    }

    #[test]
    fn line_ends_are_not_a_change() {
        assert_eq!(edited("a\nb\n", "a\r\nb").hunks, []);
    }
}
