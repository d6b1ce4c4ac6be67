//! Picks the tasks that are done onto one branch.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{Attempt, Outcome, Run, Status};
use crate::wording::some_of;

#[derive(Serialize)]
pub struct Conflict {
    pub paths: Vec<String>,
    /// The title of the task that was picked earlier, and of the one that could not be.
    pub tasks: [String; 2],
}

impl Run<'_> {
    pub(super) fn integrate(&self, tasks: Vec<Attempt>) -> Outcome {
        let base = self.base.clone();
        let mut outcome = Outcome { base, tasks, ..Outcome::default() };
        let failure = self.pick_all(&mut outcome).err().map(|error| format!("{error:#}"));
        outcome.is_ready =
            outcome.branch.is_some() && outcome.conflict.is_none() && failure.is_none();
        for (task, planned) in outcome.tasks.iter_mut().zip(&self.of.plan.tasks) {
            if task.picked {
                let problem = self.clean_up(task, planned).err();
                outcome
                    .notices
                    .extend(problem.map(|it| format!("{} is kept, as {it:#}", task.worktree)));
            } else if task.reason.is_none() {
                task.reason =
                    Some(failure.clone().unwrap_or("integration stopped at a conflict".into()));
            }
        }
        let has_all = outcome.tasks.iter().all(|task| task.is_set_up);
        outcome.failure = failure.or((!has_all).then(|| "a worktree could not be set up".into()));
        outcome
    }

    fn pick_all(&self, outcome: &mut Outcome) -> Result<()> {
        self.go_on()?;
        let is_done = |index: &usize| outcome.tasks[*index].status == Status::Done;
        let done: Vec<usize> = (0..outcome.tasks.len()).filter(is_done).collect();
        for index in done {
            self.go_on()?;
            let yours = self.repository.untracked_in_the_way(&outcome.tasks[index].touched)?;
            if !yours.is_empty() {
                outcome.tasks[index].reason =
                    Some(format!("it would overwrite your untracked {}", some_of(&yours, 5)));
                continue;
            }
            if outcome.branch.is_none() {
                outcome.branch = Some(self.start_branch()?);
            }
            // The commits that were verified, whatever its branch holds by now.
            let commits: Vec<&str> =
                outcome.tasks[index].commits.iter().map(|it| &*it.sha).collect();
            let paths = self.repository.cherry_pick(&commits);
            let paths =
                paths.with_context(|| format!("integration stopped at task {}", index + 1))?;
            if !paths.is_empty() {
                let (earlier, task) = (&outcome.tasks[..index], &outcome.tasks[index]);
                let tasks = [rival(earlier, task, &paths), task.title.clone()];
                outcome.conflict = Some(Conflict { paths, tasks });
                outcome.tasks[index].reason = Some("it conflicts with an earlier task".into());
                break;
            }
            outcome.tasks[index].picked = true;
        }
        Ok(())
    }

    fn go_on(&self) -> Result<()> {
        ensure!(!self.of.cancel.is_cancelled(), "the run was interrupted");
        Ok(())
    }

    fn start_branch(&self) -> Result<String> {
        let repository = self.repository;
        ensure!(
            repository.is_clean(false)? && !repository.is_mid_operation(),
            "the working tree was edited during the run. Cherry-pick its branch yourself"
        );
        // No branch would hold what was committed there.
        ensure!(
            !repository.is_detached()? || repository.commit("HEAD")? == self.base,
            "the detached HEAD moved during the run. Cherry-pick its branch yourself"
        );
        let branch = format!("{}/integration", self.prefix);
        repository.switch_to_new(&branch, &self.base)?;
        Ok(branch)
    }
}

/// The title of the picked task whose files lie nearest to the conflict. Tasks share no file, so
/// it is one that moved a folder, or that added to one that was moved.
fn rival(earlier: &[Attempt], task: &Attempt, paths: &[String]) -> String {
    let shared =
        |a: &String, b: &String| a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count();
    let nearness = |other: &&Attempt| {
        let near = |own: &[String]| {
            own.iter().flat_map(|a| other.touched.iter().map(move |b| shared(a, b))).max()
        };
        (near(paths), near(&task.touched))
    };
    let picked = earlier.iter().filter(|other| other.picked);
    picked.max_by_key(nearness).map(|other| other.title.clone()).unwrap_or_default()
}
