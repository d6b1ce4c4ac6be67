//! Puts an engine together from the settings, runs it, and records the result.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::Arguments;
use crate::agents::Agents;
use crate::change::{Change, Text, decode};
use crate::cli::Exit;
use crate::cli::session::{Session, is_ci, variable};
use crate::disk;
use crate::git::{self, Target};
use crate::models::{Cancel, Chooser, Client};
use crate::review::{self, Engine, Options, Progress, Report, Squad, Steps};
use crate::sandbox::Plugins;
use crate::settings::{Loaded, REPOSITORY_FILE, Settings};
use crate::state::events::EVENTS_FILE;
use crate::state::{Cache, Dismissals, History};

const COMMITS_WITHOUT_ASKING: usize = 10;
const INTENT_BYTES: usize = 1 << 20;
/// After Ctrl-C, for printing what was found so far.
const GRACE: Duration = Duration::from_secs(2);

pub(super) fn conduct(
    arguments: &Arguments,
    session: &Session,
    loaded: &Loaded,
    target: &Target,
    progress: &dyn Progress,
    started: Instant,
) -> Result<Report> {
    let (settings, root) = (&loaded.settings, &session.workspace.root);
    if arguments.incremental && !matches!(target, Target::Range { .. } | Target::Commit(_)) {
        bail!("`--incremental` needs a range of commits, such as `main..HEAD`");
    }
    let plan = arguments.intent.as_deref().map(read_plan).transpose()?;
    let plugins = Plugins::new(settings, root, session.cache("plugins"))?;
    let dismissals = Dismissals::load(root);
    let is_named =
        !arguments.offline && (!settings.providers.is_empty() || settings.model.is_some());
    let chooser = is_named.then(|| Chooser::new(settings)).transpose()?;
    let squad = chooser
        .as_ref()
        .map(|chooser| {
            assemble(chooser, settings, &plugins, session, &dismissals, arguments.no_cache, plan)
        })
        .transpose()?;

    progress.begin("Reading the change", 0);
    let ignorer = settings.ignorer()?;
    // The file that says what is ignored cannot hide its own edits.
    let is_ignored = |path: &str| path != REPOSITORY_FILE && ignorer(path);
    let load = |target: &Target, narrow_to| {
        git::load_change(&session.workspace, target, narrow_to, &session.folder, &is_ignored)
    };
    let change = load(target, &arguments.narrow_to)?;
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
            .map(|commit| load(&Target::Step(commit.sha.clone()), &arguments.narrow_to))
            .collect::<Result<_>>()?;
        Steps::Commits(&commits)
    } else {
        Steps::TooManyCommits(format!(
            "{} commits is more than {COMMITS_WITHOUT_ASKING}. Pass `--yes`, or name a shorter range",
            change.commits.len()
        ))
    };

    let mut notices = [&loaded.notices[..], &dismissals.notices].concat();
    notices.extend(squad.iter().flat_map(|squad| {
        [&squad.agents.notices[..], &squad.client.notices, &squad.memory.notices].concat()
    }));
    let steers =
        |key: &&str| loaded.origins.get(*key).is_some_and(|origin| origin == REPOSITORY_FILE);
    if change.file(REPOSITORY_FILE).is_some()
        && (steers(&"fail_on") || steers(&"ignore") && !settings.ignore.is_empty())
    {
        notices.push(format!(
            "this change edits {REPOSITORY_FILE}, whose `ignore` and `fail_on` steer its own review"
        ));
    }
    let options = Options {
        mode: arguments.mode,
        dry_run: arguments.dry_run,
        project: session.project_name(settings),
        notices,
        started,
    };
    let engine = Engine {
        plugins: &plugins,
        squad: squad.as_ref(),
        dismissals: &dismissals,
        is_ignored: &is_ignored,
        progress,
    };
    let mut report = review::review(&change, steps, &engine, options);

    if let Some(project) =
        session.project(settings).filter(|_| !arguments.dry_run && report.metadata.file_count > 0)
    {
        let mut fallbacks =
            squad.iter().flat_map(|squad| squad.client.fallbacks()).collect::<Vec<_>>();
        fallbacks.iter_mut().for_each(|fallback| {
            fallback.reason = plugins.secrets().masked(&fallback.reason).unwrap_or_default()
        });
        // A read-only checkout still gets its review.
        let failure = review::record(&report, &fallbacks, &project, root).err();
        report
            .notices
            .extend(failure.map(|error| format!("this review was not recorded: {error:#}")));
    }
    squad
        .iter()
        .filter(|_| report.reviewers.iter().any(|used| !used.cached))
        .for_each(|squad| squad.cache.prune());
    Ok(report)
}

fn assemble<'a>(
    chooser: &'a Chooser,
    settings: &'a Settings,
    plugins: &'a Plugins,
    session: &Session,
    dismissals: &Dismissals,
    no_cache: bool,
    plan: Option<String>,
) -> Result<Squad<'a>> {
    let project = session.project(settings);
    let log =
        project.as_ref().and_then(|project| project.read(EVENTS_FILE).ok()).unwrap_or_default();
    Ok(Squad {
        agents: Agents::load(&session.workspace.root)?,
        client: Client::new(
            chooser,
            settings,
            &plugins.adapter,
            &variable,
            cancel_on_interrupt()?,
        )?,
        cache: if no_cache { Cache::default() } else { session.cache("answers") },
        memory: project.map(|project| project.memory()).unwrap_or_default(),
        history: History::from_log(&log).with(dismissals),
        is_ci: is_ci(),
        chooser,
        settings,
        plan,
    })
}

/// Child processes have their own groups, so the terminal's Ctrl-C does not reach them.
fn cancel_on_interrupt() -> Result<Cancel> {
    let cancel = Cancel::default();
    let signalled = cancel.clone();
    ctrlc::set_handler(move || {
        signalled.cancel();
        std::thread::sleep(GRACE);
        std::process::exit(Exit::Failed as i32);
    })?;
    Ok(cancel)
}

fn read_plan(file: &Path) -> Result<String> {
    let bytes = std::fs::File::open(file).and_then(|file| disk::read_limited(file, INTENT_BYTES));
    Ok(Text::new(&decode(
        &bytes.with_context(|| format!("cannot read the intent {}", file.display()))?,
    ))
    .to_string())
}
