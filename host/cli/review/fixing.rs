//! `--fix` and `--push`: the rounds, and which review is then the result.

use anyhow::{Context, Result, anyhow};

use super::conduct::{Conductor, Reviewed};
use crate::cli::terminal;
use crate::fix::{self, Fixer, Fixes};
use crate::git::{Remote, Target};
use crate::models::Cost;

impl Conductor<'_> {
    /// With the result comes an interruption or a failure to fix or push, which
    /// must not keep it from being printed.
    pub fn review_and_fix(&self, target: &Target) -> Result<(Reviewed, Result<()>)> {
        let Self { arguments, session, progress, .. } = *self;
        let repository = session.workspace.repository()?;
        let pull_request = self.pull_request.map(|(pull_request, _)| pull_request);
        let destination = match pull_request {
            Some(other) if other.is_from_fork || other.is_queued() => {
                let whose = if other.is_from_fork { "a fork" } else { "a merge queue" };
                let mut reviewed = self.review(target, Cost::default())?;
                reviewed.report.notices.push(format!("{whose}'s code is reviewed, and not fixed"));
                return Ok((reviewed, Ok(())));
            }
            Some(own) => {
                repository.detach_at(&own.head).context("cannot check out the head, to fix it")?;
                arguments.push.then(|| (own.remote(repository), own.branch.clone()))
            }
            None if arguments.push => {
                Some(Remote::of_current_branch(repository).context("`--push` has no destination")?)
            }
            None => None,
        };
        let with_fixes = fix::target_with_fixes(repository, target)?;
        let confirm = |patch: &str| {
            patch.lines().for_each(|line| progress.say(line));
            arguments.yes
                || terminal::can_ask()
                    && progress.confirm("This applies the patch, and commits nothing")
        };
        let fixer = Fixer {
            session,
            settings: &self.loaded.settings,
            plugins: &self.plugins,
            progress,
            cancel: &self.cancel,
            confirm: &confirm,
            lacks_validation: self.loaded.settings.validate.is_none()
                && self.loaded.risky.keys().any(|key| key == "validate"),
            is_persons_tree: pull_request.is_none(),
        };

        let (mut reviews, mut fixes) =
            (vec![self.review(target, Cost::default())?], Fixes::default());
        for round in 1..=fix::ROUNDS {
            let outcome = fixer.round(round, &reviews[reviews.len() - 1].report, &mut fixes);
            if !matches!(outcome, Ok(true)) {
                fixes.failure = outcome.context("`--fix` stopped").err().or(fixes.failure);
                break;
            }
            let mut spent = Cost::default();
            reviews.iter().for_each(|earlier| spent += earlier.report.charged);
            reviews.push(self.review(&with_fixes, spent)?);
        }

        let (first, last) = (reviews[0].report.verdict, reviews[reviews.len() - 1].report.verdict);
        let pushed = match destination.zip(fixes.commit.as_ref()) {
            _ if self.cancel.is_cancelled() => Some(Err(anyhow!("`--fix` was interrupted"))),
            _ if fixes.failure.is_some() => fixes.failure.take().map(Err),
            Some(_) if last > first => {
                let notice = format!(
                    "the fixes were not pushed, as with them the verdict is {}",
                    last.name()
                );
                fixes.notices.push(notice);
                None
            }
            Some(((remote, branch), commit)) => {
                Some(remote.push(commit, &branch).context("the fixes could not be pushed"))
            }
            None => None,
        };
        // A pull request is judged as it is, not as it is on this runner.
        let mut result = if pull_request.is_some() && !matches!(pushed, Some(Ok(()))) {
            fixes.all.iter_mut().filter(|fix| fix.commit.is_some()).for_each(|fix| {
                fix.reason =
                    Some("the fix is committed in the job's checkout, and not pushed".into())
            });
            reviews.remove(0)
        } else {
            reviews.pop().expect("there was a review")
        };
        reviews.iter().for_each(|other| result.report.add_cost_of(&other.report));
        result.report.notices.extend(fixes.notices);
        result.report.fixes = fixes.all;
        Ok((result, pushed.unwrap_or(Ok(()))))
    }
}
