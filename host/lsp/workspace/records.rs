//! What a root has recorded of findings: dismissals, overturns, what models found earlier, and
//! the backlog.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::disk::Stamp;
use crate::lsp::findings::Mark;
use crate::session::Session;
use crate::settings::Settings;
use crate::state::backlog::{BACKLOG_FILE, Backlog, Item, Status};
use crate::state::events::EVENTS_FILE;
use crate::state::{Case, Dismissals, History, Judges, Kept};

pub struct Records {
    pub dismissals: Dismissals,
    pub history: History,
    /// By file.
    kept: HashMap<String, Vec<Kept>>,
    /// Of each reviewer and class on which that reviewer is often overturned, the cases.
    habits: HashMap<(String, String), Vec<Case>>,
    /// By file.
    open_items: HashMap<String, Vec<Item>>,
    /// Why the backlog could not be read.
    pub backlog_fault: Option<String>,
    root: PathBuf,
    seen: Stamp,
}

pub enum Standing<'a> {
    Stands,
    OverturnedByNando(&'a str),
    /// With its file, unless a comment in the code does it.
    Dismissed(Option<&'a Case>),
}

impl Records {
    pub(super) fn load(session: &Session, settings: &Settings) -> Self {
        let (seen, root) = (stamp(session, settings), session.workspace.root.clone());
        let (project, dismissals) = (session.project(settings), Dismissals::load(&root));
        let history = session.history(settings, &dismissals);
        let mut kept: HashMap<String, Vec<Kept>> = HashMap::new();
        for one in project.iter().flat_map(|project| project.kept(&root)) {
            kept.entry(one.finding.file.clone()).or_default().push(one);
        }
        let habits = history.habits(Judges::All).into_iter().map(|habit| {
            let cases = habit.cases.into_iter().cloned().collect();
            ((habit.reviewer.to_owned(), habit.class.to_owned()), cases)
        });
        let backlog = Backlog::load(&root);
        let mut open_items: HashMap<String, Vec<Item>> = HashMap::new();
        for item in backlog.iter().flat_map(Backlog::items) {
            if let (Status::Open, Some(file)) = (item.status, &item.file) {
                open_items.entry(file.clone()).or_default().push(item.clone());
            }
        }
        let backlog_fault = backlog.err().map(|error| format!("{error:#}"));
        Self {
            habits: habits.collect(),
            dismissals,
            history,
            kept,
            open_items,
            backlog_fault,
            root,
            seen,
        }
    }

    pub(super) fn is_current(&self, session: &Session, settings: &Settings) -> bool {
        self.seen == stamp(session, settings)
    }

    pub fn kept(&self, path: &str) -> &[Kept] {
        self.kept.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn open_items(&self, path: &str) -> &[Item] {
        self.open_items.get(path).map_or(&[], Vec::as_slice)
    }

    /// Oldest first. Empty unless the reviewer is often overturned on that class.
    pub fn habit(&self, reviewer: &str, class: &str) -> &[Case] {
        self.habits.get(&(reviewer.to_owned(), class.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub fn standing<'a>(&'a self, mark: &'a Mark) -> Standing<'a> {
        let is_gone = |path: &str| self.root.join(path).symlink_metadata().is_err();
        let by_nando = mark.raised.overturned_because.as_deref();
        match (self.dismissals.of(mark.finding(), None, is_gone), by_nando) {
            _ if mark.finding().excuse.is_some() => Standing::Dismissed(None),
            (Some(case), _) => Standing::Dismissed(Some(case)),
            (None, Some(reason)) if !self.history.is_reinstated(&mark.finding().fingerprint) => {
                Standing::OverturnedByNando(reason)
            }
            _ => Standing::Stands,
        }
    }
}

fn stamp(session: &Session, settings: &Settings) -> Stamp {
    let root: &Path = &session.workspace.root;
    let recorded = session.project(settings).into_iter();
    let recorded =
        recorded.flat_map(|project| [project.path(EVENTS_FILE), project.kept_file(root)]);
    Stamp::of(recorded.chain([root.join(BACKLOG_FILE)]).chain(Dismissals::paths(root)))
}
