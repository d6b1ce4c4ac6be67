//! A file that is open, or that has diagnostics though it is not.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tokio::task::AbortHandle;
use tower_lsp::lsp_types::{self, Url};

use super::editor::Editor;
use super::findings::drift::Drifted;
use super::findings::{Mark, Note};
use super::scan::{Cause, Scanned};
use super::text::{Buffer, Encoding, Snapshot};
use super::workspace::{Place, Setup};
use crate::change::{Shift, Text};
use crate::disk::Stamp;
use crate::models::Cancel;

/// Findings by where they came from. A finding in several is shown from the first.
#[derive(Default)]
pub struct Layers {
    /// Offline, on changed lines.
    pub changed: Vec<Mark>,
    /// From reviews that were asked for, here or in a terminal.
    pub reviewed: Vec<Mark>,
    /// From the reviewers that read other files too.
    pub across: Vec<Mark>,
    /// Offline, on any line, as hints.
    pub anywhere: Vec<Mark>,
}

pub struct Document {
    pub buffer: Buffer,
    /// Nothing unless it is open.
    pub version: Option<i32>,
    pub language_id: String,
    /// Both are known once it has been looked at.
    pub place: Option<Arc<Place>>,
    pub setup: Option<Arc<Setup>>,
    pub layers: Layers,
    pub notes: Vec<Note>,
    pub drift: Drifted,
    /// A review of the user's changes named it, so its findings outlast its tab.
    pub is_listed: bool,
    /// Since its last scan.
    pub is_edited: bool,
    /// Its file and its version, when the two were last compared.
    pub compared: (Stamp, Option<i32>),
    /// Scans take turns on this. It is replaced on closing, which disowns all work under way.
    scanned: Arc<tokio::sync::Mutex<Scanned>>,
    /// Counts the scans that were started, so that one can tell that it is outdated.
    pub scans: u64,
    /// The task of the latest scan. One that waits holds a copy of the text, so the next ends it.
    pub scanning: Option<AbortHandle>,
    /// Why a scan is due.
    pub unanswered: Cause,
    /// The text that models were last asked about on save.
    pub on_save: Option<(Text, Cancel)>,
    snapshot: Option<Arc<Snapshot>>,
}

#[derive(Default)]
pub struct Documents(HashMap<Url, Document>);

/// A document, until it is closed. Work that was begun before then does not reach it.
#[derive(Clone)]
pub struct Tab {
    pub uri: Url,
    pub scanned: Arc<tokio::sync::Mutex<Scanned>>,
}

impl Tab {
    pub fn of(uri: &Url, document: &Document) -> Self {
        Self { uri: uri.clone(), scanned: document.scanned.clone() }
    }

    pub fn with<T>(&self, editor: &Editor, work: impl FnOnce(&mut Document) -> T) -> Option<T> {
        let mut documents = editor.documents();
        documents.get(&self.uri).filter(|it| Arc::ptr_eq(&it.scanned, &self.scanned)).map(work)
    }
}

impl Documents {
    /// Adds it if it is new.
    pub fn open(&mut self, uri: &Url, encoding: Encoding) -> &mut Document {
        self.0.entry(uri.clone()).or_insert_with(|| Document {
            buffer: Buffer::new(encoding),
            version: None,
            language_id: String::new(),
            place: None,
            setup: None,
            layers: Layers::default(),
            notes: Vec::new(),
            drift: Drifted::default(),
            is_listed: false,
            is_edited: false,
            compared: Default::default(),
            scanned: Arc::default(),
            scans: 0,
            scanning: None,
            unanswered: Cause::default(),
            on_save: None,
            snapshot: None,
        })
    }

    pub fn get(&mut self, uri: &Url) -> Option<&mut Document> {
        self.0.get_mut(uri)
    }

    pub fn get_open(&mut self, uri: &Url) -> Option<&mut Document> {
        self.get(uri).filter(|document| document.is_open())
    }

    pub fn iter(&mut self) -> impl Iterator<Item = (&Url, &mut Document)> {
        self.0.iter_mut()
    }

    /// The documents of each place's file. A client may spell its URI in more than one way.
    pub fn of_files(&self, places: &[Arc<Place>]) -> Vec<Vec<Url>> {
        let mut found: HashMap<_, Vec<Url>> =
            places.iter().filter_map(|place| Some((place.file.as_ref()?, Vec::new()))).collect();
        for (uri, document) in &self.0 {
            let file = document.place.as_ref().and_then(|place| place.file.as_ref());
            if let Some(uris) = file.and_then(|file| found.get_mut(file)) {
                uris.push(uri.clone());
            }
        }
        let of = |place: &Arc<Place>| found.get(place.file.as_ref()?).cloned();
        places.iter().map(|place| of(place).unwrap_or_default()).collect()
    }

    pub fn remove(&mut self, uri: &Url) {
        self.0.remove(uri);
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(document) = self.get(uri) else { return };
        document.on_save.take().iter().for_each(|(_, cancel)| cancel.cancel());
        document.scanning.take().inspect(|task| task.abort());
        document.notes.retain(|note| note.file.is_some());
        if !document.is_listed {
            document.layers = Layers::default();
        }
        document.layers.anywhere.clear();
        (document.version, document.compared, document.drift) = Default::default();
        (document.scanned, document.unanswered) = Default::default();
        if document.is_spent() {
            self.remove(uri);
        }
    }
}

impl Document {
    pub fn is_open(&self) -> bool {
        self.version.is_some()
    }

    /// It is not open, and has nothing to show.
    pub fn is_spent(&self) -> bool {
        !self.is_open() && !self.is_listed && self.notes.is_empty()
    }

    /// A review may list hundreds of files, so only those with a model's finding are scanned again.
    pub fn follows_surroundings(&self) -> bool {
        self.is_open() || !self.layers.reviewed.is_empty()
    }

    /// Whether the setup is newer than the one that it had.
    pub fn adopt(&mut self, setup: &Arc<Setup>) -> bool {
        if self.setup.as_ref().is_some_and(|old| old.serial >= setup.serial) {
            return false;
        }
        // The changes that were reviewed were those of another branch.
        if self
            .setup
            .replace(setup.clone())
            .is_some_and(|old| old.baseline.branch != setup.baseline.branch)
        {
            self.unlist();
        }
        true
    }

    pub fn unlist(&mut self) {
        self.is_listed = false;
        if !self.is_open() {
            (self.layers, self.scanned) = Default::default();
            self.notes.retain(|note| note.file.is_some());
        }
    }

    pub fn opened(&mut self, text: &str, version: i32, language_id: String) {
        self.replace(None, text);
        (self.version, self.language_id) = (Some(version), language_id);
    }

    /// With no range, the whole text. Findings move with their code, and go if it is edited.
    pub fn replace(&mut self, range: Option<lsp_types::Range>, text: &str) {
        let bytes = range.map_or(0..self.buffer.len(), |range| self.buffer.bytes(range));
        if self.buffer.holds(bytes.clone(), text) {
            return;
        }
        let old = self.marks().next().map(|_| self.buffer.text(bytes.clone()));
        self.buffer.replace(bytes.clone(), text);
        if self.buffer.is_too_large() {
            self.layers = Layers::default();
        } else if let Some(old) = old {
            let shift = Shift::within(bytes.start, &old, text);
            let Layers { changed, reviewed, across, anywhere } = &mut self.layers;
            for marks in [changed, reviewed, across, anywhere] {
                marks.retain_mut(|mark| mark.follow(&shift));
            }
        }
        let is_added =
            |gate: &String| gate.lines().next().is_some_and(|heading| text.contains(heading));
        self.notes.retain(|note| !note.gate.as_ref().is_some_and(is_added));
        self.drift.outdate();
        (self.snapshot, self.is_edited) = (None, true);
    }

    pub fn snapshot(&mut self) -> Arc<Snapshot> {
        let take = || Arc::new(Snapshot::of(&self.buffer));
        self.snapshot.get_or_insert_with(take).clone()
    }

    /// From an earlier snapshot to the buffer as it is now.
    pub fn shift_since(&mut self, earlier: &Snapshot) -> Shift {
        Shift::between(&earlier.buffer, &self.snapshot().buffer)
    }

    pub fn mark(&self, fingerprint: &str) -> Option<&Mark> {
        self.marks().find(|mark| mark.finding().fingerprint == fingerprint)
    }

    /// Each finding once, those that are dismissed too.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        let Layers { changed, reviewed, across, anywhere } = &self.layers;
        let (mut layer_of, mut places) = (HashMap::new(), HashSet::new());
        let layered = [changed, reviewed, across, anywhere].into_iter().enumerate();
        let all = layered.flat_map(|(layer, marks)| marks.iter().map(move |mark| (layer, mark)));
        all.filter_map(move |(layer, mark)| {
            let finding = mark.finding();
            // A fingerprint that an edit has outdated must not show the same finding twice.
            let is_new_place = places.insert((&finding.class, &finding.title, &mark.bytes));
            let first_layer = *layer_of.entry(&finding.fingerprint).or_insert(layer);
            (is_new_place && first_layer == layer).then_some(mark)
        })
    }
}
