//! Adds a finished review to the project's telemetry and memory.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{Overturned, Report};
use crate::finding::{Finding, Severity};
use crate::models::Fallback;
use crate::state::events::{self, EVENTS_FILE, OVERTURNED, RAISED};
use crate::state::{Case, Event, History, Learning, Project};

const RECURS_FROM_FINDINGS: usize = 2;

/// A finding or an overturn that an earlier run recorded is not recorded again.
pub fn record(
    report: &Report,
    fallbacks: &[Fallback],
    project: &Project,
    worktree: &Path,
) -> Result<()> {
    let overturned: Vec<Case> = report.overturned_findings.iter().map(Overturned::case).collect();
    project.save_last_review(
        worktree,
        &report.findings.iter().map(Case::of).chain(overturned.clone()).collect::<Vec<_>>(),
    )?;

    let event = |name: &str, detail| Event::new(project, "review", name, detail);
    let metadata = &report.metadata;
    let mut new = vec![event(
        "command-invoked",
        json!({"routing_mode": report.routing_mode, "file_count": metadata.file_count}),
    )];
    new.extend(fallbacks.iter().map(|Fallback { agent, from, to, reason }| {
        event("model-fallback", json!({"agent": agent, "from": from, "to": to, "reason": reason}))
    }));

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
    // A person's overturn was recorded when they made it.
    let unrecorded = overturned
        .iter()
        .filter(|case| case.by != "user" && !history.holds(&case.by, &case.fingerprint));
    new.extend(unrecorded.map(|case| Event::about(project, "review", OVERTURNED, case)));
    let judge = if report.nando.is_some() { "nando" } else { "squad-host" };
    let detail = json!({"reviewer": judge, "verdict": report.verdict, "reason": report.reason, "cost_usd": if report.reviewers.is_empty() { Some(0.0) } else { metadata.cost_estimate_usd }});
    new.push(event("verdict", detail));
    log.append(new.iter().map(Event::line))?;

    let place = metadata.branch.as_deref().unwrap_or("no branch");
    project.add_to_history(format!(
        "- {} {} on {place}, {}: {}",
        metadata.timestamp_utc,
        report.verdict.name(),
        metadata.change,
        report.summary
    ))?;
    // What Nando could not hear has not been upheld.
    let upheld = report.findings.iter().filter(|finding| {
        finding.rule.is_none() && (report.errors.is_empty() || finding.upheld_because.is_some())
    });
    project.learn(upheld.map(learning).collect())?;
    project.note_recurring(&recurring(&raised, &history), &events::today())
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
