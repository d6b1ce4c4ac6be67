//! The pipeline, from a change to its report. It knows no terminal, editor, HTTP or wasmtime.

mod conclude;
mod context;
mod dismiss;
mod offline;
mod pass;
mod present;
mod record;
mod report;
mod routing;
mod squad;

use std::time::Instant;

pub use context::{Patterns, block, cut};
pub use dismiss::PullRequestOverturns;
pub use offline::check;
pub use record::{Answered, Occasion, keep, record, record_start};
pub use report::{
    ChunkReport, Findings, FixOutcome, FixReport, ModelUse, NotReviewed, Overturned, Reason,
    Report, Via,
};
pub use squad::Squad;

use crate::change::Change;
use crate::finding::{KnownSecrets, Mode};
use crate::linters::{Linted, Linters};
use crate::models::Cost;
use crate::sandbox::Plugins;
use crate::settings::MaxMode;
use crate::state::Dismissals;
use pass::Pass;

/// What a review runs on.
pub struct Engine<'a> {
    pub plugins: &'a Plugins,
    pub linters: Option<&'a Linters<'a>>,
    /// Nothing for a review with no model.
    pub squad: Option<&'a Squad<'a>>,
    pub dismissals: &'a Dismissals,
    pub pull_request: Option<&'a PullRequestOverturns>,
    pub max_mode: MaxMode,
    /// Applies the `ignore` setting.
    pub is_ignored: &'a (dyn Fn(&str) -> bool + Sync),
    pub progress: &'a dyn Progress,
}

pub struct Options {
    /// Overrides the classifier.
    pub mode: Option<Mode>,
    /// Plan and price the review, and send nothing.
    pub dry_run: bool,
    pub project: String,
    /// What the user should know about the set-up.
    pub notices: Vec<String>,
    pub started: Instant,
}

/// The person or program that waits for a review.
pub trait Progress: Sync {
    /// `steps` is 0 when their number is not known.
    fn begin(&self, stage: &str, steps: usize);
    fn step(&self);
    /// A line that stays, such as who is reviewing what.
    fn say(&self, line: &str);
    /// Whether to go on in spite of `concern`. With nobody to ask, no.
    fn confirm(&self, concern: &str) -> bool;
    /// A budget that depends on the estimate, if it is higher than that of the settings.
    fn grant(&self, _estimate: Cost) -> Option<Cost> {
        None
    }
}

/// How a change is taken.
pub enum Steps<'a> {
    Whole,
    /// One pass for each, oldest first.
    Commits(&'a [Change]),
    /// There were more commits than the user would accept, and this says so.
    TooManyCommits(String),
}

/// Whatever fails on the way is in the report, whose verdict is then `ABORTED`.
pub fn review(change: &Change, steps: Steps, engine: &Engine, mut options: Options) -> Report {
    let commits = if let Steps::Commits(commits) = steps { commits } else { &[] };
    let secrets = KnownSecrets::default();
    let linted = engine.linters.filter(|linters| !linters.is_empty()).map(|linters| {
        engine.progress.begin("Running linters", 0);
        linters.run(change)
    });
    let (linted, unlinted) = (linted.unwrap_or_default(), Linted::default());
    options.notices.extend(linted.notices.clone());
    // Linters read the working tree, so they can speak only of the end state.
    let mut passes: Vec<Pass> = (commits.iter().map(|commit| (commit, &unlinted)))
        .chain([(change, &linted)])
        .map(|(change, linted)| Pass::offline(change, engine, options.mode, &secrets, linted))
        .collect();
    let outcome = match (steps, engine.squad) {
        (Steps::TooManyCommits(message), _) => {
            passes[0].errors.push((Reason::TooManyCommits, message));
            squad::Outcome::default()
        }
        (_, Some(squad)) => squad::run(squad, engine, &options, &secrets, &mut passes),
        (_, None) => squad::Outcome::default(),
    };
    // The subject of a commit may name what it removes.
    offline::note_removed_secrets(
        commits.iter().flat_map(|it| &it.files),
        engine.plugins,
        &secrets,
    );
    let masker = secrets.masker();
    passes.iter_mut().for_each(|pass| pass.mask(&masker));
    let mut report = conclude::report(passes, engine, options, outcome);
    report.commits.iter_mut().for_each(|commit| commit.subject = masker.mask(&commit.subject));
    report.offline_reviewers.extend(linted.names);
    report
}
