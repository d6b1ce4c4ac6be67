//! Where parcels are kept. A store is only ever listed, read and added to.

mod bucket;

use anyhow::{Context, Result};

use super::parcel::{self, Object, PARCEL_BYTES};
use crate::git::{Login, Shelf};
use crate::session::Session;
use crate::settings::{Strategy, SyncSetting};
use bucket::Bucket;

pub(super) trait Store {
    /// Every object of the project whose name could be a parcel's.
    fn objects(&mut self) -> Result<Vec<Object>>;

    fn add(&mut self, objects: &[Object]) -> Result<()>;
}

pub(super) fn open<'a>(
    session: &Session,
    setting: &SyncSetting,
    project: &str,
    login: Option<Login<'a>>,
) -> Result<Box<dyn Store + 'a>> {
    let remote = setting.remote.as_deref().context("there is no remote")?;
    let cache = session.cache("sync");
    Ok(match setting.strategy_in_effect() {
        Strategy::S3 => Box::new(Bucket::s3(remote, project, cache)?),
        Strategy::Http => Box::new(Bucket::webdav(remote, project, cache)?),
        Strategy::Git => {
            let url = session.workspace.repository()?.url_of(remote);
            let home = session.cache("sync-git");
            Box::new(Shelf::open(home.folder(), url, setting.branch(), project, login)?)
        }
    })
}

impl Store for Shelf<'_> {
    fn objects(&mut self) -> Result<Vec<Object>> {
        self.files(parcel::is_name, PARCEL_BYTES)
    }

    fn add(&mut self, objects: &[Object]) -> Result<()> {
        self.add_files(objects)
    }
}
