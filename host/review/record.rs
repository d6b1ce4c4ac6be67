//! Adds a finished review to the project's telemetry and memory.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{Overturned, Report, Via};
use crate::change::{Change, ChangedFile, Text};
use crate::finding::{Finding, Severity};
use crate::models::Fallback;
use crate::state::events::{self, EVENTS_FILE, OVERTURNED, RAISED};
use crate::state::{Case, Event, History, Kept, Learning, Project};

const RECURS_FROM_FINDINGS: usize = 2;

/// What asked for a review.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    CommandLine,
    Editor,
    Save,
}

impl Occasion {
    fn command(self) -> &'static str {
        if self == Self::Save { "review-on-save" } else { "review" }
    }
}

/// Apart from the rest, so that a dashboard shows a review while it runs.
pub fn record_start(change: &Change, occasion: Occasion, project: &Project) -> Result<()> {
    let detail = json!({"file_count": change.files.len()});
    let event = Event::new(project, occasion.command(), "command-invoked", detail);
    project.lock(EVENTS_FILE)?.append([event.line()])
}

/// A finding or an overturn that an earlier run recorded is not recorded again.
pub fn record(
    report: &Report,
    occasion: Occasion,
    fallbacks: &[Fallback],
    project: &Project,
    worktree: &Path,
) -> Result<()> {
    let overturned: Vec<Case> = report.overturned_findings.iter().map(Overturned::case).collect();
    // An editor shows no ids, and must not change what those in the terminal mean.
    if occasion == Occasion::CommandLine {
        let cases: Vec<_> =
            report.findings.iter().map(Case::of).chain(overturned.clone()).collect();
        project.save_last_review(worktree, &cases)?;
    }

    let command = occasion.command();
    let event = |name: &str, detail| Event::new(project, command, name, detail);
    let metadata = &report.metadata;
    let fallbacks = fallbacks.iter().map(|Fallback { agent, from, to, reason }| {
        event("model-fallback", json!({"agent": agent, "from": from, "to": to, "reason": reason}))
    });
    let mut new: Vec<Event> = fallbacks.collect();

    // The lock spans reading and adding, so that two runs at once do not both find an overturn new.
    let mut log = project.lock(EVENTS_FILE)?;
    let has_findings = report.findings.iter().next().is_some() || !overturned.is_empty();
    let past = if has_findings { log.text()? } else { Default::default() };
    let mut raised: Vec<Event> =
        Event::about_findings(&past).filter(|event| event.event == RAISED).collect();
    let mut known: HashSet<String> = raised.iter().map(|event| event.case().fingerprint).collect();
    let by_models = report.overturned_findings.iter().filter(|overturned| overturned.by != "user");
    let all = report
        .findings
        .iter()
        .map(|finding| (finding, true))
        .chain(by_models.map(|overturned| (&overturned.original, false)));
    let first_seen = all.filter(|(finding, _)| known.insert(finding.fingerprint.clone())).map(|(finding, stood)| {
        let Finding { raised_by, class, severity, fingerprint, file, title, .. } = finding;
        let detail = json!({"reviewer": raised_by, "finding_class": class, "severity": severity, "fingerprint": fingerprint, "file": file, "finding": title, "stood": stood});
        event(RAISED, detail)
    });
    let first_seen: Vec<Event> = first_seen.collect();
    new.extend(first_seen.clone());
    raised.extend(first_seen);

    let history = History::from_log(&past);
    // A person's overturn was recorded when they made it, unless it is a comment or a reply.
    let unrecorded = (report.overturned_findings.iter().zip(&overturned))
        .filter(|(it, _)| it.via != Some(Via::Dismissal))
        .filter_map(|(_, case)| (!history.holds(&case.by, &case.fingerprint)).then_some(case));
    new.extend(unrecorded.map(|case| Event::about(project, command, OVERTURNED, case)));
    let judge = if report.nando.is_some() { "nando" } else { "squad-host" };
    let detail = json!({"reviewer": judge, "verdict": report.verdict, "reason": report.reason, "routing_mode": report.routing_mode, "cost_usd": report.spent_usd()});
    new.push(event("verdict", detail));
    log.append(new.iter().map(Event::line))?;

    let place = metadata.branch.as_deref().unwrap_or("no branch");
    if occasion != Occasion::Save {
        project.add_to_history(format!(
            "- {} {} on {place}, {}: {}",
            metadata.timestamp_utc,
            report.verdict.name(),
            metadata.change,
            report.summary
        ))?;
    }
    project.learn(upheld(report).map(learning).collect())?;
    project.note_recurring(&recurring(&raised, &history), &events::today())
}

/// Keeps the models' findings for editors, in place of earlier ones on the lines that they read.
pub fn keep(report: &Report, change: &Change, project: &Project, worktree: &Path) -> Result<()> {
    if report.reviewers.is_empty() {
        return Ok(());
    }
    let overturned = (report.overturned_findings.iter())
        .filter(|overturned| overturned.original.rule.is_none())
        .map(|overturned| (&overturned.original, overturned.reason_of_nando()));
    let new = upheld(report).map(|finding| (finding, None)).chain(overturned);
    let new = new.filter_map(|(finding, reason)| Kept::new(finding, reason)).collect();
    project.keep(worktree, new, |old| {
        Answered::of(report, change, &old.finding.file).is_some_and(|answered| {
            let nearest = old.copies_in(answered.text).into_iter().next();
            nearest.and_then(|copy| copy.bytes()).is_some_and(|bytes| answered.supersedes(&bytes))
        })
    })
}

/// A file whose changed lines the models finished reading.
#[derive(Clone, Copy)]
pub struct Answered<'a> {
    file: &'a ChangedFile,
    pub text: &'a Text,
}

impl<'a> Answered<'a> {
    pub fn of(report: &Report, change: &'a Change, path: &str) -> Option<Self> {
        let is_finished = report.errors.is_empty() && !report.reviewers.is_empty();
        let file = change.file(path).filter(|_| is_finished)?;
        Some(Self { file, text: file.new.as_ref()? })
    }

    /// Whether their answer takes the place of an earlier finding on these bytes of `text`.
    pub fn supersedes(&self, bytes: &Range<usize>) -> bool {
        self.file.touches(&self.text.lines_of(bytes))
    }
}

/// The models' findings that stand. What Nando could not hear has not been upheld.
fn upheld(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|finding| {
        finding.rule.is_none() && (report.errors.is_empty() || finding.upheld_because.is_some())
    })
}

fn learning(finding: &Finding) -> Learning {
    let severity = match finding.severity {
        Severity::Blocker | Severity::MustFix => "high",
        Severity::Recommended => "medium",
        Severity::Nit | Severity::Boyscout => "low",
    };
    Learning {
        date: events::today(),
        source: finding.raised_by.clone(),
        kind: finding.class.clone(),
        learning: format!(
            "{}. {}",
            finding.title.trim_end_matches('.'),
            finding.detail.lines().next().unwrap_or_default()
        )
        .trim()
        .to_owned(),
        files: Vec::from_iter(Some(finding.file.clone()).filter(|file| !file.is_empty())),
        severity: severity.into(),
        fingerprint: finding.fingerprint.clone(),
    }
}

/// The classes of which several findings stood in this machine's reviews, with their counts.
fn recurring(raised: &[Event], history: &History) -> Vec<(String, usize)> {
    let stood = raised
        .iter()
        .filter(|event| event.detail["stood"] == true && event.detail["severity"] != "boyscout")
        .map(Event::case);
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    stood
        .filter(|case| !history.holds("user", &case.fingerprint))
        .for_each(|case| *counts.entry(case.class).or_default() += 1);
    counts.into_iter().filter(|(_, count)| *count >= RECURS_FROM_FINDINGS).collect()
}
