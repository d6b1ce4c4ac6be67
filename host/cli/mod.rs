//! The command line. It owns the terminal and the exit code.

mod backlog;
mod dashboard;
mod destination;
mod dispatch;
mod doctor;
mod drift;
mod examples;
mod files;
mod flags;
mod init;
mod init_agent;
mod init_ci;
mod interrupt;
mod learnings;
mod manual;
mod models;
mod note;
mod overturn;
mod plugin;
mod progress;
mod report;
mod review;
mod rules;
mod schema;
mod sync;
mod terminal;
mod trust;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};

/// Reviews code changes with a squad of specialist reviewers
#[derive(Parser)]
#[command(name = "squad-host", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 fine, 1 there is something to act on, 2 the command could not do its job."
)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    folders: Vec<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Review a change
    Review(review::Arguments),
    /// Serve an editor, with the Language Server Protocol on stdio
    #[command(after_help = examples::LSP)]
    Lsp {
        /// Accepted because editors pass it; stdio is the only transport
        #[arg(long)]
        stdio: bool,
    },
    /// Dismiss a finding as a false positive
    #[command(after_help = examples::OVERTURN)]
    Overturn(overturn::OverturnArguments),
    /// Take back an overturn, yours or the lead reviewer's
    #[command(after_help = examples::REINSTATE)]
    Reinstate(overturn::ReinstateArguments),
    /// Show how the squad performs in a browser, live or as one file
    #[command(after_help = examples::DASHBOARD)]
    Dashboard(dashboard::Arguments),
    /// Set this repository up, with a provider if you want one
    #[command(after_help = examples::INIT)]
    Init(init::Arguments),
    /// Show what is in effect, and why
    #[command(after_help = examples::DOCTOR)]
    Doctor(flags::ExplainFlags),
    /// List the offline checks, or explain one
    #[command(after_help = examples::RULES)]
    Rules(rules::Arguments),
    /// Compare the agents' prompts with their canonical references
    #[command(after_help = examples::DRIFT)]
    Drift(drift::Arguments),
    /// List plugins, add one, or start writing one
    #[command(after_help = examples::PLUGIN)]
    Plugin(plugin::Arguments),
    /// Explain which model each agent gets, and list the catalogue
    #[command(after_help = examples::MODELS)]
    Models(models::Arguments),
    /// Tally the logged reviews, verdicts and events
    #[command(after_help = examples::METRICS)]
    Metrics(report::Scope),
    /// Report on how the squad performs, with this month's priorities
    #[command(after_help = examples::REPORT)]
    Report(report::Arguments),
    /// Share this project's memory with your team and CI
    Sync(sync::Arguments),
    /// Keep what the team means to do later, and push it to GitHub Issues
    Backlog(backlog::Arguments),
    /// Split a message into work requests, directives and backlog items
    Note(note::Arguments),
    /// Split one big goal across worktrees, and integrate the results
    Dispatch(dispatch::Arguments),
    /// Dispatch, and then review what was integrated
    Fleet(dispatch::Arguments),
    /// Allow this repository's risky settings, as they are now
    #[command(after_help = examples::TRUST)]
    Trust(trust::Arguments),
    /// Find what recurs across projects, and cite it in the pattern library
    #[command(after_help = examples::LEARNINGS)]
    Learnings(learnings::Arguments),
    /// Print a JSON Schema
    #[command(after_help = examples::SCHEMA)]
    Schema(schema::Arguments),
    /// Print the script that completes these commands in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    #[command(after_help = examples::MAN)]
    Man {
        /// Where to put them; it is created if need be
        folder: PathBuf,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    Findings = 1,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // A panic has printed its message. Scripts still get one of the three exit codes.
    let exit =
        std::panic::catch_unwind(|| run(cli)).unwrap_or(Ok(Exit::Failed)).unwrap_or_else(|error| {
            terminal::error(&format!("{error:#}"));
            Exit::Failed
        });
    ExitCode::from(exit as u8)
}

fn run(cli: Cli) -> Result<Exit> {
    for folder in &cli.folders {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot change to {}", folder.display()))?;
    }
    match cli.command {
        Command::Review(arguments) => review::run(arguments),
        // The protocol asks for 1 when a client leaves without `shutdown`.
        Command::Lsp { .. } => Ok(if crate::lsp::serve()? { Exit::Fine } else { Exit::Findings }),
        Command::Overturn(arguments) => overturn::overturn(&arguments),
        Command::Reinstate(arguments) => overturn::reinstate(&arguments),
        Command::Dashboard(arguments) => dashboard::run(arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Doctor(flags) => doctor::run(&flags),
        Command::Rules(arguments) => rules::run(&arguments),
        Command::Drift(arguments) => drift::run(arguments),
        Command::Plugin(arguments) => plugin::run(&arguments),
        Command::Models(arguments) => models::run(&arguments),
        Command::Metrics(scope) => report::metrics(&scope),
        Command::Report(arguments) => report::report(&arguments),
        Command::Sync(arguments) => sync::run(&arguments),
        Command::Backlog(arguments) => backlog::run(&arguments),
        Command::Note(arguments) => note::run(&arguments),
        Command::Dispatch(arguments) => dispatch::dispatch(&arguments),
        Command::Fleet(arguments) => dispatch::fleet(&arguments),
        Command::Trust(arguments) => trust::run(&arguments),
        Command::Learnings(arguments) => learnings::run(&arguments),
        Command::Schema(arguments) => schema::run(&arguments),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { folder } => manual::man_pages(&folder),
    }
}
