//! Derives the verdict, and accounts for every file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::offline::FileScan;
use super::report::{ChunkReport, Chunking, Findings, Metadata, NotReviewed, Reason, Report};
use super::routing::{RoutedChunk, Routing};
use super::{Options, present};
use crate::change::{Change, ChangedFile, LeftOut};
use crate::finding::{Masker, Mode, Severity, Verdict};
use crate::sandbox::Plugins;
use crate::wording::{count, some_of};

pub(super) fn report(
    change: &Change,
    plugins: &Plugins,
    options: Options,
    routing: Routing,
    scans: &[FileScan],
) -> Report {
    let secrets =
        scans.iter().flat_map(|scan| scan.secrets.iter().map(|bytes| &scan.text[bytes.clone()]));
    let masker = Masker::new(secrets);
    let mut findings = Findings::default();
    scans
        .iter()
        .flat_map(|scan| present::findings(scan, &masker))
        .for_each(|finding| findings.push(finding));

    let ledger = Ledger::new(scans, &findings);
    let errors: Vec<String> = routing
        .error
        .into_iter()
        .chain(file_errors(change, scans))
        .map(|error| masker.mask(&error))
        .collect();
    let (verdict, reason) = match &routing.route {
        Some(route) if errors.is_empty() => ledger.verdict(&change.files, route.mode),
        _ => (Verdict::Aborted, Some(Reason::ReviewIncomplete)),
    };
    let chunk = |RoutedChunk { label, files, route }| ChunkReport {
        label,
        file_count: files.len(),
        verdict: ledger.verdict(&files, route.mode).0,
        files: files.iter().map(|file| file.path.clone()).collect(),
        routing_mode: route.mode,
        routing_reason: masker.mask(&route.reason),
    };
    let chunks: Vec<_> = routing.chunks.into_iter().map(chunk).collect();

    let (mut files_reviewed, mut files_not_reviewed) = (Vec::new(), Vec::new());
    for file in &change.files {
        match ledger.left_out(file) {
            None => files_reviewed.push(file.path.clone()),
            Some(reason) => {
                files_not_reviewed.push(NotReviewed { file: file.path.clone(), reason })
            }
        }
    }
    let called = plugins.reviewers.iter().filter(|_| !scans.is_empty());
    Report {
        schema_version: "1",
        verdict,
        reason,
        summary: summary(reason, &findings, change),
        routing_mode: routing.route.as_ref().map(|route| route.mode),
        routing_rule: routing.route.as_ref().map(|route| route.rule.clone()),
        routing_reason: routing.route.as_ref().map(|route| masker.mask(&route.reason)),
        routing_override: options.mode.map(|_| "user-mode"),
        findings,
        overturned_findings: Vec::new(),
        nando: None,
        emily: None,
        chunking: Chunking { chunked: !chunks.is_empty(), strategy: routing.strategy, chunks },
        commits: Vec::new(),
        files_reviewed,
        files_not_reviewed,
        offline_reviewers: called.map(|reviewer| reviewer.name().to_owned()).collect(),
        reviewers: Vec::new(),
        notices: options
            .notices
            .into_iter()
            .chain(change.notices.clone())
            .chain(routing.notice)
            .collect(),
        errors,
        metadata: Metadata {
            project: options.project,
            branch: change.branch.clone(),
            commit_sha: change.head.clone(),
            change: change.description.clone(),
            timestamp_utc: format!("{:.0}", jiff::Timestamp::now()),
            file_count: change.files.len(),
            lines_changed: change.files.iter().map(|file| file.changed_lines()).sum(),
            duration_seconds: options.started.elapsed().as_millis() as f64 / 1000.0,
            cost_estimate_usd: 0.0,
        },
    }
}

/// How each file fared.
struct Ledger<'a> {
    failed: HashSet<&'a str>,
    worst: HashMap<&'a str, Severity>,
}

impl<'a> Ledger<'a> {
    fn new(scans: &'a [FileScan], findings: &'a Findings) -> Self {
        let failed = scans
            .iter()
            .filter(|scan| !scan.errors.is_empty())
            .map(|scan| scan.file.path.as_str())
            .collect();
        let mut worst = HashMap::new();
        for finding in findings.iter() {
            worst.entry(finding.file.as_str()).or_insert(finding.severity);
        }
        Self { failed, worst }
    }

    fn left_out(&self, file: &ChangedFile) -> Option<LeftOut> {
        if self.failed.contains(file.path.as_str()) { Some(LeftOut::Failed) } else { file.left_out }
    }

    /// For the whole change or for one chunk.
    fn verdict(&self, files: &[Arc<ChangedFile>], mode: Mode) -> (Verdict, Option<Reason>) {
        let is_missed =
            |file: &Arc<ChangedFile>| file.is_missed() || self.failed.contains(file.path.as_str());
        let was_read =
            |file: &Arc<ChangedFile>| matches!(file.left_out, None | Some(LeftOut::Generated));
        match files.iter().filter_map(|file| self.worst.get(file.path.as_str())).max() {
            _ if files.iter().any(is_missed) => (Verdict::Aborted, Some(Reason::ReviewIncomplete)),
            None if !files.iter().any(was_read) => (Verdict::Skipped, Some(Reason::NoFilesChanged)),
            None if mode == Mode::Skip => (Verdict::Skipped, Some(Reason::ClassifierSkipMode)),
            worst => (Verdict::of(worst.copied()), None),
        }
    }
}

/// One line for each cause, however many files it struck.
fn file_errors(change: &Change, scans: &[FileScan]) -> Vec<String> {
    let mut files_by_cause: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for file in change.files.iter().filter(|file| file.is_missed()) {
        let cause = format!(
            "{}. To accept that, name it under `ignore` in the settings",
            file.problem.as_deref().unwrap_or_default()
        );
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

fn summary(reason: Option<Reason>, findings: &Findings, change: &Change) -> String {
    let tally = |(severity, tier): (Severity, &[_])| match severity {
        Severity::Blocker | Severity::Nit => count(tier.len(), severity.name()),
        _ => format!("{} {}", tier.len(), severity.name()),
    };
    let found = findings.tiers().map(tally).collect::<Vec<_>>().join(", ");
    match reason {
        Some(Reason::ReviewIncomplete) if found.is_empty() => "The review is incomplete.".into(),
        Some(Reason::ReviewIncomplete) => format!("The review is incomplete. So far: {found}."),
        Some(Reason::NoFilesChanged) if change.files.is_empty() => {
            format!("Nothing to review in {}.", change.description)
        }
        Some(Reason::NoFilesChanged) => "No changed file is of a kind that is reviewed.".into(),
        Some(Reason::ClassifierSkipMode) => "No findings, and this change needs no model.".into(),
        None if found.is_empty() => "No findings.".into(),
        None => format!("{found}."),
    }
}
