//! Reads the change that the flags name, and has it reviewed.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::Arguments;
use crate::change::{Change, Side, Text, decode};
use crate::ci::{Heard, PullRequest};
use crate::cli::interrupt;
use crate::git::{self, Target};
use crate::models::{Cancel, Cost};
use crate::review::{Occasion, Options, Progress, Report, Steps};
use crate::sandbox::Plugins;
use crate::session::{Commission, ModelTerms, Session};
use crate::settings::{Loaded, REPOSITORY_FILE, Settings};
use crate::state::{DISMISSALS_FOLDER, Dismissals, STATE_FOLDER};
use crate::wording::some_of;
use crate::{disk, parallel};

const COMMITS_WITHOUT_ASKING: usize = 10;
const INTENT_BYTES: usize = 1 << 20;

/// All that the reviews of one run share. With `--fix` there are several.
pub(super) struct Conductor<'a> {
    pub arguments: &'a Arguments,
    pub session: &'a Session,
    pub loaded: &'a Loaded,
    pub plugins: Plugins,
    pub pull_request: Option<(&'a PullRequest, &'a Heard)>,
    pub progress: &'a dyn Progress,
    pub cancel: Cancel,
    plan: Option<String>,
    started: Instant,
}

pub(super) struct Reviewed {
    pub change: Change,
    pub report: Report,
}

impl<'a> Conductor<'a> {
    pub fn new(
        arguments: &'a Arguments,
        session: &'a Session,
        loaded: &'a Loaded,
        pull_request: Option<(&'a PullRequest, &'a Heard)>,
        progress: &'a dyn Progress,
        started: Instant,
    ) -> Result<Self> {
        let settings = &loaded.settings;
        let stated = pull_request.map(|(it, _)| Text::new(it.intent.trim()).to_string());
        let stated = stated.or(arguments.stated_intent.clone());
        let plan = arguments.intent.as_deref().map(read_plan).transpose()?;
        let plan = stated.into_iter().chain(plan).reduce(|first, more| first + "\n\n" + &more);
        let starts_programs = !arguments.offline && settings.names_models()
            || !settings.linters.is_empty()
            || arguments.fix;
        let cancel = if starts_programs { interrupt::cancel()? } else { Cancel::default() };
        let plugins = session.plugins(settings)?;
        Ok(Self {
            arguments,
            session,
            loaded,
            plugins,
            pull_request,
            progress,
            cancel,
            plan,
            started,
        })
    }

    /// What earlier reviews of the run have spent comes off the budget.
    pub fn review(&self, target: &Target, spent: Cost) -> Result<Reviewed> {
        let Self { arguments, session, loaded, progress, .. } = *self;
        let max_cost_usd = (loaded.settings.max_cost_usd - spent.usd).max(0.0);
        let max_tokens = loaded.settings.max_tokens.saturating_sub(spent.unpriced_tokens);
        let settings = &Settings { max_cost_usd, max_tokens, ..loaded.settings.clone() };
        if arguments.incremental && !matches!(target, Target::Range { .. } | Target::Commit(_)) {
            bail!("`--incremental` needs a range of commits, such as `main..HEAD`");
        }

        progress.begin("Reading the change", 0);
        let is_ignored = settings.ignorer()?;
        let load = |target: &Target| {
            let Session { workspace, folder, .. } = session;
            git::load_change(workspace, target, &arguments.narrow_to, folder, &is_ignored)
        };
        let is_needless = AtomicBool::new(false);
        let load_whole = || {
            let change = load(target);
            is_needless.store(!change.as_ref().is_ok_and(|it| !it.files.is_empty()), Relaxed);
            change
        };
        // Waiting for git leaves a core idle.
        let plugins = &self.plugins;
        let load_plugins = || plugins.load_reviewers(|| !is_needless.load(Relaxed));
        let mut change = parallel::join(load_whole, load_plugins).0?;
        if let Some((pull_request, _)) = self.pull_request {
            let head = change.head.as_deref().unwrap_or_default();
            change.description = format!("{} at {head:.10}", pull_request.name);
            change.branch = Some(pull_request.branch.clone());
        }
        // It may name branches, and goes into the report and the history.
        change.description = self.plugins.secrets().masked(&change.description).unwrap_or_default();
        let concern = format!("This is {} commits, each reviewed on its own", change.commits.len());
        let is_accepted = || {
            change.commits.len() <= COMMITS_WITHOUT_ASKING
                || arguments.dry_run
                || progress.confirm(&concern)
        };
        let commits: Vec<Change>;
        let steps = if !arguments.incremental {
            Steps::Whole
        } else if is_accepted() {
            commits = change
                .commits
                .iter()
                .map(|commit| load(&Target::Step(commit.sha.clone())))
                .collect::<Result<_>>()?;
            Steps::Commits(&commits)
        } else {
            Steps::TooManyCommits(format!(
                "{} commits is more than {COMMITS_WITHOUT_ASKING}. Pass `--yes`, or name a shorter range",
                change.commits.len()
            ))
        };

        let about_steering = match self.pull_request {
            Some((_, heard)) => edits_steering(&change, &heard.overturns.committed),
            None => steers_itself(&change, loaded),
        };
        let options = Options {
            mode: arguments.mode,
            dry_run: arguments.dry_run,
            project: session.project_name(settings),
            notices: loaded.notices.iter().cloned().chain(about_steering).collect(),
            started: self.started,
        };
        let terms = ModelTerms {
            no_cache: arguments.no_cache,
            plan: self.plan.clone(),
            approval: self.pull_request.map(|(pull_request, _)| pull_request.how_to_approve()),
        };
        let commission = Commission {
            session,
            settings,
            plugins: &self.plugins,
            progress,
            occasion: Occasion::CommandLine,
            cancel: self.cancel.clone(),
            models: (!arguments.offline && settings.names_models()).then_some(terms),
            pull_request: self.pull_request.map(|(_, heard)| &heard.overturns),
        };
        let report = commission.run(&change, steps, options)?.0;
        Ok(Reviewed { change, report })
    }
}

/// Dismissals are no part of a change, but one for code that is yet to come must not slip in unseen.
fn edits_steering(change: &Change, dismissals: &Dismissals) -> Option<String> {
    let steers = |path: &String| {
        [".squad/", STATE_FOLDER].iter().any(|folder| git::fold_case(path).starts_with(folder))
    };
    let read = |path: &str, side| change.surroundings.read(path, side);
    let dismissals =
        dismissals.all().map(|it| format!("{DISMISSALS_FOLDER}/{}.json", it.fingerprint));
    let mut edited: Vec<_> =
        dismissals.filter(|path| read(path, Side::Old) != read(path, Side::New)).collect();
    edited.extend(change.files.iter().map(|file| file.path.clone()).filter(steers));
    edited.sort();
    (!edited.is_empty()).then(|| {
        format!(
            "the edits to {} steer other reviews only once they are merged",
            some_of(&edited, 3)
        )
    })
}

fn steers_itself(change: &Change, loaded: &Loaded) -> Option<String> {
    let steers =
        |key: &str| loaded.origins.get(key).is_some_and(|origin| origin == REPOSITORY_FILE);
    let Settings { ignore, rules, .. } = &loaded.settings;
    let is_steered = steers("fail_on")
        || steers("ignore") && !ignore.is_empty()
        || steers("rules") && !rules.is_empty();
    (is_steered && change.file(REPOSITORY_FILE).is_some()).then(|| {
        format!("this change edits {REPOSITORY_FILE}, whose `ignore`, `rules` and `fail_on` steer its own review")
    })
}

fn read_plan(file: &Path) -> Result<String> {
    let bytes = std::fs::File::open(file).and_then(|file| disk::read_limited(file, INTENT_BYTES));
    Ok(Text::new(&decode(
        &bytes.with_context(|| format!("cannot read the intent {}", file.display()))?,
    ))
    .to_string())
}
