//! Checks an open document with the offline reviewers: its changed lines at once, the rest after.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinHandle;
use tower_lsp::lsp_types::Url;

use super::document::{Document, Layers, Tab};
use super::editor::Editor;
use super::findings::carry::Saved;
use super::findings::{MOST_MARKS, Mark, Note, drift, gates};
use super::reviews::on_save;
use super::text::Snapshot;
use super::workspace::{Place, Setup};
use crate::change::Change;
use crate::disk::Stamp;
use crate::finding::{Finding, Severity};
use crate::git::Original;
use crate::review;
use crate::syntax::ParsedFile;

/// A burst of saves gets the slow checks once.
const SLOW_CHECKS_AFTER: Duration = Duration::from_millis(50);

/// Each asks for all that the one before it does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Something other than the document has changed.
    #[default]
    Surroundings,
    Open,
    Save,
}

/// What one scan leaves for the next.
#[derive(Default)]
pub struct Scanned {
    original: Option<(Arc<Setup>, Stamp, Original)>,
    parsed: Option<Arc<ParsedFile>>,
}

#[derive(Clone)]
struct Scan {
    tab: Tab,
    number: u64,
    snapshot: Arc<Snapshot>,
}

/// A document as a change of one file.
pub struct Subject {
    pub place: Arc<Place>,
    pub setup: Arc<Setup>,
    /// Nothing for a file that git or the settings ignore.
    pub change: Option<(Original, Change, Arc<ParsedFile>)>,
    errors: Vec<String>,
}

/// Gives the task, for whoever needs the result.
pub fn start(editor: &Arc<Editor>, uri: &Url, cause: Cause) -> Option<JoinHandle<()>> {
    let mut documents = editor.documents();
    let document = documents.get(uri)?;
    // What was typed since a save is not for models to read.
    let earlier =
        if document.is_edited { document.unanswered.min(Cause::Open) } else { document.unanswered };
    (document.unanswered, document.is_edited) = (earlier.max(cause), false);
    document.scans += 1;
    let scan =
        Scan { tab: Tab::of(uri, document), number: document.scans, snapshot: document.snapshot() };
    Some(tokio::spawn(scan.run(editor.clone(), document.layers.reviewed.clone())))
}

impl Scan {
    async fn run(self, editor: Arc<Editor>, reviewed: Vec<Mark>) {
        let checks = async {
            let mut scanned = self.tab.scanned.clone().lock_owned().await;
            // The latest scan answers for those that it overtook.
            let take_over = |document: &mut Document| {
                (document.scans == self.number).then(|| std::mem::take(&mut document.unanswered))
            };
            let Some(cause) = self.tab.with(&editor, take_over).flatten() else { return Ok(()) };
            let scan = self.clone();
            let quick = move |editor: &Arc<Editor>| {
                let subject = scan.quick(editor, cause, &mut scanned)?.map(Arc::new);
                // While it is still this scan's turn, so that saves are scheduled in order.
                if let Some(subject) = subject.as_ref().filter(|_| cause == Cause::Save) {
                    on_save::schedule(editor, &scan.tab, &scan.snapshot, subject);
                }
                Ok(subject)
            };
            let Some(subject) = editor.work(quick).await? else { return Ok(()) };
            tokio::time::sleep(SLOW_CHECKS_AFTER).await;
            let _turn = editor.slow_lane.acquire().await;
            if !self.is_latest(&editor) {
                return Ok(());
            }
            let scan = self.clone();
            editor.work(move |editor| scan.slow(editor, &subject, reviewed)).await
        };
        if let Err(error) = checks.await {
            self.update(&editor, |document| {
                document.notes = vec![Note::unchecked(&format!("{error:#}"))]
            });
        }
    }

    /// Nothing if the document was closed.
    fn quick(
        &self,
        editor: &Arc<Editor>,
        cause: Cause,
        scanned: &mut Scanned,
    ) -> Result<Option<Subject>> {
        let known = self
            .tab
            .with(editor, |document| (document.place.clone(), document.language_id.clone()));
        let place = match known {
            None => return Ok(None),
            Some((Some(place), _)) if !place.is_outdated() => place,
            Some((_, language_id)) => {
                self.settle(editor, editor.places.find(&self.tab.uri, &language_id)?)
            }
        };
        let setup = place.root.setup_for_checks(&editor.layer());
        let change = scanned.read(&place, &setup, &self.snapshot)?;
        let (findings, mut errors) = (change.as_ref())
            .map(|(_, change, parsed)| review::check(change, parsed, &setup.config.plugins, true))
            .unwrap_or_default();
        errors.extend((findings.len() > MOST_MARKS).then(|| {
            format!("only the worst {MOST_MARKS} of its {} findings are shown. `squad-host review` lists all", findings.len())
        }));
        let marks = Mark::place(findings, &self.snapshot);

        self.update(editor, |document| {
            let shift = document.shift_since(&self.snapshot);
            document.layers.changed = Mark::all_after(marks, &shift);
            // On a changed line this scan has the last word. An older hint there would flicker.
            if let Some((_, _, parsed)) = change.as_ref().filter(|_| shift.edits().is_empty()) {
                let lines =
                    |mark: &Mark| self.snapshot.text.lines_of(&self.snapshot.in_text(&mark.bytes));
                document.layers.anywhere.retain(|mark| !parsed.file.touches(&lines(mark)));
            }
            if document
                .place
                .replace(place.clone())
                .is_some_and(|old| !Arc::ptr_eq(&old.root, &place.root))
            {
                document.setup = None;
            }
            document.adopt(&setup);
            drift::schedule(editor, &self.tab.uri, document);
            if cause != Cause::Surroundings {
                editor.publish_anyway(&self.tab.uri);
            }
        });
        Ok(Some(Subject { place, setup, change, errors }))
    }

    /// The file may have had diagnostics under another spelling of its URI while it was not open.
    fn settle(&self, editor: &Editor, place: Arc<Place>) -> Arc<Place> {
        let mut documents = editor.documents();
        for twin in place.file.iter().flat_map(|file| documents.of_file(file)).collect::<Vec<_>>() {
            let Some(listed) =
                documents.get(&twin).filter(|it| !it.is_open() && twin != self.tab.uri)
            else {
                continue;
            };
            let is_listed = listed.is_listed;
            documents.remove(&twin);
            documents
                .get(&self.tab.uri)
                .into_iter()
                .for_each(|document| document.is_listed |= is_listed);
            editor.publish(&twin);
        }
        place
    }

    fn slow(&self, editor: &Editor, subject: &Subject, reviewed: Vec<Mark>) -> Result<()> {
        let Subject { place, setup, change, errors } = subject;
        let (mut layers, mut errors) = (Layers::default(), errors.clone());
        if let Some((original, change, parsed)) = change {
            let (config, snapshot) = (&setup.config, &*self.snapshot);
            let whole = setup.baseline.change(original, &snapshot.buffer, true, &config.is_ignored);
            let all_lines = Arc::new(parsed.then(whole.files[0].clone()));
            let (offline, failed) = review::check(&whole, &all_lines, &config.plugins, true);
            let (across, also_failed) = review::check(change, parsed, &config.plugins, false);
            errors.extend(failed.into_iter().chain(also_failed));

            let kept = setup.records.kept(&place.path);
            layers.reviewed =
                Saved { snapshot, parsed, offline: &offline, kept, plugins: &config.plugins }
                    .reviewed(reviewed);
            layers.across = Mark::place(across, snapshot);
            let hint = |finding| Finding { severity: Severity::Boyscout, ..finding };
            // That untouched lines were too many for a rule is nothing to act on.
            let hints = offline.into_iter().filter(|finding| finding.class != "not-reviewed");
            layers.anywhere = Mark::place(hints.map(hint), snapshot);
        } else {
            layers.reviewed = reviewed;
        }
        errors.sort();
        errors.dedup();
        let notes = errors.iter().map(|error| Note::unchecked(error));
        let notes: Vec<Note> = notes.chain(self.notes(editor, subject)).collect();

        self.update(editor, |document| {
            if document.scans == self.number {
                let shift = document.shift_since(&self.snapshot);
                document.layers.reviewed = Mark::all_after(layers.reviewed, &shift);
                document.layers.across = Mark::all_after(layers.across, &shift);
                let hints = if document.is_open() { layers.anywhere } else { Vec::new() };
                document.layers.anywhere = Mark::all_after(hints, &shift);
                document.notes = notes;
            }
        });
        Ok(())
    }

    /// What is wrong with it as a file of settings, of rules, or of an agent's prompt.
    fn notes(&self, editor: &Editor, Subject { place, setup, .. }: &Subject) -> Vec<Note> {
        let Some(file) = &place.file else { return Vec::new() };
        let mut notes = setup.config.notes_on(place);
        if let Some(name) = gates::agent_name(file) {
            // A prompt in the user's own folder serves whatever they have open.
            let mut roots = editor.places.roots();
            if !file.iter().any(|folder| folder == ".claude")
                && place.root.session.workspace.is_working_tree()
            {
                roots.retain(|root| Arc::ptr_eq(root, &place.root));
            }
            let setups: Vec<_> = roots.iter().map(|root| editor.setup(root)).collect();
            let histories = setups.iter().map(|setup| &setup.records.history);
            notes.extend(gates::notes(name, &self.snapshot.text, histories));
        }
        notes
    }

    fn is_latest(&self, editor: &Editor) -> bool {
        self.tab.with(editor, |document| document.scans) == Some(self.number)
    }

    fn update(&self, editor: &Editor, change: impl FnOnce(&mut Document)) {
        self.tab.with(editor, change).inspect(|()| editor.publish(&self.tab.uri));
    }
}

impl Scanned {
    fn read(
        &mut self,
        place: &Place,
        setup: &Arc<Setup>,
        snapshot: &Snapshot,
    ) -> Result<Option<(Original, Change, Arc<ParsedFile>)>> {
        let Setup { config, baseline, .. } = &**setup;
        // Git can tell that a new file is ignored or renamed only once it is on disk.
        let folders =
            place.relative.ancestors().skip(1).map(|folder| place.root.folder().join(folder));
        let ignore_files = Stamp::of(folders.map(|folder| folder.join(".gitignore")));
        let is_current = |(then, stamp, _): &(Arc<Setup>, Stamp, _)| {
            then.checks_as(setup) && *stamp == ignore_files
        };
        let original = match self.original.take().filter(is_current) {
            Some((.., original)) => Some(original),
            None if (config.is_ignored)(&place.path) => None,
            None if place.file.is_none() => Some(Original::none(&place.path)),
            None => baseline.original(&place.relative)?,
        };
        let Some(original) = original else { return Ok(None) };
        if original.is_in_base() || place.file.as_ref().is_none_or(|file| file.exists()) {
            self.original = Some((setup.clone(), ignore_files, original.clone()));
        }
        let change = baseline.change(&original, &snapshot.buffer, false, &config.is_ignored);
        let file = change.files[0].clone();
        let parsed = match &self.parsed {
            Some(earlier) => earlier.then(file),
            None => ParsedFile::new(file),
        };
        Ok(Some((original, change, self.parsed.insert(Arc::new(parsed)).clone())))
    }
}
