//! Removes the worktree of a picked task, unless it holds something that the pick did not bring.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::verify::uncommitted;
use super::{Attempt, Run, Task};
use crate::git::Repository;
use crate::wording::some_of;

/// What only tools write to. A folder such as `build` or `out` may hold anything.
const CACHE_NAMES: &str = ".DS_Store .coverage .eslintcache .gradle .hypothesis .mypy_cache .next .nox \
    .nuxt .parcel-cache .pytest_cache .ruff_cache .svelte-kit .tox .turbo .zig-cache __pycache__ node_modules";
const CACHE_ENDINGS: [&str; 5] = [".class", ".egg-info", ".o", ".pyc", ".tsbuildinfo"];
/// With these a folder says that it is a cache, as Cargo's `target` does, or a Python environment.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

impl Run<'_> {
    /// An error says why the worktree is kept.
    pub(super) fn clean_up(&self, task: &mut Attempt, planned: &Task) -> Result<()> {
        let (worktree, tip) =
            (Path::new(&task.worktree), &task.commits[task.commits.len() - 1].sha);
        let own = Repository::of_worktree(worktree)?;
        let changes = uncommitted(&own, planned)?;
        let leavings: HashSet<&String> = task.leavings.iter().collect();
        let ignored = own.ignored()?;
        let work = (changes
            .iter()
            .filter(|it| !it.starts_with(['?', '!']) || !leavings.contains(it)))
        .chain(ignored.iter().filter(|it| !leavings.contains(it) && !is_cache(worktree, &it[3..])));
        let work = paths(work);
        ensure!(work.is_empty(), "it holds uncommitted work: {}", some_of(&work, 5));
        ensure!(own.commit("HEAD")? == *tip, "it holds commits that were not picked");
        ensure!(!own.is_locked(), "it is locked");
        // A pick brings only the id of a submodule's commit.
        if let Some(path) = task.touched.iter().find(|it| worktree.join(it).join(".git").exists()) {
            bail!("it may hold the only copy of the commits in `{path}`");
        }
        drop(own);
        self.repository.delete_worktree(worktree)?;
        (task.kept, task.removed) = (false, paths(changes.iter().chain(&ignored)));
        self.repository.delete_branch(&task.branch, tip)
    }
}

/// Those in lines of git's status, each once.
fn paths<'a>(changes: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut paths: Vec<String> = changes.map(|change| change[3..].to_owned()).collect();
    paths.sort();
    paths.dedup_by(|a, b| Path::new(a) == Path::new(b));
    paths
}

fn is_cache(worktree: &Path, path: &str) -> bool {
    Path::new(path).ancestors().any(|place| {
        let Some(name) = place.file_name().and_then(|name| name.to_str()) else { return false };
        CACHE_NAMES.split(' ').any(|listed| listed == name)
            || CACHE_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || CACHE_MARKS.iter().any(|mark| worktree.join(place).join(mark).is_file())
    })
}
