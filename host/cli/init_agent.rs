//! `init --agent NAME`: a built-in prompt, copied to where a team can edit it.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::{Exit, terminal};
use crate::disk::{self, Found};
use crate::output;
use crate::{agents, state};

pub fn run(root: &Path, name: &str, as_json: bool) -> Result<Exit> {
    let (name, prompt) = agents::built_in(name)?;
    let file = format!("{}/{name}.md", agents::FOLDER);
    let is_new = !matches!(disk::find(root, Path::new(&file))?, Found::File(_));
    if is_new {
        state::replace_in_repository(root, Path::new(&file), prompt.as_bytes())
            .with_context(|| format!("cannot write {file}"))?;
    }
    terminal::print(&match (as_json, is_new) {
        (true, _) => output::json(&json!({"file": file, "written": is_new})),
        (false, true) => format!("Wrote {file}. It replaces the built-in prompt.\n"),
        (false, false) => format!("{file} is there already.\n"),
    })?;
    Ok(Exit::Fine)
}
