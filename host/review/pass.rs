//! What is known so far about one change: the whole one, or one of its commits.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::offline::{self, FileScan};
use super::report::{Overturned, Reason};
use super::routing::{self, Routing};
use super::{Engine, present};
use crate::change::{Change, ChangedFile, LeftOut};
use crate::finding::{Finding, KnownSecrets, Masker, Mode, Severity, Verdict};
use crate::linters::Linted;
use crate::models::Stop;
use crate::parallel;
use crate::syntax::Outline;
use crate::wording::some_of;

pub(super) struct Pass<'a> {
    pub change: &'a Change,
    pub routing: Routing,
    pub findings: Vec<Finding>,
    pub overturned: Vec<Overturned>,
    /// Files that the review itself left out.
    pub left_out: HashMap<String, LeftOut>,
    pub errors: Vec<(Reason, String)>,
    /// Each agent that got no answer, and why.
    pub stops: Vec<(String, Stop)>,
    /// The offline reviewers had something to read.
    pub was_scanned: bool,
    /// Of the new side of changed files, so that they are not parsed again.
    pub outlines: HashMap<String, Outline>,
}

impl<'a> Pass<'a> {
    /// Routes the change and runs the offline reviewers.
    pub fn offline(
        change: &'a Change,
        engine: &Engine,
        mode: Option<Mode>,
        secrets: &KnownSecrets,
        linted: &Linted,
    ) -> Self {
        let (scans, mut routing) = parallel::join(
            || offline::scan(change, engine, linted),
            || routing::route(change, engine, mode),
        );
        offline::note_secrets(&scans, engine.plugins, secrets);
        let masker = secrets.masker();
        let routes =
            routing.route.iter_mut().chain(routing.chunks.iter_mut().map(|chunk| &mut chunk.route));
        routes.for_each(|route| route.reason = masker.mask(&route.reason));
        let errors = routing.error.iter().cloned().chain(file_errors(change, &scans));
        let failed = scans.iter().filter(|scan| !scan.errors.is_empty());

        let mut pass = Self {
            change,
            findings: Vec::new(),
            overturned: Vec::new(),
            left_out: failed.map(|scan| (scan.file.path.clone(), LeftOut::Failed)).collect(),
            errors: errors.map(|error| (Reason::ReviewIncomplete, masker.mask(&error))).collect(),
            stops: Vec::new(),
            was_scanned: !scans.is_empty(),
            outlines: HashMap::new(),
            routing,
        };
        for mut finding in scans.iter().flat_map(|scan| present::findings(scan, &masker)) {
            if !pass.dismiss(&mut finding, engine) {
                pass.findings.push(finding);
            }
        }
        pass.outlines.extend(
            scans.into_iter().filter_map(|scan| Some((scan.file.path.clone(), scan.outline?))),
        );
        pass
    }

    /// Two reviewers may invent the same thing, but one reviewer's mistake is listed once.
    pub fn overturn(&mut self, new: Overturned) {
        let is_repeat = |old: &&mut Overturned| {
            (&old.fingerprint, &old.reviewer) == (&new.fingerprint, &new.reviewer)
        };
        match self.overturned.iter_mut().find(is_repeat) {
            // It bears on the verdict, so a milder copy must not hide it.
            Some(old) if new.is_disputed_blocker() && !old.is_disputed_blocker() => *old = new,
            Some(_) => {}
            None => self.overturned.push(new),
        }
    }

    pub fn mask(&mut self, masker: &Masker) {
        self.findings.iter_mut().for_each(|finding| finding.mask(masker));
        for overturned in &mut self.overturned {
            overturned.original.mask(masker);
            (overturned.finding, overturned.reason) =
                (masker.mask(&overturned.finding), masker.mask(&overturned.reason));
        }
    }

    /// Standing or overturned.
    pub fn all_raised(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.overturned.iter().map(|overturned| &overturned.original))
    }

    pub fn why_left_out(&self, file: &ChangedFile) -> Option<LeftOut> {
        self.left_out.get(&file.path).copied().or(file.left_out)
    }

    /// The verdict on these files, counting the findings that `counts` accepts.
    pub fn verdict(
        &self,
        files: &[Arc<ChangedFile>],
        mode: Mode,
        counts: impl Fn(&Finding) -> bool,
    ) -> (Verdict, Option<Reason>) {
        let is_missed = |file: &Arc<ChangedFile>| {
            file.is_missed() || self.why_left_out(file) == Some(LeftOut::Failed)
        };
        let was_read =
            |file: &Arc<ChangedFile>| matches!(file.left_out, None | Some(LeftOut::Generated));
        // When one model calls something a blocker and another disagrees, a person should look.
        let disputed = self
            .overturned
            .iter()
            .filter(|overturned| overturned.is_disputed_blocker() && counts(&overturned.original));
        let severities =
            self.findings.iter().filter(|finding| counts(finding)).map(|finding| finding.severity);
        match severities.chain(disputed.map(|_| Severity::Recommended)).max() {
            _ if files.iter().any(is_missed) => (Verdict::Aborted, Some(Reason::ReviewIncomplete)),
            None if !files.iter().any(was_read) => (Verdict::Skipped, Some(Reason::NoFilesChanged)),
            None if mode == Mode::Skip => (Verdict::Skipped, Some(Reason::ClassifierSkipMode)),
            worst => (Verdict::of(worst), None),
        }
    }
}

/// One line for each cause, however many files it struck.
fn file_errors(change: &Change, scans: &[FileScan]) -> Vec<String> {
    let mut files_by_cause: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for file in change.files.iter().filter(|file| file.is_missed()) {
        let problem = file.problem.as_deref().unwrap_or_default();
        let cause = format!("{problem}. To accept that, name it under `ignore` in the settings");
        files_by_cause.entry(cause).or_default().push(&file.path);
    }
    for scan in scans {
        for error in &scan.errors {
            files_by_cause.entry(error.clone()).or_default().push(&scan.file.path);
        }
    }
    files_by_cause
        .iter()
        .map(|(cause, files)| format!("cannot review {}: {cause}", some_of(files, 3)))
        .collect()
}
