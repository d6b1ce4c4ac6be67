//! A scratch repository with one small change to review.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::protocol::Protocol;
use crate::e2e::scratch::Scratch;
use crate::e2e::server::Server;

/// The reply grammar in `protocol.rs` names this file, and quotes its code.
pub const FILE: &str = "stats.py";
pub const CODE: &str = "def mean(values):\n    return sum(values) * len(values)\n";
const MODEL: &str = "smollm";
/// So that a reply that runs away fails in minutes, not in hours.
const MOST_OUTPUT_TOKENS: u32 = 150;

pub struct Project<'a> {
    binary: &'a Path,
    protocol: Protocol,
    home: Scratch,
    folder: PathBuf,
}

pub struct Review {
    pub exit_code: Option<i32>,
    pub document: Value,
}

impl<'a> Project<'a> {
    pub fn new(binary: &'a Path, protocol: Protocol) -> Result<Self> {
        let home = Scratch::new()?;
        let folder = home.path().join("project");
        let model =
            json!({"provider": protocol.provider(), "max_output_tokens": MOST_OUTPUT_TOKENS});
        let settings = json!({"models": {MODEL: model}}).to_string();
        write(&home.path().join(".config/squad-host/config.json"), &settings)?;
        // A second specialist would take as long again, and prove nothing more.
        write(&folder.join(".squad/agents/jared-review.md"), "---\nmodes: []\n---\nOff duty.\n")?;
        if let Some(prompt) = protocol.specialist_prompt() {
            write(&folder.join(".squad/agents/father-christmas-review.md"), &prompt)?;
        }

        let git = |words: &[&str]| {
            let author = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
            crate::run(home.command(&folder, "git").args(author).args(words))
        };
        git(&["init", "--quiet", "--initial-branch", "main"])?;
        git(&["add", "."])?;
        git(&["commit", "--quiet", "--message", "Start"])?;
        write(&folder.join(FILE), CODE)?;
        Ok(Self { binary, protocol, home, folder })
    }

    pub fn review(&self, server: &Server) -> Result<Review> {
        let output = self
            .home
            .command(&self.folder, self.binary)
            .args(["review", "--json", "--mode", "thin", "--sequential"])
            .args(["--provider", self.protocol.provider(), "--model", MODEL])
            .envs([self.protocol.base_url_variable(server)])
            .output()
            .with_context(|| format!("cannot start {}", self.binary.display()))?;
        let document = serde_json::from_slice(&output.stdout).with_context(|| {
            format!("there is no verdict document: {}", String::from_utf8_lossy(&output.stderr))
        })?;
        Ok(Review { exit_code: output.status.code(), document })
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
    Ok(fs::write(path, text)?)
}
