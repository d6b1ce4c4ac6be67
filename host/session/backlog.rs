//! The items of the backlog that a change should bring to mind.

use std::collections::HashSet;

use anyhow::Result;

use super::Session;
use crate::change::Change;
use crate::sandbox::Plugins;
use crate::state::backlog::{Backlog, Item, Status};

const ITEMS_A_SCAN: usize = 200;

impl Session {
    /// The open ones that are tied to a file of the change, by its new name or its old.
    pub(super) fn reminders(&self, change: &Change, plugins: &Plugins) -> Result<Vec<Item>> {
        let paths = change.files.iter().flat_map(|file| file.old_path.iter().chain([&file.path]));
        let paths: HashSet<&String> = paths.collect();
        let is_due = |item: &&Item| {
            item.status == Status::Open && item.file.as_ref().is_some_and(|it| paths.contains(it))
        };
        let backlog = Backlog::load(&*self.steering())?;
        masked_items(backlog.items().iter().filter(is_due).cloned().collect(), plugins)
    }
}

/// What was typed into the file by hand has not been masked yet.
pub fn masked_items(mut items: Vec<Item>, plugins: &Plugins) -> Result<Vec<Item>> {
    for items in items.chunks_mut(ITEMS_A_SCAN) {
        let texts = items.iter_mut().flat_map(|Item { title, kind, sprint, file, .. }| {
            [title, kind].into_iter().chain(sprint).chain(file)
        });
        let texts: Vec<&mut String> = texts.collect();
        let joined: String = texts.iter().flat_map(|text| [text.as_str(), "\n"]).collect();
        // A mask is as long as its secret.
        let (masked, mut start) = (plugins.secrets().masked(&joined)?, 0);
        for text in texts {
            *text = masked[start..start + text.len()].to_owned();
            start += text.len() + 1;
        }
    }
    Ok(items)
}
