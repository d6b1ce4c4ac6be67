//! What the overturns so far say about each reviewer.

use std::collections::{BTreeMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use super::events::{OVERTURNED, REINSTATED};
use super::{Case, Dismissals, Event};

const OVERTURNS_TO_LEARN: usize = 3;
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);

#[derive(Default)]
pub struct History {
    /// The overturns that were not taken back, by who made them and of what.
    overturns: BTreeMap<(String, String), Case>,
    /// Findings that a person put back after a model overturned them.
    reinstated: HashSet<String>,
}

/// A class on which a reviewer was overturned often and lately.
pub struct Habit<'a> {
    pub reviewer: &'a str,
    pub class: &'a str,
    /// Oldest first.
    pub cases: Vec<&'a Case>,
}

impl History {
    pub fn from_log(log: &str) -> Self {
        let mut history = Self::default();
        for (number, event) in Event::about_findings(log).enumerate() {
            let case = event.case();
            let which = if case.fingerprint.is_empty() {
                format!("#{number}")
            } else {
                case.fingerprint.clone()
            };
            if event.event == OVERTURNED {
                history.overturns.insert((case.by.clone(), which), case);
            } else if event.event == REINSTATED && case.fingerprint.is_empty() {
                let is_alike =
                    |other: &Case| (&other.reviewer, &other.class) == (&case.reviewer, &case.class);
                let key = history
                    .overturns
                    .iter()
                    .rev()
                    .find(|(_, other)| is_alike(other))
                    .map(|(key, _)| key.clone());
                key.map(|key| history.overturns.remove(&key));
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

    /// Counts the overturns of people, or else those of models.
    pub fn habits(&self, by_people: bool) -> Vec<Habit<'_>> {
        // Dates and times in this form sort as text.
        let since = (Timestamp::now() - REMEMBERED_FOR).to_string();
        let mut groups: BTreeMap<(&str, &str), Vec<&Case>> = BTreeMap::new();
        for case in self
            .overturns()
            .filter(|case| (case.by == "user") == by_people && case.date[..] >= since[..10])
        {
            groups.entry((&case.reviewer, &case.class)).or_default().push(case);
        }
        groups.retain(|(reviewer, _), cases| {
            !reviewer.is_empty() && cases.len() >= OVERTURNS_TO_LEARN
        });
        groups.values_mut().for_each(|cases| cases.sort_by_key(|case| &case.date));
        groups
            .into_iter()
            .map(|((reviewer, class), cases)| Habit { reviewer, class, cases })
            .collect()
    }
}
