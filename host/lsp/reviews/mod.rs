//! Reviews by the whole engine: those that the user asks for, and those on save.

mod extent;
pub mod on_save;
mod outcome;
mod progress;
mod results;
mod share;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tower_lsp::lsp_types::{MessageType, Range, Url};

pub use progress::Running;

use super::document::Tab;
use super::editor::Editor;
use super::text::Snapshot;
use super::workspace::{Root, Setup};
use crate::change::Change;
use crate::digest;
use crate::finding::Mode;
use crate::git::{self, NamedPath, Target};
use crate::models::{Cancel, Cost};
use crate::review::{Occasion, Options, Progress, Report, Steps};
use crate::session::{Commission, ModelTerms};
use crate::settings::Settings;
use outcome::Outcome;
use progress::Task;

/// Some clients freeze until a command is answered, and others give up on it.
const ANSWER_WITHIN: Duration = Duration::from_secs(3);

pub enum Subject {
    /// A range of an open document, or all of it.
    Buffer(Url, Option<Range>),
    /// The changes of that document's repository, or of every repository in the workspace.
    Changes(Option<Url>),
}

/// tower-lsp drops the handler of a request that the client cancels.
struct CancelOnDrop(Option<Cancel>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(Cancel::cancel);
    }
}

/// Returns when the review ends, or soon. The review goes on either way.
pub async fn ask(editor: &Arc<Editor>, subject: Subject) {
    type Job = Box<dyn FnOnce(&Arc<Editor>, &Task) -> Result<Vec<Outcome>> + Send>;
    let (about, job): (String, Job) = match subject {
        Subject::Changes(uri) => {
            let place = uri.as_ref().and_then(|uri| editor.documents().get(uri)?.place.clone());
            let about = format!("{:?}", place.as_ref().map(|place| place.root.folder()));
            (about, Box::new(move |editor, task| review_changes(editor, task, uri)))
        }
        Subject::Buffer(uri, range) => {
            let mut documents = editor.documents();
            let Some(document) = documents.get_open(&uri) else { return };
            let (snapshot, language_id) = (document.snapshot(), document.language_id.clone());
            let selection = range.map(|range| snapshot.in_text(&document.buffer.bytes(range)));
            let tab = Tab::of(&uri, document);
            let about = format!("{uri} {selection:?} {}", digest::of(snapshot.text.as_bytes()));
            (
                about,
                Box::new(move |editor, task| {
                    Ok(vec![review_buffer(editor, task, &tab, &language_id, &snapshot, selection)?])
                }),
            )
        }
    };
    if !editor.reviews.claim(&about) {
        return editor.tell(MessageType::INFO, "that review is running already.").await;
    }
    let (editor, cancel) = (editor.clone(), Cancel::default());
    let mut guard = CancelOnDrop(Some(cancel.clone()));
    let review = tokio::spawn(async move {
        let task = Task::start(&editor, Occasion::Editor, cancel).await;
        let working = task.clone();
        let outcomes = editor.work(move |editor| job(editor, &working)).await;
        let outcome = Outcome::of_all(outcomes);
        editor.reviews.release(&about);
        task.end(Some(&outcome)).await;
        editor.tell(outcome.kind, &outcome.message).await;
    });
    let _ = tokio::time::timeout(ANSWER_WITHIN, review).await;
    guard.0 = None;
}

fn review_buffer(
    editor: &Arc<Editor>,
    task: &Task,
    tab: &Tab,
    language_id: &str,
    snapshot: &Snapshot,
    selection: Option<std::ops::Range<usize>>,
) -> Result<Outcome> {
    let place = editor.places.find(&tab.uri, language_id)?;
    snapshot.require_text().with_context(|| format!("cannot review {}", place.path))?;
    let (root, setup) = (&place.root, editor.setup(&place.root));
    let lines = selection.map(|bytes| extent::lines(&place.path, &snapshot.text, &bytes));
    let what = match &lines {
        Some(lines) if lines.start() == lines.end() => format!("{}:{}", place.path, lines.start()),
        Some(lines) => format!("{}:{}-{}", place.path, lines.start(), lines.end()),
        None => place.path.clone(),
    };
    let absolute = root.folder().join(&place.relative);
    let named = NamedPath { absolute, lines, buffer: Some(snapshot.buffer.clone()) };
    let change =
        Change { description: what, ..load(task, root, &setup, &Target::Paths(vec![named]))? };
    // Someone who points at code wants it read, even if a pull request of it would be skipped.
    let route = setup.config.plugins.classifier.classify(&change.files, &[]);
    let mode = route.is_ok_and(|route| route.mode == Mode::Skip).then_some(Mode::Thin);
    let (report, _) = run(task, root, &setup, &setup.config.settings, &change, mode)?;
    results::show_in(editor, tab, &place, &change, &report, task)?;
    Ok(Outcome::of(&change, &report, &setup))
}

fn review_changes(editor: &Arc<Editor>, task: &Task, uri: Option<Url>) -> Result<Vec<Outcome>> {
    let mut roots = match uri {
        Some(uri) => vec![editor.places.find(&uri, "")?.root.clone()],
        None => editor.places.folder_roots(),
    };
    roots.retain(|root| root.session.workspace.is_working_tree());
    // A workspace folder may only hold repositories.
    if roots.is_empty() {
        let open =
            editor.documents().iter().filter_map(|(_, it)| it.place.clone()).collect::<Vec<_>>();
        let open = open.iter().map(|place| place.root.clone());
        roots.extend(open.filter(|root| root.session.workspace.is_working_tree()));
    }
    roots.sort_by_key(|root| root.folder().to_owned());
    roots.dedup_by_key(|root| root.folder().to_owned());
    ensure!(
        !roots.is_empty(),
        "there is no git repository here, and so no changes. Review a file or a range"
    );

    let review = |root: &Arc<Root>| -> Result<Outcome> {
        let setup = editor.setup(root);
        let mut change = load(task, root, &setup, &Target::WorkingTree { since: None })?;
        let (mut report, _) = run(task, root, &setup, &setup.config.settings, &change, None)?;
        let unsaved = results::show_everywhere(editor, root, &change, &report, task)?;
        report.notices.extend(unsaved);
        if roots.len() > 1 {
            change.description = format!("{} of {}", change.description, report.metadata.project);
        }
        Ok(Outcome::of(&change, &report, &setup))
    };
    Ok(roots
        .iter()
        .map(|root| review(root).unwrap_or_else(|error| Outcome::failed(&error)))
        .collect())
}

fn load(task: &Task, root: &Root, setup: &Setup, target: &Target) -> Result<Change> {
    task.go_on()?;
    setup.config.require_sound()?;
    task.begin("Reading the change", 0);
    git::load_change(&root.session.workspace, target, &[], root.folder(), &setup.config.is_ignored)
}

fn run(
    task: &Task,
    Root { session, .. }: &Root,
    setup: &Setup,
    settings: &Settings,
    change: &Change,
    mode: Option<Mode>,
) -> Result<(Report, Cost)> {
    let commission = Commission {
        session,
        settings,
        plugins: &setup.config.plugins,
        progress: task,
        occasion: task.occasion,
        cancel: task.cancel.clone(),
        models: settings.names_models().then(ModelTerms::default),
        pull_request: None,
    };
    let project = session.project_name(settings);
    let options =
        Options { mode, dry_run: false, project, notices: Vec::new(), started: Instant::now() };
    commission.run(change, Steps::Whole, options).context("the review could not start")
}
