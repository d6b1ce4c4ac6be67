//! Runs plugins. Data goes in and checked data comes out; nothing else knows of wasmtime.

mod adapter;
mod bindings;
mod call;
mod chunker;
mod classifier;
mod drift;
mod engine;
#[cfg(feature = "extism")]
mod extism;
mod format;
mod imports;
mod linter;
mod plugin;
mod records;
mod repo;
mod reviewer;
mod rulebook;
mod sketch;
mod wasi;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use adapter::{
    Adapter, Effort, Failure, FailureKind, HttpRequest, HttpResponse, ProgramOutput, ProgramRun,
    Prompt, Reply, Request, Response, Target, Usage, Work,
};
pub use chunker::{Chunk, ChunkPlan, Chunker, Strategy};
pub use classifier::{Classifier, Route};
pub use drift::{
    Comparer, Document as DriftDocument, Edit as SectionEdit, Section as ComparedSection,
    Status as SectionStatus,
};
pub use format::{Format, wrap};
pub use linter::{Diagnostic, Level as LintLevel, LinterFormats, Point, Unit};
pub use repo::Repo;
pub use reviewer::Reviewer;
pub use rulebook::{Rule, Rulebook};

use crate::digest;
use crate::disk::{self, Files};
use crate::settings::{Grades, PluginSetting, Role, Settings};
use crate::state::Cache;
use crate::syntax::{RuleCache, TeamRule};
use engine::Sandbox;
use plugin::Plugin;

pub const COMPONENT_LIMIT: usize = 128 << 20;
/// Each name, with its world.
pub const BUILT_IN: [(&str, &str); 8] = [
    ("classifier", "classifier"),
    ("chunker", "chunker"),
    ("secrets", "reviewer"),
    ("rules", "reviewer"),
    ("impact", "reviewer"),
    ("adapters", "adapter"),
    ("linters", "linter"),
    ("drift", "drift"),
];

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
    pub linter_formats: LinterFormats,
    pub drift: Comparer,
    /// The built-in `secrets` comes first.
    pub reviewers: Vec<Reviewer>,
    pub rules: Arc<Rulebook>,
    sandbox: Arc<Sandbox>,
}

impl Plugins {
    /// Without the team's rules, and without the plugins that `settings` names.
    pub fn built_in(settings: &Settings, cache: Cache) -> Self {
        let grades = Grades::new(&settings.rules).expect("the settings were validated");
        Self::with_rules(settings, cache, Rulebook { grades, ..Rulebook::default() })
    }

    /// The built-in plugins, and those that `settings` names.
    pub fn new(settings: &Settings, root: &Path, files: &dyn Files, cache: Cache) -> Result<Self> {
        let (compiled, grades) = (RuleCache::default(), Grades::new(&settings.rules)?);
        let rules =
            Rulebook { team: TeamRule::load_all(files, &compiled)?, cache: compiled, grades };
        let mut plugins = Self::with_rules(settings, cache, rules);
        for setting in &settings.plugins {
            plugins.add(&setting.name, setting.role, read_pinned(setting, root, files)?)?;
        }
        Ok(plugins)
    }

    /// Fails unless the plugin can be loaded.
    pub fn verify(
        settings: &Settings,
        own: &PluginSetting,
        root: &Path,
        cache: Cache,
    ) -> Result<()> {
        Self::try_out(
            settings,
            &own.name,
            Some(own.role),
            &read_pinned(own, root, &root.to_owned())?,
            cache,
        )
        .map(drop)
    }

    /// The same for one that is in no settings yet. Gives its role.
    pub fn try_out(
        settings: &Settings,
        name: &str,
        role: Option<Role>,
        wasm: &[u8],
        cache: Cache,
    ) -> Result<Role> {
        let mut plugins = Self::built_in(settings, cache);
        let role = match role {
            Some(role) => role,
            None if Format::of(wasm)? == Format::Extism => bail!("an Extism module needs `--role`"),
            None => format::role_of(&plugins.sandbox.compile(wasm)?)?,
        };
        plugins.add(name, role, wasm.to_vec())?;
        match role {
            Role::Adapter => plugins.adapter.own.as_ref().expect("it was added").verify(),
            Role::Chunker => plugins.chunker.0.verify(),
            Role::Classifier => plugins.classifier.0.verify(),
            Role::Drift => plugins.drift.0.verify(),
            Role::Reviewer => plugins.reviewers.last().expect("it was added").plugin.verify(),
        }?;
        Ok(role)
    }

    /// Loads the reviewers ahead of their first call, for as long as they may be needed. A failure
    /// is told by that call.
    pub fn load_reviewers(&self, may_be_needed: impl Fn() -> bool) {
        let needed = self.reviewers.iter().take_while(|_| may_be_needed());
        needed.for_each(|reviewer| _ = reviewer.plugin.verify());
    }

    /// The reviewer that masking relies on. No setting can replace it.
    pub fn secrets(&self) -> &Reviewer {
        &self.reviewers[0]
    }

    pub fn reviewer(&self, name: &str) -> Option<&Reviewer> {
        self.reviewers.iter().find(|reviewer| reviewer.name() == name)
    }

    /// Whether that is the name of a reviewer that reads only the file under review.
    pub fn is_local(&self, name: &str) -> bool {
        self.reviewer(name).is_some_and(|reviewer| reviewer.is_local)
    }

    fn with_rules(settings: &Settings, cache: Cache, rules: Rulebook) -> Self {
        let timeout = Duration::from_secs_f64(settings.plugin_timeout_seconds);
        let (sandbox, rules) = (&Arc::new(Sandbox::new(cache, timeout)), &Arc::new(rules));
        Self {
            classifier: Classifier(built_in!(sandbox, "classifier")),
            chunker: Chunker(built_in!(sandbox, "chunker")),
            adapter: Adapter { built_in: built_in!(sandbox, "adapters"), own: None },
            linter_formats: LinterFormats(built_in!(sandbox, "linters")),
            drift: Comparer(built_in!(sandbox, "drift")),
            reviewers: vec![
                Reviewer::new(built_in!(sandbox, "secrets"), rules, true),
                Reviewer::new(built_in!(sandbox, "rules"), rules, true),
                Reviewer::new(built_in!(sandbox, "impact"), rules, false),
            ],
            rules: rules.clone(),
            sandbox: sandbox.clone(),
        }
    }

    fn add(&mut self, name: &str, role: Role, wasm: Vec<u8>) -> Result<()> {
        let (sandbox, wasm) = (&self.sandbox, Cow::Owned(wasm));
        match role {
            Role::Adapter => self.adapter.own = Some(Plugin::new(sandbox, name, wasm)),
            Role::Chunker => self.chunker = Chunker(Plugin::new(sandbox, name, wasm)),
            Role::Classifier => self.classifier = Classifier(Plugin::new(sandbox, name, wasm)),
            Role::Drift => self.drift = Comparer(Plugin::new(sandbox, name, wasm)),
            Role::Reviewer => {
                let is_new = self.reviewer(name).is_none();
                ensure!(is_new, "two reviewers are named `{name}`. Rename the one in `plugins`");
                self.reviewers.push(Reviewer::new(
                    Plugin::new(sandbox, name, wasm),
                    &self.rules,
                    false,
                ));
            }
        }
        Ok(())
    }
}

fn read_pinned(
    PluginSetting { name, path, sha256, .. }: &PluginSetting,
    root: &Path,
    files: &dyn Files,
) -> Result<Vec<u8>> {
    let (bytes, path) = match path.strip_prefix(root) {
        Ok(relative) => (files.read(relative, COMPONENT_LIMIT), relative.display()),
        Err(_) => (disk::read_own(path, COMPONENT_LIMIT), path.display()),
    };
    let bytes = bytes
        .with_context(|| format!("plugin `{name}`: cannot read {path}"))?
        .with_context(|| format!("plugin `{name}`: {path} does not exist"))?;
    let actual = digest::of(&bytes);
    ensure!(
        actual.eq_ignore_ascii_case(sha256.trim()),
        "plugin `{name}`: {path} has the SHA-256 {actual}, but the settings pin {sha256}. If you meant to \
         change it, update `sha256` or run `squad-host plugin add` again"
    );
    Ok(bytes)
}
