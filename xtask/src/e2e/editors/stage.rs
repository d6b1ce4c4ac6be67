//! What every editor starts from: a scratch home with `squad-host` on PATH, the fake model, and the
//! repository `~/shop` with uncommitted work.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fake_model::FakeModel;

use super::model;
use crate::e2e::scratch::Scratch;
use crate::tools;

const REFUNDS: &str = include_str!("sample/refunds.py");
const BASKET: &str = include_str!("sample/basket.py");

pub struct Stage {
    model: FakeModel,
    home: Scratch,
    search_path: OsString,
    screenshots: PathBuf,
}

impl Stage {
    pub fn new(editor: &str, binary: &Path) -> Result<Self> {
        let home = Scratch::new()?;
        let screenshots = tools::folder()?.join("screenshots").join(editor);
        if screenshots.exists() {
            fs::remove_dir_all(&screenshots)?;
        }
        fs::create_dir_all(&screenshots)?;
        let search_path = tools::path_with([home.path().join(".cargo/bin")])?;
        let stage = Self { model: model::start(home.path()), home, search_path, screenshots };
        stage.link(".cargo/bin/squad-host", binary)?;
        stage.create_shop()?;
        Ok(stage)
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// It knows where the fake model is, but not its key.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.command(self.home(), program);
        command.env("PATH", &self.search_path).env("LANG", "C.UTF-8");
        command.env("ANTHROPIC_BASE_URL", self.model.url());
        command.env("E2E_SCREENSHOTS", &self.screenshots);
        command
    }

    /// Runs an editor's script, which prints its own steps.
    pub fn perform(&self, script: &mut Command) -> Result<()> {
        let status = script.status().context("cannot start the script")?;
        ensure!(status.success(), "a step failed: see {}", self.screenshots.display());
        Ok(())
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.make_room(path)?, text)?)
    }

    pub fn link(&self, path: &str, target: &Path) -> Result<()> {
        crate::run(self.command("ln").arg("-s").arg(target).arg(self.make_room(path)?))
    }

    fn make_room(&self, path: &str) -> Result<PathBuf> {
        let path = self.home().join(path);
        fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
        Ok(path)
    }

    fn create_shop(&self) -> Result<()> {
        let git = |words: &[&str]| self.home.git(&self.home().join("shop"), words);
        let (committed, _) = REFUNDS.split_once("\n\ndef refund(").context("the sample changed")?;
        self.write("shop/refunds.py", committed)?;
        git(&["init", "--quiet", "--initial-branch", "main"])?;
        git(&["add", "."])?;
        git(&["commit", "--quiet", "--message", "Start"])?;
        self.write("shop/refunds.py", REFUNDS)?;
        self.write("shop/basket.py", BASKET)
    }
}
