//! `init --agent NAME`: a built-in prompt, copied to where a team can edit it.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::files::write_in_repository;
use super::{Exit, terminal};
use crate::agents;
use crate::disk::{self, Found};

pub fn run(root: &Path, name: &str, as_json: bool) -> Result<Exit> {
    let (name, prompt) = agents::built_in(name)?;
    let file = format!("{}/{name}.md", agents::FOLDER);
    let is_new = !matches!(disk::find(root, Path::new(&file))?, Found::File(_));
    if is_new {
        write_in_repository(root, &file, prompt)?;
    }
    let message = match is_new {
        true => format!("Wrote {file}. It replaces the built-in prompt.\n"),
        false => format!("{file} is there already.\n"),
    };
    terminal::tell(as_json, &json!({"file": file, "written": is_new}), &message)?;
    Ok(Exit::Fine)
}
