//! The versions of one Markdown file that anyone has shared. They only ever grow in number, and
//! everyone who has the same ones merges them to the same text.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::merge::{self, Edit};
use crate::digest;

/// Ids of versions, none of which builds on another.
pub(super) type Heads = BTreeSet<String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Version {
    pub id: String,
    parents: Heads,
    /// From the first parent, so that a file that grows is not stored again each time.
    edits: Vec<Edit>,
}

#[derive(Default)]
pub(super) struct Versions {
    by_id: HashMap<String, Version>,
    texts: HashMap<Heads, Rc<str>>,
}

impl Versions {
    /// One whose parent is missing waits for a later sync.
    pub fn new(all: Vec<Version>) -> Self {
        let (mut versions, mut ready) = (Self::default(), all);
        let mut waiting: HashMap<String, Vec<Version>> = HashMap::new();
        while let Some(version) = ready.pop() {
            match version.parents.iter().find(|parent| !versions.by_id.contains_key(*parent)) {
                Some(parent) => waiting.entry(parent.clone()).or_default().push(version),
                None => {
                    ready.extend(waiting.remove(&version.id).into_iter().flatten());
                    versions.by_id.entry(version.id.clone()).or_insert(version);
                }
            }
        }
        versions
    }

    pub fn has(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    pub fn heads(&self) -> Heads {
        self.newest(self.by_id.keys().map(String::as_str).collect())
    }

    pub fn next(&mut self, parents: &Heads, text: &str) -> Version {
        let first = self.text(&parents.first().cloned().into_iter().collect());
        let parts: Vec<&str> = parents.iter().map(String::as_str).chain([text]).collect();
        Version {
            id: digest::of_parts(&parts)[..32].to_owned(),
            parents: parents.clone(),
            edits: merge::edits(&first, text),
        }
    }

    /// The merge of these versions, which may hold conflicts. Of none, it is empty.
    pub fn text(&mut self, heads: &Heads) -> Rc<str> {
        if let Some(known) = self.texts.get(heads) {
            return known.clone();
        }
        let mut others = heads.clone();
        let text: Rc<str> = match others.pop_last() {
            None => "".into(),
            Some(only) if others.is_empty() => self.rebuild(&only).into(),
            Some(last) => {
                let last = Heads::from([last]);
                let common = self.newest(&self.ancestors(&others) & &self.ancestors(&last));
                let [base, first, second] = [&common, &others, &last].map(|heads| self.text(heads));
                merge::merge(&base, [&first, &second], ["one teammate's", "another's"]).into()
            }
        };
        self.texts.insert(heads.clone(), text.clone());
        text
    }

    fn rebuild(&self, id: &str) -> String {
        let first_parent = |version: &&Version| version.parents.first().map(|id| &self.by_id[id]);
        let chain: Vec<&Version> =
            std::iter::successors(self.by_id.get(id), first_parent).collect();
        let mut lines: Vec<&str> = Vec::new();
        for (replaced, new) in chain.iter().rev().flat_map(|version| version.edits.iter().rev()) {
            let end = replaced.end.min(lines.len());
            lines.splice(replaced.start.min(end)..end, merge::lines(new));
        }
        lines.concat()
    }

    /// With the heads themselves.
    fn ancestors(&self, heads: &Heads) -> BTreeSet<&str> {
        let (mut found, mut left) = (BTreeSet::new(), Vec::from_iter(heads));
        while let Some(version) = left.pop().map(|id| &self.by_id[id]) {
            if found.insert(version.id.as_str()) {
                left.extend(&version.parents);
            }
        }
        found
    }

    /// `ids` holds the parents of all that it holds.
    fn newest(&self, ids: BTreeSet<&str>) -> Heads {
        let parents = ids.iter().flat_map(|id| &self.by_id[*id].parents).map(String::as_str);
        ids.difference(&parents.collect()).map(|id| id.to_string()).collect()
    }
}
