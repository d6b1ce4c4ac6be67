//! The latest events, read from the end of each log.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::Value;

use super::follow::read_range;
use crate::change::decode;
use crate::digest;
use crate::disk::Stamp;
use crate::insight::signals::Log;
use crate::state::{records, time_in};

const SHOWN: usize = 50;
const END_BYTES: u64 = 128 << 10;
/// Enough for a byte-order mark.
const START_BYTES: u64 = 4;

#[derive(Default)]
pub struct Activity(HashMap<PathBuf, (Stamp, Vec<Entry>)>);

pub struct Entry {
    /// Stays the same as more events arrive.
    pub key: String,
    pub project: String,
    pub time: Option<Timestamp>,
    pub record: Value,
}

impl Activity {
    /// Gives whether any log has changed.
    pub fn catch_up(&mut self, logs: &[Log]) -> bool {
        let (mut old, mut has_changed) = (std::mem::take(&mut self.0), false);
        for log in logs {
            let stamp = Stamp::of([log.path()]);
            let kept = old.remove(&log.path()).filter(|(seen, _)| *seen == stamp);
            has_changed |= kept.is_none();
            self.0.insert(log.path(), kept.unwrap_or_else(|| (stamp, last_entries(log))));
        }
        has_changed || !old.is_empty()
    }

    /// The newest first.
    pub fn latest(&self) -> Vec<&Entry> {
        let mut logs: Vec<_> = self.0.iter().collect();
        logs.sort_by_key(|(path, _)| *path);
        let mut all: Vec<_> = logs.into_iter().flat_map(|(_, (_, entries))| entries).collect();
        all.sort_by_key(|entry| Reverse(entry.time));
        all.truncate(SHOWN);
        all
    }
}

/// What cannot be read is passed over here: the figures count it.
fn last_entries(log: &Log) -> Vec<Entry> {
    let text = end_of(log).unwrap_or_default();
    let events: Vec<Value> =
        records::<Value>(&text).flatten().filter(|record| record["event"].is_string()).collect();
    let entry = |record: Value| {
        let project = log.project_of(&record["project"]).to_owned();
        Entry {
            key: digest::of_parts(&[&project, &record.to_string()])[..12].to_owned(),
            time: time_in(&record["ts"]).or_else(|| time_in(&record["timestamp"])),
            project,
            record,
        }
    };
    events.into_iter().rev().take(SHOWN).map(entry).collect()
}

/// The log without its middle. The cut is even, so that it splits no unit of UTF-16.
fn end_of(log: &Log) -> Option<String> {
    let file = log.open().ok()??;
    let length = file.metadata().ok()?.len();
    let start = length.min(START_BYTES);
    let cut = (length.saturating_sub(END_BYTES) & !1).max(start);
    let bytes = [read_range(&file, 0..start).ok()?, read_range(&file, cut..length).ok()?].concat();
    let text = decode(&bytes);
    Some(if cut > start { text.split_once('\n')?.1.to_owned() } else { text.into_owned() })
}
