//! Keeps the figures up to date by reading only what was added to each log.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::time::{Duration, SystemTime};

use crate::change::decode;
use crate::disk::Stamp;
use crate::insight::Period;
use crate::insight::signals::{Dismissed, Ledger, Log, Signals};

/// Events leave the period as time passes, and a ledger cannot forget.
const LEDGER_LIFE: Duration = Duration::from_secs(3600);
const MOST_ADDED_BYTES: u64 = 64 << 20;
const COMPARED_BYTES: u64 = 4096;

pub struct Follower {
    period: Period,
    ledger: Ledger,
    dismissed: Dismissed,
    begun: SystemTime,
    /// The ledger knows a log by its index here.
    bookmarks: Vec<Bookmark>,
}

/// How far a log has been counted, and what shows that it is still the same log.
struct Bookmark {
    log: Log,
    stamp: Stamp,
    offset: u64,
    likeness: Option<Likeness>,
}

#[derive(PartialEq)]
struct Likeness {
    created: Option<SystemTime>,
    first_bytes: Vec<u8>,
    last_bytes: Vec<u8>,
}

impl Follower {
    pub fn new(period: Period, logs: &[Log]) -> Self {
        let (ledger, begun) = (Ledger::new(period), SystemTime::now());
        let mut follower =
            Self { period, ledger, dismissed: Dismissed::default(), begun, bookmarks: Vec::new() };
        follower.begin_new(logs);
        follower.dismissed.catch_up(logs);
        follower
    }

    pub fn signals(&self) -> Signals {
        self.ledger.signals(&self.dismissed)
    }

    /// Gives whether anything has changed.
    pub fn catch_up(&mut self, logs: &[Log]) -> bool {
        let has_events = self.read_on(logs).unwrap_or_else(|| {
            // Emptied first, so that two ledgers are never in memory at once.
            *self = Self::new(self.period, &[]);
            self.begin_new(logs);
            true
        });
        self.dismissed.catch_up(logs) || has_events
    }

    /// Nothing if what was counted no longer holds.
    fn read_on(&mut self, logs: &[Log]) -> Option<bool> {
        self.begun.elapsed().ok().filter(|age| *age < LEDGER_LIFE)?;
        let by_path: HashMap<_, _> = logs.iter().map(|log| (log.path(), log)).collect();
        let mut has_changed = false;
        for (index, mark) in self.bookmarks.iter_mut().enumerate() {
            if by_path.get(&mark.log.path()) != Some(&&mark.log) {
                return None;
            }
            let stamp = Stamp::of([mark.log.path()]);
            if stamp != mark.stamp {
                let added = mark.advance()?;
                self.ledger.add(index, &mark.log, &decode(&added));
                (mark.stamp, has_changed) = (stamp, true);
            }
        }
        Some(self.begin_new(logs) || has_changed)
    }

    /// Gives whether there was one.
    fn begin_new(&mut self, logs: &[Log]) -> bool {
        let known: HashSet<_> = self.bookmarks.iter().map(|mark| mark.log.path()).collect();
        let new: Vec<&Log> = logs.iter().filter(|log| !known.contains(&log.path())).collect();
        new.iter().for_each(|log| self.begin(log));
        !new.is_empty()
    }

    fn begin(&mut self, log: &Log) {
        let stamp = Stamp::of([log.path()]);
        let offset = self.ledger.add_whole(self.bookmarks.len(), log) as u64;
        let likeness = log.open().ok().flatten().and_then(|file| Likeness::of(&file, offset).ok());
        self.bookmarks.push(Bookmark { log: log.clone(), stamp, offset, likeness });
    }
}

impl Bookmark {
    /// The bytes that were added. Nothing if the log was changed in another way, or if they
    /// continue a line that has been counted as unreadable.
    fn advance(&mut self) -> Option<Vec<u8>> {
        let file = self.log.open().ok()??;
        let end = file.metadata().ok()?.len();
        let is_same_log = self.likeness.as_ref().map_or(self.offset == 0, |old| {
            old.ends_a_record() && Likeness::of(&file, self.offset).is_ok_and(|new| new == *old)
        });
        if !is_same_log || !(1..=MOST_ADDED_BYTES).contains(&end.checked_sub(self.offset)?) {
            return None;
        }
        let added = read_range(&file, self.offset..end).ok()?;
        (self.offset, self.likeness) = (end, Some(Likeness::of(&file, end).ok()?));
        Some(added)
    }
}

impl Likeness {
    fn of(file: &File, end: u64) -> io::Result<Self> {
        Ok(Self {
            created: file.metadata()?.created().ok(),
            first_bytes: read_range(file, 0..end.min(COMPARED_BYTES))?,
            last_bytes: read_range(file, end.saturating_sub(COMPARED_BYTES)..end)?,
        })
    }

    fn ends_a_record(&self) -> bool {
        let bytes = &self.last_bytes;
        bytes.is_empty() || bytes.ends_with(b"\n") && bytes.trim_ascii_end().ends_with(b"}")
    }
}

pub fn read_range(mut file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
