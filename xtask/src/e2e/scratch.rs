//! A scratch home, for commands that must see none of the user's keys and settings.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Its environment holds only `PATH` and `HOME`.
    pub fn command(&self, folder: &Path, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("HOME", self.path());
        command
    }

    /// Runs git with an author, and gives what it printed.
    pub fn git(&self, folder: &Path, words: &[&str]) -> Result<String> {
        let author = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
        crate::output_of(self.command(folder, "git").args(author).args(words))
    }
}
