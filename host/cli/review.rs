use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;

use super::destination::Destination;
use super::session::Session;
use super::{Exit, progress, terminal};
use crate::change::limits;
use crate::disk;
use crate::finding::{FailOn, Mode, Verdict};
use crate::git::{self, Target};
use crate::output::Format;
use crate::review::{self, Options};
use crate::sandbox::Plugins;
use crate::settings::Loaded;

const EXAMPLES: &str = "\
Examples:
  squad-host review                    all that a pull request from here would hold
  squad-host review HEAD               the uncommitted work
  squad-host review main..topic        a branch, from its merge base
  squad-host review --staged -- src    what is staged under src
  squad-host review src/cart.py:40-80  those lines, changed or not";

#[derive(Args)]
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

    /// Call no model
    #[arg(long)]
    offline: bool,

    /// The least severity that makes the exit code 1 [default: must-fix]
    #[arg(long, value_name = "SEVERITY", ignore_case = true)]
    fail_on: Option<FailOn>,

    /// text, markdown or json, to stdout or FILE [default: text on a terminal, else markdown]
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
    let target = arguments.target(&session)?;
    if let Some(other) = target.other_workspace(&session.workspace)? {
        session.workspace = Arc::new(other);
    }
    let Loaded { settings, notices, .. } = session.settings(arguments.trust)?;
    let plugins = Plugins::new(&settings, &session.workspace.root, session.cache("plugins"))?;
    let options =
        Options { mode: arguments.mode, project: session.project(&settings), notices, started };

    let report = progress::during(|progress| -> Result<_> {
        progress.begin("Reading the change", 0);
        let change = git::load_change(
            &session.workspace,
            &target,
            &arguments.narrow_to,
            &session.folder,
            &settings.ignorer()?,
        )?;
        Ok(review::review(&change, &plugins, options, progress))
    })?;

    report.notices.iter().for_each(|notice| terminal::notice(notice));
    // The report says this too, but a person may never see a report that went down a pipe.
    if !terminal::is_terminal() || destinations[0].format == Format::Json {
        report.errors.iter().for_each(|error| terminal::error(error));
    }
    let written: Vec<Result<()>> =
        destinations.iter().map(|destination| destination.write(&report, &session)).collect();
    written.into_iter().collect::<Result<()>>()?;

    let fail_on = arguments.fail_on.unwrap_or(settings.fail_on);
    Ok(match report.verdict {
        Verdict::Aborted => Exit::Failed,
        _ if report.findings.iter().any(|finding| fail_on.fails(finding.severity)) => {
            Exit::Findings
        }
        _ => Exit::Fine,
    })
}

impl Arguments {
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
