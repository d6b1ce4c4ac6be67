//! What the event logs of many projects add up to.

mod dismissed;
mod findings;
mod ledger;
mod log;
mod record;

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Serialize, Serializer};

pub use dismissed::Dismissed;
pub use ledger::Ledger;
pub use log::Log;

use super::Period;

#[derive(Clone, Default)]
pub struct Signals {
    pub total: Tally,
    pub projects: BTreeMap<String, Tally>,
    /// In UTC. A day with no event is not here.
    pub days: BTreeMap<Date, Tally>,
    /// The most overturned first.
    pub classes: Vec<ClassRecord>,
    /// How often each kind of event happened, and each command ran.
    pub events: BTreeMap<String, u64>,
    pub commands: BTreeMap<String, u64>,
    pub fixes: Fixes,
    /// The oldest event, in the period or not.
    pub first: Option<Timestamp>,
    pub unreadable: u64,
    /// Records with no date, or an ambiguous one. They count only for all time.
    pub undated: u64,
    /// Logs that could not be read.
    pub notices: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
pub struct Tally {
    pub reviews: u64,
    pub verdicts: BTreeMap<String, u64>,
    /// Nothing if no review says what it cost.
    pub cost_usd: Option<f64>,
    pub reviews_of_unknown_cost: u64,
    /// Nothing if no review says what it raised.
    pub raised: Option<u64>,
    pub overturned: u64,
    #[serde(serialize_with = "as_text")]
    pub last: Option<Timestamp>,
}

/// One reviewer's findings of one class that were raised or overturned in the period.
#[derive(Clone, Default, Serialize)]
pub struct ClassRecord {
    pub reviewer: String,
    pub class: String,
    pub raised: u64,
    pub upheld: u64,
    /// Less those that were reinstated.
    pub overturned: u64,
    pub overturned_by_people: u64,
    /// Those that `rate` is of. A teammate's overturn comes without the findings that stood, and so
    /// do Review Squad's: with only such, both are nothing.
    pub sample: Option<u64>,
    pub rate: Option<f64>,
    pub flagged: bool,
    /// No overturn has a fingerprint, as each of ours does.
    #[serde(skip)]
    pub is_review_squads: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Fixes {
    pub rounds: u64,
    pub applied: u64,
    pub undone: u64,
    /// The rounds that a review followed, and those of them where it passed.
    pub rounds_reviewed: u64,
    pub rounds_passing: u64,
}

impl Signals {
    pub fn read(logs: &[Log], period: Period) -> Self {
        let mut ledger = Ledger::new(period);
        logs.iter().enumerate().for_each(|(index, log)| _ = ledger.add_whole(index, log));
        let mut dismissed = Dismissed::default();
        dismissed.catch_up(logs);
        ledger.signals(&dismissed)
    }

    /// A committed dismissal is data, though it is no event.
    pub fn has_data(&self) -> bool {
        !self.events.is_empty() || self.total.overturned > 0
    }

    /// What the figures leave out, as sentences.
    pub fn caveats(&self, period: Period) -> Vec<String> {
        let records = |number: u64| crate::wording::count(number as usize, "record");
        let fate = if period == Period::All { "are in no day's figures" } else { "are left out" };
        let unreadable = format!("Could not read {}.", records(self.unreadable));
        let undated = format!("Those with no clear date {fate}: {}.", records(self.undated));
        let counted = [(self.unreadable, unreadable), (self.undated, undated)].into_iter();
        let counted = counted.filter_map(|(number, caveat)| (number > 0).then_some(caveat));
        counted.chain(self.notices.clone()).collect()
    }
}

pub(super) fn as_text<S: Serializer>(time: &Option<Timestamp>, to: S) -> Result<S::Ok, S::Error> {
    time.map(|time| format!("{time:.0}")).serialize(to)
}
