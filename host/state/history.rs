//! What the overturns so far say about each reviewer.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use super::events::{OVERTURNED, RAISED, REINSTATED};
use super::{Case, Dismissals, Event};

pub const OVERTURNS_TO_LEARN: usize = 3;
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);

#[derive(Default)]
pub struct History {
    /// The overturns that were not taken back, by who made them and of what.
    overturns: BTreeMap<(String, String), Case>,
    /// Findings that a person put back after a model overturned them.
    reinstated: HashSet<String>,
    /// The fingerprints of the findings of the last 90 days, by reviewer and class.
    raised: BTreeMap<(String, String), HashSet<String>>,
}

/// Whose overturns count.
#[derive(Clone, Copy, PartialEq)]
pub enum Judges {
    People,
    Models,
    All,
}

/// A class on which a reviewer was overturned lately.
pub struct Habit<'a> {
    pub reviewer: &'a str,
    pub class: &'a str,
    /// Oldest first.
    pub cases: Vec<&'a Case>,
}

impl History {
    pub fn from_log(log: &str) -> Self {
        let (mut history, since) = (Self::default(), first_remembered_day());
        // A teammate's events arrive late.
        let mut events: Vec<_> = Event::about_findings(log).map(|it| (it.case(), it)).collect();
        events.sort_by(|(a, _), (b, _)| a.date.cmp(&b.date));
        // Review Squad's events have no fingerprint, and take back the latest overturn of their kind.
        let mut by_kind: HashMap<_, Vec<_>> = HashMap::new();
        for (number, (case, event)) in events.into_iter().enumerate() {
            let which = if case.fingerprint.is_empty() {
                format!("#{number}")
            } else {
                case.fingerprint.clone()
            };
            if event.event == RAISED && case.date >= since {
                history.raised.entry((case.reviewer, case.class)).or_default().insert(which);
            } else if event.event == OVERTURNED {
                let key = (case.by.clone(), which);
                by_kind
                    .entry((case.reviewer.clone(), case.class.clone()))
                    .or_default()
                    .push(key.clone());
                history.overturns.insert(key, case);
            } else if event.event == REINSTATED && case.fingerprint.is_empty() {
                let alike = by_kind.entry((case.reviewer, case.class)).or_default();
                while alike.pop().is_some_and(|key| history.overturns.remove(&key).is_none()) {}
            } else if event.event == REINSTATED {
                history.overturns.remove(&(case.by.clone(), which.clone()));
                history.reinstated.extend((case.by != "user").then_some(which));
            }
        }
        history
    }

    /// A teammate's overturns arrive as committed files, and not in this machine's log.
    pub fn with(mut self, dismissals: &Dismissals) -> Self {
        for case in dismissals.all() {
            self.overturns.insert((case.by.clone(), case.fingerprint.clone()), case.clone());
        }
        self
    }

    pub fn overturns(&self) -> impl Iterator<Item = &Case> {
        self.overturns.values()
    }

    pub fn holds(&self, by: &str, fingerprint: &str) -> bool {
        self.overturns.contains_key(&(by.to_owned(), fingerprint.to_owned()))
    }

    pub fn is_reinstated(&self, fingerprint: &str) -> bool {
        self.reinstated.contains(fingerprint)
    }

    pub fn habits(&self, judges: Judges) -> Vec<Habit<'_>> {
        let mut all = self.records(judges);
        all.retain(Habit::is_settled);
        all
    }

    /// Each reviewer and class with an overturn in the last 90 days, sorted.
    pub fn records(&self, judges: Judges) -> Vec<Habit<'_>> {
        let since = first_remembered_day();
        // A finding that both Nando and a person overturned is one mistake.
        let counts = |case: &&Case| match (judges, case.by == "user") {
            (Judges::People, by_person) => by_person,
            (Judges::Models, by_person) => !by_person,
            (Judges::All, by_person) => by_person || !self.holds("user", &case.fingerprint),
        };
        let mut groups: BTreeMap<(&str, &str), Vec<&Case>> = BTreeMap::new();
        for case in self.overturns().filter(counts) {
            if case.date >= since && !case.reviewer.is_empty() {
                groups.entry((&case.reviewer, &case.class)).or_default().push(case);
            }
        }
        groups.values_mut().for_each(|cases| cases.sort_by_key(|case| &case.date));
        groups
            .into_iter()
            .map(|((reviewer, class), cases)| Habit { reviewer, class, cases })
            .collect()
    }

    /// The reviewer's findings of that class in the last 90 days, with these overturned ones.
    pub fn raised(&self, reviewer: &str, class: &str, overturned: &[&Case]) -> usize {
        let raised = self.raised.get(&(reviewer.to_owned(), class.to_owned()));
        let is_unlogged =
            |case: &&&Case| raised.is_none_or(|raised| !raised.contains(&case.fingerprint));
        raised.map_or(0, HashSet::len) + overturned.iter().filter(is_unlogged).count()
    }
}

impl Habit<'_> {
    /// It happened often enough to learn from.
    pub fn is_settled(&self) -> bool {
        self.cases.len() >= OVERTURNS_TO_LEARN
    }
}

/// Dates and times in this form sort as text.
fn first_remembered_day() -> String {
    (Timestamp::now() - REMEMBERED_FOR).to_string()[..10].to_owned()
}
