//! reviewdog's diagnostic format. Messages are Markdown, because reviewdog posts them as comments.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::annotation::{Annotation, INCOMPLETE, TOOL, annotations, incompleteness, stand_in_file};
use super::prose::{markdown_paragraphs, markdown_prose};
use crate::finding::{Related, Severity};
use crate::review::Report;

pub(super) fn render(report: &Report) -> Value {
    let failure = incompleteness(report).map(|why| {
        json!({
            "message": markdown_prose(&why),
            "location": {"path": stand_in_file(report)},
            "severity": "ERROR",
            "code": {"value": INCOMPLETE},
        })
    });
    let diagnostics: Value =
        failure.into_iter().chain(annotations(report).map(diagnostic)).collect();
    json!({"source": {"name": TOOL}, "diagnostics": diagnostics})
}

fn diagnostic(annotation: Annotation) -> Value {
    let finding = annotation.finding;
    let mut location = json!({"path": annotation.file});
    if let Some(lines) = &annotation.lines {
        let mut range = whole_lines(lines);
        if let Some((start, end)) = annotation.columns(str::len) {
            (range["start"]["column"], range["end"]["column"]) = (json!(start), json!(end));
        }
        location["range"] = range;
    }
    let severity = match finding.severity {
        Severity::Blocker | Severity::MustFix => "ERROR",
        Severity::Recommended => "WARNING",
        Severity::Nit | Severity::Boyscout => "INFO",
    };
    let suggestion = |(lines, text)| json!({"range": whole_lines(lines), "text": text});
    json!({
        "message": markdown_paragraphs(&annotation.paragraphs()),
        "location": location,
        "severity": severity,
        // reviewdog puts it into the comment as it is.
        "code": {"value": annotation.class().replace(|c: char| !c.is_alphanumeric(), "-")},
        "suggestions": annotation.fix().into_iter().map(suggestion).collect::<Value>(),
        "related_locations": finding.related.iter().map(related).collect::<Value>(),
    })
}

fn related(related: &Related) -> Value {
    json!({
        "message": markdown_prose(&related.message),
        "location": {"path": related.file, "range": whole_lines(&(related.line..=related.line))},
    })
}

fn whole_lines(lines: &RangeInclusive<u32>) -> Value {
    json!({"start": {"line": lines.start()}, "end": {"line": lines.end()}})
}
