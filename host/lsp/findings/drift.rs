//! Shows where an open agent has drifted from its reference. It follows the buffer as it is typed,
//! in a task of its own, so that no save waits for it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tower_lsp::lsp_types::{DiagnosticSeverity, Url};

use super::{MOST_MARKS, Note, gates};
use crate::disk::Stamp;
use crate::insight::drift::{self, Drift, Status};
use crate::lsp::document::{Document, Tab};
use crate::lsp::editor::Editor;
use crate::lsp::text::Buffer;
use crate::lsp::workspace::Place;
use crate::sandbox::SectionEdit;

const PAUSE_IN_TYPING: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Drifted {
    pub notes: Vec<Note>,
    /// For the buffer as it is, and so dropped at each edit.
    pub mends: Vec<Mend>,
    /// Counts the checks that were scheduled, so that one can tell that it is outdated.
    checks: u64,
    references: Stamp,
}

pub struct Mend {
    pub note: Note,
    pub heading: String,
    pub edit: SectionEdit,
}

impl Drifted {
    pub fn outdate(&mut self) {
        self.mends.clear();
        self.checks += 1;
    }
}

/// Does nothing unless the document is an open prompt.
pub fn schedule(editor: &Arc<Editor>, uri: &Url, document: &mut Document) {
    let is_due = |place: &Arc<Place>| document.is_open() && prompt_file(place).is_some();
    let Some(place) = document.place.clone().filter(is_due) else { return };
    document.drift.checks += 1;
    let (editor, tab, number) = (editor.clone(), Tab::of(uri, document), document.drift.checks);
    tokio::spawn(async move {
        tokio::time::sleep(PAUSE_IN_TYPING).await;
        let _turn = editor.lanes.other_checks.turn().await;
        let if_latest = |it: &mut Document| (it.drift.checks == number).then(|| it.snapshot());
        let snapshot = tab.with(&editor, if_latest).flatten()?;
        let check = move |editor: &Arc<Editor>| {
            let Some(file) = prompt_file(&place) else { return Ok(None) };
            // The scan says so if there is no text.
            let Ok(()) = snapshot.require_text() else { return Ok(None) };
            let (root, text) = (&place.root, &snapshot.buffer);
            let config = &root.setup_for_checks(&editor.layer()).config;
            let threshold = config.settings.drift_threshold;
            drift::check_buffer(&root.session, &config.plugins, file, text, threshold)
        };
        let shown = match editor.work(check).await {
            Ok(drift) => drift.map(shown).unwrap_or_default(),
            Err(error) => (vec![Note::unchecked(&format!("{error:#}"))], Vec::new()),
        };
        tab.with(&editor, |document| {
            if document.drift.checks == number {
                (document.drift.notes, document.drift.mends) = shown;
                editor.publish(&tab.uri);
            }
        })
    });
}

/// Checks a prompt again if its references have changed. It blocks.
pub fn follow_references(editor: &Arc<Editor>, uri: &Url, place: &Place) {
    let Some(now) = prompt_file(place).map(drift::references_stamp) else { return };
    let mut documents = editor.documents();
    if let Some(document) = documents.get_open(uri).filter(|it| it.drift.references != now) {
        document.drift.references = now;
        schedule(editor, uri, document);
    }
}

/// The bytes that an edit replaces, and their new text.
pub fn in_buffer(buffer: &Buffer, edit: &SectionEdit) -> (Range<usize>, String) {
    let SectionEdit { start, count, text } = edit;
    let first = buffer.line(start - 1);
    let has_mark = *start == 1 && buffer.text(first.clone()).starts_with('\u{feff}');
    let from = first.start + if has_mark { '\u{feff}'.len_utf8() } else { 0 };
    match (start, count) {
        (1, 0) => (from..from, format!("{text}\n")),
        // The line before is there even if the text has no final line end.
        (_, 0) => (buffer.line(start - 2).end..buffer.line(start - 2).end, format!("\n{text}")),
        _ => (from..buffer.line(start + count - 2).end, text.clone()),
    }
}

fn prompt_file(place: &Place) -> Option<&Path> {
    place.file.as_deref().filter(|file| gates::agent_name(file).is_some())
}

fn shown(drift: Drift) -> (Vec<Note>, Vec<Mend>) {
    let note = |line: Option<u32>, message: &str| Note {
        line: line.unwrap_or(1),
        ..Note::new("drift", DiagnosticSeverity::WARNING, message)
    };
    let (mut notes, mut mends) = (Vec::new(), Vec::new());
    for agent in &drift.per_agent {
        for section in agent.to_copy() {
            let (heading, reference) = (&section.section, &agent.canonical_file);
            let message = match section.status {
                Status::Missing => format!("The section \"{heading}\" of {reference} is missing"),
                _ => format!(
                    "The section \"{heading}\" has drifted from {reference}: it is {}% similar",
                    section.similarity
                ),
            };
            let note = note(section.line, &message);
            notes.push(note.clone());
            mends.extend(section.edit.clone().map(|edit| Mend {
                note,
                heading: heading.clone(),
                edit,
            }));
        }
    }
    notes.extend(
        drift.problems.iter().map(|it| note(it.line, &format!("{}: {}", it.file, it.message))),
    );
    notes.truncate(MOST_MARKS);
    (notes, mends)
}
