//! Settings, their layers, and which of them a repository may not set until it is trusted.

mod edit;
mod environment;
mod json;
mod layer;
mod load;
mod models;
mod offline;
mod sync;
mod trust;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use edit::{edit_repository_file, put_in_list};
pub use json::read_json;
pub use layer::{Layer, line_of, parse as parse_layer, to_settings};
pub use load::{Loaded, REPOSITORY_FILE, Sources};
pub use models::{ClassifierKind, Endpoint, MaxMode, ModelSetting, Provider, Tier};
pub use offline::{Grades, LinterSetting, PathSet, RuleSetting};
pub use sync::{DEFAULT_BRANCH, Strategy, SyncSetting};
pub use trust::Risky;

use crate::finding::FailOn;

/// The settings of squad-host.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Lets an editor complete and check this file.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The name that reviews are filed under. By default, the main working tree's folder name.
    pub project: Option<String>,
    /// Files to list as `ignored` and not read, in the syntax of `.gitignore`.
    pub ignore: Vec<String>,
    /// The least severity that makes the exit code 1.
    pub fail_on: FailOn,
    /// Turns offline findings off or re-grades them. Of the entries that apply, the last decides.
    pub rules: Vec<RuleSetting>,
    /// Linters to run as reviewers, by name. From a repository, this needs trust.
    pub linters: BTreeMap<String, LinterSetting>,
    /// WASM components to load. From a repository, this needs trust.
    pub plugins: Vec<PluginSetting>,
    /// How long one call of a plugin may take. It gets as much again for each MiB that it is given.
    #[schemars(range(min = 0.1, max = 600))]
    pub plugin_timeout_seconds: f64,
    /// The providers to call, in order. With none, no model is used. From a repository, this and
    /// all other settings that name a model, an endpoint or a command need trust.
    pub providers: Vec<Provider>,
    /// `[PROVIDER/]ID` or a tier, for every agent.
    pub model: Option<String>,
    /// The same for single agents, by file name or reviewer. It is stronger than `model`.
    pub agent_models: BTreeMap<String, String>,
    /// Adds to the catalogue or corrects it, by id.
    pub models: BTreeMap<String, ModelSetting>,
    pub endpoints: BTreeMap<Provider, Endpoint>,
    /// The shell command of the provider `command`: prompt on stdin, reply on stdout.
    pub command: Option<String>,
    pub classifier: ClassifierKind,
    pub classifier_model: String,
    /// `thin` lowers each change that would get a full review. Deep is never lowered.
    pub max_mode: MaxMode,
    /// The budget of one review. A repository needs trust to raise it.
    pub max_cost_usd: f64,
    /// Models review each file that is saved in an editor. From a repository, this needs trust.
    pub review_on_save: bool,
    /// The budget of all of a day's reviews on save. A repository needs trust to raise it.
    pub daily_cost_usd: f64,
    /// The budget for models that have no price. A repository needs trust to raise it.
    pub max_tokens: u64,
    /// A chunk that needs a larger prompt is sent as several.
    #[schemars(range(min = 4000))]
    pub max_request_tokens: u32,
    /// Requests in flight at once. By default 32, or 16 if a provider is a program.
    #[schemars(range(min = 1, max = 256))]
    pub jobs: Option<usize>,
    #[schemars(range(min = 0.1, max = 86400))]
    pub request_timeout_seconds: f64,
    /// A shell command that must succeed after a fix of `--fix`. From a repository, this needs trust.
    pub validate: Option<String>,
    #[schemars(range(min = 0.1, max = 86400))]
    pub validate_timeout_seconds: f64,
    /// A section of an agent has drifted if its similarity to its reference is below this.
    #[schemars(range(max = 100))]
    pub drift_threshold: u8,
    /// Where `squad-host sync` shares memory. From a repository, this needs trust.
    pub sync: SyncSetting,
    pub backlog: BacklogSetting,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BacklogSetting {
    /// Pushes to GitHub Issues after each change. From a repository, this needs trust.
    pub github: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PluginSetting {
    /// What its findings and errors are credited to.
    pub name: String,
    pub role: Role,
    /// Relative to the repository root, or in the user's settings to their folder.
    pub path: PathBuf,
    /// The SHA-256 of the file, in hexadecimal.
    pub sha256: String,
}

// A classifier, chunker or drift plugin replaces the built-in one. A reviewer joins the others, and
// an adapter serves the provider `plugin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Classifier,
    Chunker,
    Reviewer,
    Adapter,
    Drift,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Classifier => "classifier",
            Self::Chunker => "chunker",
            Self::Reviewer => "reviewer",
            Self::Adapter => "adapter",
            Self::Drift => "drift",
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            schema: None,
            project: None,
            ignore: Vec::new(),
            fail_on: FailOn::default(),
            rules: Vec::new(),
            linters: BTreeMap::new(),
            plugins: Vec::new(),
            plugin_timeout_seconds: 10.0,
            providers: Vec::new(),
            model: None,
            agent_models: BTreeMap::new(),
            models: BTreeMap::new(),
            endpoints: BTreeMap::new(),
            command: None,
            classifier: ClassifierKind::Rules,
            classifier_model: "claude-haiku-4-5".into(),
            max_mode: MaxMode::default(),
            max_cost_usd: 2.0,
            review_on_save: false,
            daily_cost_usd: 1.0,
            max_tokens: 1_000_000,
            max_request_tokens: 100_000,
            jobs: None,
            request_timeout_seconds: 600.0,
            validate: None,
            validate_timeout_seconds: 600.0,
            drift_threshold: 70,
            sync: SyncSetting::default(),
            backlog: BacklogSetting::default(),
        }
    }
}

impl Settings {
    pub fn names_models(&self) -> bool {
        !self.providers.is_empty() || self.model.is_some()
    }

    /// Says whether the `ignore` setting names a path.
    pub fn ignorer(&self) -> Result<impl Fn(&str) -> bool + Send + Sync + use<>> {
        let ignored = PathSet::new(&self.ignore).context("`ignore`")?;
        // The file that says what is ignored cannot hide its own edits.
        Ok(move |path: &str| path != REPOSITORY_FILE && ignored.holds(path))
    }

    /// What the types alone cannot check.
    fn check(&self) -> Result<()> {
        let is_folder_name = |name: &str| {
            !matches!(name.trim(), "" | "." | "..")
                && !name.contains(|c: char| matches!(c, '/' | '\\') || c.is_control())
        };
        ensure!(
            self.project.as_deref().is_none_or(is_folder_name),
            "`project` must be usable as a folder name"
        );
        ensure!(
            (0.1..=600.0).contains(&self.plugin_timeout_seconds),
            "`plugin_timeout_seconds` must be from 0.1 to 600"
        );
        ensure!(self.max_cost_usd >= 0.0, "`max_cost_usd` cannot be negative");
        ensure!(self.daily_cost_usd >= 0.0, "`daily_cost_usd` cannot be negative");
        ensure!(self.max_request_tokens >= 4000, "`max_request_tokens` must be at least 4000");
        ensure!(self.drift_threshold <= 100, "`drift_threshold` must be from 0 to 100");
        ensure!(
            self.jobs.is_none_or(|jobs| (1..=256).contains(&jobs)),
            "`jobs` must be from 1 to 256"
        );
        for (key, seconds) in [
            ("request_timeout_seconds", self.request_timeout_seconds),
            ("validate_timeout_seconds", self.validate_timeout_seconds),
        ] {
            ensure!((0.1..=86400.0).contains(&seconds), "`{key}` must be from 0.1 to 86400");
        }
        self.linters.iter().try_for_each(|(name, linter)| linter.validate(name))?;
        self.sync.check()?;
        Grades::new(&self.rules)?;
        self.ignorer().map(drop)
    }
}
