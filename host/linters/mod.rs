//! Runs the linters that the settings name, and makes claims of what they print.

mod claims;
mod command;
pub mod confined;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::change::{Change, ChangedFile, Text, decode, limits};
use crate::finding::Claim;
use crate::models::Cancel;
use crate::sandbox::Plugins;
use crate::settings::{LinterSetting, PathSet, Settings};
use crate::wording::some_of;
use crate::{disk, parallel};

pub struct Linters<'a> {
    all: Vec<Linter>,
    root: &'a Path,
    plugins: &'a Plugins,
    cancel: Cancel,
}

struct Linter {
    name: String,
    command: Vec<String>,
    format: String,
    /// Relative to the root.
    folder: PathBuf,
    paths: PathSet,
    exit_codes: Vec<i32>,
    timeout: Duration,
}

/// What the linters say of a change.
#[derive(Default)]
pub struct Linted {
    /// Both by path.
    pub claims: HashMap<String, Vec<Claim>>,
    pub errors: HashMap<String, Vec<String>>,
    /// Those that had a file to read.
    pub names: Vec<String>,
    pub notices: Vec<String>,
}

/// A changed file, and its text in the working tree, which is what a linter reads.
struct Target<'a> {
    file: &'a ChangedFile,
    on_disk: Text,
}

impl<'a> Linters<'a> {
    pub fn new(
        settings: &Settings,
        root: &'a Path,
        plugins: &'a Plugins,
        cancel: Cancel,
    ) -> Result<Self> {
        let on = settings.linters.iter().filter(|(_, setting)| setting.enabled);
        let linter = |(name, setting): (&String, _)| {
            Linter::new(name, setting, root, plugins).with_context(|| format!("`linters.{name}`"))
        };
        Ok(Self { all: on.map(linter).collect::<Result<_>>()?, root, plugins, cancel })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn run(&self, change: &Change) -> Linted {
        let mut all = Linted::default();
        for one in parallel::map(&self.all, |linter| self.run_one(linter, change)) {
            one.claims
                .into_iter()
                .for_each(|(path, new)| all.claims.entry(path).or_default().extend(new));
            one.errors
                .into_iter()
                .for_each(|(path, new)| all.errors.entry(path).or_default().extend(new));
            all.names.extend(one.names);
            all.notices.extend(one.notices);
        }
        all
    }

    fn run_one(&self, linter: &Linter, change: &Change) -> Linted {
        let (mut linted, mut targets, mut differing) = (Linted::default(), Vec::new(), Vec::new());
        for file in change.files.iter().filter(|file| linter.reads(file)) {
            let bytes = disk::read(self.root, Path::new(&file.path), limits::FILE_BYTES);
            let on_disk = bytes.ok().flatten().map(|bytes| Text::new(&decode(&bytes)));
            differing.extend((on_disk != file.new).then_some(&file.path));
            targets.extend(on_disk.map(|on_disk| Target { file, on_disk }));
        }
        let name = &linter.name;
        linted.notices.extend((!differing.is_empty()).then(|| {
            format!(
                "{name} reads the working tree, so it did not see the lines of {} that differ there",
                some_of(&differing, 3)
            )
        }));
        if targets.is_empty() {
            return linted;
        }
        linted.names.push(name.clone());
        let (diagnostics, failure) = command::run(self, linter, &targets);
        linted.claims = claims::place(diagnostics, linter, self.root, &targets);
        if let Some(failure) = failure {
            // What a program prints may quote a secret from any file.
            let failure =
                self.plugins.secrets().masked(&failure).unwrap_or_else(|_| "failed".into());
            let error = |target: &Target| {
                (target.file.path.clone(), vec![format!("linter `{name}` {failure}")])
            };
            linted.errors = targets.iter().map(error).collect();
        }
        linted
    }
}

impl Linter {
    fn new(name: &str, setting: &LinterSetting, root: &Path, plugins: &Plugins) -> Result<Self> {
        let preset = plugins.linter_formats.preset_of(name)?;
        let folder = Path::new(&setting.folder);
        let folder = folder.strip_prefix(".").unwrap_or(folder).to_owned();
        let (command, format, paths) = match (preset, setting.command.clone(), setting.format) {
            (Some(mut preset), command, format) => {
                let local = preset.local_program.map(|program| root.join(&folder).join(program));
                if let Some(program) = local.filter(|program| program.is_file()) {
                    preset.command[0] = program.to_string_lossy().into_owned();
                }
                let format = format.map_or(preset.format, |format| format.name());
                (command.unwrap_or(preset.command), format, preset.paths)
            }
            (None, Some(command), Some(format)) => (command, format.name(), vec!["*".into()]),
            _ => bail!(
                "it is not clippy, eslint, ruff or shellcheck, so it needs a `command` and a `format`"
            ),
        };
        ensure!(root.join(&folder).is_dir(), "its `folder` {} does not exist", setting.folder);
        ensure!(!command.is_empty(), "its `command` is empty");
        ensure!(plugins.reviewer(name).is_none(), "a plugin has that name");
        Ok(Self {
            name: name.to_owned(),
            paths: PathSet::new(setting.paths.as_ref().unwrap_or(&paths))?,
            exit_codes: setting.exit_codes.clone(),
            timeout: Duration::from_secs_f64(setting.timeout_seconds),
            command,
            format,
            folder,
        })
    }

    fn reads(&self, file: &ChangedFile) -> bool {
        file.left_out.is_none()
            && file.hunks.iter().any(|hunk| !hunk.new.is_empty())
            && Path::new(&file.path).starts_with(&self.folder)
            && self.paths.holds(&file.path)
    }
}
