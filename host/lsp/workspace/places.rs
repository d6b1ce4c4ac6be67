//! From a client's URI to a path in a repository, and back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tower_lsp::lsp_types::Url;

use super::Root;
use crate::change::{decode, limits};
use crate::disk;
use crate::git::absolute;
use crate::parallel::lock;
use crate::session::Session;
use crate::syntax::Language;

/// How long a root outlives its last document, so that browsing does not load it again and again.
const LINGER: Duration = Duration::from_secs(300);
/// Each folder on the way is looked at, again and again.
const MOST_SEGMENTS: usize = 500;

pub struct Place {
    pub root: Arc<Root>,
    /// With no symbolic link in it. Nothing for a buffer that is not a file.
    pub file: Option<PathBuf>,
    pub relative: PathBuf,
    /// `relative`, as findings name it.
    pub path: String,
    /// The nearest `.git` above it, when it was looked up.
    git_entry: Option<PathBuf>,
}

/// A workspace folder's root, and the nearest `.git` when that was looked up.
type FolderRoot = (Option<Arc<Root>>, Option<PathBuf>);

/// A root, and when it was last in use.
type InUse = (Arc<Root>, Instant);

#[derive(Default)]
pub struct Places {
    /// The workspace folders, as the client spells them.
    folders: Mutex<Vec<PathBuf>>,
    /// Those that have been looked up, so that watching them starts no process.
    folder_roots: Mutex<HashMap<PathBuf, FolderRoot>>,
    /// By folder and by whether that is in git.
    roots: Mutex<HashMap<(PathBuf, bool), InUse>>,
}

impl Places {
    pub fn change_folders(
        &self,
        added: impl IntoIterator<Item = Url>,
        removed: impl IntoIterator<Item = Url>,
    ) {
        let mut folders = lock(&self.folders);
        for folder in removed.into_iter().filter_map(|uri| file_of(&uri)) {
            folders.retain(|other| *other != folder);
            lock(&self.folder_roots).remove(&folder);
        }
        for folder in added.into_iter().filter_map(|uri| file_of(&uri)) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
    }

    /// The root of each workspace folder that can be read.
    pub fn folder_roots(&self) -> Vec<Arc<Root>> {
        let folders = lock(&self.folders).clone();
        let root = |folder: PathBuf| {
            let known = lock(&self.folder_roots).get(&folder).cloned();
            let git_entry = git_entry(&folder);
            known.filter(|(_, then)| *then == git_entry).map(|(root, _)| root).unwrap_or_else(
                || {
                    let root = self.root_around(&folder, &real(&folder)).ok();
                    lock(&self.folder_roots).insert(folder, (root.clone(), git_entry));
                    root
                },
            )
        };
        folders.into_iter().filter_map(root).collect()
    }

    /// The file is part of a project, and not just any that the user happens to edit.
    pub fn is_in_project(&self, Place { root, .. }: &Place) -> bool {
        root.session.workspace.is_working_tree()
            || lock(&self.folders).iter().any(|folder| real(folder) == root.folder())
    }

    /// Forgets those that have long been out of use.
    pub fn roots(&self) -> Vec<Arc<Root>> {
        let mut roots = lock(&self.roots);
        roots.retain(|_, (root, used)| {
            if Arc::strong_count(root) > 1 {
                *used = Instant::now();
            }
            used.elapsed() < LINGER
        });
        roots.values().map(|(root, _)| root.clone()).collect()
    }

    /// Blocks while it asks git. A buffer that is no file takes the first folder's settings.
    pub fn find(&self, uri: &Url, language_id: &str) -> Result<Arc<Place>> {
        let Some(spelled) = file_of(uri) else {
            let root = match self.folder_roots().into_iter().next() {
                Some(root) => root,
                None => self.share(Session::open()?, None),
            };
            let path = unsaved_name(uri, language_id);
            return Ok(Arc::new(Place {
                root,
                file: None,
                relative: path.clone().into(),
                path,
                git_entry: None,
            }));
        };
        ensure!(spelled.iter().count() <= MOST_SEGMENTS, "it is over {MOST_SEGMENTS} folders deep");
        let file = real(&spelled);
        let root = self.root_around(&spelled, &file)?;
        let relative = file.strip_prefix(root.folder()).context("it is outside its repository")?;
        Ok(Place::in_root(&root, relative))
    }

    fn root_around(&self, spelled: &Path, real_path: &Path) -> Result<Arc<Root>> {
        let folder = real_path.ancestors().find(|folder| folder.is_dir());
        let mut session =
            Session::at(folder.context("it is in no folder that exists")?.to_owned())?;
        if session.workspace.repository().is_err() {
            let folders = lock(&self.folders).iter().map(|folder| real(folder)).collect::<Vec<_>>();
            let around = folders.into_iter().filter(|folder| session.folder.starts_with(folder));
            if let Some(folder) = around.max().filter(|folder| *folder != session.folder) {
                session = Session::at(folder)?;
            }
        }
        let spelling = spelled.ancestors().find(|folder| real(folder) == session.workspace.root);
        Ok(self.share(session, spelling))
    }

    fn share(&self, session: Session, spelling: Option<&Path>) -> Arc<Root> {
        let key = (session.workspace.root.clone(), session.workspace.repository().is_ok());
        let mut roots = lock(&self.roots);
        let new = || (Arc::new(Root::new(session, spelling)), Instant::now());
        roots.entry(key).or_insert_with(new).0.clone()
    }
}

impl Place {
    pub fn in_root(root: &Arc<Root>, relative: &Path) -> Arc<Self> {
        Arc::new(Self {
            root: root.clone(),
            git_entry: git_entry(&root.folder().join(relative)),
            file: Some(root.folder().join(relative)),
            relative: relative.to_owned(),
            path: disk::report_name(relative),
        })
    }

    /// It has to be looked up again, as after `git init`.
    pub fn is_outdated(&self) -> bool {
        self.file.as_ref().is_some_and(|file| git_entry(file) != self.git_entry)
    }
}

/// Empty if it cannot be read. An absolute `file` is the user's own, and may be a link.
pub fn saved_text(root: &Path, file: &Path) -> String {
    let bytes = match file.is_absolute() {
        true => disk::read_own(file, limits::FILE_BYTES),
        false => disk::read(root, file, limits::FILE_BYTES),
    };
    decode(&bytes.ok().flatten().unwrap_or_default()).into_owned()
}

fn git_entry(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .map(|folder| folder.join(".git"))
        .find(|entry| entry.is_file() || entry.join("HEAD").exists())
}

fn file_of(uri: &Url) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?
}

/// Resolves the links in as much of a path as exists.
fn real(path: &Path) -> PathBuf {
    let resolved =
        |start: &Path| Some(absolute(&start.canonicalize().ok()?, path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned())
}

/// The URI's last segment, with an extension by which the buffer's language is known.
fn unsaved_name(uri: &Url, language_id: &str) -> String {
    let name = uri.path().rsplit(['/', '\\']).next().unwrap_or_default().trim_matches('.');
    let name = if name.is_empty() { "untitled" } else { name };
    let language = match language_id {
        "javascriptreact" => "javascript",
        "typescriptreact" => "tsx",
        "shellscript" | "sh" => "bash",
        "cs" => "csharp",
        other => other,
    };
    match Language::extension_of(language).filter(|_| Language::of(name).is_none()) {
        Some(extension) => format!("{name}.{extension}"),
        None => name.to_owned(),
    }
}
