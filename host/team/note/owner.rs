//! Whose speciality a work request is.

use std::collections::BTreeSet;

use crate::agents::{Agent, Agents};
use crate::terms::{Meaning, Term, Vocabulary};

/// An audit is another pass of its reviewer, and takes no work of its own.
pub fn candidates(agents: &Agents) -> impl Iterator<Item = &Agent> {
    agents.specialists.iter().filter(|agent| !agent.high_risk_only)
}

pub fn named<'a>(agents: &'a Agents, name: &str) -> Option<&'a Agent> {
    candidates(agents).find(|agent| {
        [&agent.name, &agent.reviewer].iter().any(|it| it.eq_ignore_ascii_case(name.trim()))
    })
}

/// The agent that the request names, else the one whose `paths` hold a file that it names, else the
/// one that shares most words with it. What suits nobody goes to the first, the generalist.
pub fn of<'a>(agents: &'a Agents, request: &str) -> &'a Agent {
    let mut vocabulary = Vocabulary::default();
    let words = terms(&mut vocabulary, request);
    let mut claim = |agent: &Agent| {
        let name = terms(&mut vocabulary, &agent.reviewer);
        let about =
            if agent.topics.is_empty() { &agent.description } else { &agent.topics.join(" ") };
        let speciality = terms(&mut vocabulary, about);
        (
            !name.is_empty() && name.is_subset(&words),
            agent
                .paths
                .as_ref()
                .is_some_and(|globs| paths_in(request).any(|path| globs.is_match(path))),
            speciality.intersection(&words).count(),
        )
    };
    let claims = candidates(agents).map(|agent| (claim(agent), agent));
    // In a tie the later agent is the more specialised, and the team's own come last.
    let best =
        claims.filter(|(claim, _)| *claim != (false, false, 0)).max_by_key(|(claim, _)| *claim);
    best.map_or(&agents.specialists[0], |(_, agent)| agent)
}

/// The words that look like the path of a file.
pub fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "`\"'(),;:!?".contains(c));
    words
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .filter(|word| word.contains(['.', '/']))
}

fn terms(vocabulary: &mut Vocabulary, text: &str) -> BTreeSet<Term> {
    let all = vocabulary.terms(text).into_iter();
    all.filter(|term| vocabulary.meaning(*term) != Meaning::None).collect()
}
