//! Stacks the layers, weakest first.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::layer::{self, Layer};
use super::{Risky, Settings, environment};
use crate::disk;

pub const REPOSITORY_FILE: &str = ".review-squad/config.json";
const FILE_LIMIT: usize = 1 << 20;

pub struct Sources<'a> {
    /// Claude Code's settings, whose `reviewSquad` key is read.
    pub claude_file: Option<PathBuf>,
    pub user_file: Option<PathBuf>,
    pub root: &'a Path,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

pub struct Loaded {
    pub settings: Settings,
    /// What the repository sets that needs trust, whether or not it has it.
    pub risky: Risky,
    pub notices: Vec<String>,
}

impl Sources<'_> {
    pub fn load(&self, is_trusted: impl FnOnce(&Risky) -> bool) -> Result<Loaded> {
        let mut stack = Layer::new();
        let mut notices = Vec::new();
        if let Some(path) = &self.claude_file {
            push_claude_settings(&mut stack, path, &mut notices);
        }
        if let Some(path) = &self.user_file {
            let user = own_file(path).and_then(|user| push(&mut stack, user, path.parent()));
            user.with_context(|| path.display().to_string())?;
        }

        let bytes = disk::read(self.root, Path::new(REPOSITORY_FILE), FILE_LIMIT)
            .context(REPOSITORY_FILE)?;
        let mut repository = layer::parse(&bytes.unwrap_or_default()).context(REPOSITORY_FILE)?;
        let risky = Risky::split_from(&mut repository);
        if risky.is_empty() || is_trusted(&risky) {
            repository.extend(risky.0.clone());
        } else {
            let keys: Vec<String> = risky.keys().map(|key| format!("`{key}`")).collect();
            notices.push(format!(
                "left out {} from {REPOSITORY_FILE}, as you have not trusted it with these values. Read the file, \
                 then run `squad-host trust`, or pass `--trust` for one run",
                keys.join(", ")
            ));
        }
        push(&mut stack, repository, Some(self.root)).context(REPOSITORY_FILE)?;

        for (name, variable) in environment::layers(self.variable) {
            push(&mut stack, variable, None).context(name)?;
        }
        Ok(Loaded { settings: layer::to_settings(&stack)?, risky, notices })
    }
}

/// Each layer is checked alone, so that an error names the place to mend.
fn push(stack: &mut Layer, mut layer: Layer, folder: Option<&Path>) -> Result<()> {
    layer::to_settings(&layer)?;
    if let Some(folder) = folder {
        layer::anchor_paths(&mut layer, folder);
    }
    layer::merge(stack, layer);
    Ok(())
}

fn own_file(path: &Path) -> Result<Layer> {
    layer::parse(&disk::read_own(path, FILE_LIMIT)?.unwrap_or_default())
}

/// Other programs write this file and share the key, so what cannot be used is only reported.
fn push_claude_settings(stack: &mut Layer, path: &Path, notices: &mut Vec<String>) {
    let section = own_file(path).and_then(|mut file| match file.shift_remove("reviewSquad") {
        None => Ok(Layer::new()),
        Some(Value::Object(section)) => Ok(section),
        Some(_) => bail!("`reviewSquad` must be an object"),
    });
    let problems: Vec<anyhow::Error> = match section {
        Ok(section) => section
            .into_iter()
            .filter_map(|entry| push(stack, Layer::from_iter([entry]), path.parent()).err())
            .collect(),
        Err(error) => vec![error],
    };
    notices.extend(
        problems.iter().map(|problem| format!("left out of {}: {problem:#}", path.display())),
    );
}
