//! One task, from its worktree to its verdict, with its one retry.

use std::path::Path;

use anyhow::{Context, Result};

use super::message::{Commit, Message};
use super::runner::Silence;
use super::{Attempt, Run, Status, Task};
use crate::parallel::lock;
use crate::wording::shortened;

const TITLE_BYTES: usize = 70;
const WORDS_BYTES: usize = 4000;

impl Run<'_> {
    pub(super) fn task(&self, number: usize, task: &Task) -> Attempt {
        let tasks = self.of.plan.tasks.len();
        let say = |news: &str| {
            let title = shortened(&task.title, TITLE_BYTES);
            self.of.progress.say(&format!("[{number}/{tasks}] {title}: {news}"));
        };
        say(&self
            .of
            .runner
            .model(task)
            .map_or("started".into(), |it| format!("started with {it}")));
        let (mut last, may_retry) = self.attempt(&format!("task-{number}"), task, &say);
        if may_retry && !self.of.cancel.is_cancelled() {
            say(&format!("trying again, as {}", last.reason.as_deref().unwrap_or_default()));
            let retry = self.attempt(&format!("task-{number}-retry"), task, &say).0;
            last = Attempt { superseded: Some(last.worktree), ..retry };
        }
        say(last.status.name());
        self.of.progress.step();
        last
    }

    /// With it comes whether its message was missing or contradicted itself.
    fn attempt(&self, name: &str, task: &Task, say: &dyn Fn(&str)) -> (Attempt, bool) {
        let worktree = self.folder.join(name);
        let mut attempt = Attempt {
            title: task.title.clone(),
            branch: format!("{}/{name}", self.prefix),
            worktree: worktree.to_string_lossy().into(),
            ..Attempt::default()
        };
        let may_retry = self.fill(&mut attempt, task, &worktree, say).unwrap_or_else(|error| {
            (attempt.status, attempt.reason) = (Status::Failed, Some(format!("{error:#}")));
            false
        });
        let details = attempt.blockers.iter_mut().flat_map(|it| [&mut it.kind, &mut it.detail]);
        let subjects = attempt.commits.iter_mut().map(|it| &mut it.subject);
        for words in
            details.chain(subjects).chain(&mut attempt.reason).chain([&mut attempt.summary])
        {
            *words = shortened(
                &self.of.plugins.secrets().masked(words).unwrap_or_default(),
                WORDS_BYTES,
            );
        }
        (attempt, may_retry)
    }

    fn fill(
        &self,
        attempt: &mut Attempt,
        task: &Task,
        worktree: &Path,
        say: &dyn Fn(&str),
    ) -> Result<bool> {
        let added = self.add_worktree(worktree, Some(&attempt.branch), &self.base);
        // A hook that fails leaves it there.
        attempt.kept = worktree.exists();
        added.context("its worktree could not be set up")?;
        attempt.is_set_up = true;
        let heard = self.hear(task, worktree)?;
        let tip = self.repository.branch_tip(&attempt.branch)?.context("its branch is gone")?;
        let commits = self.repository.commits(&[&tip, "--not", &self.base])?.into_iter();
        let subject = |message: &str| message.lines().next().unwrap_or_default().to_owned();
        attempt.commits =
            commits.map(|it| Commit { subject: subject(&it.message), sha: it.sha }).collect();

        let (reason, may_retry) = match heard.map(|words| Message::read(&words)) {
            Err(Silence::Stopped(how)) => (Some(format!("it {how}")), false),
            Err(Silence::Ended(how)) => {
                (Some(format!("it gave no final message, and {how}")), true)
            }
            Ok(Err(problem)) => (Some(format!("its final message {problem}")), true),
            Ok(Ok(Message { status, summary, blockers })) => {
                (attempt.status, attempt.summary, attempt.blockers) = (status, summary, blockers);
                if status == Status::Done {
                    say("verifying");
                    self.verify(attempt, task, worktree, &tip)?;
                }
                ((status != Status::Done).then(|| format!("it reported {}", status.name())), false)
            }
        };
        attempt.reason = reason;
        Ok(may_retry)
    }

    pub(super) fn add_worktree(
        &self,
        folder: &Path,
        branch: Option<&str>,
        commit: &str,
    ) -> Result<()> {
        let _one_at_a_time = lock(&self.adding_worktree);
        self.repository.add_worktree(folder, branch, commit)
    }
}
