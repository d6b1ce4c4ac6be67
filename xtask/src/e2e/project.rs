//! A scratch repository in a scratch home, and the binary under test in it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::review::Review;
use super::scratch::Scratch;
use crate::tools;

pub struct Project {
    binary: PathBuf,
    home: Scratch,
    pub folder: PathBuf,
    /// Added to the binary's otherwise bare environment.
    pub variables: Vec<(&'static str, OsString)>,
}

impl Project {
    /// Its first commit holds these files.
    pub fn new(binary: &Path, files: &[(&str, &str)]) -> Result<Self> {
        let home = Scratch::new()?;
        let folder = home.path().join("project");
        fs::create_dir(&folder)?;
        let project = Self { binary: binary.to_owned(), home, folder, variables: Vec::new() };
        project.git(&["init", "--quiet", "--initial-branch", "main"])?;
        files.iter().try_for_each(|(path, text)| project.write(path, text))?;
        project.commit()?;
        Ok(project)
    }

    /// Spares each project the compiling of every plugin. Models' answers are kept there too.
    pub fn with_shared_cache(mut self) -> Result<Self> {
        self.variables.push(("XDG_CACHE_HOME", tools::folder()?.join("cache").into()));
        Ok(self)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
        Ok(fs::write(path, text)?)
    }

    /// The user's own, which need no trust.
    pub fn set_user_settings(&self, settings: &Value) -> Result<()> {
        self.write("../.config/squad-host/config.json", &settings.to_string())
    }

    pub fn commit(&self) -> Result<()> {
        self.git(&["add", "."])?;
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "Work"])
    }

    pub fn squad_host(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&self.binary);
        command.args(arguments);
        command
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.command(&self.folder, program);
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Runs a command that must succeed, and gives what it printed.
    pub fn ask(&self, arguments: &[&str]) -> Result<String> {
        crate::output_of(&mut self.squad_host(arguments))
    }

    /// Of the uncommitted work.
    pub fn review(&self, options: &[&str]) -> Result<Review> {
        Review::from(self.squad_host(&["review", "--json"]).args(options))
    }

    fn git(&self, words: &[&str]) -> Result<()> {
        self.home.git(&self.folder, words).map(drop)
    }
}
