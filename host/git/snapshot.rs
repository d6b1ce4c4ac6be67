use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::Workspace;
use super::entry::{Entry, Source};
use crate::change::{Content, Side, Surroundings, Text};

/// The repository around a change: the base commit, with the changed files laid over it.
/// What git ignores is in neither, so it cannot be read.
pub(super) struct Snapshot {
    workspace: Arc<Workspace>,
    base: Option<String>,
    /// Nothing for a path that the change removes.
    changed: HashMap<String, Option<Source>>,
    /// For a review of named paths: the uncommitted work beside them, found when first needed.
    uncommitted: Option<OnceLock<HashMap<String, Option<Source>>>>,
}

impl Snapshot {
    pub fn new(workspace: Arc<Workspace>, base: Option<String>, entries: &[Entry]) -> Self {
        let is_partial = entries.iter().any(|entry| entry.selection.is_some());
        Self {
            workspace,
            base,
            changed: overlay(entries),
            uncommitted: is_partial.then(OnceLock::new),
        }
    }

    fn new_side(&self, path: &str) -> Option<&Option<Source>> {
        let find_uncommitted = || {
            let entries =
                self.workspace.repository().ok()?.diff_working_tree(self.base.as_ref()?).ok()?;
            Some(overlay(&entries))
        };
        let uncommitted = || {
            self.uncommitted
                .as_ref()?
                .get_or_init(|| find_uncommitted().unwrap_or_default())
                .get(path)
        };
        self.changed.get(path).or_else(uncommitted)
    }
}

impl Surroundings for Snapshot {
    fn read(&self, path: &str, side: Side) -> Option<Text> {
        if path.split('/').any(|segment| matches!(segment, "" | "." | "..")) {
            return None;
        }
        let source = match (side == Side::New).then(|| self.new_side(path)).flatten() {
            Some(source) => source.clone()?,
            None => Source::InCommit(format!("{}:{path}", self.base.as_ref()?)),
        };
        source.read(&self.workspace, Content::is_source(path, None))?.text().cloned()
    }
}

fn overlay(entries: &[Entry]) -> HashMap<String, Option<Source>> {
    let moved_away = entries.iter().filter_map(|entry| Some((entry.old_path.clone()?, None)));
    moved_away.chain(entries.iter().map(|entry| (entry.path.clone(), entry.new.clone()))).collect()
}
