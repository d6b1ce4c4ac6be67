//! What every format for people says after the findings.

use std::collections::BTreeMap;

use crate::change::LeftOut;
use crate::finding::Finding;
use crate::review::{FixReport, ModelUse, Overturned, Report, Via};
use crate::wording::{count, some_of, usd};

const FILES_A_REASON: usize = 10;
const MOST_ITEMS: usize = 10;

/// Labelled lines. Names of files are in backticks.
pub(super) fn of(report: &Report) -> Vec<(&'static str, String)> {
    let mut facts: Vec<_> = report.errors.iter().map(|error| ("Error", error.clone())).collect();
    let (metadata, reviewed) = (&report.metadata, report.files_reviewed.len());
    if metadata.file_count == 0 {
        return facts;
    }
    let share =
        if reviewed < metadata.file_count { format!("{reviewed} of ") } else { String::new() };
    let (files, lines) =
        (count(metadata.file_count, "file"), count(metadata.lines_changed, "changed line"));
    facts.push(("Reviewed", format!("{share}{files}, {lines}, in {}", metadata.change)));
    if let (Some(mode), Some(reason)) = (report.routing_mode, &report.routing_reason) {
        facts.push(("Mode", format!("{}: {reason}", mode.name())));
    }
    for chunk in &report.chunking.chunks {
        let (files, mode) = (count(chunk.file_count, "file"), chunk.routing_mode.name());
        facts.push((
            "Chunk",
            format!("{}: {files}, {mode} mode, {}", chunk.label, chunk.verdict.name()),
        ));
    }

    let mut left_out: BTreeMap<LeftOut, Vec<String>> = BTreeMap::new();
    for file in &report.files_not_reviewed {
        left_out.entry(file.reason).or_default().push(format!("`{}`", file.file));
    }
    for (reason, files) in left_out {
        facts.push((
            "Left out",
            format!("{}: {}", explain(reason), some_of(&files, FILES_A_REASON)),
        ));
    }
    facts.extend(report.commits.iter().map(|commit| {
        ("Commit", format!("{:.10} {}: {}", commit.sha, commit.subject, commit.verdict.name()))
    }));
    for (name, opinion) in [("Nando", &report.nando), ("Emily", &report.emily)] {
        facts.extend(
            opinion
                .iter()
                .map(|opinion| (name, format!("{}. {}", opinion.verdict, opinion.summary))),
        );
    }
    facts.extend(models(report));
    facts.extend(report.fixes.iter().map(fix));
    facts.extend(reminders(report).map(|reminder| ("Backlog", reminder)));
    facts
}

fn reminders(report: &Report) -> impl Iterator<Item = String> {
    let (shown, rest) = report.backlog.split_at(report.backlog.len().min(MOST_ITEMS));
    let rest = (!rest.is_empty())
        .then(|| format!("and {} more, which `squad-host backlog list` shows", rest.len()));
    shown.iter().map(|item| format!("`{}`, {} ({})", item.place(), item.title, item.id)).chain(rest)
}

/// Who took part or would, and at what cost.
fn models(report: &Report) -> Vec<(&'static str, String)> {
    let cost = report
        .metadata
        .cost_estimate_usd
        .map_or("an unknown cost".into(), |cost| format!("about {}", usd(cost)));
    let mut facts = Vec::new();
    for calls in report.plan.chunk_by(|a, b| a.chunk == b.chunk) {
        let mut seats: Vec<String> = Vec::new();
        for seat in calls.iter().map(|call| format!("{} ({})", call.agent, call.model)) {
            seats.extend((!seats.contains(&seat)).then_some(seat));
        }
        facts.push(("Planned", format!("{}: {}", calls[0].chunk, seats.join(", "))));
    }
    if !report.plan.is_empty() {
        let tokens: u64 = report.plan.iter().map(|call| u64::from(call.input_tokens)).sum();
        facts.push((
            "Estimate",
            format!(
                "{} with {tokens} prompt tokens, at {cost}",
                count(report.plan.len(), "request")
            ),
        ));
    }
    let used = |used: &ModelUse| {
        format!("{} ({}{})", used.name, used.model, if used.cached { ", cached" } else { "" })
    };
    let (input, output) = report.reviewers.iter().fold((0u64, 0u64), |sums, used| {
        (sums.0.saturating_add(used.input_tokens), sums.1.saturating_add(used.output_tokens))
    });
    match (
        report.reviewers.iter().map(used).collect::<Vec<_>>().join(", "),
        report.offline_reviewers.join(", "),
    ) {
        (models, offline) if models.is_empty() && offline.is_empty() => {
            facts.push(("Models", "none took part".into()))
        }
        (models, offline) if models.is_empty() => {
            facts.push(("Models", format!("none took part; the offline reviewers were {offline}")))
        }
        (models, _) if input == 0 => facts.extend([("Models", models), ("Cost", "nothing".into())]),
        (models, _) => facts.extend([
            ("Models", models),
            ("Cost", format!("{input} tokens in and {output} out, at {cost}")),
        ]),
    }
    facts
}

/// Its class, and who raised it.
pub(super) fn credit(finding: &Finding) -> String {
    let rule = finding.rule.as_ref().map(|rule| format!(" ({rule})")).unwrap_or_default();
    let others: String =
        finding.also_raised_by.iter().map(|reviewer| format!(", {reviewer}")).collect();
    let commit =
        finding.commit.as_ref().map(|sha| format!(", in commit {sha:.10}")).unwrap_or_default();
    format!("{}, raised by {}{rule}{others}{commit}", finding.class, finding.raised_by)
}

/// Who overturned it, where and why.
pub(super) fn ruling(overturned: &Overturned) -> String {
    let by = judge(overturned);
    format!(
        "{} at `{}` ({:.12}), overturned by {by}: {}",
        overturned.severity.name(),
        overturned.original.place(),
        overturned.fingerprint,
        overturned.reason
    )
}

pub(super) fn judge(overturned: &Overturned) -> &'static str {
    match (overturned.via, overturned.added_by_change) {
        (Some(Via::Comment), true) => "a `squad-ignore` comment that this change adds",
        (Some(Via::Dismissal), true) => "a dismissal that this change adds",
        (Some(Via::Reply), _) => "a reply",
        (Some(_), false) => "a person",
        (None, _) => overturned.by,
    }
}

pub(super) fn request(finding: &Finding) -> Option<String> {
    finding.overturn_requested.as_ref().map(|reason| {
        format!("This fork asks to overturn it, which takes someone with write access: {reason}")
    })
}

fn fix(fix: &FixReport) -> (&'static str, String) {
    let line = fix.line.map(|line| format!(":{line}")).unwrap_or_default();
    let what = format!("`{}{line}`, {}", fix.file, fix.title.trim_end_matches('.'));
    match (&fix.reason, &fix.commit) {
        (Some(reason), _) => ("Not fixed", format!("{what}: {reason}")),
        (None, Some(commit)) => ("Fixed", format!("{what}, in {commit:.10}")),
        (None, None) => ("Fixed", format!("{what}, in the working tree")),
    }
}

fn explain(reason: LeftOut) -> &'static str {
    match reason {
        LeftOut::Failed => "failed",
        LeftOut::TooLarge => "too large",
        LeftOut::Generated => "generated or vendored, but scanned for secrets",
        LeftOut::Sensitive => "sensitive, so checked offline and shown to no model",
        LeftOut::Binary => "binary",
        LeftOut::Ignored => "ignored by the settings",
        LeftOut::Symlink => "symlink",
        LeftOut::Submodule => "submodule",
        LeftOut::RenamedOnly => "only renamed",
    }
}
