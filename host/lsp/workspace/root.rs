//! A repository, or a folder outside git, with all that is read from it and kept between saves.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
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
    reading_records: Mutex<()>,
}

/// Each part is read again only when its own files change.
pub struct Setup {
    /// Higher in a later one.
    pub serial: u64,
    pub config: Arc<Config>,
    pub baseline: Arc<Baseline>,
    pub records: Arc<Records>,
}

impl Root {
    pub(super) fn new(session: Session, spelling: Option<&Path>) -> Self {
        let spelling = spelling.unwrap_or(&session.workspace.root).to_owned();
        Self { session, spelling, setup: Mutex::default(), reading_records: Mutex::default() }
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

    /// The same `Arc` for as long as nothing has changed. `layer` is the editor's settings.
    pub fn setup(&self, layer: &Result<Layer, String>) -> Arc<Setup> {
        let _one_reader = lock(&self.reading_records);
        let now = self.setup_for_checks(layer);
        if now.records.is_current(&self.session, &now.config.settings) {
            return now;
        }
        let records = Arc::new(Records::load(&self.session, &now.config.settings));
        let mut slot = lock(&self.setup);
        let Setup { config, baseline, .. } = slot.as_deref().unwrap_or(&now);
        let new = Setup::new(config.clone(), baseline.clone(), records);
        slot.insert(new).clone()
    }

    /// With the records as they were last read, so that a save does not wait for a long log.
    pub fn setup_for_checks(&self, layer: &Result<Layer, String>) -> Arc<Setup> {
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
            |_| true,
            || Records::load(session, &config.settings),
        );
        let new = Setup::new(config, baseline, records);
        let setup = slot.take().filter(|old| old.checks_as(&new)).unwrap_or(new);
        slot.insert(setup).clone()
    }
}

impl Setup {
    fn new(config: Arc<Config>, baseline: Arc<Baseline>, records: Arc<Records>) -> Arc<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self { serial: MADE.fetch_add(1, Ordering::Relaxed), config, baseline, records })
    }

    /// The offline reviewers would say the same under both.
    pub fn checks_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.config, &other.config) && Arc::ptr_eq(&self.baseline, &other.baseline)
    }

    /// Problems that have no file to be shown on.
    pub fn complaints(&self) -> impl Iterator<Item = &str> {
        let fault = self.config.fault.iter().filter(|_| !self.config.is_fault_noted);
        let notices = self.baseline.notices().iter().chain(&self.records.dismissals.notices);
        fault.chain(notices).chain(&self.records.backlog_fault).map(String::as_str)
    }
}

fn renew<T>(
    old: Option<&Arc<T>>,
    is_current: impl Fn(&T) -> bool,
    load: impl FnOnce() -> T,
) -> Arc<T> {
    old.filter(|old| is_current(old)).cloned().unwrap_or_else(|| Arc::new(load()))
}
