//! `squad-host review`: its course, what is printed, and the exit code.

mod arguments;
mod conduct;
mod fixing;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub use arguments::Arguments;

use super::destination::Destination;
use super::flags::ModelFlags;
use super::{Exit, progress, terminal};
use crate::ci::{self, Heard, Posted, PullRequest};
use crate::finding::{FailOn, Verdict};
use crate::git::Target;
use crate::models::Cost;
use crate::output::Format;
use crate::review::Report;
use crate::session::{Session, is_ci};
use crate::settings::Settings;
use conduct::{Conductor, Reviewed};

pub fn run(arguments: Arguments) -> Result<Exit> {
    let started = Instant::now();
    let destinations = Destination::complete(arguments.format.clone(), arguments.json)?;
    let mut session = Session::open()?;
    let pull_request =
        if arguments.names_change() { None } else { PullRequest::enter(&mut session)? };
    let target = match &pull_request {
        Some(it) => Target::Range { base: it.base.clone(), head: it.head.clone() },
        None => arguments.target(&session)?,
    };
    if let Some(other) = target.other_workspace(&session.workspace)? {
        session.workspace = Arc::new(other);
    }
    let mut loaded = session.settings(arguments.layer()?, arguments.trust)?;
    let heard = pull_request.as_ref().map(|it| it.listen(&session, arguments.incremental));
    let pull_request = pull_request.as_ref().zip(heard.as_ref());
    let notices = check_job(&arguments, pull_request, &mut loaded.settings)?;
    loaded.notices.extend(notices);

    let is_approved = heard.as_ref().is_some_and(|heard| heard.approves_budget);
    let (Reviewed { change, mut report }, pushed) =
        progress::during(arguments.yes || is_approved, |progress| {
            let conductor =
                Conductor::new(&arguments, &session, &loaded, pull_request, progress, started)?;
            if arguments.fix {
                conductor.review_and_fix(&target)
            } else {
                conductor.review(&target, Cost::default()).map(|reviewed| (reviewed, Ok(())))
            }
        })?;
    let posted = match pull_request.filter(|_| arguments.post) {
        Some((pull_request, _)) => pull_request.post(&mut report, &change, is_approved),
        None => Ok(Posted::Yes),
    };
    if let Ok(Posted::No(reason)) = posted {
        report.notices.push(format!("nothing was posted, as {reason}"));
    }

    report.notices.iter().for_each(|notice| terminal::notice(notice));
    // The report says this too, but a person may never see a report that went down a pipe.
    if !terminal::is_terminal() || destinations[0].format == Format::Json {
        report.errors.iter().for_each(|error| terminal::error(error));
    }
    let mut outcomes: Vec<Result<()>> =
        destinations.iter().map(|destination| destination.write(&report, &session)).collect();
    if change.files.is_empty() && !arguments.names_change() && terminal::is_terminal() {
        terminal::log(
            "`--commit HEAD` reviews the last commit, and a path reviews all that is in it.",
        );
    }
    if pull_request.is_some() {
        // For `/squad overturn`: a fork's findings have no comment to reply to.
        for it in report.findings.iter() {
            terminal::log(&format!(
                "Fingerprint of {} at {}: {}",
                it.id,
                it.place(),
                it.fingerprint
            ));
        }
    }
    let is_annotated = destinations[0].format == Format::Github;
    if !matches!(posted, Ok(Posted::Yes)) && ci::is_github_actions() && !is_annotated {
        outcomes.push(Destination::annotate_on_stderr(&report));
    }
    outcomes.extend([posted.map(drop).context("the review could not be posted"), pushed]);
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    failures.iter().for_each(|failure| terminal::error(&format!("{failure:#}")));

    Ok(if failures.is_empty() { exit(&report, loaded.settings.fail_on) } else { Exit::Failed })
}

/// A review of `base..head` that another command prints.
pub(super) fn of_range(
    session: &Session,
    [base, head]: [String; 2],
    models: ModelFlags,
    intent: String,
    trust: bool,
) -> Result<(Report, Exit)> {
    let arguments = Arguments { models, stated_intent: Some(intent), ..Arguments::default() };
    let loaded = session.settings(arguments.layer()?, trust)?;
    let Reviewed { report, .. } = progress::during(false, |progress| {
        let conductor =
            Conductor::new(&arguments, session, &loaded, None, progress, Instant::now())?;
        conductor.review(&Target::Range { base, head }, Cost::default())
    })?;
    report.notices.iter().for_each(|notice| terminal::notice(notice));
    let exit = exit(&report, loaded.settings.fail_on);
    Ok((report, exit))
}

fn exit(report: &Report, fail_on: FailOn) -> Exit {
    match report.verdict {
        Verdict::Aborted => Exit::Failed,
        Verdict::Skipped => Exit::Fine,
        Verdict::ConditionalApprove if fail_on == FailOn::Recommended => Exit::Findings,
        _ if report.findings.iter().any(|finding| fail_on.fails(finding.severity)) => {
            Exit::Findings
        }
        _ => Exit::Fine,
    }
}

/// Fits the settings to the CI job, if this is one. Gives notices.
fn check_job(
    arguments: &Arguments,
    pull_request: Option<(&PullRequest, &Heard)>,
    settings: &mut Settings,
) -> Result<Vec<String>> {
    let Some((pull_request, heard)) = pull_request else {
        ensure!(
            !arguments.post || is_ci(),
            "`--post` works only in the GitHub Actions or GitLab CI job of a pull request"
        );
        let notice = if arguments.post {
            Some("nothing is posted, as this job is not that of a pull request")
        } else {
            (arguments.names_change() && ci::is_pull_request_job()).then_some(
                    "as a change is named, the checkout's settings steer this review, and not the base's",
                )
        };
        return Ok(Vec::from_iter(notice.map(String::from)));
    };
    if arguments.post {
        pull_request.require_token()?;
    }
    Ok([pull_request.confine(settings)?, heard.notices.clone()].concat())
}
