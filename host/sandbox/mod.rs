//! Runs plugins. Data goes in and checked data comes out; nothing else knows of wasmtime.

mod adapter;
mod bindings;
mod call;
mod chunker;
mod classifier;
mod engine;
mod imports;
mod plugin;
mod records;
mod repo;
mod reviewer;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

pub use adapter::{
    Adapter, Effort, Failure, FailureKind, HttpRequest, HttpResponse, ProgramOutput, ProgramRun,
    Prompt, Request, Response, Target, Usage,
};
pub use chunker::{Chunk, ChunkPlan, Chunker, Strategy};
pub use classifier::{Classifier, Route};
pub use repo::Repo;
pub use reviewer::Reviewer;

use crate::settings::{PluginSetting, Role, Settings};
use crate::state::Cache;
use crate::syntax::{RuleCache, TeamRule};
use crate::{digest, disk};
use engine::Sandbox;
use plugin::Plugin;

const COMPONENT_LIMIT: usize = 128 << 20;

macro_rules! built_in {
    ($sandbox:expr, $name:literal) => {
        Plugin::new(
            $sandbox,
            $name,
            Cow::Borrowed(include_bytes!(concat!("../../plugins/dist/", $name, ".wasm"))),
        )
    };
}

/// The plugins of a review. None is compiled until it is called.
pub struct Plugins {
    pub classifier: Classifier,
    pub chunker: Chunker,
    pub adapter: Adapter,
    /// The built-in `secrets` comes first.
    pub reviewers: Vec<Reviewer>,
    pub rules: Arc<Rulebook>,
}

/// The ast-grep rules that all reviewers share.
#[derive(Default)]
pub struct Rulebook {
    cache: RuleCache,
    pub team: Vec<TeamRule>,
}

impl Plugins {
    /// Without the team's rules, and without the plugins that `settings` names.
    pub fn built_in(settings: &Settings, cache: Cache) -> Self {
        Self::of(&sandbox(settings, cache), Rulebook::default())
    }

    fn of(sandbox: &Arc<Sandbox>, rules: Rulebook) -> Self {
        let rules = &Arc::new(rules);
        Self {
            classifier: Classifier(built_in!(sandbox, "classifier")),
            adapter: Adapter(built_in!(sandbox, "adapters")),
            chunker: Chunker(built_in!(sandbox, "chunker")),
            reviewers: vec![
                Reviewer::new(built_in!(sandbox, "secrets"), rules, true),
                Reviewer::new(built_in!(sandbox, "rules"), rules, true),
                Reviewer::new(built_in!(sandbox, "impact"), rules, false),
            ],
            rules: rules.clone(),
        }
    }

    /// The built-in plugins, and those that `settings` names.
    pub fn new(settings: &Settings, root: &Path, cache: Cache) -> Result<Self> {
        let (sandbox, cache) = (&sandbox(settings, cache), RuleCache::default());
        let mut plugins =
            Self::of(sandbox, Rulebook { team: TeamRule::load_all(root, &cache)?, cache });
        let rules = &plugins.rules.clone();
        for setting in &settings.plugins {
            let name = &setting.name;
            let bytes =
                Cow::Owned(read_pinned(setting, root).with_context(|| format!("plugin `{name}`"))?);
            match setting.role {
                Role::Classifier => {
                    plugins.classifier = Classifier(Plugin::new(sandbox, name, bytes))
                }
                Role::Chunker => plugins.chunker = Chunker(Plugin::new(sandbox, name, bytes)),
                Role::Reviewer
                    if plugins.reviewers.iter().any(|reviewer| reviewer.name() == name) =>
                {
                    bail!("two reviewers are named `{name}`. Rename the one in `plugins`")
                }
                Role::Reviewer => plugins.reviewers.push(Reviewer::new(
                    Plugin::new(sandbox, name, bytes),
                    rules,
                    false,
                )),
            }
        }
        Ok(plugins)
    }

    /// The reviewer that masking relies on. No setting can replace it.
    pub fn secrets(&self) -> &Reviewer {
        &self.reviewers[0]
    }
}

fn sandbox(settings: &Settings, cache: Cache) -> Arc<Sandbox> {
    Arc::new(Sandbox::new(cache, Duration::from_secs_f64(settings.plugin_timeout_seconds)))
}

fn read_pinned(setting: &PluginSetting, root: &Path) -> Result<Vec<u8>> {
    let bytes = match setting.path.strip_prefix(root) {
        Ok(relative) => disk::read(root, relative, COMPONENT_LIMIT),
        Err(_) => disk::read_own(&setting.path, COMPONENT_LIMIT),
    };
    let path = setting.path.display();
    let bytes = bytes
        .with_context(|| format!("cannot read {path}"))?
        .with_context(|| format!("{path} does not exist"))?;
    let actual = digest::of(&bytes);
    if !actual.eq_ignore_ascii_case(setting.sha256.trim()) {
        bail!(
            "{path} has the SHA-256 {actual}, but the settings pin {}. If you meant to change it, update `sha256`",
            setting.sha256
        );
    }
    Ok(bytes)
}
