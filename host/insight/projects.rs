//! Finds the folders `.review-squad/<project>/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::disk::{self, Found};
use crate::parallel::lock;
use crate::session::Session;
use crate::state::{DISMISSALS_FOLDER, Project, STATE_FOLDER};

/// Dependencies, build output and the system's own. Hidden folders are skipped too.
const SKIPPED: &str = "AppData Library Pods __pycache__ bower_components build dist node_modules obj \
    out site-packages target third_party vendor venv";

/// What only a repository that uses the squad has.
const MARKS: [&str; 2] = [STATE_FOLDER, ".squad"];

/// Those below `roots`, or with none, those of the current and the known repositories.
pub fn below_or_known(session: &Session, roots: &[PathBuf]) -> Result<Vec<Project>> {
    Ok(projects(if roots.is_empty() { known(session) } else { below(roots)? }))
}

/// The same, but with no `roots` the home folder is searched too.
pub fn below_or_at_home(session: &Session, roots: &[PathBuf]) -> Result<Vec<Project>> {
    let home = session.user.as_ref().filter(|user| roots.is_empty() && user.home.is_dir());
    let Some(user) = home else { return below_or_known(session, roots) };
    Ok(projects(&below(std::slice::from_ref(&user.home))? | &known(session)))
}

fn known(session: &Session) -> BTreeSet<PathBuf> {
    let known = session.user.iter().flat_map(|user| user.known_repositories());
    known.chain([session.workspace.main_root().to_owned()]).collect()
}

/// The folders that hold one of `MARKS`. No link is followed, other than a root.
fn below(roots: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let found = Mutex::new(BTreeSet::new());
    for root in roots {
        let folder =
            root.canonicalize().with_context(|| format!("cannot search {}", root.display()))?;
        ensure!(folder.is_dir(), "cannot search {}: it is not a folder", root.display());
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(false).filter_entry(is_searched).build_parallel().run(|| {
            Box::new(|entry| match entry {
                Ok(entry) if MARKS.iter().any(|mark| entry.file_name() == *mark) => {
                    lock(&found).extend(entry.path().parent().map(Path::to_owned));
                    WalkState::Skip
                }
                _ => WalkState::Continue,
            })
        });
    }
    Ok(std::mem::take(&mut lock(&found)))
}

/// A repository of the user's may happen to be named `build`.
fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_skipped = name.starts_with('.') || SKIPPED.split(' ').any(|skipped| skipped == name);
    entry.file_type().is_some_and(|kind| kind.is_dir())
        && (MARKS.contains(&&*name) || !is_skipped || entry.path().join(".git").exists())
}

/// Sorted by repository. Two clones of one project give two with the same name.
fn projects(repositories: BTreeSet<PathBuf>) -> Vec<Project> {
    let mut projects = Vec::new();
    for root in repositories {
        let is_folder = |relative: &Path| matches!(disk::find(&root, relative), Ok(Found::Folder));
        let mut names = disk::list(&root, Path::new(STATE_FOLDER)).unwrap_or_default();
        names.retain(|name| is_folder(&Path::new(STATE_FOLDER).join(name)));
        // A fresh clone has the team's dismissals before it has any record.
        if names.is_empty() && is_folder(Path::new(DISMISSALS_FOLDER)) {
            names.extend(root.file_name().map(|name| name.to_string_lossy().into_owned()));
        }
        projects.extend(names.into_iter().map(|name| Project::new(&root, name)));
    }
    projects
}
