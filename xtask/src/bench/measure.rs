//! Runs commands with an empty environment and a scratch home, and times them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::e2e::scratch::Scratch;

pub struct Bench {
    pub binary: String,
    pub runs: usize,
    scratch: Scratch,
}

impl Bench {
    pub fn new(binary: PathBuf, runs: usize) -> Result<Self> {
        Ok(Self { binary: binary.to_string_lossy().into_owned(), runs, scratch: Scratch::new()? })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn forget_caches(&self) {
        let _ = std::fs::remove_dir_all(self.scratch().join(".cache"));
    }

    pub fn has(&self, program: &str) -> bool {
        self.command(self.scratch(), &[program, "--help"]).output().is_ok()
    }

    pub fn command(&self, folder: &Path, words: &[&str]) -> Command {
        let mut command = self.scratch.command(folder, words[0]);
        command.args(&words[1..]);
        command
    }

    pub fn output(&self, folder: &Path, words: &[&str]) -> Result<String> {
        let output = self
            .command(folder, words)
            .output()
            .with_context(|| format!("cannot start {}", words[0]))?;
        // Each of these tools exits with 1 when it finds something.
        let is_fine =
            output.status.success() || words[0] != "git" && output.status.code() == Some(1);
        ensure!(is_fine, "{} failed: {}", words.join(" "), String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy_owned(output.stdout))
    }

    pub fn once_ms(&self, folder: &Path, words: &[&str]) -> Result<f64> {
        let started = Instant::now();
        self.output(folder, words)?;
        Ok(started.elapsed().as_secs_f64() * 1000.0)
    }

    /// The median wall time of each command. They take turns, so that a busy spell slows all alike.
    pub fn medians_ms(&self, commands: &[(&Path, &[&str])]) -> Result<Vec<f64>> {
        let mut times = vec![Vec::new(); commands.len()];
        for _ in 0..=self.runs {
            for ((folder, words), times) in commands.iter().zip(&mut times) {
                times.push(self.once_ms(folder, words)?);
            }
        }
        Ok(times.iter_mut().map(|times| warm_percentile(times, 50)).collect())
    }

    /// Needs GNU time.
    pub fn peak_mib(&self, folder: &Path, words: &[&str]) -> Option<u64> {
        let output =
            self.command(folder, &[&["time", "--format", "%M"], words].concat()).output().ok()?;
        Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<u64>().ok()? / 1024)
    }
}

/// The first time only warms up, and is left out and left in its place.
pub fn warm_percentile(times: &mut [f64], percent: usize) -> f64 {
    let warm = &mut times[1..];
    warm.sort_by(f64::total_cmp);
    warm[warm.len() * percent / 100]
}
