//! The project's memory: what reviewers are told of the past, and what reviews add to it.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Project, records};

pub const LEARNINGS_FILE: &str = "learnings.jsonl";
pub const HISTORY_FILE: &str = "review-history.md";
pub const NOTES_FOLDER: &str = "agent-notes";
const WRITTEN_BY_PEOPLE: [&str; 2] = ["patterns.md", "codebase-map.md"];
const RECENT_LINES: usize = 8;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Learning {
    pub date: String,
    pub source: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub learning: String,
    pub files: Vec<String>,
    pub severity: String,
    pub fingerprint: String,
}

impl Learning {
    /// Each record of a log, or nothing in place of one that is torn or holds no learning.
    pub fn all_in(log: &str) -> impl Iterator<Item = Option<Self>> {
        records::<Map<String, Value>>(log).map(|record| Self::of(&record?))
    }

    /// The same for each copy of a record.
    pub fn identity(&self) -> String {
        if !self.fingerprint.is_empty() {
            return self.fingerprint.clone();
        }
        [&*self.date, &self.source, &self.kind, &self.learning, &self.files.join("\0")].join("\0")
    }

    /// Models wrote many of these files, so a field of the wrong type is only an empty one.
    fn of(record: &Map<String, Value>) -> Option<Self> {
        let field = |name: &str| {
            record.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let text = |name: &str| field(name)?.as_str().map(|text| text.trim().to_owned());
        let date = |name: &str| text(name).or_else(|| Some(field(name)?.as_number()?.to_string()));
        let files = match field("files") {
            Some(Value::Array(files)) => &files[..],
            one => one.map(std::slice::from_ref).unwrap_or_default(),
        };
        Some(Self {
            date: ["date", "ts", "timestamp"].into_iter().find_map(date).unwrap_or_default(),
            source: text("source").unwrap_or_default(),
            kind: text("type").unwrap_or_default(),
            learning: text("learning").filter(|learning| !learning.is_empty())?,
            files: files.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            severity: text("severity").unwrap_or_default(),
            fingerprint: text("fingerprint").unwrap_or_default(),
        })
    }
}

#[derive(Default)]
pub struct Memory {
    /// The name and text of each file that people write.
    pub written: Vec<(String, String)>,
    /// The name and latest lines of each file that reviews add to.
    pub accrued: Vec<(String, String)>,
    /// Oldest first.
    pub learnings: Vec<Learning>,
    /// Files that cannot be read.
    pub notices: Vec<String>,
}

impl Project {
    pub fn memory(&self) -> Memory {
        let mut notices = Vec::new();
        let mut read = |name: &str| {
            self.read(name).unwrap_or_else(|error| {
                notices.push(format!("{error:#}"));
                Default::default()
            })
        };
        let written = WRITTEN_BY_PEOPLE.map(|name| (name.to_owned(), read(name).trim().to_owned()));
        let notes = self
            .list(NOTES_FOLDER)
            .into_iter()
            .filter(|name| name.ends_with(".md"))
            .map(|name| format!("{NOTES_FOLDER}/{name}"));
        let latest = |name: String| {
            let text = read(&name);
            let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
            let kept = if name == HISTORY_FILE { RECENT_LINES / 2 } else { RECENT_LINES * 4 };
            (name, lines[lines.len().saturating_sub(kept)..].join("\n"))
        };
        let accrued: Vec<_> = notes
            .chain([HISTORY_FILE.to_owned()])
            .map(latest)
            .filter(|(_, text)| !text.is_empty())
            .collect();
        let learnings = Learning::all_in(&read(LEARNINGS_FILE)).flatten().collect();
        Memory {
            written: written.into_iter().filter(|(_, text)| !text.is_empty()).collect(),
            accrued,
            learnings,
            notices,
        }
    }

    /// Adds those whose fingerprint is new.
    pub fn learn(&self, learnings: Vec<Learning>) -> Result<()> {
        if learnings.is_empty() {
            return Ok(());
        }
        let mut log = self.lock(LEARNINGS_FILE)?;
        let mut known: HashSet<String> =
            Learning::all_in(&log.text()?).flatten().map(|learning| learning.fingerprint).collect();
        let new = learnings.iter().filter(|learning| known.insert(learning.fingerprint.clone()));
        log.append(new.map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?)
    }

    pub fn add_to_history(&self, line: String) -> Result<()> {
        let _no_sync = self.guard(HISTORY_FILE)?;
        self.lock(HISTORY_FILE)?.append([line])
    }

    /// Each class is noted once. `classes` holds each with its count.
    pub fn note_recurring(&self, classes: &[(String, usize)], date: &str) -> Result<()> {
        if classes.is_empty() {
            return Ok(());
        }
        let mut notes = self.lock(&format!("{NOTES_FOLDER}/pm-cory.md"))?;
        let known = notes.text()?;
        let new = classes
            .iter()
            .map(|(class, count)| (format!("- `{class}` recurs"), count))
            .filter(|(start, _)| !known.contains(start));
        notes.append(new.map(|(start, count)| {
            format!("{start} in this developer's changes: {count} findings had stood by {date}.")
        }))
    }
}
