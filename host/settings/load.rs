//! Stacks the layers, weakest first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde_json::Value;

use super::layer::{self, Layer};
use super::{Provider, Risky, Settings, environment, json};
use crate::disk::{self, Files, InFile};

pub const REPOSITORY_FILE: &str = ".review-squad/config.json";
const CLAUDE_KEY: &str = "reviewSquad";
pub(super) const FILE_LIMIT: usize = 1 << 20;

pub struct Sources<'a> {
    /// Claude Code's settings, whose `reviewSquad` key is read.
    pub claude_file: Option<PathBuf>,
    pub user_file: Option<PathBuf>,
    pub root: &'a Path,
    /// The repository's files.
    pub files: &'a dyn Files,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

pub struct Loaded {
    pub settings: Settings,
    /// For each key that is not at its default, the strongest layer that sets it.
    pub origins: BTreeMap<String, String>,
    /// What the repository sets that needs trust, whether or not it has it.
    pub risky: Risky,
    /// The risky settings are in effect, or there are none.
    pub is_trusted: bool,
    pub notices: Vec<String>,
}

#[derive(Default)]
struct Stack {
    merged: Layer,
    origins: BTreeMap<String, String>,
}

impl Sources<'_> {
    /// `flags` is the strongest layer.
    pub fn load(&self, flags: Layer, trusts: impl Fn(&Risky) -> bool) -> Result<Loaded> {
        let mut stack = Stack::default();
        let mut notices = Vec::new();
        if let Some(path) = &self.claude_file {
            stack.push_claude_settings(path, &mut notices);
        }
        if let Some(path) = &self.user_file {
            let name = path.display().to_string();
            let layer = own_file(path).and_then(|bytes| layer::parse(&bytes));
            stack.push(layer.context(InFile::whole(&name))?, &name, path.parent())?;
        }

        let bytes = self
            .files
            .read(Path::new(REPOSITORY_FILE), FILE_LIMIT)
            .context(InFile::whole(REPOSITORY_FILE))?;
        let mut repository =
            layer::parse(&bytes.unwrap_or_default()).context(InFile::whole(REPOSITORY_FILE))?;
        let risky = Risky::split_from(&mut repository, &layer::to_settings(&stack.merged)?);
        let is_trusted = risky.is_empty() || trusts(&risky);
        if is_trusted {
            repository.extend(risky.0.clone());
        } else {
            // `sync --init` trusts the remote that was typed, and no more.
            repository
                .extend(Some(risky.only("sync")).filter(&trusts).into_iter().flat_map(|it| it.0));
            let left_out = risky.keys().filter(|key| !repository.contains_key(*key));
            let keys: Vec<String> = left_out.map(|key| format!("`{key}`")).collect();
            notices.push(format!(
                "left out {} from {REPOSITORY_FILE}, as you have not trusted it with these values. Read the file, \
                 then run `squad-host trust`, or pass `--trust` for one run",
                keys.join(", ")
            ));
        }
        stack.push(repository, REPOSITORY_FILE, Some(self.root))?;

        for (name, variable) in environment::layers(self.variable) {
            stack.push(variable, &name, None)?;
        }
        stack.push(flags, "the command line", None)?;
        let settings = layer::to_settings(&stack.merged)?;
        Ok(Loaded { settings, origins: stack.origins, risky, is_trusted, notices })
    }
}

impl Stack {
    /// Each layer is checked alone, so that an error names the place to mend.
    fn push(&mut self, mut layer: Layer, name: &str, folder: Option<&Path>) -> Result<()> {
        layer::to_settings(&layer).map_err(|error| match folder {
            Some(_) => error.context(InFile::whole(name)),
            None => error.context(name.to_owned()),
        })?;
        if let Some(folder) = folder {
            layer::anchor_paths(&mut layer, folder);
        }
        // A model names its provider, which must not outlive a stronger choice of providers.
        if layer
            .get("providers")
            .is_some_and(|providers| self.merged.get("providers") != Some(providers))
        {
            let is_served = |model: &Value| {
                let prefix = model
                    .as_str()
                    .and_then(|model| model.split_once('/'))
                    .map(|(prefix, _)| prefix);
                let named = layer["providers"].as_array().into_iter().flatten();
                named.clone().count() > 0
                    && prefix.is_none_or(|prefix| {
                        named.clone().any(|provider| provider == prefix)
                            || Provider::from_str(prefix, true).is_err()
                    })
            };
            if self.merged.get("model").is_some_and(|model| !is_served(model)) {
                self.merged.shift_remove("model");
                self.origins.remove("model");
            }
        }
        self.origins.extend(layer.keys().map(|key| (key.clone(), name.to_owned())));
        layer::merge(&mut self.merged, layer);
        Ok(())
    }

    /// Other programs write this file and share the key, so what cannot be used is only reported.
    fn push_claude_settings(&mut self, path: &Path, notices: &mut Vec<String>) {
        let name = path.display().to_string();
        let read = || -> Result<Layer> {
            let mut file = json::read_part(&own_file(path)?, |key| key == CLAUDE_KEY)?;
            match file.get_mut(CLAUDE_KEY).map(Value::take) {
                None => Ok(Layer::new()),
                Some(Value::Object(section)) => Ok(section),
                Some(_) => bail!("`{CLAUDE_KEY}` must be an object"),
            }
        };
        let problems: Vec<anyhow::Error> = match read().context(name.clone()) {
            Ok(section) => section
                .into_iter()
                .filter_map(|entry| {
                    self.push(Layer::from_iter([entry]), &name, path.parent()).err()
                })
                .collect(),
            Err(error) => vec![error],
        };
        notices.extend(problems.iter().map(|problem| format!("left out of {problem:#}")));
    }
}

fn own_file(path: &Path) -> Result<Vec<u8>> {
    Ok(disk::read_own(path, FILE_LIMIT)?.unwrap_or_default())
}
