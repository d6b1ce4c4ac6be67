//! Applies a patch to a commit in memory.

mod hunks;
#[cfg(test)]
mod properties;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use diffy::patch_set::{FileMode, FileOperation, FilePatch, ParseOptions, PatchKind, PatchSet};

use super::Workspace;
use super::entry::{Entry, Source};
use crate::change::{Commit, Content, Text, decode, limits};
use crate::disk;

/// Reads the output of `git diff`, `git format-patch` or `diff -u`. `base` is a commit, if there
/// is one, and `base_name` is what the user calls it.
pub(super) fn apply(
    workspace: &Workspace,
    patch: &Text,
    base: Option<&str>,
    base_name: &str,
) -> Result<Vec<Entry>> {
    if patch.trim().is_empty() {
        return Ok(Vec::new());
    }
    // Lines that end in a lone CR.
    let patch: &str = if patch.contains('\n') { patch } else { &patch.replace('\r', "\n") };
    let is_git = patch.lines().any(|line| line.starts_with("diff --git "));
    let options = if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    // Without the opening of an email, the parser does not skip to the first `---` line, which in
    // a patch made with `--no-stat` would lose files.
    let body = patch.trim_prefix("From ");
    // A last line that really has no line end is followed by a note that says so.
    let body = if body.ends_with('\n') { body } else { &format!("{body}\n") };
    let files = PatchSet::parse_bytes(body.as_bytes(), options)
        .collect::<Result<Vec<_>, _>>()
        .map_err(anyhow::Error::new);
    let files = files.and_then(|files| check_all_was_read(patch, &files).map(|()| files));
    let files = files.map_err(|error| {
        anyhow!("the patch cannot be read: {error}. Make it with `git diff`, and do not edit it")
    })?;
    // With `--no-prefix`, git writes one name twice.
    let mut names =
        patch.lines().filter_map(|line| Some(line.strip_prefix("diff --git ")?.as_bytes()));
    let has_prefixes =
        !names.any(|names| names.get(..names.len() / 2) == names.get(names.len() / 2 + 1..));

    let mut tree = PatchedTree { workspace, base, has_prefixes, entries: BTreeMap::new() };
    for file in files {
        tree.apply(&file).with_context(|| {
            format!("the patch does not apply to {base_name} (name its base with `--base REV`)")
        })?;
    }
    Ok(tree
        .entries
        .into_values()
        .filter(|entry| entry.old.is_some() || entry.new.is_some())
        .collect())
}

/// The parser passes over what it does not understand, and that would go unreviewed.
fn check_all_was_read(patch: &str, files: &[FilePatch<'_, [u8]>]) -> Result<()> {
    let (mut hunks, mut plus_lines, mut in_message) = (0, 0, false);
    let has_diff_lines = patch.lines().any(|line| line.starts_with("diff --git "));
    for (line, number) in patch.lines().zip(1..) {
        ensure!(
            !line.starts_with("diff --cc ") && !line.starts_with("diff --combined "),
            "line {number} starts the combined diff of a merge"
        );
        let starts_message = has_diff_lines
            && line.get(..7).is_some_and(|start| start.starts_with("From ") || start == "commit ");
        in_message = starts_message || in_message && !line.starts_with("diff --git ");
        hunks += usize::from(!in_message && line.starts_with("@@"));
        plus_lines += usize::from(!in_message && line.starts_with('+'));
    }
    for file in files {
        let Some(text) = file.patch().as_text() else { continue };
        let says_nothing = file.operation().is_modify() && file.old_mode() == file.new_mode();
        ensure!(
            !text.hunks().is_empty() || text.modified().is_none() && !says_nothing,
            "a file's header has no hunk"
        );
        let added = text
            .hunks()
            .iter()
            .flat_map(|hunk| hunk.lines())
            .filter(|line| matches!(line, diffy::Line::Insert(_)))
            .count();
        hunks = hunks.saturating_sub(text.hunks().len());
        plus_lines = plus_lines.saturating_sub(added + usize::from(text.modified().is_some()));
    }
    ensure!(
        hunks == 0 && plus_lines == 0,
        "it has added lines or hunks that no header accounts for"
    );
    Ok(())
}

/// The commits of a `git format-patch` series.
pub(super) fn commits(patch: &Text) -> Vec<Commit> {
    let mut commits = Vec::new();
    let mut lines = patch.lines();
    while let Some(line) = lines.next() {
        let sha = line
            .strip_prefix("From ")
            .and_then(|rest| rest.strip_suffix(" Mon Sep 17 00:00:00 2001"));
        let Some(sha) = sha else { continue };
        let message =
            lines.by_ref().take_while(|line| *line != "---" && !line.starts_with("diff --git "));
        let message = message
            .skip_while(|line| !line.starts_with("Subject: "))
            .collect::<Vec<_>>()
            .join("\n");
        commits.push(Commit {
            sha: sha.to_owned(),
            message: message.trim_start_matches("Subject: ").to_owned(),
        });
    }
    commits
}

struct PatchedTree<'a> {
    workspace: &'a Workspace,
    base: Option<&'a str>,
    has_prefixes: bool,
    /// By current path. A series may patch one file several times.
    entries: BTreeMap<String, Entry>,
}

impl PatchedTree<'_> {
    fn apply(&mut self, file: &FilePatch<'_, [u8]>) -> Result<()> {
        let (from, to) = self.paths(file.operation())?;
        let path = to.as_ref().or(from.as_ref()).expect("an operation names a file");
        let is_submodule = file.old_mode() == Some(&FileMode::Gitlink);
        let before = from
            .as_ref()
            .and_then(|from| self.current(from).or(is_submodule.then_some(Content::Submodule)));
        // `diff -N` shows a new file as a change to an empty one.
        let starts_empty = file
            .patch()
            .as_text()
            .and_then(|text| text.hunks().first())
            .is_some_and(|hunk| hunk.old_range().end() == 0);
        let from = from.clone().filter(|_| before.is_some() || !starts_empty);
        let patched = || Some(patched(file, before.as_ref(), path).with_context(|| path.clone()));
        let after = to.as_ref().and_then(|_| patched()).transpose()?.map(Source::Ready);
        if let (Some(from), None, None | Some(Source::Ready(Content::Text(_)))) =
            (&from, &before, &after)
        {
            bail!("{from} does not exist there");
        }
        if from.is_none() && self.current(path).is_some() {
            bail!("{path} already exists there");
        }

        let origin = from.as_ref().filter(|_| !file.operation().is_copy());
        let mut entry = self.entries.remove(origin.unwrap_or(path)).unwrap_or_else(|| Entry {
            path: origin.unwrap_or(path).clone(),
            old: origin.map(|_| Source::Ready(before.unwrap_or(Content::Submodule))),
            ..Entry::default()
        });
        let first_path = entry.old_path.take().unwrap_or(entry.path);
        entry.old_path = (entry.old.is_some() && first_path != *path).then_some(first_path);
        self.entries.insert(path.clone(), Entry { path: path.clone(), new: after, ..entry });
        Ok(())
    }

    fn current(&self, path: &str) -> Option<Content> {
        let source = match self.entries.get(path) {
            Some(entry) => entry.new.clone()?,
            None => Source::InCommit(format!("{}:{path}", self.base?)),
        };
        source.read(self.workspace, Content::is_source(path, None))
    }

    /// The file's paths before and after, without the `a/` and `b/` that diff adds.
    fn paths(
        &self,
        operation: &FileOperation<'_, [u8]>,
    ) -> Result<(Option<String>, Option<String>)> {
        let without_prefix =
            |path: &str| if self.has_prefixes { without_prefix(path) } else { path }.to_owned();
        let (from, to) = match operation {
            FileOperation::Rename { from, to } | FileOperation::Copy { from, to } => {
                (Some(name(from)?), Some(name(to)?))
            }
            FileOperation::Create(path) => (None, Some(without_prefix(&name(path)?))),
            FileOperation::Delete(path) => (Some(without_prefix(&name(path)?)), None),
            FileOperation::Modify { original, modified } => {
                let (original, modified) = (name(original)?, name(modified)?);
                // Equal names mean no prefix. Unequal ones may be `old/x` and `new/x`, or `x.orig` and `x`.
                let below = |path: &str| path.split_once('/').map(|(_, rest)| rest.to_owned());
                let shared = below(&modified)
                    .filter(|rest| original != modified && below(&original).as_ref() == Some(rest));
                let exists = |path: &String| self.current(path).is_some();
                let path = shared
                    .or(Some(original).filter(|original| !exists(&modified) && exists(original)));
                let path = path.unwrap_or(modified);
                (Some(path.clone()), Some(path))
            }
        };
        Ok((from, to))
    }
}

fn patched(file: &FilePatch<'_, [u8]>, before: Option<&Content>, path: &str) -> Result<Content> {
    let patch = match (file.new_mode(), file.patch()) {
        (Some(FileMode::Symlink), _) => return Ok(Content::Symlink),
        (Some(FileMode::Gitlink), _) => return Ok(Content::Submodule),
        (_, PatchKind::Binary(_)) if Content::is_source(path, before) => {
            return Ok(Content::Unreadable(
                "the patch holds it as binary. Make the patch with `git diff --text`".into(),
            ));
        }
        (_, PatchKind::Binary(_)) => return Ok(Content::Binary),
        (_, PatchKind::Text(patch)) => patch,
    };
    let mut lines = patch.hunks().iter().flat_map(|hunk| hunk.lines());
    let text = match before {
        Some(Content::Text(text)) => text,
        Some(other) => return Ok(other.clone()),
        None if lines.any(|line| matches!(line, diffy::Line::Delete(line) if line.starts_with(b"Subproject commit "))) => {
            return Ok(Content::Submodule);
        }
        None => &Text::default(),
    };
    // The patch carries the byte-order mark that reading the base dropped.
    let with_mark = || hunks::apply(["\u{feff}", text].concat().as_bytes(), patch.hunks());
    let bytes = hunks::apply(text.as_bytes(), patch.hunks())
        .or_else(|error| with_mark().map_err(|_| error))?;
    Ok(if bytes.len() > limits::FILE_BYTES {
        Content::TooLarge
    } else {
        Content::Text(text.edited_to(&decode(&bytes)))
    })
}

fn name(bytes: &[u8]) -> Result<String> {
    let path = disk::path_from_bytes(bytes);
    let name = disk::report_name(path.strip_prefix(".").unwrap_or(&path));
    if name.split('/').any(|segment| matches!(segment, "" | "..")) {
        bail!("`{}` is not a path inside the repository", path.display());
    }
    Ok(name)
}

/// Git's prefixes are `a/` and `b/`, or a mnemonic letter.
fn without_prefix(path: &str) -> &str {
    match path.split_once('/') {
        Some(("a" | "b" | "c" | "i" | "o" | "w", rest)) => rest,
        _ => path,
    }
}
