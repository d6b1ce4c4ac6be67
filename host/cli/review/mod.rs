//! `squad-host review`: its flags, and what is printed.

mod conduct;
mod fixing;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::destination::Destination;
use super::flags::ModelFlags;
use super::{Exit, progress, terminal};
use crate::change::limits;
use crate::ci::{self, Heard, Posted, PullRequest};
use crate::disk;
use crate::finding::{FailOn, Mode, Verdict};
use crate::git::Target;
use crate::output::Format;
use crate::review::Report;
use crate::session::{Session, is_ci};
use crate::settings::{Layer, Settings};
use conduct::{Conductor, Reviewed};

const EXAMPLES: &str = "\
Examples:
  squad-host review                    all that a pull request from here would hold
  squad-host review HEAD               the uncommitted work
  squad-host review main..topic        a branch, from its merge base
  squad-host review --staged -- src    what is staged under src
  squad-host review src/cart.py:40-80  those lines, changed or not
  squad-host review --provider anthropic --dry-run
  squad-host review --fix              apply the safe fixes, and review again
  squad-host review --post             in CI: comment on the pull request";

#[derive(Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A..B, REV, or any number of PATH and PATH:FROM-TO [default: the default branch]
    #[arg(value_name = "CHANGE", group = "source")]
    change: Vec<OsString>,

    /// Only the part of the change in these files, folders or globs
    #[arg(last = true, value_name = "PATH")]
    narrow_to: Vec<PathBuf>,

    /// Review that commit against its first parent
    #[arg(long, value_name = "REV", group = "source")]
    commit: Option<String>,

    /// Review the index, not the working tree
    #[arg(long, group = "source")]
    staged: bool,

    /// Review a patch, applied in memory; `-` reads it from stdin
    #[arg(long, value_name = "FILE", group = "source")]
    patch: Option<PathBuf>,

    /// The commit that the patch applies to [default: HEAD]
    #[arg(long, value_name = "REV", requires = "patch", conflicts_with_all = ["change", "commit", "staged"])]
    base: Option<String>,

    /// Override the classifier
    #[arg(long, ignore_case = true)]
    mode: Option<Mode>,

    /// Review each commit in turn; the weakest verdict wins
    #[arg(long, conflicts_with_all = ["staged", "patch"])]
    incremental: bool,

    #[command(flatten)]
    models: ModelFlags,

    /// Call no model, whatever the settings say
    #[arg(long, conflicts_with_all = ["providers", "model"])]
    offline: bool,

    /// A plan or description that the change is held to, beside its commit messages
    #[arg(long, value_name = "FILE")]
    intent: Option<PathBuf>,

    #[arg(skip)]
    stated_intent: Option<String>,

    /// The budget [default: 2]
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,

    /// Show the mode, chunks, rosters, models and cost, and send nothing
    #[arg(long)]
    dry_run: bool,

    /// Accept a cost over the budget, more than 10 commits, or fixes to uncommitted work
    #[arg(long, short)]
    yes: bool,

    /// Requests in flight at once [default: 16]
    #[arg(long, value_name = "N")]
    jobs: Option<usize>,

    /// The same as `--jobs 1`
    #[arg(long, conflicts_with = "jobs")]
    sequential: bool,

    /// Neither use nor keep the models' earlier answers
    #[arg(long)]
    no_cache: bool,

    /// Apply the safe fixes; on a clean tree, commit them and review again
    #[arg(long, conflicts_with_all = ["patch", "dry_run"])]
    fix: bool,

    /// Push the commits of `--fix`, never by force
    #[arg(long, requires = "fix")]
    push: bool,

    /// Comment on the pull request of this CI job
    #[arg(long, conflicts_with_all = ["source", "narrow_to", "dry_run"])]
    post: bool,

    /// The least severity that makes the exit code 1 [default: must-fix]
    #[arg(long, value_name = "SEVERITY", ignore_case = true)]
    fail_on: Option<FailOn>,

    /// text, markdown, json, sarif, github, gitlab or rdjson, to stdout or FILE [default: text on a terminal, else markdown]
    #[arg(long, value_name = "NAME[=FILE]")]
    format: Vec<Destination>,

    /// The same as `--format json`
    #[arg(long)]
    json: bool,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,
}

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
    let notices = arguments.check_job(pull_request, &mut loaded.settings)?;
    loaded.notices.extend(notices);

    let is_approved = heard.as_ref().is_some_and(|heard| heard.approves_budget);
    let (Reviewed { change, mut report }, pushed) =
        progress::during(arguments.yes || is_approved, |progress| {
            let conductor =
                Conductor::new(&arguments, &session, &loaded, pull_request, progress, started)?;
            if arguments.fix {
                conductor.review_and_fix(&target)
            } else {
                conductor.review(&target, 0.0).map(|reviewed| (reviewed, Ok(())))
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
        conductor.review(&Target::Range { base, head }, 0.0)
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

impl Arguments {
    fn names_change(&self) -> bool {
        !self.change.is_empty() || self.commit.is_some() || self.staged || self.patch.is_some()
    }

    /// Fits the settings to the CI job, if this is one. Gives notices.
    fn check_job(
        &self,
        pull_request: Option<(&PullRequest, &Heard)>,
        settings: &mut Settings,
    ) -> Result<Vec<String>> {
        let Some((pull_request, heard)) = pull_request else {
            ensure!(
                !self.post || is_ci(),
                "`--post` works only in the GitHub Actions or GitLab CI job of a pull request"
            );
            let notice = if self.post {
                Some("nothing is posted, as this job is not that of a pull request")
            } else {
                (self.names_change() && ci::is_pull_request_job()).then_some(
                    "as a change is named, the checkout's settings steer this review, and not the base's",
                )
            };
            return Ok(Vec::from_iter(notice.map(String::from)));
        };
        if self.post {
            pull_request.require_token()?;
        }
        Ok([pull_request.confine(settings)?, heard.notices.clone()].concat())
    }

    fn layer(&self) -> Result<Layer> {
        ensure!(
            self.max_cost.is_none_or(f64::is_finite),
            "`--max-cost` must be a number of dollars"
        );
        let jobs = self.jobs.or(self.sequential.then_some(1));
        let given = [
            ("max_cost_usd", json!(self.max_cost)),
            ("jobs", json!(jobs)),
            ("fail_on", json!(self.fail_on)),
        ];
        let mut layer = self.models.layer();
        layer.extend(
            given
                .into_iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key.to_owned(), value)),
        );
        Ok(layer)
    }

    fn target(&self, session: &Session) -> Result<Target> {
        if let Some(revision) = &self.commit {
            Ok(Target::Commit(revision.clone()))
        } else if let Some(file) = &self.patch {
            let bytes = read_patch(file)
                .with_context(|| format!("cannot read the patch {}", file.display()))?;
            Ok(Target::Patch { bytes, base: self.base.clone() })
        } else if self.staged {
            Ok(Target::Staged)
        } else {
            // Clap does not report a `--` with nothing after it.
            let has_dashes = std::env::args_os().any(|argument| argument == "--");
            Target::parse(&self.change, has_dashes, &session.folder, &session.workspace)
        }
    }
}

fn read_patch(file: &Path) -> io::Result<Vec<u8>> {
    if file == Path::new("-") {
        disk::read_limited(io::stdin(), limits::PATCH_BYTES)
    } else {
        disk::read_limited(std::fs::File::open(file)?, limits::PATCH_BYTES)
    }
}
