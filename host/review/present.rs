//! Turns claims into findings that are safe to show.

use std::ops::Range;

use super::offline::FileScan;
use crate::change::Text;
use crate::finding::{Claim, Excerpt, Finding, Masker, Related};
use crate::syntax::Fingerprint;

const EXCERPT_LINES: u32 = 8;
const EXCERPT_MARGIN_BYTES: usize = 200;
const EXCERPT_FLAGGED_BYTES: usize = 1000;
/// A fix restates whole lines, which in minified code would be the whole file for each finding.
pub(super) const FIX_BYTES: usize = 16 << 10;

/// A file that findings point into.
pub(super) struct Source<'a> {
    pub path: &'a str,
    pub text: &'a Text,
    /// Nothing if its secrets are not known, and then none of its code is shown.
    pub masked: Option<&'a str>,
    pub masker: &'a Masker,
}

pub(super) fn findings(scan: &FileScan, masker: &Masker) -> Vec<Finding> {
    // If a reviewer failed, it may be the one that knew of a secret.
    let is_shown = scan.errors.is_empty() && !scan.claims.is_empty();
    let masked = is_shown.then(|| masker.mask_with(&scan.text, scan.secrets.iter().cloned()));
    let source =
        Source { path: &scan.file.path, text: &scan.text, masked: masked.as_deref(), masker };
    let finding = |(claim, fingerprint): &(Claim, Fingerprint)| match scan.file.new {
        Some(_) => source.finding(claim, fingerprint.clone()),
        None => unplaced(claim, fingerprint.clone(), source.path, masker),
    };
    scan.claims.iter().map(finding).collect()
}

/// A finding with no line. Its id is left empty.
pub(super) fn unplaced(
    claim: &Claim,
    fingerprint: Fingerprint,
    path: &str,
    masker: &Masker,
) -> Finding {
    Finding {
        id: String::new(),
        fingerprint: fingerprint.whole,
        severity: claim.severity,
        class: masker.mask(&claim.class),
        raised_by: claim.raised_by.clone(),
        also_raised_by: Vec::new(),
        rule: claim.rule.as_deref().map(|rule| masker.mask(rule)),
        file: path.to_owned(),
        line: None,
        end_line: None,
        column: None,
        end_column: None,
        title: masker.mask(&claim.title),
        detail: masker.mask(&claim.detail),
        fix: None,
        related: (claim.related.iter().cloned())
            .map(|related| Related { message: masker.mask(&related.message), ..related })
            .collect(),
        upheld_because: None,
        commit: None,
        overturn_requested: None,
        excerpt: None,
        excuse: None,
        source: None,
        anchor: fingerprint.anchor,
        scene: fingerprint.scene,
        changed_file: path.to_owned(),
    }
}

impl Source<'_> {
    pub fn finding(&self, claim: &Claim, fingerprint: Fingerprint) -> Finding {
        let text = self.text;
        let lines = text.lines_of(&claim.bytes);
        let whole = text.bytes_of(&lines);
        let flagged = claim.bytes.start.min(whole.end)..claim.bytes.end.min(whole.end);
        let column = |line, offset| text.chars_in(text.line_range(line).start..offset) as u32 + 1;
        let fix = claim.fix.as_ref().filter(|_| whole.len() <= FIX_BYTES).map(|replacement| {
            let before = &text[whole.start..flagged.start];
            match text.get(claim.bytes.end..whole.end) {
                Some(after) => format!("{before}{replacement}{after}"),
                None => {
                    format!("{before}{}", replacement.trim_suffix('\n'))
                }
            }
        });
        let finding = Finding {
            line: Some(*lines.start()),
            end_line: Some(*lines.end()),
            column: Some(column(*lines.start(), flagged.start)),
            end_column: Some(column(*lines.end(), flagged.end)),
            fix: fix.and_then(|fix| self.safe_fix(&whole, fix)),
            excerpt: self.masked.map(|masked| excerpt(text, masked, &whole, &flagged)),
            source: Some(text.clone()),
            ..unplaced(claim, fingerprint, self.path, self.masker)
        };
        let excuse = match self.masked {
            Some(masked) => finding.excuse_in(text, masked),
            None => finding.excuse_in(text, text).map(|_| "See the comment".into()),
        };
        Finding { excuse, ..finding }
    }

    /// Nothing if the lines hold a secret, which the fix would leak or destroy, or bytes that were
    /// lost in decoding.
    pub fn safe_fix(&self, lines: &Range<usize>, fix: String) -> Option<String> {
        let old = &self.text[lines.clone()];
        let is_intact =
            *old == self.masked?[lines.clone()] && !old.contains(char::REPLACEMENT_CHARACTER);
        (is_intact && self.masker.mask(&fix) == fix).then_some(fix)
    }
}

fn excerpt(text: &Text, masked: &str, whole: &Range<usize>, flagged: &Range<usize>) -> Excerpt {
    let last_line = text.line_at(whole.end).min(text.line_at(whole.start) + EXCERPT_LINES - 1);
    let start = text
        .ceil_char_boundary(whole.start.max(flagged.start.saturating_sub(EXCERPT_MARGIN_BYTES)));
    let end = flagged.end.min(flagged.start + EXCERPT_FLAGGED_BYTES) + EXCERPT_MARGIN_BYTES;
    let end = text.floor_char_boundary(end.min(text.line_range(last_line).end));
    Excerpt {
        text: masked[start..end].to_owned(),
        flagged: flagged.start - start..flagged.end.min(end) - start,
        columns_before: text.chars_in(whole.start..start),
        is_whole: (start..end) == *whole,
    }
}
