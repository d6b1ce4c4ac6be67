//! Measures the offline reviewers on real repositories: what they find, and how often they cry wolf.

pub mod catch;
pub mod noise;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::Value;

use crate::e2e::scratch::Scratch;

#[derive(Args)]
struct Subjects {
    /// Clones to measure on. They are only read
    #[arg(required = true, value_name = "REPO")]
    repositories: Vec<PathBuf>,

    /// Measure this binary, instead of building the release one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

impl Subjects {
    fn clones<'a>(&self, scratch: &'a Scratch) -> Result<Vec<ScratchClone<'a>>> {
        let binary = crate::binary(self.binary.as_deref())?;
        let clone = |(number, source): (usize, &PathBuf)| {
            ScratchClone::of(source, scratch, number, &binary)
        };
        self.repositories.iter().enumerate().map(clone).collect()
    }
}

/// So that edits and a review's records stay out of the given clone.
struct ScratchClone<'a> {
    name: String,
    folder: PathBuf,
    scratch: &'a Scratch,
    binary: PathBuf,
}

impl<'a> ScratchClone<'a> {
    fn of(source: &Path, scratch: &'a Scratch, number: usize, binary: &Path) -> Result<Self> {
        let source =
            source.canonicalize().with_context(|| format!("there is no {}", source.display()))?;
        let folder = scratch.path().join(format!("clone-{number}"));
        let mut git = scratch.command(scratch.path(), "git");
        crate::run(git.args(["clone", "--quiet", "--shared"]).arg(&source).arg(&folder))?;
        let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, folder, scratch, binary: binary.to_owned() })
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        let output = self.scratch.command(&self.folder, "git").args(arguments).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The report on a change, and the exit code.
    fn review(&self, change: &[&str]) -> Result<(Value, Option<i32>)> {
        let mut review = self.scratch.command(&self.folder, &self.binary);
        let output = review.args(["review", "--offline", "--json"]).args(change).output()?;
        let report = serde_json::from_slice(&output.stdout).with_context(|| {
            format!(
                "no report for {}: {}",
                change.join(" "),
                String::from_utf8_lossy(&output.stderr)
            )
        })?;
        Ok((report, output.status.code()))
    }
}
