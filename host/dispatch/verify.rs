//! Holds a task that says it is done to what git and its validation say.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Attempt, Run, Task, paths};
use crate::git::Repository;
use crate::linters::confined;
use crate::wording::some_of;

/// As git's status lists it. Of the ignored paths it has those that the plan names, since validation
/// may need the others, such as installed packages.
pub(super) fn uncommitted(worktree: &Repository, task: &Task) -> Result<Vec<String>> {
    let ignored = worktree.ignored_among(&task.files)?.into_iter().map(|it| format!("!! {it}"));
    Ok(worktree.changes()?.into_iter().chain(ignored).collect())
}

impl Run<'_> {
    /// An error says why it cannot be picked.
    pub(super) fn verify(
        &self,
        attempt: &mut Attempt,
        task: &Task,
        worktree: &Path,
        tip: &str,
    ) -> Result<()> {
        let own = Repository::of_worktree(worktree)?;
        if attempt.commits.is_empty() {
            ensure!(own.commit("HEAD")? == tip, "it left its branch, and committed elsewhere");
            bail!("its branch has no commit");
        }
        let mut parent = &self.base;
        for commit in &attempt.commits {
            let is_next = self.repository.first_two_parents(&commit.sha)? == [parent.as_str()];
            ensure!(is_next, "its commits are not one line from the original HEAD");
            parent = &commit.sha;
        }
        attempt.touched = self.repository.touched_by(attempt.commits.iter().map(|it| &*it.sha))?;
        ensure!(!attempt.touched.is_empty(), "its commits change nothing");
        let strays: Vec<_> =
            attempt.touched.iter().filter(|it| !paths::covers(&task.files, it)).collect();
        ensure!(strays.is_empty(), "it touched files outside its list: {}", some_of(&strays, 5));

        let Some(validate) = &task.validate else { return Ok(()) };
        if uncommitted(&own, task)?.is_empty() && own.commit("HEAD")? == tip {
            let before: HashSet<String> = own.ignored()?.into_iter().collect();
            self.validate(validate, worktree)?;
            attempt.leavings = uncommitted(&own, task)?;
            attempt.leavings.extend(own.ignored()?.into_iter().filter(|it| !before.contains(it)));
            return Ok(());
        }
        // What is not committed will not be picked, and so must not help it pass.
        let copy = worktree.with_extension("check");
        self.add_worktree(&copy, None, tip)?;
        let outcome = self.validate(validate, &copy);
        self.repository.delete_worktree(&copy)?;
        outcome.context("without its uncommitted work")
    }

    fn validate(&self, line: &str, folder: &Path) -> Result<()> {
        let timeout = Duration::from_secs_f64(self.of.settings.validate_timeout_seconds);
        let shield = self.repository.shielding_variables();
        match confined::validate(line, folder, &shield, timeout, &self.of.cancel) {
            Some(failure) => bail!("its validation {failure}"),
            None => Ok(()),
        }
    }
}
