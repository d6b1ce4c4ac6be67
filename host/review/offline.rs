//! Runs the offline reviewers, and keeps what the change answers for.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::Engine;
use crate::change::{Change, ChangedFile, Origin, Side, Text};
use crate::finding::Claim;
use crate::parallel;
use crate::syntax::{Fingerprint, Fingerprinter, Outline, PARSE_TIME, ParsedFile, Tree};

/// A reviewer that fails this often is not called again: its deadline on each of a thousand files
/// would be a hang.
const FAILURES_TO_GIVE_UP: usize = 3;

pub(super) struct FileScan {
    pub file: Arc<ChangedFile>,
    pub text: Text,
    /// Each with its fingerprint, in the order of the text.
    pub claims: Vec<(Claim, Fingerprint)>,
    /// On untouched lines too.
    pub secrets: Vec<Range<usize>>,
    /// Taken while the tree is at hand, if models will need it.
    pub outline: Option<Outline>,
    /// What went wrong, for each reviewer that did not finish this file.
    pub errors: Vec<String>,
}

/// Sorted by path. A file with no text left to read has no scan.
pub(super) fn scan(change: &Change, engine: &Engine) -> Vec<FileScan> {
    let Engine { plugins, progress, .. } = engine;
    let mut files: Vec<_> = change
        .files
        .iter()
        .filter(|file| !file.hunks.is_empty())
        .filter_map(|file| Some((file, file.new.as_ref()?)))
        .collect();
    // The largest first, so that no core is left alone with it at the end.
    files.sort_by_key(|(_, text)| Reverse(text.len()));
    progress.begin("Checking files", files.len());

    let failures: Vec<_> = plugins.reviewers.iter().map(|_| AtomicUsize::new(0)).collect();
    let mut scans = parallel::map(&files, |&(file, text)| {
        let parsed = Arc::new(ParsedFile::new(file.clone()));
        let (mut claims, mut errors) = (Vec::new(), Vec::new());
        for (reviewer, failures) in plugins.reviewers.iter().zip(&failures) {
            if failures.load(Ordering::Relaxed) >= FAILURES_TO_GIVE_UP {
                errors.push(format!(
                    "plugin `{}` was not called again after {FAILURES_TO_GIVE_UP} failures",
                    reviewer.name()
                ));
                continue;
            }
            match reviewer.review(&parsed, &change.surroundings) {
                Ok(found) => claims.extend(found),
                Err(error) => {
                    failures.fetch_add(1, Ordering::Relaxed);
                    errors.push(format!("{error:#}"));
                }
            }
        }
        let secrets =
            claims.iter().filter(|claim| claim.secret).map(|claim| claim.bytes.clone()).collect();
        claims.retain(|claim| claim.caused_by_change || file.touches(&text.lines_of(&claim.bytes)));
        let claims = fingerprinted(claims, &parsed, text);
        let outline = engine.squad.and_then(|_| tree(&parsed)).map(|tree| Outline::of(tree, text));
        progress.step();
        FileScan { file: file.clone(), text: text.clone(), claims, secrets, outline, errors }
    });
    scans.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    scans
}

/// Claims with one fingerprint about the same code are one finding, at the worst severity.
fn fingerprinted(
    claims: Vec<Claim>,
    parsed: &ParsedFile,
    text: &Text,
) -> Vec<(Claim, Fingerprint)> {
    if claims.is_empty() {
        return Vec::new();
    }
    let mut fingerprinter = Fingerprinter::new(text, tree(parsed));
    let with_fingerprint = |claim: Claim| {
        let fingerprint = fingerprinter.of(&parsed.file.path, &claim);
        (claim, fingerprint)
    };
    let mut claims: Vec<_> = claims.into_iter().map(with_fingerprint).collect();
    claims.sort_by(|(a, a_print), (b, b_print)| {
        (a_print, a.bytes.start).cmp(&(b_print, b.bytes.start))
    });
    claims.dedup_by(|later, kept| {
        let is_same =
            later.1 == kept.1 && later.0.bytes.start < kept.0.bytes.end.max(kept.0.bytes.start + 1);
        if is_same && later.0.severity > kept.0.severity {
            std::mem::swap(later, kept);
        }
        is_same
    });
    claims.sort_by_key(|(claim, _)| claim.bytes.start);
    claims
}

/// A generated file is not worth parsing.
fn tree(parsed: &ParsedFile) -> Option<&Tree> {
    let parse = || parsed.tree(Side::New, Instant::now() + PARSE_TIME).ok()?;
    (parsed.file.origin == Origin::Authored).then(parse)?
}
