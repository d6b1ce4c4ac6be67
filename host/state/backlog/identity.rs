//! Which lines are which item, after people have typed, copied and merged them.

use std::collections::HashMap;

use anyhow::Result;

use super::line::Line;
use super::source::Source;
use super::{Item, Status};
use crate::digest;

const ID_LENGTH: usize = 10;

/// The line of an item.
pub(super) struct Entry {
    pub at: usize,
    pub item: Item,
    /// The line holds the item's id.
    pub is_written: bool,
    /// The heading, paragraph or item that its list is under.
    parent: Option<usize>,
}

/// An open line with no id, which has the title of a closed one in its list.
pub(super) struct Repeat {
    pub at: usize,
    pub of: usize,
    pub is_same_item: bool,
}

pub(super) fn entries(source: &Source) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    // Each with its indentation, and then whether it is an item, which no list beside it is under.
    let mut parents: Vec<((usize, bool), usize)> = Vec::new();
    for at in source.prose()?.into_iter().filter(|at| !source.line(*at).trim_ascii().is_empty()) {
        let bytes = source.line(at);
        let item = Line::parse(bytes).as_ref().and_then(Item::read);
        let depth = (bytes.len() - bytes.trim_ascii_start().len(), item.is_some());
        parents.truncate(parents.partition_point(|(outer, _)| *outer < depth));
        let parent = parents.last().map(|(_, at)| *at);
        entries.extend(item.map(|item| Entry {
            at,
            is_written: !item.id.is_empty(),
            item,
            parent,
        }));
        parents.push((depth, at));
    }
    Ok(entries)
}

/// Gives each entry an id. Those that are one item get the same.
pub(super) fn assign(entries: &mut [Entry]) -> Vec<Repeat> {
    let mut holders = HashMap::new();
    for Entry { item, is_written, parent, .. } in entries.iter_mut().filter(|it| it.is_written) {
        let (title, _) = holders.entry(item.id.clone()).or_insert((item.title.clone(), *parent));
        // A line that was copied and reworded is a new item.
        if *title != item.title {
            (*is_written, item.issue) = (false, None);
        }
    }
    let mut ordinals: HashMap<String, usize> = HashMap::new();
    for Entry { item, parent, .. } in entries.iter_mut().filter(|it| !it.is_written) {
        let (ordinal, own) =
            (ordinals.entry(item.title.clone()).or_default(), (item.title.clone(), *parent));
        // Its id is held in its own list if one branch wrote it down, and a merge kept the line as
        // the other had it too. An id that is held elsewhere is passed over.
        loop {
            item.id = short_hash(&[&item.title, &ordinal.to_string()]);
            *ordinal += 1;
            if holders.get(&item.id).is_none_or(|holder| *holder == own) {
                break;
            }
        }
    }
    repeats(entries)
}

fn repeats(entries: &[Entry]) -> Vec<Repeat> {
    let closed = entries.iter().filter(|entry| entry.item.status > Status::Approved);
    let by_id: HashMap<_, _> = closed.clone().map(|it| (&it.item.id, it)).collect();
    let by_title: HashMap<_, _> = closed.map(|it| ((&it.item.title, it.parent), it)).collect();
    let repeat = |Entry { at, item, parent, .. }: &Entry| {
        let closed = by_id.get(&item.id).or(by_title.get(&(&item.title, *parent)))?;
        Some(Repeat { at: *at, of: closed.at, is_same_item: closed.item.id == item.id })
    };
    let open = entries.iter().filter(|it| !it.is_written && it.item.status == Status::Open);
    open.filter_map(repeat).collect()
}

pub(super) fn short_hash(parts: &[&str]) -> String {
    digest::of_parts(parts)[..ID_LENGTH].to_owned()
}
