//! Runs the offline reviewers, and keeps what the change answers for.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Engine, present};
use crate::change::{Change, ChangedFile, FileKind, LeftOut, Status, Text};
use crate::finding::{Claim, Finding, KnownSecrets};
use crate::linters::Linted;
use crate::parallel;
use crate::sandbox::{Plugins, Repo, Reviewer};
use crate::syntax::{Fingerprint, Fingerprinter, Outline, ParsedFile};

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

/// A reviewer, and how often it has failed in this review.
type Panelist<'a> = (&'a Reviewer, AtomicUsize);

/// Sorted by path.
pub(super) fn scan(change: &Change, engine: &Engine, linted: &Linted) -> Vec<FileScan> {
    let mut files: Vec<_> = change.files.iter().filter(|file| is_scanned(file)).collect();
    // The largest first, so that no core is left alone with it at the end.
    files.sort_by_key(|file| Reverse(file.new.as_ref().map_or(0, |text| text.len())));
    engine.progress.begin("Checking files", files.len());

    let (panel, repo) = (panel(&engine.plugins.reviewers), Repo::around(change, engine.plugins));
    let mut scans = parallel::map(&files, |&file| {
        let parsed = repo.parsed(file);
        let scan = scan_file(&parsed, &panel, &repo, engine.plugins, linted);
        let tree = engine.squad.and_then(|_| parsed.authored_tree());
        engine.progress.step();
        FileScan { outline: tree.map(|tree| Outline::of(tree, &scan.text)), ..scan }
    });
    // Freeing the trees that were kept is slow, and nothing needs to wait for it.
    let _ = std::thread::Builder::new().spawn(move || drop(repo));
    scans.sort_by(|a, b| a.file.path.cmp(&b.file.path));
    scans
}

/// The findings in one file of a change, and what went wrong: of the reviewers that read only that
/// file, or else of the others. With no routing and no verdict, this is quick enough for every save.
pub fn check(
    change: &Change,
    parsed: &Arc<ParsedFile>,
    plugins: &Plugins,
    is_local: bool,
) -> (Vec<Finding>, Vec<String>) {
    if !is_scanned(&parsed.file) {
        let problem = parsed.file.problem.clone().filter(|_| parsed.file.is_missed());
        return (Vec::new(), Vec::from_iter(problem));
    }
    // Masking needs this one either way.
    let secrets = plugins.secrets().name();
    let panel = panel(
        plugins.reviewers.iter().filter(|it| it.is_local == is_local || it.name() == secrets),
    );
    let mut scan =
        scan_file(parsed, &panel, &Repo::around(change, plugins), plugins, &Linted::default());
    scan.claims.retain(|(claim, _)| is_local || claim.raised_by != secrets);
    let known = KnownSecrets::default();
    note_secrets(std::slice::from_ref(&scan), plugins, &known);
    let masker = known.masker();
    let errors = scan.errors.iter().map(|error| masker.mask(error)).collect();
    (present::findings(&scan, &masker), errors)
}

/// If any code will be shown, also those in removed lines.
pub(super) fn note_secrets(scans: &[FileScan], plugins: &Plugins, known: &KnownSecrets) {
    scans.iter().for_each(|scan| known.add(&scan.text, &scan.secrets));
    if scans.iter().any(|scan| !scan.claims.is_empty()) {
        note_removed_secrets(scans.iter().map(|scan| &scan.file), plugins, known);
    }
}

/// The change may have taken away the name by which a scanner knows one.
pub(super) fn note_removed_secrets<'a>(
    files: impl Iterator<Item = &'a Arc<ChangedFile>>,
    plugins: &Plugins,
    known: &KnownSecrets,
) {
    let removals = files.map(|file| (&file.path, file.removed_lines()));
    let removals = Vec::from_iter(removals.filter(|(_, lines)| !lines.is_empty()));
    let note = |(path, lines): &(&String, String)| {
        let text = Text::exact(lines.clone());
        known.add(&text, &plugins.secrets().secrets_in(path, &text).unwrap_or_default());
    };
    match &removals[..] {
        [only] => note(only),
        all => _ = parallel::map(all, note),
    }
}

/// Code that was deleted or moved has no text to read, but others may still use it.
fn is_scanned(file: &ChangedFile) -> bool {
    file.new.is_some() && !file.hunks.is_empty()
        || file.status == Status::Deleted
            && (file.old.is_some() || file.kind == FileKind::Code && file.left_out.is_none())
        || file.left_out == Some(LeftOut::RenamedOnly) && file.kind == FileKind::Code
}

fn panel<'a>(reviewers: impl IntoIterator<Item = &'a Reviewer>) -> Vec<Panelist<'a>> {
    reviewers.into_iter().map(|reviewer| (reviewer, AtomicUsize::new(0))).collect()
}

fn scan_file(
    parsed: &Arc<ParsedFile>,
    panel: &[Panelist],
    repo: &Arc<Repo>,
    plugins: &Plugins,
    linted: &Linted,
) -> FileScan {
    let (file, text) = (parsed.file.clone(), parsed.file.new.clone().unwrap_or_default());
    let mut claims = linted.claims.get(&file.path).cloned().unwrap_or_default();
    let mut errors = linted.errors.get(&file.path).cloned().unwrap_or_default();
    for (reviewer, failures) in panel {
        if failures.load(Ordering::Relaxed) >= FAILURES_TO_GIVE_UP {
            errors.push(format!(
                "plugin `{}` was not called again after {FAILURES_TO_GIVE_UP} failures",
                reviewer.name()
            ));
            continue;
        }
        match reviewer.review(parsed, repo) {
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
    claims.retain_mut(|claim| {
        plugins
            .rules
            .grades
            .severity(claim, &file.path)
            .map(|graded| claim.severity = graded)
            .is_some()
    });
    // Those who read other files may quote a secret that this one does not hold.
    for Claim { title, detail, .. } in
        claims.iter_mut().filter(|claim| !plugins.is_local(&claim.raised_by))
    {
        for said in [title, detail] {
            *said = plugins.secrets().masked(said).unwrap_or_else(|error| {
                errors.push(format!("{error:#}"));
                "(withheld)".into()
            });
        }
    }
    let claims = fingerprinted(claims, parsed, &text);
    FileScan { file, text, claims, secrets, outline: None, errors }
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
    let flagged = claims.iter().map(|claim| &claim.bytes);
    let fingerprinter = Fingerprinter::only_for(text, parsed.authored_tree(), flagged);
    let with_fingerprint = |claim: Claim| {
        let fingerprint = fingerprinter.of(&parsed.file.path, &claim);
        (claim, fingerprint)
    };
    let mut claims: Vec<_> = claims.into_iter().map(with_fingerprint).collect();
    claims.sort_by(|(a, a_print), (b, b_print)| {
        (&a_print.whole, a.bytes.start).cmp(&(&b_print.whole, b.bytes.start))
    });
    claims.dedup_by(|later, kept| {
        // A linter with no codes says different things under one rule.
        let says_other = later.0.rule == kept.0.rule && later.0.title != kept.0.title;
        let is_same = !says_other
            && later.1.whole == kept.1.whole
            && later.0.bytes.start < kept.0.bytes.end.max(kept.0.bytes.start + 1);
        if is_same && later.0.severity > kept.0.severity {
            std::mem::swap(later, kept);
        }
        is_same
    });
    claims.sort_by_key(|(claim, _)| claim.bytes.start);
    claims
}
