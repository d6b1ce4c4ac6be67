//! A repository, or a folder outside git, with all that is read from it and kept between saves.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tower_lsp::lsp_types::Url;

use super::Records;
use super::config::Config;
use crate::git::Baseline;
use crate::parallel::lock;
use crate::session::Session;
use crate::settings::Layer;

pub struct Root {
    pub session: Session,
    /// The client's way to it, which may lead through a symbolic link.
    spelling: PathBuf,
    setup: Mutex<Option<Arc<Setup>>>,
}

/// Each part is read again only when its own files change.
pub struct Setup {
    pub config: Arc<Config>,
    pub baseline: Arc<Baseline>,
    pub records: Arc<Records>,
}

impl Root {
    pub(super) fn new(session: Session, spelling: Option<&Path>) -> Self {
        let spelling = spelling.unwrap_or(&session.workspace.root).to_owned();
        Self { session, spelling, setup: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.session.workspace.root
    }

    /// `path` is relative to the root, or absolute.
    pub fn uri(&self, path: impl AsRef<Path>) -> Option<Url> {
        let path = path.as_ref();
        Url::from_file_path(self.spelling.join(path.strip_prefix(self.folder()).unwrap_or(path)))
            .ok()
    }

    /// A repository has appeared between this root and a path below it.
    pub(super) fn was_overtaken(&self, path: &Path) -> bool {
        let is_in_git = self.session.workspace.repository().is_ok();
        let below = path.ancestors().take_while(|folder| folder.starts_with(self.folder()));
        below
            .filter(|folder| !is_in_git || *folder != self.folder())
            .any(|folder| folder.join(".git/HEAD").exists())
    }

    /// The same `Arc` for as long as nothing has changed. `layer` is the editor's settings.
    pub fn setup(&self, layer: &Result<Layer, String>) -> Arc<Setup> {
        let (mut slot, session) = (lock(&self.setup), &self.session);
        let old = slot.as_deref();
        let config = renew(
            old.map(|old| &old.config),
            |config| config.is_current(session, layer),
            || Config::load(session, layer, old.map(|old| &*old.config)),
        );
        let baseline = renew(old.map(|old| &old.baseline), Baseline::is_current, || {
            Baseline::find(&session.workspace)
        });
        let records = renew(
            old.map(|old| &old.records),
            |records| records.is_current(session, &config.settings),
            || Records::load(session, &config.settings),
        );
        let new = Setup { config, baseline, records };
        let is_same =
            |old: &Arc<Setup>| old.checks_as(&new) && Arc::ptr_eq(&old.records, &new.records);
        let setup = slot.take().filter(is_same).unwrap_or_else(|| Arc::new(new));
        slot.insert(setup).clone()
    }
}

impl Setup {
    /// The offline reviewers would say the same under both.
    pub fn checks_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.config, &other.config) && Arc::ptr_eq(&self.baseline, &other.baseline)
    }

    /// Problems that have no file to be shown on.
    pub fn complaints(&self) -> impl Iterator<Item = &str> {
        let fault = self.config.fault.iter().filter(|_| !self.config.is_fault_noted);
        let notices = self.baseline.notices.iter().chain(&self.records.dismissals.notices);
        fault.chain(notices).map(String::as_str)
    }
}

fn renew<T>(
    old: Option<&Arc<T>>,
    is_current: impl Fn(&T) -> bool,
    load: impl FnOnce() -> T,
) -> Arc<T> {
    old.filter(|old| is_current(old)).cloned().unwrap_or_else(|| Arc::new(load()))
}
