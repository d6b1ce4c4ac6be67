//! What can be done at a range. Offering it reads only memory, so it never calls a model.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::json;
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command, DocumentChanges,
    OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit, Url, WorkspaceEdit,
};

use super::drift::{self, Mend};
use super::{MOST_MARKS, Mark, diagnostics};
use crate::lsp::document::Document;
use crate::lsp::protocol::{self, Abilities, Argument};
use crate::lsp::workspace::Standing;
use crate::output::one_line;
use crate::sandbox::SectionEdit;

/// A selection of a whole file would otherwise bury the reviews under a thousand fixes.
const MOST_FINDINGS: usize = 10;

struct Offer<'a> {
    document: &'a Document,
    uri: &'a Url,
    abilities: Abilities,
}

pub fn offer(
    document: &mut Document,
    params: &CodeActionParams,
    abilities: Abilities,
) -> CodeActionResponse {
    let asked = document.buffer.bytes(params.range);
    let lines = document.buffer.lines_around(&asked);
    let meets = |a: &Range<usize>, b: &Range<usize>| a.start <= b.end && b.start <= a.end;
    let mut marks: Vec<Mark> =
        document.marks().filter(|mark| meets(&mark.bytes, &lines)).cloned().collect();
    marks.sort_by_key(|mark| !meets(&mark.bytes, &asked));
    marks.truncate(MOST_FINDINGS);
    // Cursors ask all the time, and most lines have no fix to check.
    let snapshot =
        marks.iter().any(|mark| mark.finding().fix.is_some()).then(|| document.snapshot());

    let offer = Offer { document, uri: &params.text_document.uri, abilities };
    let mut actions = Vec::new();
    for mark in &marks {
        actions.extend(offer.on_finding(mark, snapshot.as_deref().and_then(|now| mark.fix(now))));
    }
    for note in document.notes.iter().filter(|note| meets(&note.bytes(&document.buffer), &lines)) {
        let Some(gate) = &note.gate else { continue };
        let end = document.buffer.len();
        let is_line_open = !document.buffer.lines_around(&(end..end)).is_empty();
        let gap = if is_line_open { "\n\n" } else { "\n" };
        actions.push(CodeAction {
            diagnostics: Some(vec![diagnostics::of_note(document, note)]),
            edit: Some(offer.edit(&(end..end), &format!("{gap}{gate}"))),
            ..quick_fix(&format!("add a gate for {}", note.code))
        });
    }
    let mends = &document.drift.mends;
    let is_here = |mend: &&Mend| meets(&mend.note.bytes(&document.buffer), &lines);
    if mends.len() > 1 && mends.iter().any(|mend| is_here(&mend)) {
        actions.push(offer.copying(&format!("all {} sections", mends.len()), mends));
    }
    for mend in mends.iter().filter(is_here).take(MOST_FINDINGS) {
        actions.push(offer.copying(&format!("\"{}\"", mend.heading), std::slice::from_ref(mend)));
    }
    actions.extend(offer.reviews(params));

    let is_wanted = |action: &CodeAction| {
        let (Some(only), kind) = (&params.context.only, &action.kind) else { return true };
        let kind = kind.as_ref().map_or("", CodeActionKind::as_str);
        only.iter().any(|wanted| kind.starts_with(wanted.as_str()))
    };
    actions.into_iter().filter(is_wanted).map(Into::into).collect()
}

impl Offer<'_> {
    fn on_finding(&self, mark: &Mark, fix: Option<(Range<usize>, &str)>) -> Vec<CodeAction> {
        let (Some(setup), finding) = (&self.document.setup, mark.finding()) else {
            return Vec::new();
        };
        let (class, fingerprint) = (&finding.class, Some(finding.fingerprint.clone()));
        let is_standing = matches!(setup.records.standing(mark), Standing::Stands);
        let fix = fix.filter(|_| is_standing).map(|(bytes, text)| CodeAction {
            edit: Some(self.edit(&bytes, text)),
            is_preferred: Some(true),
            ..quick_fix(&format!("apply the fix for {class}"))
        });
        let (verb, command) = if is_standing {
            ("overturn", protocol::OVERTURN)
        } else {
            ("reinstate", protocol::REINSTATE)
        };
        let action = |title: String, command| {
            let argument = Argument { fingerprint: fingerprint.clone(), ..Argument::default() };
            self.running(quick_fix(&title), command, argument)
        };
        let ruling = action(format!("{verb} {class}"), command);
        let later = is_standing
            .then(|| action(format!("add {class} to the backlog"), protocol::ADD_TO_BACKLOG));
        let recorded = [ruling].into_iter().chain(later).filter(|_| self.is_in_git());

        let shown = diagnostics::of_mark(self.document, mark).map(|diagnostic| vec![diagnostic]);
        let all = fix.into_iter().chain(recorded);
        all.map(|action| CodeAction { diagnostics: shown.clone(), ..action }).collect()
    }

    fn copying(&self, what: &str, mends: &[Mend]) -> CodeAction {
        let edits = SectionEdit::in_order(mends.iter().map(|mend| &mend.edit)).into_iter();
        let shown = mends.iter().map(|mend| diagnostics::of_note(self.document, &mend.note));
        CodeAction {
            diagnostics: Some(shown.take(MOST_MARKS).collect()),
            edit: Some(self.edits(edits.map(|it| drift::in_buffer(&self.document.buffer, it)))),
            ..quick_fix(&format!("copy {what} from the reference"))
        }
    }

    fn reviews(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let review = |what: &str, command, range| {
            let action = CodeAction { kind: None, ..quick_fix(&format!("review {what}")) };
            self.running(action, command, Argument { range, ..Argument::default() })
        };
        let mut reviews = vec![
            review("this range", protocol::REVIEW_RANGE, Some(params.range)),
            review("this file", protocol::REVIEW_FILE, None),
        ];
        reviews
            .extend(self.is_in_git().then(|| review("my changes", protocol::REVIEW_CHANGES, None)));
        reviews
    }

    /// Until the first scan says otherwise.
    fn is_in_git(&self) -> bool {
        self.document
            .place
            .as_ref()
            .is_none_or(|place| place.root.session.workspace.is_working_tree())
    }

    fn running(&self, action: CodeAction, command: &str, argument: Argument) -> CodeAction {
        let argument = json!(Argument { uri: Some(self.uri.clone()), ..argument });
        let command = Command::new(action.title.clone(), command.into(), Some(vec![argument]));
        CodeAction { command: Some(command), ..action }
    }

    fn edit(&self, bytes: &Range<usize>, text: &str) -> WorkspaceEdit {
        self.edits([(bytes.clone(), text.to_owned())].into_iter())
    }

    fn edits(&self, edits: impl Iterator<Item = (Range<usize>, String)>) -> WorkspaceEdit {
        let (Document { buffer, version, .. }, uri) = (self.document, self.uri.clone());
        let edits = edits.map(|(bytes, text)| {
            let text = text.replace("\r\n", "\n").replace('\n', &buffer.line_end());
            TextEdit::new(buffer.range(&bytes), text)
        });
        if !self.abilities.versioned_edits {
            return WorkspaceEdit::new(HashMap::from([(uri, edits.collect())]));
        }
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: *version };
        let edits =
            vec![TextDocumentEdit { text_document, edits: edits.map(OneOf::Left).collect() }];
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(edits)),
            ..WorkspaceEdit::default()
        }
    }
}

fn quick_fix(what: &str) -> CodeAction {
    let title = format!("Squad: {}", one_line(what));
    CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), ..CodeAction::default() }
}
