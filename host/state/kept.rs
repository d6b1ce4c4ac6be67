//! What models have found, kept so that an editor can show it again at no cost.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::last_review::per_worktree;
use super::{Case, Project};
use crate::change::Text;
use crate::digest;
use crate::finding::{Excerpt, Finding, Scene};

const FOLDER: &str = "findings";
const MOST_KEPT: usize = 2000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Kept {
    pub finding: Finding,
    /// Nando's reason, if he overturned it.
    pub overturned_because: Option<String>,
    anchor: String,
    scene: Scene,
    quote: String,
    /// Its lines are known by hashes, since they may hold a secret: as they were, which its fix
    /// needs, and without their indents.
    exact_digest: String,
    trimmed_digest: String,
    trimmed_bytes: usize,
    /// Of its first and last line, in characters.
    indents: (u32, u32),
}

impl Kept {
    /// Nothing for a finding with no line.
    pub fn new(finding: &Finding, overturned_because: Option<String>) -> Option<Self> {
        let text = finding.source.as_ref()?;
        let lines = finding.line?..=finding.end_line?;
        let Case { anchor, scene, quote, .. } = Case::of(finding);
        Some(Self {
            finding: finding.clone(),
            overturned_because,
            anchor,
            scene,
            quote,
            exact_digest: exact_digest(text, &lines),
            trimmed_digest: digest::of_parts(&trimmed(text, &lines).collect::<Vec<_>>()),
            trimmed_bytes: trimmed(text, &lines).map(str::len).sum(),
            indents: indents(text, &lines),
        })
    }

    /// The finding at each copy of its lines in `text`, the nearest to where it was first.
    pub fn copies_in(&self, text: &Text) -> Vec<Finding> {
        let Some((first, last)) = self.finding.line.zip(self.finding.end_line) else {
            return Vec::new();
        };
        let more = last.saturating_sub(first);
        let is_copy = |lines: &RangeInclusive<u32>| {
            trimmed(text, lines).map(str::len).sum::<usize>() == self.trimmed_bytes
                && digest::of_parts(&trimmed(text, lines).collect::<Vec<_>>())
                    == self.trimmed_digest
        };
        let mut copies: Vec<_> = (1..=text.line_count().saturating_sub(more))
            .map(|line| line..=line + more)
            .filter(is_copy)
            .collect();
        copies.sort_by_key(|lines| lines.start().abs_diff(first));
        let at = |lines: RangeInclusive<u32>| {
            let now = indents(text, &lines);
            let moved = |column: u32, from: u32, to: u32| {
                column.saturating_add(to).saturating_sub(from).max(1)
            };
            let mut finding = Finding {
                column: self.finding.column.map(|column| moved(column, self.indents.0, now.0)),
                end_column: self
                    .finding
                    .end_column
                    .map(|column| moved(column, self.indents.1, now.1)),
                fix: self
                    .finding
                    .fix
                    .clone()
                    .filter(|_| exact_digest(text, &lines) == self.exact_digest),
                line: Some(*lines.start()),
                end_line: Some(*lines.end()),
                source: Some(text.clone()),
                anchor: self.anchor.clone(),
                scene: self.scene.clone(),
                excerpt: Some(Excerpt { text: self.quote.clone(), ..Excerpt::default() }),
                ..self.finding.clone()
            };
            for related in finding.related.iter_mut().filter(|it| it.file == self.finding.file) {
                related.line = related.line.saturating_add(*lines.start()).saturating_sub(first);
            }
            Finding { excuse: finding.excuse_in(text, text), ..finding }
        };
        copies.into_iter().map(at).collect()
    }
}

fn exact_digest(text: &Text, lines: &RangeInclusive<u32>) -> String {
    digest::of(text[text.bytes_of(lines)].as_bytes())
}

fn trimmed<'a>(
    text: &'a Text,
    lines: &RangeInclusive<u32>,
) -> impl Iterator<Item = &'a str> + use<'a> {
    lines.clone().map(|line| text.line(line).trim())
}

fn indents(text: &Text, lines: &RangeInclusive<u32>) -> (u32, u32) {
    let indent =
        |line: &u32| text.line(*line).chars().take_while(|c| c.is_whitespace()).count() as u32;
    (indent(lines.start()), indent(lines.end()))
}

impl Project {
    /// Oldest first. These only save a review, so a damaged file holds none.
    pub fn kept(&self, worktree: &Path) -> Vec<Kept> {
        let text = self.read(&per_worktree(FOLDER, worktree)).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub fn kept_file(&self, worktree: &Path) -> PathBuf {
        self.path(&per_worktree(FOLDER, worktree))
    }

    /// `new` takes the place of those that `is_superseded` accepts.
    pub fn keep(
        &self,
        worktree: &Path,
        new: Vec<Kept>,
        is_superseded: impl Fn(&Kept) -> bool,
    ) -> Result<()> {
        let _one_writer = self.lock(&format!("{FOLDER}/.lock"))?;
        let mut all = self.kept(worktree);
        all.retain(|old| !is_superseded(old));
        for new in new {
            match all.iter().position(|old| old.finding.fingerprint == new.finding.fingerprint) {
                Some(old) if !new.finding.replaces(&all[old].finding) => continue,
                Some(old) => drop(all.remove(old)),
                None => {}
            }
            all.push(new);
        }
        let newest = &all[all.len().saturating_sub(MOST_KEPT)..];
        self.replace(&per_worktree(FOLDER, worktree), &serde_json::to_string(newest)?)
    }
}
