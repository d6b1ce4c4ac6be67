//! Brings the comments of a pull request up to date with a report.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result};

use super::inline::{Plan, Planner};
use super::marker::{FINDING, Marker, SUMMARY};
use super::{PullRequest, approval};
use crate::change::Change;
use crate::forge::{Comment, Failure, Forge};
use crate::output::comment::Summary;
use crate::review::{Reason, Report};
use crate::wording::count;

const TRIES: usize = 3;
/// For a write that got no answer to show up in a list.
const SETTLING_TIME: Duration = Duration::from_secs(1);

pub enum Posted {
    /// Or there was no need to.
    Yes,
    /// With the reason.
    No(&'static str),
}

const READ_ONLY: Posted = Posted::No("the job of a fork may not comment");

impl PullRequest {
    /// `report` is of `change`, which ends at the head, or at a fix that this job pushed. What the
    /// user should know is added to its notices.
    pub fn post(&self, report: &mut Report, change: &Change, is_approved: bool) -> Result<Posted> {
        if self.is_queued() {
            return Ok(Posted::No("this is the job of a merge queue"));
        }
        let Some(forge) = self.forge.as_deref() else { return Ok(READ_ONLY) };
        match self.update(forge, report, change, is_approved) {
            Ok(()) => Ok(Posted::Yes),
            Err(error) if Failure::of(&error) != Some(Failure::Forbidden) => Err(error),
            Err(_) if self.is_from_fork => Ok(READ_ONLY),
            Err(error) => Err(error.context(format!(
                "{} needs {}",
                self.platform.token_variable, self.platform.permission
            ))),
        }
    }

    fn update(
        &self,
        forge: &dyn Forge,
        report: &mut Report,
        change: &Change,
        is_approved: bool,
    ) -> Result<()> {
        let head = change.head.as_deref().context("the review is of no commit")?;
        let current = forge.current()?;
        if ![head, &self.head].contains(&current.head.as_str()) {
            let notice = format!("nothing was posted, as the head is now {:.10}", current.head);
            report.notices.push(notice);
            return Ok(());
        }
        let (comments, mut notices) = (forge.comments()?, Vec::new());
        let diffs = report.findings.iter().next().map(|_| forge.diffs()).transpose();
        let diffs = diffs.unwrap_or_else(|error| {
            notices.push(format!("all new findings are in the summary: {error:#}"));
            None
        });
        let diffs = diffs.unwrap_or_default();
        let plan = Planner { forge, report, change, head }.plan(&comments, &diffs);
        let commented = comment_on_lines(forge, head, &plan, &mut notices);
        update_earlier(forge, &plan, &mut notices);
        report.notices.extend(notices);

        let earlier = Marker::all(SUMMARY, &comments).next();
        let asks = report.reason == Some(Reason::BudgetExceeded);
        let marker = earlier.as_ref().map(|(marker, _)| marker);
        let marker = approval::settle(forge, &current, marker, head, is_approved, asks);
        let summary = Summary {
            report,
            commented: &commented,
            files_url: &self.files_url,
            then: self.platform.then,
        };
        let body = format!("{marker}\n{}", summary.render());
        match earlier {
            Some((_, own)) if own.body.trim_end() == body.trim_end() => Ok(()),
            Some((_, own)) => forge.edit(own, &body),
            None => create(forge, || forge.say(&body), |it| Marker::of(SUMMARY, it).is_some()),
        }
    }
}

/// Gives the fingerprints of all findings that have a comment now. The others go to the summary.
fn comment_on_lines(
    forge: &dyn Forge,
    head: &str,
    plan: &Plan,
    notices: &mut Vec<String>,
) -> HashSet<String> {
    let mut commented: HashSet<String> = plan.commented.iter().map(|it| it.to_string()).collect();
    let mut refusal = None;
    for batch in plan.new.chunks(forge.comments_at_once()) {
        let comments: Vec<_> = batch.iter().map(|(_, comment)| comment).collect();
        let is_first = |comment: &Comment| {
            Marker::of(FINDING, comment).is_some_and(|it| it.get("fingerprint") == batch[0].0)
        };
        match create(forge, || forge.comment_on_lines(head, &comments), is_first) {
            Ok(()) => commented.extend(batch.iter().map(|(print, _)| print.to_string())),
            Err(error) => {
                let is_about_these = Failure::of(&error) == Some(Failure::Refused);
                refusal = Some(error);
                if !is_about_these {
                    break;
                }
            }
        }
    }
    notices.extend(refusal.filter(|it| Failure::of(it) != Some(Failure::Forbidden)).map(|error| {
        let left = plan.new.iter().filter(|(print, _)| !commented.contains(*print)).count();
        format!("the summary holds {} in place of comments: {error:#}", count(left, "finding"))
    }));
    commented
}

fn update_earlier(forge: &dyn Forge, plan: &Plan, notices: &mut Vec<String>) {
    let mut threads = Vec::new();
    for edit in &plan.edits {
        match forge.edit(edit.comment, &edit.body) {
            Ok(()) => threads.push((edit.comment, edit.is_resolved)),
            // Someone has just deleted it.
            Err(error) if Failure::of(&error) == Some(Failure::NotFound) => {}
            Err(error) => {
                notices.push(format!("earlier comments could not be updated: {error:#}"));
                break;
            }
        }
    }
    // On GitHub this needs `contents: write`, which a review should not have. The text says the same.
    if !threads.is_empty() {
        let _ = forge.set_resolved(&threads);
    }
}

/// A write that got no answer may have landed, so it is looked for before it is sent again.
fn create(
    forge: &dyn Forge,
    write: impl Fn() -> Result<()>,
    is_it: impl Fn(&Comment) -> bool,
) -> Result<()> {
    let mut outcome = write();
    for tries in 1..=TRIES {
        if outcome.as_ref().err().and_then(Failure::of) != Some(Failure::NoAnswer) {
            break;
        }
        std::thread::sleep(SETTLING_TIME);
        if forge.comments()?.iter().any(&is_it) {
            return Ok(());
        } else if tries < TRIES {
            outcome = write();
        }
    }
    outcome
}
