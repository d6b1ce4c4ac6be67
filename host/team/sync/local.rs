//! This clone's side of a sync: its Markdown files, and what it remembers of them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::document::{Memo, Plan};
use crate::digest;
use crate::state::Project;

pub(super) const STATE_FILE: &str = "sync-state.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    pub last_sync: Option<String>,
    pub files: BTreeMap<String, Memo>,
}

/// A file's text as it is shared, and how it was saved.
pub(super) struct LocalText {
    /// With `\n` after each line. Empty if the file is missing or blank.
    pub text: String,
    has_mark: bool,
    has_crlf: bool,
}

impl State {
    pub fn load(project: &Project) -> Result<Self> {
        let text = project.read(STATE_FILE)?;
        let state = if text.is_empty() { Ok(Self::default()) } else { serde_json::from_str(&text) };
        state.with_context(|| {
            format!(
                "{} is damaged. Delete it, and the next sync keeps the lines of both sides",
                project.relative(STATE_FILE).display()
            )
        })
    }

    pub fn save(&self, project: &Project) -> Result<()> {
        project.replace(STATE_FILE, &serde_json::to_string_pretty(self)?)
    }

    pub fn memo(&self, project: &Project, file: &str) -> Memo {
        let memo = self.files.get(file).cloned().unwrap_or_default();
        let is_staged = memo.written().is_some_and(|it| project.path(&staged(file, it)).exists());
        if is_staged { memo.unwritten() } else { memo }
    }

    /// The new text waits beside the file while the memo is saved. If it is still there later, the
    /// file was not replaced, whatever has been typed in it since.
    pub fn write(
        &mut self,
        project: &Project,
        file: &str,
        local: &LocalText,
        plan: &Plan,
    ) -> Result<()> {
        let staged = staged(file, plan.memo.written().unwrap_or_default());
        let is_changed = plan.merged != local.text;
        if is_changed {
            local.replace(project, &staged, &plan.merged)?;
        } else {
            let _ = std::fs::remove_file(project.path(&staged));
        }
        self.files.insert(file.into(), plan.memo.clone());
        self.save(project)?;
        if is_changed {
            std::fs::rename(project.path(&staged), project.path(file))
                .with_context(|| format!("cannot write {}", project.relative(file).display()))?;
        }
        Ok(())
    }
}

fn staged(file: &str, written: &str) -> String {
    format!("{file}.{:.12}.next", digest::of(written.as_bytes()))
}

impl LocalText {
    /// Nothing if some of its bytes are no text, as writing it again would lose them.
    pub fn read(project: &Project, file: &str) -> Result<Option<Self>> {
        Ok(Self::of(&project.read_bytes(file)?))
    }

    pub fn of(bytes: &[u8]) -> Option<Self> {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        let lines = text.lines().filter(|_| !text.trim().is_empty());
        (!is_lossy).then(|| Self {
            text: lines.flat_map(|line| [line, "\n"]).collect(),
            has_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn replace(&self, project: &Project, file: &str, text: &str) -> Result<()> {
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let end = if self.has_crlf { "\r\n" } else { "\n" };
        project.replace(file, &format!("{mark}{}", text.replace('\n', end)))
    }
}
