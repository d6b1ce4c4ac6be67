//! Notices changes to settings, rules, records, the branch and files. It polls, because clients
//! differ in what they will watch, and most leave `.git` out.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tower_lsp::lsp_types::Url;

use super::document::Document;
use super::editor::Editor;
use super::findings::drift;
use super::scan::{self, Cause};
use super::workspace::{Place, Root, Setup, saved_text};
use crate::change::Text;
use crate::disk::Stamp;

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
    let noted = setup.config.notes.iter().filter_map(|note| note.file.as_deref());
    for (place, uris) in look_up(editor, root, noted) {
        list(editor, &place, uris, false);
    }
    let is_ours = |place: &Arc<Place>| Arc::ptr_eq(&place.root, root);
    let ours: Vec<(Url, Arc<Place>)> = (editor.documents().iter())
        .filter_map(|(uri, document)| Some((uri.clone(), document.place.clone().filter(is_ours)?)))
        .collect();
    for (uri, place) in ours {
        drift::follow_references(editor, &uri, &place);
        let (is_as_saved, is_outdated) =
            (compare_with_disk(editor, &uri, &place), place.is_outdated());
        let mut documents = editor.documents();
        let Some(document) = documents.get(&uri) else { continue };
        let is_new = document.adopt(&setup);
        let has_new_notes = !document.is_open() && renew_notes(document, &place, &setup);
        if is_new || has_new_notes {
            editor.publish(&uri);
        }
        let is_due = is_as_saved && (document.is_open() || document.is_listed)
            || (is_new || is_outdated) && document.follows_surroundings();
        if document.is_spent() {
            documents.remove(&uri);
        } else if is_due {
            drop(documents);
            scan::start(editor, &uri, Cause::Surroundings);
        }
    }
}

/// Each file with the documents that it has so far. A file is absolute or relative.
pub fn look_up<'a>(
    editor: &Editor,
    root: &Arc<Root>,
    files: impl Iterator<Item = &'a Path>,
) -> Vec<(Arc<Place>, Vec<Url>)> {
    let place =
        |file: &Path| Place::in_root(root, file.strip_prefix(root.folder()).unwrap_or(file));
    let places: Vec<Arc<Place>> = files.map(place).collect();
    let known = editor.documents().of_files(&places);
    places.into_iter().zip(known).collect()
}

/// The documents of a file, which gets one if it has none.
pub fn list(editor: &Editor, place: &Arc<Place>, mut uris: Vec<Url>, by_review: bool) -> Vec<Url> {
    uris.extend(place.root.uri(&place.relative).filter(|_| uris.is_empty()));
    let mut documents = editor.documents();
    for uri in &uris {
        let document = documents.open(uri, editor.abilities().encoding);
        document.place.get_or_insert_with(|| place.clone());
        document.is_listed |= by_review;
    }
    uris
}

fn renew_notes(document: &mut Document, place: &Place, setup: &Setup) -> bool {
    let notes = setup.config.notes_on(place);
    let is_new = !document.notes.iter().filter(|note| note.file.is_some()).eq(&notes);
    if is_new {
        document.notes = notes;
    }
    is_new
}

/// Gives an unopened document its file's text. Says whether a document has been edited since its
/// last scan into what its file holds: an undo or a reload does that, and no save follows.
pub fn compare_with_disk(editor: &Editor, uri: &Url, place: &Place) -> bool {
    let state =
        |document: &mut Document| (document.is_open() && !document.is_edited, document.version);
    let Some((false, version)) = editor.documents().get(uri).map(state) else { return false };
    let now = (Stamp::of(place.file.clone()), version);
    if place.file.is_none()
        || editor.documents().get(uri).is_none_or(|document| document.compared == now)
    {
        return false;
    }
    let on_disk = saved_text(place.root.folder(), &place.relative);
    let mut documents = editor.documents();
    let Some(document) = documents.get(uri).filter(|it| it.version == version) else {
        return false;
    };
    if !document.is_open() {
        document.replace(None, &on_disk);
        editor.publish(uri);
    }
    document.compared = now;
    document.is_edited && document.snapshot().text == Text::new(&on_disk)
}
