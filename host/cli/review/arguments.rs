//! The flags of `review`, and the change and settings that they name.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use crate::change::limits;
use crate::cli::destination::Destination;
use crate::cli::flags::ModelFlags;
use crate::disk;
use crate::finding::{FailOn, Mode};
use crate::git::Target;
use crate::session::Session;
use crate::settings::Layer;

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
    pub(super) change: Vec<OsString>,

    /// Only the part of the change in these files, folders or globs
    #[arg(last = true, value_name = "PATH")]
    pub(super) narrow_to: Vec<PathBuf>,

    /// Review that commit against its first parent
    #[arg(long, value_name = "REV", group = "source")]
    pub(super) commit: Option<String>,

    /// Review the index, not the working tree
    #[arg(long, group = "source")]
    pub(super) staged: bool,

    /// Review a patch, applied in memory; `-` reads it from stdin
    #[arg(long, value_name = "FILE", group = "source")]
    pub(super) patch: Option<PathBuf>,

    /// The commit that the patch applies to [default: HEAD]
    #[arg(long, value_name = "REV", requires = "patch", conflicts_with_all = ["change", "commit", "staged"])]
    pub(super) base: Option<String>,

    /// Override the classifier
    #[arg(long, ignore_case = true)]
    pub(super) mode: Option<Mode>,

    /// Review each commit in turn; the weakest verdict wins
    #[arg(long, conflicts_with_all = ["staged", "patch"])]
    pub(super) incremental: bool,

    #[command(flatten)]
    pub(super) models: ModelFlags,

    /// Call no model, whatever the settings say
    #[arg(long, conflicts_with_all = ["providers", "model"])]
    pub(super) offline: bool,

    /// A plan or description that the change is held to, beside its commit messages
    #[arg(long, value_name = "FILE")]
    pub(super) intent: Option<PathBuf>,

    #[arg(skip)]
    pub(super) stated_intent: Option<String>,

    /// The budget [default: 2]
    #[arg(long, value_name = "USD")]
    pub(super) max_cost: Option<f64>,

    /// Show the mode, chunks, rosters, models and cost, and send nothing
    #[arg(long)]
    pub(super) dry_run: bool,

    /// Accept a cost over the budget, more than 10 commits, or fixes to uncommitted work
    #[arg(long, short)]
    pub(super) yes: bool,

    /// Requests in flight at once [default: 32, or 16 with a program as provider]
    #[arg(long, value_name = "N")]
    pub(super) jobs: Option<usize>,

    /// The same as `--jobs 1`
    #[arg(long, conflicts_with = "jobs")]
    pub(super) sequential: bool,

    /// Neither use nor keep the models' earlier answers
    #[arg(long)]
    pub(super) no_cache: bool,

    /// Apply the safe fixes; on a clean tree, commit them and review again
    #[arg(long, conflicts_with_all = ["patch", "dry_run"])]
    pub(super) fix: bool,

    /// Push the commits of `--fix`, never by force
    #[arg(long, requires = "fix")]
    pub(super) push: bool,

    /// Comment on the pull request of this CI job
    #[arg(long, conflicts_with_all = ["source", "narrow_to", "dry_run"])]
    pub(super) post: bool,

    /// The least severity that makes the exit code 1 [default: must-fix]
    #[arg(long, value_name = "SEVERITY", ignore_case = true)]
    pub(super) fail_on: Option<FailOn>,

    /// text, markdown, json, sarif, github, gitlab or rdjson, to stdout or FILE [default: text on a terminal, else markdown]
    #[arg(long, value_name = "NAME[=FILE]")]
    pub(super) format: Vec<Destination>,

    /// The same as `--format json`
    #[arg(long)]
    pub(super) json: bool,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    pub(super) trust: bool,
}

impl Arguments {
    pub(super) fn names_change(&self) -> bool {
        !self.change.is_empty() || self.commit.is_some() || self.staged || self.patch.is_some()
    }

    pub(super) fn layer(&self) -> Result<Layer> {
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

    pub(super) fn target(&self, session: &Session) -> Result<Target> {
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
