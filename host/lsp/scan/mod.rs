//! Checks an open document with the offline reviewers: its changed lines at once, the rest after.

mod subject;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinHandle;
use tower_lsp::lsp_types::Url;

pub use subject::{Compared, Scanned, Subject};

use super::document::{Document, Layers, Tab};
use super::editor::Editor;
use super::findings::carry::Saved;
use super::findings::{MOST_MARKS, Mark, Note, drift, gates};
use super::reviews::on_save;
use super::text::Snapshot;
use super::workspace::Place;
use crate::finding::{Finding, Severity};
use crate::review;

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

#[derive(Clone)]
struct Scan {
    tab: Tab,
    number: u64,
    snapshot: Arc<Snapshot>,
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
    let is_save = document.unanswered == Cause::Save;
    let task = tokio::spawn(scan.run(editor.clone(), is_save, document.layers.reviewed.clone()));
    document.scanning.replace(task.abort_handle()).inspect(|overtaken| overtaken.abort());
    Some(task)
}

impl Scan {
    /// Blocking work outlives an aborted task, so it takes its turn with it.
    async fn run(self, editor: Arc<Editor>, is_save: bool, reviewed: Vec<Mark>) {
        let checks = async {
            let mut scanned = self.tab.scanned.clone().lock_owned().await;
            let lanes = &editor.lanes;
            let turn = if is_save { &lanes.saves } else { &lanes.other_checks }.turn().await;
            // The latest scan answers for those that it overtook.
            let take_over = |document: &mut Document| {
                (document.scans == self.number).then(|| std::mem::take(&mut document.unanswered))
            };
            let Some(cause) = self.tab.with(&editor, take_over).flatten() else { return Ok(()) };
            let scan = self.clone();
            let quick = move |editor: &Arc<Editor>| {
                let _turn = turn;
                let subject = scan.quick(editor, cause, &mut scanned)?.map(Arc::new);
                // While it is still this scan's turn, so that saves are scheduled in order.
                if let Some(subject) = subject.as_ref().filter(|_| cause == Cause::Save) {
                    on_save::schedule(editor, &scan.tab, &scan.snapshot, subject);
                }
                Ok(subject)
            };
            let Some(subject) = editor.work(quick).await? else { return Ok(()) };
            tokio::time::sleep(SLOW_CHECKS_AFTER).await;
            let turn = lanes.slow_checks.turn().await;
            if !self.is_latest(&editor) {
                return Ok(());
            }
            let scan = self.clone();
            let slow = move |editor: &Arc<Editor>| {
                let _turn = turn;
                scan.slow(editor, &subject, reviewed);
                Ok(())
            };
            editor.work(slow).await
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
        let mut subject = scanned.read(place, setup, &self.snapshot)?;
        let Subject { place, setup, compared, errors } = &mut subject;
        let (findings, failed) = (compared.as_ref())
            .map(|it| review::check(&it.change, &it.parsed, &setup.config.plugins, true))
            .unwrap_or_default();
        errors.extend(failed);
        errors.extend((findings.len() > MOST_MARKS).then(|| {
            format!("only the worst {MOST_MARKS} of its {} findings are shown. `squad-host review` lists all", findings.len())
        }));
        let marks = Mark::place(findings, &self.snapshot);

        self.update(editor, |document| {
            let shift = document.shift_since(&self.snapshot);
            document.layers.changed = Mark::all_after(marks, &shift);
            // On a changed line this scan has the last word. An older hint there would flicker.
            if let Some(Compared { parsed, .. }) =
                compared.as_ref().filter(|_| shift.edits().is_empty())
            {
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
            document.adopt(setup);
            drift::schedule(editor, &self.tab.uri, document);
            if cause != Cause::Surroundings {
                editor.publish_anyway(&self.tab.uri);
            }
        });
        Ok(Some(subject))
    }

    /// The file may have had diagnostics under another spelling of its URI while it was not open.
    fn settle(&self, editor: &Editor, place: Arc<Place>) -> Arc<Place> {
        let mut documents = editor.documents();
        for twin in documents.of_files(std::slice::from_ref(&place)).concat() {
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

    fn slow(&self, editor: &Editor, subject: &Subject, reviewed: Vec<Mark>) {
        let Subject { place, setup, compared, errors } = subject;
        let (mut layers, mut errors) = (Layers::default(), errors.clone());
        if let Some(Compared { original, change, parsed }) = compared {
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
            // What points at no code is about the change, and here every line only counts as one.
            let has_code = |it: &Finding| (it.line, it.column) != (it.end_line, it.end_column);
            let hints = offline.into_iter().filter(has_code);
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
