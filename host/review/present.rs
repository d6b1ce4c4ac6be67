//! Turns claims into findings that are safe to show.

use std::ops::Range;

use super::offline::FileScan;
use crate::change::Text;
use crate::finding::{Claim, Excerpt, Finding, Masker};

const EXCERPT_LINES: u32 = 8;
const EXCERPT_MARGIN_BYTES: usize = 200;
const EXCERPT_FLAGGED_BYTES: usize = 1000;
/// A fix restates whole lines, which in minified code would be the whole file for each finding.
const FIXED_LINES_BYTES: usize = 16 << 10;

/// Their ids are left empty.
pub(super) fn findings(scan: &FileScan, masker: &Masker) -> Vec<Finding> {
    if scan.claims.is_empty() {
        return Vec::new();
    }
    let text = &scan.text;
    // If a reviewer failed, it may be the one that knew of a secret, so no code is shown.
    let masked =
        scan.errors.is_empty().then(|| masker.mask_with(text, scan.secrets.iter().cloned()));
    let finding = |(claim, fingerprint): &(Claim, String)| {
        let lines = text.lines_of(&claim.bytes);
        let whole = text.bytes_of(&lines);
        let flagged = claim.bytes.start.min(whole.end)..claim.bytes.end.min(whole.end);
        let column =
            |line, offset| text[text.line_range(line).start..offset].chars().count() as u32 + 1;
        Finding {
            id: String::new(),
            fingerprint: fingerprint.clone(),
            severity: claim.severity,
            class: masker.mask(&claim.class),
            raised_by: claim.raised_by.clone(),
            rule: claim.rule.as_deref().map(|rule| masker.mask(rule)),
            file: scan.file.path.clone(),
            line: Some(*lines.start()),
            end_line: Some(*lines.end()),
            column: Some(column(*lines.start(), flagged.start)),
            end_column: Some(column(*lines.end(), flagged.end)),
            title: masker.mask(&claim.title),
            detail: masker.mask(&claim.detail),
            fix: masked
                .as_ref()
                .and_then(|masked| fixed_lines(claim, text, masked, &whole, masker)),
            excerpt: masked.as_ref().map(|masked| excerpt(text, masked, &whole, &flagged)),
        }
    };
    scan.claims.iter().map(finding).collect()
}

/// Nothing if the lines hold a secret: unmasked the fix would leak it, and masked it would break them.
fn fixed_lines(
    claim: &Claim,
    text: &Text,
    masked: &str,
    whole: &Range<usize>,
    masker: &Masker,
) -> Option<String> {
    let replacement = claim.fix.as_ref().filter(|_| whole.len() <= FIXED_LINES_BYTES)?;
    let (before, after) = (
        &text[whole.start..claim.bytes.start.min(whole.end)],
        text.get(claim.bytes.end..whole.end),
    );
    let fix = match after {
        Some(after) => format!("{before}{replacement}{after}"),
        None => format!("{before}{}", replacement.strip_suffix('\n').unwrap_or(replacement)),
    };
    (text[whole.clone()] == masked[whole.clone()] && masker.mask(&fix) == fix).then_some(fix)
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
        is_whole: (start..end) == *whole,
    }
}
