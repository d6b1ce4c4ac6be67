//! A document's findings and notes as diagnostics.

use std::ops::Range;

use serde_json::json;
use tower_lsp::lsp_types::{
    self, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    Position,
};

use super::{Mark, Note, backlog};
use crate::finding::{Finding, Severity};
use crate::lsp::document::Document;
use crate::lsp::workspace::{Records, Standing};
use crate::output::one_line;

const PAST_CASES_SHOWN: usize = 3;

pub fn of(document: &Document) -> Vec<Diagnostic> {
    let hints = backlog::hints(document);
    let notes = document
        .notes
        .iter()
        .chain(&document.drift.notes)
        .chain(&hints)
        .map(|note| of_note(document, note));
    notes.chain(document.marks().filter_map(|mark| of_mark(document, mark))).collect()
}

pub fn of_note(document: &Document, note: &Note) -> Diagnostic {
    Diagnostic {
        range: document.buffer.range(&note.bytes(&document.buffer)),
        severity: Some(note.severity),
        code: Some(NumberOrString::String(note.code.clone())),
        source: Some("squad".into()),
        message: one_line(&note.message),
        ..Diagnostic::default()
    }
}

/// Nothing for a finding that a person dismissed.
pub fn of_mark(document: &Document, mark: &Mark) -> Option<Diagnostic> {
    let (records, finding) = (&document.setup.as_ref()?.records, mark.finding());
    let Finding { title, class, raised_by, fingerprint, .. } = finding;
    let mut message = format!("{title} ({})", reviewers(finding));
    let severity = match records.standing(mark) {
        Standing::Dismissed(_) => return None,
        Standing::OverturnedByNando(reason) => {
            message = format!("Overturned by Nando: {message}. {reason}");
            DiagnosticSeverity::HINT
        }
        Standing::Stands => match finding.severity {
            Severity::Blocker => DiagnosticSeverity::ERROR,
            Severity::MustFix => DiagnosticSeverity::WARNING,
            Severity::Recommended => DiagnosticSeverity::INFORMATION,
            Severity::Nit | Severity::Boyscout => DiagnosticSeverity::HINT,
        },
    };
    if let times @ 1.. = records.habit(raised_by, class).len() {
        let sentence = message.trim_end_matches('.');
        message = format!("{sentence}. {raised_by} was overturned {times} times on {class}");
    }
    Some(Diagnostic {
        range: document.buffer.range(&shown_bytes(document, mark)),
        severity: Some(severity),
        code: Some(NumberOrString::String(one_line(class))),
        source: Some("squad".into()),
        message: one_line(&message),
        related_information: Some(related(document, records, mark)).filter(|all| !all.is_empty()),
        data: Some(json!({"fingerprint": fingerprint, "reviewer": raised_by})),
        ..Diagnostic::default()
    })
}

/// A finding about removed code has no bytes, and is shown on the line that follows it.
pub fn shown_bytes(document: &Document, mark: &Mark) -> Range<usize> {
    if mark.bytes.is_empty() {
        document.buffer.lines_around(&mark.bytes)
    } else {
        mark.bytes.clone()
    }
}

pub fn reviewers(finding: &Finding) -> String {
    [&finding.raised_by]
        .into_iter()
        .chain(&finding.also_raised_by)
        .cloned()
        .collect::<Vec<_>>()
        .join(", ")
}

/// The code that it names, and where its reviewer was last overturned if that is a habit.
fn related(
    document: &Document,
    records: &Records,
    mark: &Mark,
) -> Vec<DiagnosticRelatedInformation> {
    let finding = mark.finding();
    let named = finding.related.iter().enumerate().map(|(index, related)| {
        let moved = mark.related.get(index).copied().flatten();
        let line = moved.map_or(related.line, |offset| document.buffer.position(offset).line + 1);
        (&related.file, line, related.message.clone())
    });
    let past = records.habit(&finding.raised_by, &finding.class).iter().rev();
    let past = past.filter(|case| !case.file.is_empty() && case.fingerprint != finding.fingerprint);
    let past = past.take(PAST_CASES_SHOWN).map(|case| {
        let said = if case.reason.is_empty() { &case.finding } else { &case.reason };
        (&case.file, case.line.unwrap_or(1), format!("Overturned here: {said}"))
    });
    let information = |(file, line, message): (&String, u32, String)| {
        // The name comes from a plugin or a committed file, and must not lead out of the root.
        let is_inside = file.split(['/', '\\']).all(|segment| !matches!(segment, "" | ".."));
        let uri = document.place.as_ref().filter(|_| is_inside)?.root.uri(file)?;
        let at = Position::new(line.saturating_sub(1), 0);
        let location = Location::new(uri, lsp_types::Range::new(at, at));
        Some(DiagnosticRelatedInformation { location, message: one_line(&message) })
    };
    named.chain(past).filter_map(information).collect()
}
