//! Measures the offline reviewers on real repositories: what they find, and how often they cry wolf.

pub mod catch;
mod functions;
pub mod noise;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use crate::e2e::review::Review;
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
        self.scratch.git(&self.folder, arguments)
    }

    fn review(&self, change: &[&str]) -> Result<Review> {
        let mut command = self.scratch.command(&self.folder, &self.binary);
        Review::from(command.args(["review", "--offline", "--json"]).args(change))
            .with_context(|| format!("cannot review {}", change.join(" ")))
    }
}
