//! Whether the pattern library is being kept up.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::insight::signals::as_text;
use crate::state::{LEARNINGS_LOG, PatternLibrary, records, time_in};

pub(super) const OVERDUE_DAYS: i64 = 60;

#[derive(Serialize)]
pub struct Promotions {
    /// Null while the starting library is in use.
    pub library: Option<String>,
    pub patterns: usize,
    pub citations: usize,
    /// Of `squad-host learnings`.
    #[serde(serialize_with = "as_text")]
    pub last_run: Option<Timestamp>,
    pub days_since_last_run: Option<i64>,
    /// The last run that added a citation.
    #[serde(serialize_with = "as_text")]
    pub last_promotion: Option<Timestamp>,
    /// Those of the last run, which wait for a person.
    pub candidates: Option<u64>,
    pub overdue: bool,
    pub unreadable_runs: usize,
}

impl Promotions {
    /// With no run yet, the wait counts from `first_event`.
    pub(super) fn of(library: &PatternLibrary, first_event: Option<Timestamp>) -> Result<Self> {
        let log = library.read_log(LEARNINGS_LOG)?;
        let dated = |run: Value| {
            Some((["ts", "timestamp", "date"].iter().find_map(|key| time_in(&run[key]))?, run))
        };
        let runs: Vec<_> = records(&log).map(|run| run.and_then(dated)).collect();
        let readable = || runs.iter().flatten();
        let last = readable().max_by_key(|(time, _)| *time);
        let promotions = readable().filter(|(_, run)| run["citations_added"].as_u64() > Some(0));
        let days_since = |time: Timestamp| Timestamp::now().duration_since(time).as_hours() / 24;
        let last_run = last.map(|(time, _)| *time);
        Ok(Self {
            library: library.path.as_ref().map(|path| path.display().to_string()),
            patterns: library.patterns.len(),
            citations: library.patterns.iter().map(|pattern| pattern.citations.len()).sum(),
            last_run,
            days_since_last_run: last_run.map(days_since),
            last_promotion: promotions.map(|(time, _)| *time).max(),
            candidates: last.and_then(|(_, run)| run["candidates"].as_u64()),
            overdue: last_run.or(first_event).is_some_and(|time| days_since(time) > OVERDUE_DAYS),
            unreadable_runs: runs.len() - readable().count(),
        })
    }
}
