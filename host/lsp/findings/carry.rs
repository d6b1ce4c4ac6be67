//! Which findings of earlier reviews still hold for a file as it was saved.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Mark, Raised};
use crate::finding::Finding;
use crate::lsp::text::Snapshot;
use crate::sandbox::Plugins;
use crate::state::Kept;
use crate::syntax::{Fingerprinter, ParsedFile};

pub struct Saved<'a> {
    pub snapshot: &'a Snapshot,
    /// Against the merge base.
    pub parsed: &'a ParsedFile,
    /// What the offline reviewers say of all its lines.
    pub offline: &'a [Finding],
    pub kept: &'a [Kept],
    pub plugins: &'a Plugins,
}

impl Saved<'_> {
    /// `shown` are the marks of earlier reviews in the snapshot.
    pub fn reviewed(&self, shown: Vec<Mark>) -> Vec<Mark> {
        let Self { snapshot, parsed, offline, kept, plugins } = *self;
        let (by_rules, mut by_others): (Vec<_>, Vec<_>) =
            shown.into_iter().partition(|mark| plugins.is_local(&mark.finding().raised_by));
        // By line and column, since a finding's bytes take a walk along its line to work out.
        let start = |mark: &Mark| {
            let (text, at) = (&snapshot.text, snapshot.in_text(&mark.bytes).start);
            let before = text.line_range(text.line_at(at)).start..at;
            (Some(text.line_at(at)), Some(text.chars_in(before) as u32 + 1))
        };
        let asked_for: HashSet<_> =
            by_rules.iter().map(|mark| (&mark.finding().class, start(mark))).collect();
        let is_asked_for = |it: &&Finding| asked_for.contains(&(&it.class, (it.line, it.column)));
        let mut all: Vec<Raised> =
            offline.iter().filter(is_asked_for).cloned().map(Raised::from).collect();
        if by_others.is_empty() && kept.is_empty() {
            return Mark::place(all, snapshot);
        }

        by_others.retain(|mark| self.is_intact(mark));
        let copies: Vec<Vec<(Range<usize>, Finding)>> =
            kept.iter().map(|kept| self.copies(kept)).collect();
        let carried: Vec<_> = by_others.iter().map(|mark| snapshot.in_text(&mark.bytes)).collect();
        let flagged = copies.iter().flatten().map(|(bytes, _)| bytes).chain(&carried);
        let fingerprinter =
            Fingerprinter::only_for(&snapshot.text, parsed.authored_tree(), flagged);
        // The fingerprint of a removal comes from the old side, which has not changed.
        let fingerprint = |finding: &Finding, bytes: &Range<usize>| {
            (!bytes.is_empty())
                .then(|| fingerprinter.of_code(&finding.file, &finding.class, bytes, false))
        };

        for (kept, copies) in kept.iter().zip(copies) {
            let own = copies.into_iter().find_map(|(bytes, mut copy)| {
                let Some(now) = fingerprint(&copy, &bytes) else { return Some(copy) };
                copy.scene.move_to(now.scene);
                (now.whole == copy.fingerprint).then_some(copy)
            });
            all.extend(own.map(|finding| Raised {
                overturned_because: kept.overturned_because.clone(),
                kept_as: Some(finding.fingerprint.clone()),
                ..finding.into()
            }));
        }
        let mut marks = Mark::place(all, snapshot);
        for (mut mark, bytes) in by_others.into_iter().zip(carried) {
            let raised = Arc::make_mut(&mut mark.raised);
            let original = raised.kept_as.clone().unwrap_or(raised.finding.fingerprint.clone());
            let is_kept = kept.iter().any(|kept| kept.finding.fingerprint == original);
            // A function may have been renamed around it, and an overturn must match what CI sees.
            if let Some(now) =
                fingerprint(&raised.finding, &bytes).filter(|_| raised.finding.rule.is_none())
            {
                (raised.finding.fingerprint, raised.finding.anchor) = (now.whole, now.anchor);
                raised.finding.scene.move_to(now.scene);
            }
            let lines = snapshot.text.lines_of(&bytes);
            (raised.finding.line, raised.finding.end_line) =
                (Some(*lines.start()), Some(*lines.end()));
            raised.finding.excuse = raised.finding.excuse_in(&snapshot.text, &snapshot.text);
            let is_superseded = raised.kept_as.is_some() && !is_kept
                || marks.iter().any(|found| {
                    [&original, &raised.finding.fingerprint].contains(&&found.finding().fingerprint)
                });
            raised.kept_as = is_kept.then_some(original);
            marks.extend((!is_superseded).then_some(mark));
        }
        marks
    }

    /// An edit beside a quote is as likely to be its fix as one inside it.
    fn is_intact(&self, mark: &Mark) -> bool {
        let folded = |text: &str| text.split_whitespace().collect::<String>();
        let now = &self.snapshot.text[self.snapshot.lines_around(&mark.bytes)];
        mark.finding().line.is_none()
            || mark.raised.lines.as_ref().is_none_or(|then| folded(then) == folded(now))
                && self.is_live(&self.snapshot.in_text(&mark.bytes))
    }

    fn copies(&self, kept: &Kept) -> Vec<(Range<usize>, Finding)> {
        let copies = kept.copies_in(&self.snapshot.text).into_iter();
        copies
            .filter_map(|copy| Some((copy.bytes().filter(|bytes| self.is_live(bytes))?, copy)))
            .collect()
    }

    /// A finding on no bytes is about code that was removed there, and ends once that is back.
    fn is_live(&self, bytes: &Range<usize>) -> bool {
        let text = &self.snapshot.text;
        let mut removals = self.parsed.file.hunks.iter().filter(|hunk| !hunk.old.is_empty());
        !bytes.is_empty()
            || removals
                .any(|hunk| hunk.new.start.min(text.line_count()) == text.line_at(bytes.start))
    }
}
