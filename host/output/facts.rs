//! What every format for people says after the findings.

use std::collections::BTreeMap;

use crate::change::LeftOut;
use crate::finding::Finding;
use crate::review::Report;
use crate::wording::{count, some_of};

const FILES_A_REASON: usize = 10;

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
    let offline = match report.offline_reviewers.join(", ") {
        names if names.is_empty() => String::new(),
        names => format!("; the offline reviewers were {names}"),
    };
    facts.push(("Models", format!("none took part{offline}")));
    facts
}

/// `src/a.py:12`.
pub(super) fn place(finding: &Finding) -> String {
    match finding.line {
        Some(line) => format!("{}:{line}", finding.file),
        None => finding.file.clone(),
    }
}

/// Its class, and who raised it.
pub(super) fn credit(finding: &Finding) -> String {
    let rule = finding.rule.as_ref().map(|rule| format!(" ({rule})")).unwrap_or_default();
    format!("{}, raised by {}{rule}", finding.class, finding.raised_by)
}

fn explain(reason: LeftOut) -> &'static str {
    match reason {
        LeftOut::Failed => "failed",
        LeftOut::TooLarge => "too large",
        LeftOut::Generated => "generated or vendored, but scanned for secrets",
        LeftOut::Binary => "binary",
        LeftOut::Ignored => "ignored by the settings",
        LeftOut::Symlink => "symlink",
        LeftOut::Submodule => "submodule",
        LeftOut::RenamedOnly => "only renamed",
    }
}
