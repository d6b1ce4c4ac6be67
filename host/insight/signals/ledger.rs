//! Adds events up as they are read.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use jiff::Timestamp;
use jiff::civil::Date;

use super::findings::{Findings, Mention, Step};
use super::record::{Detail, Record, name, number};
use super::{Dismissed, Log, Signals, Tally};
use crate::change::decode;
use crate::disk;
use crate::insight::Period;
use crate::state::events::{FIX_APPLIED, FIX_ROUND, OVERTURNED, RAISED, REINSTATED};
use crate::state::{day_of, parse_time, records, time_in};

const LOG_BYTES: usize = 1 << 30;

pub struct Ledger {
    start: Option<Timestamp>,
    signals: Signals,
    findings: Findings,
    /// By the hash of an event: the log that held it last, how often, and the most that any did.
    /// Clones of a project hold copies of each other's events, but one log's repeats are real.
    seen: HashMap<u64, (usize, u32, u32)>,
    hasher: RandomState,
    /// The logs whose last round of fixes no review has followed yet.
    awaiting_review: HashSet<usize>,
}

impl Ledger {
    pub fn new(period: Period) -> Self {
        Self {
            start: period.start(),
            signals: Signals::default(),
            findings: Findings::default(),
            seen: HashMap::new(),
            hasher: RandomState::new(),
            awaiting_review: HashSet::new(),
        }
    }

    /// `index` tells this log from the others. Gives the number of bytes that were read.
    pub fn add_whole(&mut self, index: usize, log: &Log) -> usize {
        let read = || log.open()?.map_or(Ok(Vec::new()), |it| disk::read_file(it, LOG_BYTES));
        let bytes = read().unwrap_or_else(|error| {
            self.signals.notices.push(format!("Could not read {}: {error}.", log.path().display()));
            Vec::new()
        });
        self.add(index, log, &decode(&bytes));
        bytes.len()
    }

    /// The next lines of a log.
    pub fn add(&mut self, index: usize, log: &Log, lines: &str) {
        for record in records::<Record>(lines) {
            let Some(record) = record.filter(|record| record.event.is_string()) else {
                self.signals.unreadable += 1;
                continue;
            };
            let project = log.project_of(&record.project);
            let seen = self.seen.entry(self.hasher.hash_one((project, &record))).or_default();
            let times = if seen.0 == index { seen.1 + 1 } else { 1 };
            let is_copy = times <= seen.2;
            *seen = (index, times, seen.2.max(times));
            if !is_copy {
                self.count(index, project, &record);
            }
        }
    }

    /// Dismissals come and go, so they are added to a copy, and no log is read again for them.
    pub fn signals(&self, dismissed: &Dismissed) -> Signals {
        let (mut signals, mut findings) = (self.signals.clone(), Cow::Borrowed(&self.findings));
        signals.unreadable += dismissed.unreadable() as u64;
        // A renamed repository has several projects, and a dismissal belongs to the one that
        // logged its finding.
        let mut cases = Vec::from_iter(dismissed.cases().map(|(projects, case)| {
            let own = projects.iter().find(|it| self.findings.has(it, &case.fingerprint));
            (own.is_some(), own.unwrap_or(&projects[0]), case)
        }));
        cases.sort_by_key(|(is_logged, ..)| !is_logged);
        let mut met = HashSet::new();
        for (is_logged, project, case) in cases {
            let is_new = met.insert((&case.fingerprint, &case.date));
            if !is_new && !is_logged {
                continue;
            }
            let time = parse_time(&case.date);
            signals.undated += u64::from(is_new && time.is_none());
            findings.to_mut().add(Mention {
                step: Step::Overturned,
                project,
                reviewer: name(&case.reviewer.as_str().into()),
                class: name(&case.class.as_str().into()),
                fingerprint: &case.fingerprint,
                by_person: true,
                is_in_period: time >= self.start,
                time,
            });
        }
        findings.count_into(&mut signals);
        signals
    }

    fn count(&mut self, index: usize, project: &str, record: &Record) {
        let time = time_in(&record.ts).or_else(|| time_in(&record.timestamp));
        let (event, none) = (name(&record.event), Detail::default());
        let (detail, is_in_period) = (record.detail.as_ref().unwrap_or(&none), time >= self.start);
        let signals = &mut self.signals;
        signals.undated += u64::from(time.is_none());
        signals.first = signals.first.into_iter().chain(time).min();

        let steps = [
            (RAISED, Step::Raised),
            (OVERTURNED, Step::Overturned),
            (REINSTATED, Step::Reinstated),
        ];
        if let Some((_, step)) = steps.into_iter().find(|(name, _)| *name == event) {
            let accused = Some(&detail.overturned_reviewer).filter(|name| name.is_string());
            self.findings.add(Mention {
                step,
                project,
                reviewer: name(accused.unwrap_or(&detail.reviewer)),
                class: name(&detail.finding_class),
                fingerprint: detail.fingerprint.as_str().unwrap_or_default(),
                by_person: detail.by == "user",
                time,
                is_in_period,
            });
        }
        if !is_in_period {
            return;
        }

        let day = time.map(day_of);
        signals.tally(project, day, |tally| tally.last = tally.last.max(time));
        match event.as_str() {
            "command-invoked" => {
                let command = name(&record.command).trim_start_matches('/').to_owned();
                *signals.commands.entry(command).or_default() += 1;
            }
            // Review Squad logs Emily's word on a review as a second verdict.
            "verdict" if name(&detail.reviewer) != "emily" => {
                let verdict = name(&detail.verdict).replace('-', "_").to_uppercase();
                let verdict = if verdict.is_empty() { "UNKNOWN".into() } else { verdict };
                signals.tally(project, day, |tally| tally.add_review(&verdict, detail));
                if self.awaiting_review.remove(&index) {
                    signals.fixes.rounds_reviewed += 1;
                    signals.fixes.rounds_passing += u64::from(verdict.ends_with("APPROVE"));
                }
            }
            FIX_ROUND => {
                signals.fixes.rounds += 1;
                signals.fixes.undone += u64::from(number(&detail.undone).unwrap_or(0.0) as u32);
                self.awaiting_review.insert(index);
            }
            FIX_APPLIED if detail.success == false => signals.fixes.undone += 1,
            FIX_APPLIED => signals.fixes.applied += 1,
            _ => {}
        }
        *signals.events.entry(event).or_default() += 1;
    }
}

impl Signals {
    /// Changes the total, the project's tally and the day's.
    pub(super) fn tally(&mut self, project: &str, day: Option<Date>, change: impl Fn(&mut Tally)) {
        change(&mut self.total);
        match self.projects.get_mut(project) {
            Some(tally) => change(tally),
            None => change(self.projects.entry(project.to_owned()).or_default()),
        }
        if let Some(day) = day {
            change(self.days.entry(day).or_default());
        }
    }
}

impl Tally {
    fn add_review(&mut self, verdict: &str, detail: &Detail) {
        let cost_usd = number(&detail.cost_usd);
        // Review Squad logs neither, nor what it raised, so its silence is not a zero.
        if cost_usd.is_some() || detail.routing_mode.is_string() {
            self.raised.get_or_insert(0);
        }
        self.reviews += 1;
        *self.verdicts.entry(verdict.to_owned()).or_default() += 1;
        match cost_usd {
            Some(cost) => *self.cost_usd.get_or_insert(0.0) += cost,
            None => self.reviews_of_unknown_cost += 1,
        }
    }
}
