//! Reads the change that the flags name, and has it reviewed.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::Arguments;
use crate::change::{Change, Text, decode};
use crate::cli::Exit;
use crate::disk;
use crate::git::{self, Target};
use crate::models::Cancel;
use crate::review::{Occasion, Options, Progress, Report, Steps};
use crate::session::{Commission, ModelTerms, Session};
use crate::settings::{Loaded, REPOSITORY_FILE, Settings};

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
    let settings = &loaded.settings;
    if arguments.incremental && !matches!(target, Target::Range { .. } | Target::Commit(_)) {
        bail!("`--incremental` needs a range of commits, such as `main..HEAD`");
    }
    let plan = arguments.intent.as_deref().map(read_plan).transpose()?;
    let plugins = &session.plugins(settings)?;

    progress.begin("Reading the change", 0);
    let is_ignored = settings.ignorer()?;
    let load = |target: &Target| {
        git::load_change(
            &session.workspace,
            target,
            &arguments.narrow_to,
            &session.folder,
            &is_ignored,
        )
    };
    let change = load(target)?;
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

    let options = Options {
        mode: arguments.mode,
        dry_run: arguments.dry_run,
        project: session.project_name(settings),
        notices: loaded.notices.iter().cloned().chain(steers_itself(&change, loaded)).collect(),
        started,
    };
    let models = (!arguments.offline && settings.names_models())
        .then_some(ModelTerms { no_cache: arguments.no_cache, plan });
    let starts_programs = models.is_some() || !settings.linters.is_empty();
    let cancel = if starts_programs { cancel_on_interrupt()? } else { Cancel::default() };
    let commission = Commission {
        session,
        settings,
        plugins,
        progress,
        occasion: Occasion::CommandLine,
        cancel,
        models,
    };
    Ok(commission.run(&change, steps, options)?.0)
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
