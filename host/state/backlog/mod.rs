//! `.squad/backlog.md`, a checklist that people also edit and merge, and the proposals beside it.

mod identity;
mod line;
#[cfg(test)]
mod properties;
mod proposal;
mod source;

use std::collections::HashMap;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Serialize;

use self::identity::{Entry, Repeat, short_hash};
use self::line::Line;
pub use self::proposal::Proposal;
use self::source::Source;
use super::replace_in_repository;

use crate::disk::{self, Files, Found};
use crate::wording::some_of;

pub const BACKLOG_FILE: &str = ".squad/backlog.md";
const ATTRIBUTES_FILE: &str = ".squad/.gitattributes";
const ATTRIBUTES: &str =
    "# Items that two branches add merge without a conflict.\n/backlog.md merge=union\n";
const FILE_LIMIT: usize = 32 << 20;

const SHORTEST_PREFIX: usize = 4;
const DEFAULT_KIND: &str = "task";

// In the order in which one wins over another, when a merge has left an item twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    Approved,
    Cancelled,
    Done,
}

/// An item of the backlog.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Item {
    pub id: String,
    pub title: String,
    pub status: Status,
    pub kind: String,
    /// The file that it is about, from the repository root.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub sprint: Option<String>,
    /// The number of its GitHub issue.
    pub issue: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct NewItem {
    pub title: String,
    /// By default, `task`.
    pub kind: Option<String>,
    /// From the repository root.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub sprint: Option<String>,
}

pub struct Backlog {
    source: Source,
    items: Vec<Item>,
    /// By id, an item's place in `items` and its lines: several, if a merge has repeated it.
    places: HashMap<String, (usize, Vec<usize>)>,
    /// By title, the lines that do not hold their id, each as it was read.
    unwritten: HashMap<String, Vec<(usize, Item)>>,
    repeats: Vec<Repeat>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Approved => "approved",
            Self::Cancelled => "cancelled",
            Self::Done => "done",
        }
    }
}

impl Item {
    /// `FILE:LINE`, `FILE` or nothing.
    pub fn place(&self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        self.file.as_ref().map(|file| format!("{file}{line}")).unwrap_or_default()
    }

    /// Its id is empty if the line has none.
    fn read(line: &Line) -> Option<Self> {
        let number = |key| line.get(key)?.trim_start_matches('#').parse().ok().filter(|n| *n > 0);
        let is_id = |id: &String| {
            id.len() <= 64 && id.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
        };
        Some(Self {
            id: line.get("id").filter(is_id).unwrap_or_default().to_lowercase(),
            title: Some(line.title()).filter(|title| !title.is_empty())?,
            status: line.status(),
            kind: line.get("kind").unwrap_or(DEFAULT_KIND.into()),
            file: line.path("file"),
            line: number("line"),
            sprint: line.get("sprint"),
            issue: number("issue"),
        })
    }
}

impl Backlog {
    pub fn load(files: &dyn Files) -> Result<Self> {
        Self::parse(Source::read(files, BACKLOG_FILE, FILE_LIMIT)?)
    }

    fn parse(source: Source) -> Result<Self> {
        let mut entries = identity::entries(&source)?;
        let repeats = identity::assign(&mut entries);
        let (items, places, unwritten) = Default::default();
        let mut backlog = Self { source, items, places, unwritten, repeats };
        for Entry { at, item, is_written, .. } in entries {
            if !is_written {
                backlog.unwritten.entry(item.title.clone()).or_default().push((at, item.clone()));
            }
            if let Some((index, lines)) = backlog.places.get_mut(&item.id) {
                let first = &mut backlog.items[*index];
                first.status = first.status.max(item.status);
                first.issue = first.issue.or(item.issue);
                lines.push(at);
            } else {
                backlog.places.insert(item.id.clone(), (backlog.items.len(), vec![at]));
                backlog.items.push(item);
            }
        }
        Ok(backlog)
    }

    /// Only its writer knows whether a merge left such a line, or it was typed again.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.repeats.iter().map(|Repeat { at, of, is_same_item }| {
            let counts = if *is_same_item { "that item" } else { "a new item" };
            format!(
                "{BACKLOG_FILE}:{} repeats the closed item on line {}, and counts as {counts}. \
                 Delete it if a merge left it, or else reword it",
                at + 1,
                of + 1
            )
        })
    }

    /// In the file's order.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    fn get(&self, id: &str) -> Option<&Item> {
        self.places.get(id).map(|(index, _)| &self.items[*index])
    }

    /// By an id or its start.
    pub fn find(&self, which: &str) -> Result<&Item> {
        let id = which.trim().to_lowercase();
        if let Some(item) = self.get(&id) {
            return Ok(item);
        }
        let starts = |known: &&str| id.len() >= SHORTEST_PREFIX && known.starts_with(&id);
        match &self.items.iter().map(|item| &*item.id).filter(starts).collect::<Vec<_>>()[..] {
            [] => {
                bail!("the backlog has no item `{which}`. `squad-host backlog list` shows the ids")
            }
            [id] => self.find(id),
            several => bail!("`{which}` could be any of {}", some_of(several, 6)),
        }
    }

    /// Adds at the end, and gives the new id.
    pub fn add(&mut self, new: &NewItem) -> Result<String> {
        let unique = format!("{:?} {}", SystemTime::now(), std::process::id());
        let mut ids =
            (0u32..).map(|attempt| short_hash(&[&new.title, &unique, &attempt.to_string()]));
        let id = ids.find(|id| self.get(id).is_none()).expect("ids do not run out");
        let fields = [
            ("id", Some(id.clone())),
            ("kind", new.kind.clone().filter(|kind| kind != DEFAULT_KIND)),
            ("file", new.file.clone()),
            ("line", new.line.map(|line| line.to_string())),
            ("sprint", new.sprint.clone()),
        ];
        let written = line::write(&new.title, &fields);
        let item = Line::parse(written.as_bytes()).as_ref().and_then(Item::read);
        let item = item.context("an item needs a title")?;

        let source = &mut self.source;
        if source.line_count() == 0 {
            source.insert(0, "# Backlog");
        }
        let last = source.line(source.line_count() - 1);
        if !last.trim_ascii().is_empty() && Line::parse(last).is_none() {
            source.insert(source.line_count(), "");
        }
        self.places.insert(id.clone(), (self.items.len(), vec![source.line_count()]));
        self.items.push(item);
        source.insert(source.line_count(), &written);
        Ok(id)
    }

    /// Changes an item's status or issue. Its id is written down too, and from then on outlives a
    /// change of title.
    pub fn update(&mut self, id: &str, change: impl FnOnce(&mut Item)) {
        let Some((index, lines)) = self.places.get(id) else { return };
        let item = &mut self.items[*index];
        change(item);
        let issue = item.issue.map(|number| number.to_string());
        let status = (item.status == Status::Approved).then_some(item.status.name());
        let mut edit = |at: usize, step: &dyn Fn(Line) -> Vec<u8>| {
            let line = step(Line::parse(self.source.line(at)).expect("it is an item's line"));
            self.source.replace(at, line);
        };
        // Left without theirs, its namesakes would pass for what a merge has left of it.
        for (at, Item { id, issue, .. }) in self.unwritten.remove(&item.title).unwrap_or_default() {
            edit(at, &|line| line.with("id", Some(&id)));
            // A copied line must not keep the issue of its original.
            if issue.is_none() {
                edit(at, &|line| line.with("issue", None));
            }
        }
        for &at in lines {
            edit(at, &|line| line.with_box(item.status));
            for (key, value) in [("status", status), ("issue", issue.as_deref())] {
                edit(at, &|line| line.with(key, value));
            }
        }
    }

    /// The caller has held the lock since before `load`.
    pub fn save(self, root: &Path) -> Result<()> {
        let saved = Self::parse(self.source)?;
        ensure!(
            saved.items.len() == self.items.len(),
            "{BACKLOG_FILE} ends inside a code block or a comment, which would hide a new item. Close that first"
        );
        saved.source.save(root)?;
        let attributes = Path::new(ATTRIBUTES_FILE);
        if matches!(disk::find(root, attributes), Ok(Found::Missing)) {
            replace_in_repository(root, attributes, ATTRIBUTES.as_bytes())
                .with_context(|| format!("cannot write {ATTRIBUTES_FILE}"))?;
        }
        Ok(())
    }
}
