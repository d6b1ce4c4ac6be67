use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Workspace;
use super::entry::{Entry, Source};
use super::repository::tree_entries;
use crate::change::{Commit, Content, Side, Surroundings, Text};

/// The repository around a change: the base commit, with the changed files laid over it.
/// What git ignores is in neither, so it cannot be read.
pub(super) struct Snapshot {
    workspace: Arc<Workspace>,
    base: Option<String>,
    /// Each path with its object, sorted, once they are listed. Git finds an id faster than a path.
    in_base: OnceLock<Vec<(String, String)>>,
    /// Nothing for a path that the change removes.
    changed: HashMap<String, Option<Source>>,
    renames: Vec<(String, String)>,
    /// The ids of the commits under review, a line each, oldest first.
    commits: String,
    /// For a review of named paths: the uncommitted work beside them, found when first needed.
    uncommitted: Option<OnceLock<Box<Snapshot>>>,
}

impl Snapshot {
    pub fn new(
        workspace: Arc<Workspace>,
        base: Option<String>,
        entries: &[Entry],
        commits: &[Commit],
    ) -> Self {
        let is_partial = entries.iter().any(|entry| entry.selection.is_some());
        let commits = commits.iter().map(|commit| format!("{}\n", commit.sha)).collect();
        Self {
            workspace,
            base,
            in_base: OnceLock::new(),
            changed: overlay(entries),
            renames: renames(entries),
            commits,
            uncommitted: is_partial.then(OnceLock::new),
        }
    }

    pub fn with_uncommitted_work(self) -> Self {
        Self { uncommitted: Some(OnceLock::new()), ..self }
    }

    /// Itself, and then the uncommitted work if that is not part of it.
    fn layers(&self) -> impl Iterator<Item = &Self> {
        let find = || {
            let diff = |base| self.workspace.repository().ok()?.diff_working_tree(base).ok();
            Box::new(Self::new(
                self.workspace.clone(),
                None,
                &self.base.as_deref().and_then(diff).unwrap_or_default(),
                &[],
            ))
        };
        std::iter::once(self)
            .chain(self.uncommitted.iter().map(move |slot| &**slot.get_or_init(find)))
    }

    fn list_base(&self) -> Option<Vec<(String, String)>> {
        let repository = self.workspace.repository().ok()?;
        let listed = repository.run(&["ls-tree", "-r", "-z", self.base.as_ref()?]).ok()?;
        let mut entries: Vec<_> = tree_entries(&listed).collect();
        entries.sort();
        Some(entries)
    }

    fn listed_id(&self, path: &str) -> Option<&str> {
        let listed = self.in_base.get()?;
        Some(&listed[listed.binary_search_by(|(other, _)| other.as_str().cmp(path)).ok()?].1)
    }

    fn new_side(&self, path: &str) -> Option<&Option<Source>> {
        self.layers().find_map(|layer| layer.changed.get(path))
    }
}

impl Surroundings for Snapshot {
    fn read(&self, path: &str, side: Side) -> Option<Text> {
        if path.split('/').any(|segment| matches!(segment, "" | "." | "..")) {
            return None;
        }
        let source = match (side == Side::New).then(|| self.new_side(path)).flatten() {
            Some(source) => source.clone()?,
            None => Source::InCommit(match self.listed_id(path) {
                Some(id) => id.to_owned(),
                None => format!("{}:{path}", self.base.as_ref()?),
            }),
        };
        source.read(&self.workspace, Content::is_source(path, None))?.text().cloned()
    }

    fn read_steering(&self, path: &str) -> Option<Text> {
        let Some(commit) = self.workspace.steering_commit.get() else {
            return self.read(path, Side::New);
        };
        let source = Source::InCommit(format!("{commit}:{path}"));
        source.read(&self.workspace, true)?.text().cloned()
    }

    fn paths(&self) -> Vec<String> {
        let in_base = self.in_base.get_or_init(|| self.list_base().unwrap_or_default());
        let changed = self.layers().flat_map(|layer| layer.changed.keys());
        let mut all: Vec<String> = (in_base.iter().map(|(path, _)| path).chain(changed))
            .filter(|path| self.new_side(path).is_none_or(Option::is_some))
            .cloned()
            .collect();
        all.sort();
        all.dedup();
        all
    }

    fn content_id(&self, path: &str) -> Option<&str> {
        match self.new_side(path) {
            Some(Some(Source::Blob(id))) => Some(id),
            Some(_) => None,
            None => self.listed_id(path),
        }
    }

    fn root(&self) -> &Path {
        &self.workspace.root
    }

    fn renames(&self) -> Vec<(String, String)> {
        let repository = self.workspace.repository().ok().filter(|_| !self.commits.is_empty());
        let by_commit = repository.and_then(|repository| repository.renames_in(&self.commits).ok());
        renames(&by_commit.unwrap_or_default())
            .into_iter()
            .chain(self.layers().flat_map(|layer| layer.renames.clone()))
            .collect()
    }
}

fn renames(entries: &[Entry]) -> Vec<(String, String)> {
    entries.iter().filter_map(|entry| Some((entry.old_path.clone()?, entry.path.clone()))).collect()
}

fn overlay(entries: &[Entry]) -> HashMap<String, Option<Source>> {
    let moved_away = entries.iter().filter_map(|entry| Some((entry.old_path.clone()?, None)));
    moved_away.chain(entries.iter().map(|entry| (entry.path.clone(), entry.new.clone()))).collect()
}
