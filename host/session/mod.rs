//! What the front ends share: the workspace, the user's folders, the settings in effect, and the
//! way to run a review or rule on a finding.

mod backlog;
mod conduct;
mod consult;
mod patterns;
mod rulings;
mod steering;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

pub use backlog::masked_items;
pub use conduct::{Commission, ModelTerms};
pub use consult::{Consultant, Inquiry};
pub use rulings::Rulings;

use crate::agents::Profiles;
use crate::disk::Files;
use crate::git::Workspace;
use crate::sandbox::Plugins;
use crate::settings::{Layer, Loaded, Risky, Settings, Sources};
use crate::state::events::EVENTS_FILE;
use crate::state::{Cache, Dismissals, History, Project, TrustStore, UserFolders};

pub struct Session {
    /// The current folder.
    pub folder: PathBuf,
    pub workspace: Arc<Workspace>,
    pub user: Option<UserFolders>,
    /// The files of the base, while a pull request is reviewed. They are trusted.
    base: Option<Arc<dyn Files>>,
    /// Where the records go if a pull request has put files in their place, which would otherwise
    /// keep the team's memory from its review.
    shelter: Option<PathBuf>,
}

impl Session {
    pub fn open() -> Result<Self> {
        let folder = std::env::current_dir()
            .and_then(|folder| folder.canonicalize())
            .context("cannot find the current folder")?;
        Self::at(folder)
    }

    /// `folder` is canonical.
    pub fn at(folder: PathBuf) -> Result<Self> {
        Ok(Self {
            workspace: Arc::new(Workspace::around(&folder)?),
            folder,
            user: UserFolders::find(),
            base: None,
            shelter: None,
        })
    }

    /// With `trust`, the repository's risky settings count even if they were never trusted.
    pub fn settings(&self, flags: Layer, trust: bool) -> Result<Loaded> {
        let [claude_file, user_file] = self.own_settings_files();
        let (root, files) = (&self.workspace.root, &*self.steering());
        let sources = Sources { claude_file, user_file, root, files, variable: &variable };
        let loaded = sources.load(flags, |risky: &Risky| {
            trust
                || self.base.is_some()
                || self.trust_store().is_ok_and(|store| store.allows(risky))
        });
        match self.workspace.steering_commit.get() {
            Some(base) => {
                loaded.with_context(|| format!("with the settings of the base, {base:.10}"))
            }
            None => loaded,
        }
    }

    pub fn own_settings_files(&self) -> [Option<PathBuf>; 2] {
        let user = self.user.as_ref();
        [
            user.map(|user| user.home.join(".claude/settings.json")),
            user.map(|user| user.config.join("config.json")),
        ]
    }

    pub fn profiles(&self) -> Result<Profiles> {
        Profiles::find(&self.workspace.root, self.user.as_ref().map(|user| user.home.as_path()))
    }

    pub fn plugins(&self, settings: &Settings) -> Result<Plugins> {
        Plugins::new(settings, &self.workspace.root, &*self.steering(), self.cache("plugins"))
    }

    /// After the user has had the repository's settings edited. What they typed is trusted, but not
    /// what came with the clone. Gives whether all is in effect.
    pub fn trust_own_edit(&self, before: &Loaded) -> Result<bool> {
        let after = self.settings(Layer::new(), true)?;
        let is_trusted = before.is_trusted || self.settings(Layer::new(), false)?.is_trusted;
        if is_trusted && !after.risky.is_empty() {
            self.trust_store()?.allow(&after.risky)?;
        }
        Ok(is_trusted)
    }

    pub fn trust_store(&self) -> Result<TrustStore> {
        let user = self
            .user
            .as_ref()
            .context("there is no home folder to record trust in. Set HOME, or pass `--trust`")?;
        Ok(TrustStore::new(user, self.workspace.main_root()))
    }

    pub fn cache(&self, name: &str) -> Cache {
        let repository =
            self.workspace.repository().ok().map(|repository| repository.root.as_path());
        self.user
            .as_ref()
            .map(|user| Cache::outside(user.cache.join(name), repository))
            .unwrap_or_default()
    }

    pub fn project_name(&self, settings: &Settings) -> String {
        let folder_name = || {
            self.workspace.main_root().file_name().map(|name| name.to_string_lossy().into_owned())
        };
        settings.project.clone().or_else(folder_name).unwrap_or_else(|| "root".into())
    }

    /// A log that cannot be read holds no overturn.
    pub fn history(&self, settings: &Settings, dismissals: &Dismissals) -> History {
        let log = self.project(settings).and_then(|project| project.read(EVENTS_FILE).ok());
        History::from_log(&log.unwrap_or_default()).with(dismissals)
    }

    /// Nothing outside a working tree, where a review leaves no trace.
    pub fn project(&self, settings: &Settings) -> Option<Project> {
        let project = Project::new(self.records_root(), self.project_name(settings));
        let project = self.base.clone().into_iter().fold(project, Project::reading_from);
        self.workspace.is_working_tree().then_some(project)
    }
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}

/// A variable that is set and not empty, trimmed.
pub fn given(name: &str) -> Option<String> {
    variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn is_ci() -> bool {
    let is_on = |value: String| !matches!(value.trim().to_lowercase().as_str(), "" | "0" | "false");
    ["CI", "CLAUDE_CODE_HEADLESS"].into_iter().filter_map(variable).any(is_on)
}
