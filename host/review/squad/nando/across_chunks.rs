//! Nando's second pass.

use std::collections::{BTreeMap, BTreeSet};

use super::{Judgement, Nando};
use crate::agents::parts;
use crate::digest;
use crate::finding::{Mode, Severity};
use crate::review::squad::merge::Raised;

const SYSTEMIC_IN_CHUNKS: usize = 3;

impl Nando<'_> {
    /// A class that stands in three chunks is a blocker if it is must-fix there, or he calls it systemic.
    pub(super) fn look_across_chunks(&self, judgement: &mut Judgement) {
        let spread = |least: Severity| {
            let mut chunks: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
            for raised in
                judgement.standing.iter().filter(|raised| raised.finding.severity >= least)
            {
                chunks.entry(raised.finding.class.clone()).or_default().insert(raised.chunk);
            }
            chunks
                .into_iter()
                .filter(|(_, chunks)| chunks.len() >= SYSTEMIC_IN_CHUNKS)
                .map(|(class, _)| class)
                .collect::<BTreeSet<_>>()
        };
        let (mut systemic, mut undecided) = (spread(Severity::MustFix), spread(Severity::Nit));
        undecided.retain(|class| !systemic.contains(class));
        let counts = |raised: &Raised, classes: &BTreeSet<String>| {
            raised.finding.severity > Severity::Boyscout && classes.contains(&raised.finding.class)
        };

        // The first few of each class in each chunk show the pattern.
        let mut shown: BTreeMap<(&str, usize), Vec<&Raised>> = BTreeMap::new();
        for raised in judgement.standing.iter().filter(|raised| counts(raised, &undecided)) {
            shown.entry((&raised.finding.class, raised.chunk)).or_default().push(raised);
        }
        let shown: Vec<&Raised> =
            shown.into_values().flat_map(|raised| raised.into_iter().take(3)).collect();
        if !shown.is_empty() {
            let key = digest::of_parts(&[
                "systemic",
                parts::ACROSS_CHUNKS,
                &shown.iter().map(|raised| self.key(raised)).collect::<String>(),
            ]);
            let ask = || {
                let answer = self.ask(
                    Mode::Deep,
                    "looking across chunks",
                    "",
                    &format!("{}\n", parts::ACROSS_CHUNKS),
                    &shown,
                )?;
                self.session.remember(&key, &answer.value.systemic);
                Ok(answer.value.systemic)
            };
            match self.session.recall::<Vec<String>>(&key).map_or_else(ask, Ok) {
                Ok(named) => {
                    systemic.extend(named.into_iter().filter(|class| undecided.contains(class)))
                }
                Err(stop) => judgement.stops.push(stop),
            }
        }
        for raised in judgement.standing.iter_mut().filter(|raised| counts(raised, &systemic)) {
            raised.finding.severity = Severity::Blocker;
            raised.finding.detail += &format!(
                "\n\nThis is a blocker because its class stands in {SYSTEMIC_IN_CHUNKS} or more chunks."
            );
        }
    }
}
