//! `dispatch` and `fleet`: their flags, the checkpoint and the exit code.

mod page;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::flags::ModelFlags;
use super::{Exit, interrupt, progress, review, terminal};
use crate::disk;
use crate::dispatch::{self, Attempt, Dispatch, Outcome, Plan, Planner, Runner};
use crate::git::absolute;
use crate::output::{self, Format};
use crate::session::Session;
use crate::settings::{Provider, Settings, read_json};
use crate::state::Event;
use crate::state::events::EVENTS_FILE;

const PLAN_BYTES: usize = 4 << 20;
const EXAMPLES: &str = "\
Examples:
  squad-host dispatch \"Port each of the five exporters to the new API\" --runner claude-cli
  squad-host fleet --plan plan.json --run ./my-agent.sh";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// What is to be done. Without --plan, a lead agent splits it into tasks
    #[arg(required_unless_present = "plan")]
    goal: Option<String>,

    /// The tasks, as JSON
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,

    /// The agent CLI that does each task [default: the first among the providers]
    #[arg(long, ignore_case = true, conflicts_with = "run")]
    runner: Option<Cli>,

    /// A shell command that does each task: the prompt on stdin, the final message on stdout
    #[arg(long, value_name = "SHELL-COMMAND")]
    run: Option<String>,

    #[command(flatten)]
    models: ModelFlags,

    /// The time for one attempt at a task
    #[arg(long, value_name = "SECONDS", default_value_t = 3600, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// Run the plan without asking
    #[arg(long, short)]
    yes: bool,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Cli {
    #[value(name = "claude-cli")]
    Claude,
    #[value(name = "codex-cli")]
    Codex,
    #[value(name = "gemini-cli")]
    Gemini,
}

pub fn dispatch(arguments: &Arguments) -> Result<Exit> {
    let (outcome, _) = run(arguments, &Session::open()?)?;
    page::print(&outcome, arguments.json, "")?;
    if arguments.json {
        terminal::print(&output::json(&outcome))?;
    }
    Ok(exit(&outcome))
}

pub fn fleet(arguments: &Arguments) -> Result<Exit> {
    let session = Session::open()?;
    let (outcome, settings) = run(arguments, &session)?;
    record(&session, &settings, &outcome)
        .unwrap_or_else(|error| terminal::notice(&format!("{error:#}")));
    page::print(&outcome, arguments.json, "Next: read the review below")?;
    let picked = outcome.tasks.iter().filter(|task| task.picked).map(|task| task.title.as_str());
    let intent = picked.collect::<Vec<_>>().join("\n\n");
    let review = |branch: &String| {
        let models = arguments.model_flags();
        review::of_range(
            &session,
            [format!("{:.12}", outcome.base), branch.clone()],
            models,
            intent,
            arguments.trust,
        )
    };
    let reviewed = outcome.branch.as_ref().filter(|_| outcome.is_ready).map(review).transpose();
    let (report, review_exit) = reviewed
        .unwrap_or_else(|error| {
            terminal::error(&format!("the review could not start: {error:#}"));
            None
        })
        .unzip();

    if arguments.json {
        let mut document = json!(outcome);
        document["review"] = json!(report);
        terminal::print(&output::json(&document))?;
    } else if let Some(report) = &report {
        let format = if terminal::is_terminal() { Format::Text } else { Format::Markdown };
        terminal::print(&format!("\n{}", output::render(report, format, terminal::screen())))?;
    }
    Ok(exit(&outcome).max(review_exit.unwrap_or(if outcome.is_ready {
        Exit::Failed
    } else {
        Exit::Fine
    })))
}

fn run(arguments: &Arguments, session: &Session) -> Result<(Outcome, Settings)> {
    ensure!(session.workspace.is_working_tree(), "this is not a git working tree");
    let repository = session.workspace.repository()?;
    let plan_file = arguments.plan.as_ref().map(|file| absolute(&session.folder, file));
    let in_repository = plan_file.as_ref().and_then(|file| session.workspace.relative(file));
    let base = dispatch::require_clean(repository, in_repository.as_deref())?;
    let flags = arguments.model_flags().layer();
    let loaded = session.settings(flags, arguments.trust)?;
    loaded.notices.iter().for_each(|notice| terminal::notice(notice));
    let (settings, plugins) = (&loaded.settings, &session.plugins(&loaded.settings)?);
    let runner = &arguments.runner(settings)?;
    let nobody_to_ask =
        "there is no terminal to approve the plan on. Pass `--yes` to run it unseen";
    // Before a planner is paid.
    ensure!(arguments.yes || terminal::can_ask() || plan_file.is_some(), nobody_to_ask);

    let plan = &match &plan_file {
        Some(file) => {
            let tasks = read_plan(file)
                .with_context(|| format!("cannot read the plan {}", file.display()))?;
            Plan::check(arguments.goal.clone(), tasks, session, settings)?
        }
        None => {
            let providers = if settings.names_models() {
                settings.providers.clone()
            } else {
                Vec::from_iter(arguments.cli())
            };
            let planner =
                Planner { session, plugins, settings: &Settings { providers, ..settings.clone() } };
            let goal = arguments.goal.as_deref().unwrap_or_default();
            progress::during(false, |progress| planner.split(goal, progress))?
        }
    };
    let shown = output::json(&plan.tasks);
    if !arguments.json {
        terminal::print(&shown)?;
    }
    if arguments.json || !arguments.yes && !terminal::is_terminal() && terminal::can_ask() {
        shown.lines().for_each(terminal::log);
    }
    plan.notices
        .iter()
        .chain(&runner.notices(&plan.tasks))
        .for_each(|notice| terminal::notice(notice));
    if !arguments.yes {
        ensure!(terminal::can_ask(), nobody_to_ask);
        ensure!(
            matches!(&*terminal::ask("proceed? [y / abort]"), "y" | "yes"),
            "aborted; nothing was created"
        );
    }
    let now = dispatch::require_clean(repository, in_repository.as_deref())?;
    ensure!(now == base, "HEAD has moved since the plan was made");

    let (timeout, cancel) = (Duration::from_secs(arguments.timeout.into()), interrupt::cancel()?);
    let outcome = progress::during(false, |progress| {
        Dispatch { session, settings, plugins, plan, runner, timeout, progress, cancel }.run(base)
    })?;
    Ok((outcome, loaded.settings))
}

impl Arguments {
    fn cli(&self) -> Option<Provider> {
        self.runner.map(|cli| match cli {
            Cli::Claude => Provider::ClaudeCli,
            Cli::Codex => Provider::CodexCli,
            Cli::Gemini => Provider::GeminiCli,
        })
    }

    /// A `--model` with no `--provider` is the runner's.
    fn model_flags(&self) -> ModelFlags {
        let mut providers = self.models.providers.clone();
        providers.extend(
            self.cli().filter(|_| self.models.model.is_some() && self.models.providers.is_empty()),
        );
        ModelFlags { providers, model: self.models.model.clone() }
    }

    fn runner(&self, settings: &Settings) -> Result<Runner> {
        let among_providers = || settings.providers.iter().copied().find(|it| *it != it.maker());
        match (&self.run, self.cli().or_else(among_providers)) {
            (Some(command), _) => Ok(Runner::Shell(command.clone())),
            (None, Some(provider)) => Runner::cli(provider, settings),
            (None, None) => bail!("name who does the tasks, with `--runner` or `--run`"),
        }
    }
}

/// It may have comments and trailing commas, as the settings may.
fn read_plan(file: &Path) -> Result<Value> {
    let bytes = disk::read_limited(std::fs::File::open(file)?, PLAN_BYTES)?;
    read_json(&bytes)
}

fn record(session: &Session, settings: &Settings, outcome: &Outcome) -> Result<()> {
    let Some(project) = session.project(settings) else { return Ok(()) };
    let event = |name, detail| Event::new(&project, "fleet", name, detail).line();
    let shard = |(task, shard): (&Attempt, usize)| {
        event(
            "fleet-shard-complete",
            json!({"shard": shard, "status": task.status, "picked": task.picked}),
        )
    };
    let invoked = event("command-invoked", json!({"task_count": outcome.tasks.len()}));
    project
        .lock(EVENTS_FILE)?
        .append([invoked].into_iter().chain(outcome.tasks.iter().zip(1..).map(shard)))
}

fn exit(outcome: &Outcome) -> Exit {
    match outcome.failure {
        Some(_) => Exit::Failed,
        None if outcome.tasks.iter().all(|task| task.picked) => Exit::Fine,
        None => Exit::Findings,
    }
}
