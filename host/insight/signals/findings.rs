//! The fate of each finding, from events that may come twice and in any order.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};

use jiff::Timestamp;

use super::{ClassRecord, Signals};
use crate::state::{OVERTURNS_TO_LEARN, day_of};

const UNKNOWN: &str = "unknown";

pub(super) enum Step {
    Raised,
    Overturned,
    Reinstated,
}

pub(super) struct Mention<'a> {
    pub step: Step,
    pub project: &'a str,
    pub reviewer: String,
    pub class: String,
    /// Empty in Review Squad's events.
    pub fingerprint: &'a str,
    pub by_person: bool,
    pub time: Option<Timestamp>,
    pub is_in_period: bool,
}

#[derive(Clone, Default)]
pub(super) struct Findings {
    /// Each project, reviewer and class, with its number.
    groups: HashMap<[String; 3], usize>,
    fates: Vec<Fate>,
    /// By a hash of project and fingerprint, the place in `fates`.
    places: HashMap<u64, usize>,
    hasher: RandomState,
    /// By group, the reinstatements that name no finding.
    unnamed_reinstatements: HashMap<usize, u64>,
}

#[derive(Clone, Default)]
struct Fate {
    group: usize,
    is_named: bool,
    raised: Option<When>,
    /// The latest word of a model and of a person, each with whether it overturns.
    rulings: [Option<(When, bool)>; 2],
}

#[derive(Clone, Copy)]
struct When {
    time: Option<Timestamp>,
    is_in_period: bool,
}

/// For one reviewer and class.
#[derive(Default)]
struct Counts {
    record: ClassRecord,
    /// Overturned elsewhere, where what else was raised is not known.
    overturns_of_others: u64,
    /// An overturn with no fingerprint may be of one of the raises that have none.
    unnamed_raises: u64,
    unnamed_overturns: u64,
}

impl Findings {
    pub fn has(&self, project: &str, fingerprint: &str) -> bool {
        self.places.contains_key(&self.hasher.hash_one((project, fingerprint)))
    }

    pub fn add(&mut self, mention: Mention) {
        let Mention { step, project, reviewer, class, fingerprint, by_person, time, is_in_period } =
            mention;
        let (is_named, has_reviewer) = (!fingerprint.is_empty(), !reviewer.is_empty());
        let or_unknown = |name: String| if name.is_empty() { UNKNOWN.into() } else { name };
        let next = self.groups.len();
        let key = [project.to_owned(), or_unknown(reviewer), or_unknown(class)];
        let group = *self.groups.entry(key).or_insert(next);
        if !is_named && matches!(step, Step::Reinstated) {
            *self.unnamed_reinstatements.entry(group).or_default() += u64::from(is_in_period);
            return;
        }

        let mut place = self.fates.len();
        if is_named {
            place =
                *self.places.entry(self.hasher.hash_one((project, fingerprint))).or_insert(place);
        }
        if place == self.fates.len() {
            self.fates.push(Fate { group, is_named, ..Fate::default() });
        }
        let (fate, when) = (&mut self.fates[place], When { time, is_in_period });
        if has_reviewer {
            fate.group = group;
        }
        let ruling = &mut fate.rulings[usize::from(by_person)];
        match step {
            Step::Raised if fate.raised.is_none_or(|first| time < first.time) => {
                fate.raised = Some(when)
            }
            Step::Raised => {}
            _ if ruling.is_some_and(|(latest, _)| latest.time > time) => {}
            _ => *ruling = Some((when, matches!(step, Step::Overturned))),
        }
    }

    pub fn count_into(&self, signals: &mut Signals) {
        let mut keys: Vec<_> = self.groups.iter().collect();
        keys.sort_by_key(|(_, group)| **group);
        let mut taken_back = self.unnamed_reinstatements.clone();
        let mut classes: BTreeMap<(&str, &str), Counts> = BTreeMap::new();
        for fate in self.fates.iter().rev() {
            let [project, reviewer, class] = keys[fate.group].0;
            let [by_model, by_person] = fate.rulings.map(|ruling| {
                ruling.filter(|(when, overturns)| *overturns && when.is_in_period).map(|it| it.0)
            });
            let mut overturned = by_person.or(by_model);
            if let Some(left @ 1..) = taken_back.get_mut(&fate.group)
                && overturned.take().is_some()
            {
                *left -= 1;
            }
            let raised = fate.raised.filter(|when| when.is_in_period);
            if raised.or(overturned).is_none() {
                continue;
            }
            raised.inspect(|it| {
                signals.tally(project, it.time.map(day_of), |it| *it.raised.get_or_insert(0) += 1)
            });
            overturned
                .inspect(|it| signals.tally(project, it.time.map(day_of), |it| it.overturned += 1));

            let counts = classes.entry((reviewer, class)).or_default();
            counts.overturns_of_others += u64::from(fate.is_named && fate.raised.is_none());
            counts.record.overturned += u64::from(overturned.is_some());
            counts.record.overturned_by_people += u64::from(overturned.and(by_person).is_some());
            *match (fate.is_named, raised) {
                (true, _) => &mut counts.record.raised,
                (false, Some(_)) => &mut counts.unnamed_raises,
                (false, None) => &mut counts.unnamed_overturns,
            } += 1;
        }

        let record = |((reviewer, class), counts): ((&str, &str), Counts)| {
            let overturned = counts.record.overturned;
            let raised = counts.record.raised + counts.unnamed_raises.max(counts.unnamed_overturns);
            let without_raise = counts.overturns_of_others
                + counts.unnamed_overturns.saturating_sub(counts.unnamed_raises);
            let sample = Some(raised - without_raise).filter(|sample| *sample > 0);
            ClassRecord {
                reviewer: reviewer.into(),
                class: class.into(),
                raised,
                upheld: raised - overturned,
                rate: sample.map(|of| (overturned - without_raise) as f64 / of as f64),
                sample,
                is_review_squads: overturned == counts.unnamed_overturns,
                flagged: overturned >= OVERTURNS_TO_LEARN as u64 && reviewer != UNKNOWN,
                ..counts.record
            }
        };
        signals.classes = classes.into_iter().map(record).collect();
        signals.classes.sort_by_key(|record| std::cmp::Reverse((record.overturned, record.raised)));
    }
}
