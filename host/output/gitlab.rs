//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::annotation::{INCOMPLETE, annotations, incompleteness, stand_in_file};
use super::escape::printable;
use crate::digest;
use crate::finding::Severity;
use crate::review::Report;
use crate::wording::single_spaced;

pub(super) fn render(report: &Report) -> Value {
    // The format has no status, and an empty list reads as a clean review.
    let failure = incompleteness(report).map(|why| {
        // GitLab hides what the target branch's report has too.
        let commit = report.metadata.commit_sha.as_deref().unwrap_or_default();
        let fingerprint = digest::of_parts(&[INCOMPLETE, commit]);
        item(&why, INCOMPLETE, &fingerprint, Severity::Blocker, (stand_in_file(report), 1))
    });
    let findings = annotations(report).map(|annotation| {
        item(
            &annotation.paragraphs().join(" — "),
            &annotation.class(),
            &annotation.fingerprint,
            annotation.finding.severity,
            (annotation.file, annotation.first_line()),
        )
    });
    failure.into_iter().chain(findings).collect()
}

fn item(
    description: &str,
    class: &str,
    fingerprint: &str,
    severity: Severity,
    (file, line): (&str, u32),
) -> Value {
    let severity = match severity {
        Severity::Blocker => "blocker",
        Severity::MustFix => "major",
        Severity::Recommended => "minor",
        Severity::Nit | Severity::Boyscout => "info",
    };
    json!({
        "description": printable(&single_spaced(description)),
        "check_name": class,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": file, "lines": {"begin": line}},
    })
}
