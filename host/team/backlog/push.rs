//! Makes GitHub's issues follow the backlog and the proposals. Only their numbers come back.

use std::collections::HashSet;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, json};

use super::destination::Destination;
use super::known::Known;
use super::subject::{BACKLOG, Subject, key_of, proposal_key};
use super::{Backlog, Status, change, locks};
use crate::forge::{Failure, Issue, Issues};
use crate::sandbox::Plugins;
use crate::session::{Session, masked_items};
use crate::settings::Settings;
use crate::state::backlog::Proposal;

const COMPLETED: &str = "completed";
const NOT_PLANNED: &str = "not_planned";

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Asked,
    /// Changes nothing, here or on GitHub.
    DryRun,
    /// After a change, so it waits for nothing.
    Automatic,
}

#[derive(Default, Serialize)]
pub struct Pushed {
    pub repository: String,
    pub changes: Vec<Step>,
    /// What was passed over, for a person to mend.
    pub problems: Vec<String>,
    /// Where GitHub and the files differ, and may both be right.
    pub notices: Vec<String>,
}

#[derive(Serialize)]
pub struct Step {
    /// `created`, `linked`, `updated`, or `closed as` and a reason.
    pub action: String,
    /// An item's id, or a proposal's path.
    pub source: String,
    pub title: String,
    /// Null for one that a dry run would create.
    pub issue: Option<u32>,
}

struct Push<'a> {
    issues: &'a Issues,
    known: Known<'a>,
    is_dry: bool,
    pushed: Pushed,
    /// To be written into the files.
    numbers: Vec<(&'a Subject, u32)>,
}

pub fn push(
    session: &Session,
    settings: &Settings,
    plugins: &Plugins,
    manner: Manner,
) -> Result<Pushed> {
    let destination = Destination::find(session)?;
    let mut issues = destination.connect()?;
    if manner == Manner::Automatic {
        issues.give_up_quickly();
    }
    let is_dry = manner == Manner::DryRun;
    // Not the backlog's own lock, so that a slow network holds up no writer.
    let _one_at_a_time =
        (!is_dry).then(|| locks(session, settings)?.guard("backlog-push")).transpose()?;
    let mut pushed = Pushed { repository: destination.repository, ..Pushed::default() };
    let (subjects, keys) = read(session, plugins, &mut pushed.problems)?;

    let failed = format!("cannot push to {}", pushed.repository);
    let known = Known::fetch(&issues, keys).context(failed.clone())?;
    let mut push = Push { issues: &issues, known, is_dry, pushed, numbers: Vec::new() };
    let outcome = subjects.iter().try_for_each(|subject| push.settle(subject));
    if !is_dry {
        record(session, settings, &push.numbers)?;
    }
    outcome.context(failed).map(|()| push.pushed)
}

/// With the keys of all, those that cannot be read too.
fn read(
    session: &Session,
    plugins: &Plugins,
    problems: &mut Vec<String>,
) -> Result<(Vec<Subject>, HashSet<String>)> {
    let root = &session.workspace.root;
    let items = masked_items(Backlog::load(root)?.items().to_vec(), plugins)?;
    let mut subjects: Vec<Subject> = items.into_iter().map(Subject::of_item).collect();
    let mut keys: HashSet<String> = subjects.iter().map(|it| it.key.clone()).collect();
    for path in Proposal::paths(root)? {
        keys.insert(proposal_key(&path));
        match Proposal::load(root, &path) {
            Ok(proposal) => {
                problems.extend(proposal.known_status().is_none().then(|| {
                    format!("{path}: its status is not open, approved, done or cancelled, and counts as open")
                }));
                subjects.push(Subject::of_proposal(&path, &proposal, plugins)?);
            }
            Err(error) => problems.push(format!("{error:#}")),
        }
    }
    Ok((subjects, keys))
}

/// Into the files as they are now, which may have been edited since they were read.
fn record(session: &Session, settings: &Settings, numbers: &[(&Subject, u32)]) -> Result<()> {
    let root = &session.workspace.root;
    change(session, settings, |backlog| {
        for &(subject, number) in numbers {
            if subject.kind == BACKLOG {
                backlog.update(&subject.name, |item| item.issue = Some(number));
            } else if root.join(&subject.name).exists() {
                Proposal::load(root, &subject.name)?.save_issue(root, number)?;
            }
        }
        Ok(())
    })
}

impl<'a> Push<'a> {
    fn settle(&mut self, subject: &'a Subject) -> Result<()> {
        let mut found = self.known.of(subject)?.into_iter();
        let issue = match (found.next(), subject.recorded) {
            (Some(issue), recorded) => {
                if recorded != Some(issue.number) {
                    self.tell("linked", subject, Some(&issue));
                }
                issue
            }
            (None, Some(number)) => {
                self.pushed.problems.push(format!(
                    "{} {}: #{number} was not made for it, and is left alone. Remove the number to get a new issue",
                    subject.kind, subject.name
                ));
                return Ok(());
            }
            (None, None) if subject.kind == BACKLOG && subject.status != Status::Open => {
                return Ok(());
            }
            (None, None) => {
                let issue = (!self.is_dry).then(|| self.create(subject)).transpose()?;
                self.tell("created", subject, issue.as_ref());
                let Some(issue) = issue else { return Ok(()) };
                issue
            }
        };
        if subject.recorded != Some(issue.number) {
            self.numbers.push((subject, issue.number));
        }
        for twin in found.filter(Issue::is_open) {
            self.close(subject, &twin, "duplicate")?;
        }
        self.update(subject, &issue)?;

        // A clone that is behind must undo nothing, so no issue is reopened for an open item.
        let closed_as = issue.state_reason.as_deref();
        match (subject.status, issue.is_open(), closed_as) {
            (Status::Approved | Status::Done, true, _) | (Status::Done, _, Some(NOT_PLANNED)) => {
                self.close(subject, &issue, COMPLETED)
            }
            (Status::Cancelled, true, _) | (Status::Cancelled, _, Some(COMPLETED)) => {
                self.close(subject, &issue, NOT_PLANNED)
            }
            (Status::Open, false, _) => {
                let Subject { kind, name, .. } = subject;
                let notice =
                    format!("{kind} {name} is open, but its issue #{} is closed", issue.number);
                self.pushed.notices.push(notice);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn create(&mut self, subject: &Subject) -> Result<Issue> {
        let labels = subject.labels(std::iter::empty());
        match self.issues.create(&subject.title, &subject.body(), &labels) {
            // It may have landed. If it does not show yet, the next push looks again.
            Err(error) if Failure::of(&error) == Some(Failure::NoAnswer) => {
                let found = self.known.fetch_own().and_then(|()| self.known.of(subject));
                found.unwrap_or_default().into_iter().next().ok_or(error)
            }
            created => created,
        }
    }

    fn update(&mut self, subject: &Subject, issue: &Issue) -> Result<()> {
        let mut fields = Map::new();
        if key_of(issue).is_some_and(|key| key != subject.key) {
            fields.insert("body".into(), subject.remarked(issue).into());
        }
        if issue.is_open() && issue.title != subject.title {
            fields.insert("title".into(), json!(subject.title));
        }
        // An issue without our label was made with a token that cannot set any.
        let labels = subject.labels(issue.labels());
        let is_labelled = issue.labels().any(|label| label.eq_ignore_ascii_case(subject.kind));
        if issue.is_open() && is_labelled && !issue.labels().eq(&labels) {
            fields.insert("labels".into(), json!(labels));
        }
        if fields.is_empty() {
            return Ok(());
        }
        self.tell("updated", subject, Some(issue));
        if self.is_dry { Ok(()) } else { self.issues.edit(issue, fields.into()) }
    }

    fn close(&mut self, subject: &Subject, issue: &Issue, reason: &str) -> Result<()> {
        self.tell(&format!("closed as {reason}"), subject, Some(issue));
        if self.is_dry { Ok(()) } else { self.issues.close(issue, reason) }
    }

    fn tell(&mut self, action: &str, subject: &Subject, issue: Option<&Issue>) {
        self.pushed.changes.push(Step {
            action: action.into(),
            source: subject.name.clone(),
            title: subject.title.clone(),
            issue: issue.map(|issue| issue.number),
        });
    }
}
