//! Puts a finding on the backlog, and shows a file's open items as hints.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tower_lsp::lsp_types::{DiagnosticSeverity, Url};

use super::{MOST_MARKS, Note};
use crate::lsp::document::Document;
use crate::lsp::editor::Editor;
use crate::lsp::watch;
use crate::team::backlog::{self, BACKLOG_FILE, Item, NAME_CHARACTERS, NewItem};
use crate::wording::shortened;

pub fn hints(document: &Document) -> Vec<Note> {
    let known = document.setup.as_ref().zip(document.place.as_ref());
    let Some((setup, place)) = known.filter(|_| document.is_open()) else { return Vec::new() };
    let hint = |Item { id, title, line, .. }: &Item| Note {
        line: line.unwrap_or(1),
        ..Note::new("backlog", DiagnosticSeverity::HINT, &format!("Backlog: {title} ({id})"))
    };
    setup.records.open_items(&place.path).iter().take(MOST_MARKS).map(hint).collect()
}

pub async fn add(editor: &Arc<Editor>, uri: Url, fingerprint: String) {
    editor.carry_out(move |editor| record(editor, &uri, &fingerprint)).await;
}

fn record(editor: &Arc<Editor>, uri: &Url, fingerprint: &str) -> Result<String> {
    let found = editor.documents().get(uri).and_then(|document| {
        let mark = document.mark(fingerprint)?;
        let line = document.buffer.position(mark.bytes.start).line + 1;
        Some((mark.finding().clone(), line, document.place.clone()?))
    });
    let (finding, line, place) = found.context("that finding is no longer in this file")?;
    ensure!(
        place.file.is_some() && place.relative.is_relative(),
        "save it in the repository first, since an item names its file"
    );
    let config = editor.setup(&place.root).config.clone();
    config.require_sound()?;
    let item = NewItem {
        title: finding.title,
        kind: Some(shortened(&finding.class, NAME_CHARACTERS)),
        file: Some(place.path.clone()),
        line: finding.line.map(|_| line),
        sprint: None,
    };
    let added = backlog::add_here(&place.root.session, &config.settings, &config.plugins, &[item])?;
    watch::refresh(editor, &place.root);
    // Some editors freeze until a command is answered.
    std::thread::spawn(move || {
        backlog::follow(&place.root.session, &config.settings, &config.plugins)
    });
    Ok(format!("it is in {BACKLOG_FILE}, as {}.", added[0].id))
}
