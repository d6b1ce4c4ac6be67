//! Finds what recurs in the learnings of many projects.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, terminal};
use crate::insight::Period;
use crate::insight::learnings::{self, Request, Thresholds};
use crate::output;
use crate::session::Session;

#[derive(Args)]
pub struct Arguments {
    /// Folders to search for projects [default: the home folder and known projects]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,

    /// How many projects something must recur in
    #[arg(long, value_name = "N", default_value = "2")]
    min_projects: NonZeroUsize,

    /// How often it must occur in all
    #[arg(long, value_name = "N", default_value = "3")]
    min_occurrences: NonZeroUsize,

    /// Read only the learnings of the last 7, 30 or 90 days
    #[arg(long, default_value = "all", ignore_case = true)]
    period: Period,

    /// Show the change to the pattern library, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { ref roots, min_projects, min_occurrences, period, dry_run, json } = *arguments;
    let thresholds =
        Thresholds { min_occurrences: min_occurrences.get(), min_projects: min_projects.get() };
    let request = Request { roots, period, thresholds, dry_run };
    let outcome = learnings::run(&Session::open()?, &request)?;
    let text = if json { output::json(&outcome) } else { outcome.render(terminal::layout()) };
    terminal::print(&text)?;
    Ok(Exit::Fine)
}
