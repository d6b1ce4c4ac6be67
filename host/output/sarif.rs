//! SARIF 2.1.0, with what GitHub's code scanning needs beyond the schema. A class is a rule.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotation::{Annotation, TOOL, annotations, incompleteness, utf16_width};
use super::escape::{one_line, printable};
use super::prose::markdown_paragraphs;
use crate::finding::{Related, Severity, is_security_class, published_classes};
use crate::review::Report;
use crate::wording::{count, shortened};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Code scanning refuses a run with more.
const MOST_RESULTS: usize = 25_000;
const RULE_ID_BYTES: usize = 255;
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn render(report: &Report) -> Value {
    let shown: Vec<Annotation> = annotations(report).take(MOST_RESULTS).collect();
    let mut worst_by_rule = BTreeMap::new();
    for annotation in &shown {
        worst_by_rule.entry(rule_id(annotation)).or_insert(annotation.finding.severity);
    }
    let rules: Vec<Value> = worst_by_rule.iter().map(|(id, worst)| rule(id, *worst)).collect();
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": TOOL, "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [invocation(report, report.findings.iter().count() - shown.len())],
            "columnKind": "utf16CodeUnits",
            "results": shown.iter().map(result).collect::<Vec<_>>(),
            "properties": {"verdict": report.verdict},
        }],
    })
}

fn invocation(report: &Report, left_off: usize) -> Value {
    let failure = incompleteness(report);
    let overflow = (left_off > 0).then(|| {
        format!(
            "Left off, as the least serious past {MOST_RESULTS}: {}",
            count(left_off, "finding")
        )
    });
    let notifications: Vec<Value> = (failure.iter().map(|text| ("error", text)))
        .chain(overflow.iter().map(|text| ("warning", text)))
        .chain(report.notices.iter().map(|text| ("note", text)))
        .map(|(level, text)| json!({"level": level, "message": {"text": plain(text)}}))
        .collect();
    json!({"executionSuccessful": failure.is_none(), "toolExecutionNotifications": notifications})
}

fn rule_id(annotation: &Annotation) -> String {
    shortened(&annotation.class(), RULE_ID_BYTES)
}

fn rule(id: &str, worst: Severity) -> Value {
    let meaning = published_classes()
        .find_map(|(name, meaning)| (name == id).then(|| meaning.to_owned()))
        .unwrap_or_else(|| format!("A problem of the kind {}", plain(id)));
    let help = format!(
        "{meaning}. The alert's message says what is wrong here. If it is a false positive, run \
         `{TOOL} overturn FILE:LINE --reason TEXT` after a review, and commit the file that it writes."
    );
    let properties = if is_security_class(id) {
        json!({"tags": ["security"], "security-severity": security_score(worst)})
    } else {
        json!({"tags": ["quality"]})
    };
    json!({
        "id": id,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": format!("{meaning}.")},
        "help": {"text": help},
        "defaultConfiguration": {"level": level(worst)},
        "properties": properties,
    })
}

/// Code scanning shows these as critical, high, medium and low.
fn security_score(severity: Severity) -> &'static str {
    match severity {
        Severity::Blocker => "9.5",
        Severity::MustFix => "8.0",
        Severity::Recommended => "5.5",
        Severity::Nit | Severity::Boyscout => "2.0",
    }
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Blocker | Severity::MustFix => "error",
        Severity::Recommended => "warning",
        Severity::Nit | Severity::Boyscout => "note",
    }
}

fn result(annotation: &Annotation) -> Value {
    let finding = annotation.finding;
    let mut region = json!({"startLine": annotation.first_line()});
    if let Some(lines) = &annotation.lines {
        region["endLine"] = json!(lines.end());
    }
    if let Some((start, end)) = annotation.columns(utf16_width) {
        (region["startColumn"], region["endColumn"]) = (json!(start), json!(end));
    }
    let mut result = json!({
        "ruleId": rule_id(annotation),
        "level": level(finding.severity),
        "message": message(annotation),
        "locations": [{"physicalLocation": physical_location(annotation.file, region)}],
        // The only key that code scanning reads.
        "partialFingerprints": {"primaryLocationLineHash": annotation.fingerprint},
        "properties": {"severity": finding.severity, "raisedBy": finding.raised_by},
    });
    if !finding.related.is_empty() {
        result["relatedLocations"] = finding.related.iter().zip(1..).map(related).collect();
    }
    if let Some((lines, text)) = annotation.fix() {
        let replacement = json!({
            "deletedRegion": {"startLine": lines.start(), "endLine": lines.end()},
            "insertedContent": {"text": text},
        });
        result["fixes"] = json!([{
            "description": {"text": "Replace the flagged lines"},
            "artifactChanges": [{"artifactLocation": artifact(annotation.file), "replacements": [replacement]}],
        }]);
    }
    result
}

fn message(annotation: &Annotation) -> Value {
    let paragraphs = annotation.paragraphs();
    // Code scanning shows a related location only where the message links to it.
    let links: String =
        (1..=annotation.finding.related.len()).map(|id| format!(" [Related {id}]({id})")).collect();
    json!({
        "text": plain(&paragraphs.join("\n\n")) + &links,
        "markdown": without_placeholders(&markdown_paragraphs(&paragraphs)) + &links,
    })
}

fn related((related, id): (&Related, usize)) -> Value {
    json!({
        "id": id,
        "physicalLocation": physical_location(&related.file, json!({"startLine": related.line.max(1)})),
        "message": {"text": plain(&one_line(&related.message))},
    })
}

fn physical_location(file: &str, region: Value) -> Value {
    json!({"artifactLocation": artifact(file), "region": region})
}

fn artifact(file: &str) -> Value {
    json!({"uri": utf8_percent_encode(file, ESCAPED_IN_URI).to_string(), "uriBaseId": "%SRCROOT%"})
}

/// Even in SARIF's plain text, `[a](b)` is a link.
fn plain(text: &str) -> String {
    without_placeholders(&printable(text)).replace("](", "] (")
}

fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
