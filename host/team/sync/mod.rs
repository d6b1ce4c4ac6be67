//! Shares a project's memory through a remote. `docs/sync.md` has the format.
//!
//! Each step leaves the files whole, and a sync that stops after any of them is made up for by the
//! next: what to send is always worked out from what the remote holds.

mod document;
mod local;
mod log;
mod merge;
pub mod migrate;
mod parcel;
#[cfg(test)]
mod properties;
mod store;
mod union;
mod versions;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::change::Text;
use crate::git::Login;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::SyncSetting;
use crate::state::events::{self, EVENTS_FILE};
use crate::state::{HISTORY_FILE, LEARNINGS_FILE, Project, STATE_FOLDER};
use crate::team::codebase_map::MAP_FILE;
use crate::wording::count;
use document::Plan;
use local::{LocalText, STATE_FILE, State};
use log::Difference;
use parcel::Contents;
use store::Store;
use versions::Versions;

/// Nothing else is ever read for the remote, or written from it.
const LOGS: [&str; 2] = [LEARNINGS_FILE, EVENTS_FILE];
const DOCUMENTS: [&str; 3] = ["patterns.md", MAP_FILE, HISTORY_FILE];

#[derive(Clone, Copy)]
pub struct Directions {
    pub pulls: bool,
    pub pushes: bool,
    /// Only say what would move.
    pub is_dry: bool,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub files: Vec<FileOutcome>,
    /// When this clone had last synced.
    pub last_sync: Option<String>,
    pub notices: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct FileOutcome {
    /// From the repository's root.
    pub file: String,
    /// Records of a log, or changed lines of Markdown.
    pub sent: usize,
    pub received: usize,
    /// The first and last line of each.
    pub conflicts: Vec<[usize; 2]>,
    /// Why a person must act before all of it is shared.
    pub problem: Option<String>,
}

/// A remote that has been read.
pub struct Connection<'a> {
    store: Box<dyn Store + 'a>,
    theirs: Contents,
    damaged: usize,
    remote: String,
}

struct Run<'a> {
    project: &'a Project,
    plugins: &'a Plugins,
    directions: Directions,
    state: State,
    outgoing: Contents,
    notices: Vec<String>,
}

impl<'a> Connection<'a> {
    pub fn open(
        session: &Session,
        setting: &SyncSetting,
        project: &str,
        login: Option<Login<'a>>,
    ) -> Result<Self> {
        let remote = setting.remote.clone().unwrap_or_default();
        let open = || -> Result<Self> {
            let mut store = store::open(session, setting, project, login)?;
            let (theirs, damaged) = Contents::unpack(store.objects()?)?;
            Ok(Self { store, theirs, damaged, remote: remote.clone() })
        };
        open().with_context(|| format!("cannot read from {remote}"))
    }

    /// The caller holds `lock`, from before the remote was read.
    pub fn sync(
        mut self,
        session: &Session,
        project: &Project,
        plugins: &Plugins,
        directions: Directions,
    ) -> Result<Outcome> {
        // A file that came with the checkout must not be taken for this person's memory.
        let tracked = session.workspace.repository()?.tracked_in(STATE_FOLDER)?;
        let is_in_checkout = project.root == session.workspace.main_root();
        let is_tracked = |file: &str| is_in_checkout && tracked.holds(&project.relative(file));
        let state = if is_tracked(STATE_FILE) { State::default() } else { State::load(project)? };
        let last_sync = state.last_sync.clone();
        let (outgoing, notices) = Default::default();
        let mut run = Run { project, plugins, directions, state, outgoing, notices };
        run.notices.extend((self.damaged > 0).then(|| {
            format!(
                "passed over {} of the remote that a writer has not finished",
                count(self.damaged, "object")
            )
        }));

        let mut files = Vec::new();
        for file in LOGS.into_iter().chain(DOCUMENTS) {
            let name = crate::disk::report_name(&project.relative(file));
            let outcome = if is_tracked(file) {
                run.notices.push(format!("{name} is not synced, as git tracks it"));
                continue;
            } else if LOGS.contains(&file) {
                run.log(file, self.theirs.records.remove(file).unwrap_or_default())?
            } else {
                run.document(
                    file,
                    Versions::new(self.theirs.versions.remove(file).unwrap_or_default()),
                )?
            };
            files.push(FileOutcome { file: name, ..outcome });
        }

        let Run { mut state, outgoing, notices, .. } = run;
        if !directions.is_dry {
            let objects = outgoing.pack()?;
            if !objects.is_empty() {
                state.save(project)?;
                self.store.add(&objects).with_context(|| {
                    format!(
                        "cannot write to {}; what is new here goes with the next sync",
                        self.remote
                    )
                })?;
            }
            state.last_sync = Some(events::now());
            state.save(project)?;
        }
        Ok(Outcome { files, last_sync, notices })
    }
}

/// Keeps other syncs of this clone out. One that read the remote earlier would undo this one's work.
pub fn lock(project: &Project) -> Result<impl Sized + use<>> {
    project.guard("sync")
}

impl Run<'_> {
    fn log(&mut self, file: &str, theirs: Vec<serde_json::Value>) -> Result<FileOutcome> {
        let Directions { pulls, pushes, is_dry } = self.directions;
        let Difference { mut unsent, missing, unreadable } =
            Difference::between(file, &self.project.read(file)?, theirs);
        self.notices.extend((unreadable > 0).then(|| {
            format!(
                "{file} has {} that cannot be read, and so is not shared",
                count(unreadable, "line")
            )
        }));
        if pulls && !is_dry && !missing.is_empty() {
            self.project.lock(file)?.append(missing.iter().map(ToString::to_string))?;
        }

        unsent.retain(|_| pushes);
        let lines: String = unsent.iter().map(|record| format!("{record}\n")).collect();
        let held = self.lines_with_secrets(&lines)?;
        let problem = held.first().map(|first| {
            let date = ["ts", "date"].iter().find_map(|key| unsent[first - 1][key].as_str());
            format!(
                "a secret keeps {} here, the first dated {}. Take it out",
                count(held.len(), "record"),
                date.unwrap_or("never")
            )
        });
        let unsent: Vec<_> = (unsent.into_iter().zip(1..))
            .filter_map(|(record, line)| held.binary_search(&line).is_err().then_some(record))
            .collect();
        let (sent, received) = (unsent.len(), if pulls { missing.len() } else { 0 });
        self.outgoing.records.extend((sent > 0).then(|| (file.to_owned(), unsent)));
        Ok(FileOutcome { sent, received, problem, ..FileOutcome::default() })
    }

    fn document(&mut self, file: &str, mut versions: Versions) -> Result<FileOutcome> {
        let Directions { pulls, pushes, is_dry } = self.directions;
        let writes = pulls && !is_dry;
        // Reviews add to the history under this lock.
        let _no_reviews = writes.then(|| self.project.guard(file)).transpose()?;
        let Some(local) = LocalText::read(self.project, file)? else {
            let problem = Some("it is not in UTF-8. Save it as that".into());
            return Ok(FileOutcome { problem, ..FileOutcome::default() });
        };
        let plan = Plan::new(
            file,
            &local.text,
            &self.state.memo(self.project, file),
            &mut versions,
            pulls,
        );
        if writes {
            self.state.write(self.project, file, &local, &plan)?;
        }

        let mut outcome = FileOutcome::default();
        if pulls {
            outcome.received = changed_lines(&local.text, &plan.merged);
        }
        if let Some((version, memo)) = plan.to_send(&mut versions).filter(|_| pushes) {
            if self.lines_with_secrets(&plan.added(&mut versions))?.is_empty() {
                outcome.sent = changed_lines(&versions.text(&versions.heads()), &plan.merged);
                self.outgoing.versions.insert(file.into(), vec![version]);
                self.state.files.insert(file.into(), memo);
            } else {
                let lines =
                    self.lines_with_secrets(if writes { &plan.merged } else { &local.text })?;
                let place =
                    lines.first().map(|line| format!(" on line {line}")).unwrap_or_default();
                outcome.problem = Some(format!("a secret{place} keeps it here. Take it out"));
            }
        }
        if !plan.conflicts.is_empty() {
            let is_marked = writes || plan.merged == local.text;
            outcome.problem = Some(match is_marked {
                true => "both sides of a conflict are in it. Keep what is right, delete the markers, and sync again".into(),
                false => "it conflicts with the team's. `squad-host sync` puts both sides in it".into(),
            });
            outcome.conflicts = plan.conflicts;
        }
        Ok(outcome)
    }

    /// From 1, in order.
    fn lines_with_secrets(&self, text: &str) -> Result<Vec<usize>> {
        if text.is_empty() {
            return Ok(Vec::new());
        }
        let text = Text::exact(text.to_owned());
        let places = self.plugins.secrets().secrets_in("text.txt", &text)?;
        let mut lines: Vec<usize> =
            places.iter().map(|it| text.line_at(it.start) as usize).collect();
        lines.sort_unstable();
        lines.dedup();
        Ok(lines)
    }
}

fn changed_lines(old: &str, new: &str) -> usize {
    merge::edits(old, new).iter().map(|(old, new)| old.len().max(new.lines().count())).sum()
}
