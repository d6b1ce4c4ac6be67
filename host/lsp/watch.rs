//! Notices changes to settings, rules, records, the branch and unopened files. It polls, because
//! clients differ in what they will watch, and most leave `.git` out.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tower_lsp::lsp_types::Url;

use super::document::Layers;
use super::editor::Editor;
use super::scan::{self, Cause};
use super::workspace::{Place, Root, Setup};
use crate::change::{decode, limits};
use crate::disk::{self, Stamp};

const PERIOD: Duration = Duration::from_millis(750);

pub async fn run(editor: Arc<Editor>) {
    loop {
        let look = |editor: &Arc<Editor>| {
            let _in_use = editor.places.folder_roots();
            editor.places.roots().iter().for_each(|root| refresh(editor, root));
            Ok(())
        };
        if let Err(error) = editor.work(look).await {
            editor.complain(&format!("{error:#}"));
        }
        tokio::time::sleep(PERIOD).await;
    }
}

/// Brings every document of a root up to date. It blocks.
pub fn refresh(editor: &Arc<Editor>, root: &Arc<Root>) {
    let setup = editor.setup(root);
    for file in setup.config.notes.iter().filter_map(|note| note.file.as_ref()) {
        list(editor, root, file);
    }
    let is_ours = |place: &Arc<Place>| Arc::ptr_eq(&place.root, root);
    let ours: Vec<(Url, Arc<Place>, bool)> = (editor.documents().iter())
        .filter_map(|(uri, document)| {
            Some((uri.clone(), document.place.clone().filter(is_ours)?, document.is_open()))
        })
        .collect();
    for (uri, place, is_open) in ours {
        let is_new = adopt(editor, &uri, &setup);
        if !is_open {
            refresh_unopened(editor, &uri, &place, &setup);
        } else if is_new || place.is_outdated() {
            scan::start(editor, &uri, Cause::Surroundings);
        }
    }
}

/// The documents of a file, which gets one if it has none. `file` is absolute or relative.
pub fn list(editor: &Editor, root: &Arc<Root>, file: &Path) -> Vec<Url> {
    let place = Place::in_root(root, file.strip_prefix(root.folder()).unwrap_or(file));
    let mut documents = editor.documents();
    let known = documents.of_file(&root.folder().join(file));
    let Some(uri) = root.uri(file).filter(|_| known.is_empty()) else { return known };
    let document = documents.open(&uri, editor.abilities().encoding);
    if !document.is_open() {
        document.place = Some(place);
    }
    vec![uri]
}

/// Whether the setup is new to the document.
fn adopt(editor: &Editor, uri: &Url, setup: &Arc<Setup>) -> bool {
    let mut documents = editor.documents();
    let Some(document) = documents.get(uri) else { return false };
    let old = document.setup.replace(setup.clone());
    if old.as_ref().is_some_and(|old| Arc::ptr_eq(old, setup)) {
        return false;
    }
    // The changes that were reviewed were those of another branch.
    if old.is_some_and(|old| old.baseline.branch != setup.baseline.branch) {
        document.is_listed = false;
        if !document.is_open() {
            document.layers = Layers::default();
        }
    }
    editor.publish(uri);
    true
}

fn refresh_unopened(editor: &Editor, uri: &Url, place: &Place, setup: &Setup) {
    reload(editor, uri, place);
    let mut documents = editor.documents();
    let Some(document) = documents.get(uri).filter(|document| !document.is_open()) else { return };
    let notes: Vec<_> =
        setup.config.notes.iter().filter(|note| note.file == place.file).cloned().collect();
    if document.notes != notes {
        document.notes = notes;
        editor.publish(uri);
    }
    if document.is_spent() {
        documents.remove(uri);
    }
}

/// Gives an unopened document its file's text, if that has changed.
pub fn reload(editor: &Editor, uri: &Url, place: &Place) {
    let stamp = Stamp::of(place.file.clone());
    if editor
        .documents()
        .get(uri)
        .is_none_or(|document| document.is_open() || document.on_disk == stamp)
    {
        return;
    }
    let bytes = match place.relative.is_absolute() {
        true => disk::read_own(&place.relative, limits::FILE_BYTES),
        false => disk::read(place.root.folder(), &place.relative, limits::FILE_BYTES),
    };
    let bytes = bytes.ok().flatten().unwrap_or_default();
    if let Some(document) = editor.documents().get(uri).filter(|document| !document.is_open()) {
        document.replace(None, &decode(&bytes));
        document.on_disk = stamp;
        editor.publish(uri);
    }
}
