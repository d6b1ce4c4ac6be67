//! A running review as the client sees it: its progress, its status, and the way to stop it.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    MessageActionItem, MessageType, ProgressParams, ProgressParamsValue, ProgressToken,
    WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressCreateParams, WorkDoneProgressEnd,
    WorkDoneProgressReport, notification,
};

use super::outcome::Outcome;
use super::share::Share;
use crate::lsp::editor::{Editor, inert};
use crate::lsp::protocol::Status;
use crate::models::{Cancel, Cost};
use crate::review::{Occasion, Progress};

const GO_ON: &str = "Go on";

#[derive(Default)]
pub struct Running(watch::Sender<Ledger>);

#[derive(Default)]
struct Ledger {
    started: u64,
    running: HashMap<ProgressToken, Cancel>,
    last: Status,
    /// What the reviews that the user asked for are about.
    subjects: HashSet<String>,
}

impl Running {
    pub fn cancel(&self, token: &ProgressToken) {
        self.0.borrow().running.get(token).inspect(|cancel| cancel.cancel());
    }

    pub fn cancel_all(&self) {
        self.0.borrow().running.values().for_each(Cancel::cancel);
    }

    /// Fails while another review of the same is running, which would be paid for twice.
    pub fn claim(&self, subject: &str) -> bool {
        self.0.send_if_modified(|ledger| ledger.subjects.insert(subject.to_owned()))
    }

    pub fn release(&self, subject: &str) {
        self.0.send_modify(|ledger| _ = ledger.subjects.remove(subject));
    }

    pub fn last_summary(&self) -> Option<String> {
        self.0.borrow().last.summary.clone()
    }

    pub async fn all_ended(&self) {
        let _ = self.0.subscribe().wait_for(|ledger| ledger.running.is_empty()).await;
    }
}

#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the review was cancelled")
    }
}

impl std::error::Error for Cancelled {}

#[derive(Clone)]
pub struct Task {
    pub occasion: Occasion,
    pub cancel: Cancel,
    editor: Arc<Editor>,
    token: ProgressToken,
    stage: watch::Sender<Stage>,
    share: Option<Arc<Share>>,
}

#[derive(Default)]
struct Stage {
    name: String,
    done: usize,
    steps: usize,
    /// Set when the review is over.
    ending: Option<String>,
}

impl Task {
    pub async fn start(editor: &Arc<Editor>, occasion: Occasion, cancel: Cancel) -> Self {
        let mut token = ProgressToken::Number(0);
        editor.reviews.0.send_modify(|ledger| {
            ledger.started += 1;
            token = ProgressToken::String(format!("squad-{}", ledger.started));
            ledger.running.insert(token.clone(), cancel.clone());
        });
        let (stage, stages) = watch::channel(Stage::default());
        if editor.abilities().progress {
            tokio::spawn(report(editor.client.clone(), token.clone(), stages));
        }
        let task = Self { occasion, cancel, editor: editor.clone(), token, stage, share: None };
        task.send_status().await;
        task
    }

    pub fn drawing_on(&self, share: &Arc<Share>) -> Self {
        Self { share: Some(share.clone()), ..self.clone() }
    }

    /// With no outcome, the last review's stays on show.
    pub async fn end(&self, outcome: Option<&Outcome>) {
        let message = outcome.map(|outcome| inert(&outcome.message));
        self.stage.send_modify(|stage| {
            stage.ending = outcome.map_or("", |it| it.verdict.name()).to_owned().into()
        });
        self.editor.reviews.0.send_modify(|ledger| {
            ledger.running.remove(&self.token);
            if let Some((outcome, message)) = outcome.zip(message) {
                ledger.last = Status::ended(outcome.verdict, message, outcome.cost_usd);
            }
        });
        self.send_status().await;
    }

    pub fn go_on(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Cancelled.into()) } else { Ok(()) }
    }

    async fn send_status(&self) {
        let status = {
            let ledger = self.editor.reviews.0.borrow();
            Status { running: ledger.running.len(), ..ledger.last.clone() }
        };
        if self.editor.abilities().status {
            self.editor.client.send_notification::<Status>(status).await;
        }
    }
}

impl Progress for Task {
    fn begin(&self, stage: &str, steps: usize) {
        self.stage.send_replace(Stage { name: stage.to_owned(), steps, ..Stage::default() });
    }

    fn step(&self) {
        self.stage.send_modify(|stage| stage.done += 1);
    }

    fn say(&self, line: &str) {
        self.stage.send_modify(|stage| stage.name = line.to_owned());
    }

    fn grant(&self, estimate: Cost) -> Option<Cost> {
        self.share.as_ref()?.reserve(estimate)
    }

    fn confirm(&self, concern: &str) -> bool {
        if self.occasion == Occasion::Save {
            return false;
        }
        let (client, message) = (self.editor.client.clone(), format!("Squad: {}.", inert(concern)));
        let choice =
            |title: &str| MessageActionItem { title: title.into(), properties: HashMap::new() };
        let choices = Some(vec![choice(GO_ON), choice("Stop")]);
        // tower-lsp crashes when an answer finds nobody waiting, so the question has its own task.
        let asked = tokio::spawn(async move {
            client.show_message_request(MessageType::WARNING, message, choices).await
        });
        Handle::current().block_on(async {
            tokio::select! {
                answer = asked => matches!(answer, Ok(Ok(Some(choice))) if choice.title == GO_ON),
                () = self.cancel.cancelled() => false,
            }
        })
    }
}

/// The review does not wait for this, so a client that never answers holds nothing up.
async fn report(client: Client, token: ProgressToken, mut stages: watch::Receiver<Stage>) {
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let send = |progress| {
        let params =
            ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(progress) };
        client.send_notification::<notification::Progress>(params)
    };
    let begin = WorkDoneProgressBegin {
        title: "Squad".into(),
        cancellable: Some(true),
        ..Default::default()
    };
    send(WorkDoneProgress::Begin(begin)).await;
    let ending = loop {
        if stages.changed().await.is_err() {
            break None;
        }
        let message = match &*stages.borrow_and_update() {
            Stage { ending: Some(ending), .. } => break Some(ending.clone()),
            Stage { name, steps: 0, .. } => inert(name),
            Stage { name, done, steps, .. } => format!("{} ({done}/{steps})", inert(name)),
        };
        let report = WorkDoneProgressReport { message: Some(message), ..Default::default() };
        send(WorkDoneProgress::Report(report)).await;
    };
    send(WorkDoneProgress::End(WorkDoneProgressEnd { message: ending })).await;
}
