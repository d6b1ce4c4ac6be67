//! Times the release binary beside its peers. `docs/performance.md` has the method and the figures.

mod commands;
mod editor;
mod events;
mod learnings;
mod measure;
mod models;
mod offline;
mod scaling;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use measure::Bench;

/// Public repositories by folder name, each with a range of its history.
const RANGES: [(&str, &str); 4] = [
    ("express", "59e205a57a04..18e5985b8a9d"),
    ("flask", "7b0088693ece..c34d6e81fd8e"),
    ("trpc", "25b97f51ee4e..2713275631db"),
    ("ripgrep", "e50df40a1967..e89fff89ac9a"),
];

#[derive(Args)]
pub struct Arguments {
    /// A folder with clones of expressjs/express, pallets/flask, trpc/trpc and BurntSushi/ripgrep
    clones: PathBuf,

    /// Another range to time, of a clone in that folder
    #[arg(long, value_name = "NAME:A..B")]
    range: Vec<String>,

    /// Run only these parts
    #[arg(long)]
    only: Vec<Part>,

    /// Time this binary, instead of building the release one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,

    /// Timed runs of each command, after one to warm up
    #[arg(long, default_value_t = 11)]
    runs: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Offline,
    Editor,
    Models,
    Commands,
    Scaling,
    Events,
    Learnings,
}

/// A scratch checkout of the newer end of a range.
struct Checkout {
    name: String,
    folder: PathBuf,
    range: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    ensure!(arguments.runs > 0, "--runs must be at least 1");
    let bench = Bench::new(crate::binary(arguments.binary.as_deref())?, arguments.runs)?;
    let extra = arguments
        .range
        .iter()
        .map(|range| range.split_once(':').context("write --range NAME:A..B"));
    let wanted = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    let needs_clones =
        [Part::Offline, Part::Editor, Part::Models, Part::Commands].into_iter().any(wanted);
    let mut checkouts = Vec::new();
    for range in RANGES.map(Ok).into_iter().chain(extra).filter(|_| needs_clones) {
        let (name, range) = range?;
        let (base, head) = range.split_once("..").context("write --range NAME:A..B")?;
        let clone = arguments
            .clones
            .join(name)
            .canonicalize()
            .with_context(|| format!("there is no clone `{name}`"))?;
        let folder = bench.scratch().join(name);
        bench.output(
            bench.scratch(),
            &["git", "clone", "--shared", "--no-checkout", &clone.to_string_lossy(), name],
        )?;
        let base = bench.output(&folder, &["git", "merge-base", base, head])?.trim().to_owned();
        bench.output(&folder, &["git", "checkout", "--detach", head])?;
        checkouts.push(Checkout { name: name.to_owned(), folder, range: format!("{base}..HEAD") });
    }

    if wanted(Part::Offline) {
        offline::run(&bench, &checkouts)?;
    }
    if wanted(Part::Editor) {
        editor::run(&bench, &checkouts)?;
    }
    if wanted(Part::Models) {
        models::run(&bench, &checkouts)?;
    }
    // The last to use the checkouts, because it changes them.
    if wanted(Part::Commands) {
        commands::run(&bench, &checkouts)?;
    }
    if wanted(Part::Events) {
        events::run(&bench)?;
    }
    if wanted(Part::Scaling) {
        scaling::run(&bench)?;
    }
    if wanted(Part::Learnings) {
        learnings::run(&bench)?;
    }
    Ok(())
}

fn print_header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
