//! The files of a commit, read as those of a folder are.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path};
use std::sync::{Arc, Mutex};

use super::Workspace;
use super::objects::Header;
use crate::disk::{self, Files};
use crate::parallel::lock;

const FOLDER: &str = "40000";
const SYMLINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// By name, the mode and id of each entry.
type Listing = BTreeMap<String, (String, String)>;

pub struct CommitFiles {
    workspace: Arc<Workspace>,
    commit: String,
    /// By the name of the tree.
    listings: Mutex<BTreeMap<String, Arc<Listing>>>,
}

impl CommitFiles {
    pub fn new(workspace: &Arc<Workspace>, commit: &str) -> Self {
        Self { workspace: workspace.clone(), commit: commit.into(), listings: Mutex::default() }
    }

    pub fn holds(&self, relative: &Path) -> bool {
        self.find(relative).is_ok_and(|found| found.is_some_and(|(mode, _)| mode != FOLDER))
    }

    /// Its mode and id.
    fn find(&self, relative: &Path) -> io::Result<Option<(String, String)>> {
        let mut found = (FOLDER.to_owned(), format!("{}^{{tree}}", self.commit));
        for part in relative.components().filter(|part| *part != Component::CurDir) {
            if found.0 != FOLDER {
                return Ok(None);
            }
            match self.listing(&found.1)?.get(&*part.as_os_str().to_string_lossy()) {
                Some((mode, _)) if mode == SYMLINK => return Err(disk::behind_link()),
                Some(entry) => found = entry.clone(),
                None => return Ok(None),
            }
        }
        Ok(Some(found).filter(|(mode, _)| mode != SUBMODULE))
    }

    /// A tree is a run of `MODE NAME\0`, each followed by an id in raw bytes.
    fn listing(&self, tree: &str) -> io::Result<Arc<Listing>> {
        if let Some(known) = lock(&self.listings).get(tree) {
            return Ok(known.clone());
        }
        let read = |header: Header, body: &mut dyn Read| {
            let mut bytes = Vec::new();
            body.read_to_end(&mut bytes)?;
            let (mut rest, mut listing) = (&bytes[..], Listing::new());
            while let Some(end) = memchr::memchr(0, rest)
                && let Some((id, after)) = rest[end + 1..].split_at_checked(header.id.len() / 2)
                && let Some((mode, name)) = String::from_utf8_lossy(&rest[..end]).split_once(' ')
            {
                let id = id.iter().map(|byte| format!("{byte:02x}")).collect();
                listing.insert(name.into(), (mode.trim_start_matches('0').into(), id));
                rest = after;
            }
            Ok(Arc::new(listing))
        };
        let listing = self.object(tree, read)?;
        lock(&self.listings).insert(tree.to_owned(), listing.clone());
        Ok(listing)
    }

    fn object<T>(
        &self,
        name: &str,
        read: impl FnOnce(Header, &mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        let object = self.workspace.repository().and_then(|git| git.object(name, read));
        object
            .map_err(|error| io::Error::other(error.root_cause().to_string()))?
            .ok_or_else(|| io::Error::other(format!("git does not have the object {name}")))
    }
}

impl Files for CommitFiles {
    fn read(&self, relative: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
        match self.find(relative)? {
            Some((mode, _)) if mode == FOLDER => Err(io::Error::other("it is a folder")),
            Some((_, id)) => self.object(&id, |_, body| disk::read_limited(body, limit)).map(Some),
            None => Ok(None),
        }
    }

    fn list(&self, relative: &Path) -> io::Result<Vec<String>> {
        match self.find(relative)? {
            Some((mode, id)) if mode == FOLDER => Ok(self.listing(&id)?.keys().cloned().collect()),
            _ => Ok(Vec::new()),
        }
    }
}
