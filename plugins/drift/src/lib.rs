//! Compares each agent with its reference, section by section, and says how to copy what drifted.

mod front_matter;
mod kinship;
mod markdown;
mod sections;

use std::cell::OnceCell;

use squad_sdk::drift::{Comparison, Document, Drift, Outcome, Problem, Section, Status};

use markdown::Outline;

pub struct BySection;

impl Drift for BySection {
    fn compare(
        agents: Vec<Document>,
        references: Vec<Document>,
        threshold: u8,
    ) -> Result<Outcome, String> {
        let outlines: Vec<_> = references.iter().map(|_| OnceCell::new()).collect();
        let (mut ranking, mut problems) = (Vec::new(), Vec::new());
        for (agent, document) in (0..).zip(&agents) {
            let mut object = |line, message| problems.push(Problem { agent, line, message });
            let index = match kinship::reference_of(document, &references) {
                Ok(Some(index)) => index,
                Ok(None) => continue,
                Err((line, message)) => {
                    object(line, message);
                    continue;
                }
            };
            let own = Outline::of(&document.text);
            let reference = outlines[index].get_or_init(|| Outline::of(&references[index].text));
            let mut sections = sections::compare(&own, reference, threshold);

            // What is left open would swallow a copy, or the sections that follow it.
            if let Some((line, message)) = left_open(&own, reference, &references[index].name)
                && sections.iter().any(|section| section.fix.is_some())
            {
                sections.iter_mut().for_each(|section| section.fix = None);
                object(line, message);
            }
            let score = score(&sections);
            ranking.push(Comparison { agent, reference: index as u32, score, sections });
        }
        ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(Outcome { ranking, problems })
    }
}

fn left_open(agent: &Outline, reference: &Outline, name: &str) -> Option<(u32, String)> {
    let (line, what) = match (agent.left_open, reference.left_open) {
        (Some((line, what)), _) => (line, format!("this {what}")),
        (_, Some((line, what))) => (1, format!("the {what} on line {line} of `{name}`")),
        _ => return None,
    };
    Some((line as u32, format!("{what} is never closed, so no section can be copied")))
}

fn score(sections: &[Section]) -> f64 {
    let weight = |section: &Section| match section.status {
        Status::Synced | Status::Modified => 0.0,
        Status::Drifted => 2.0,
        Status::Missing => 3.0,
    };
    sections.iter().map(weight).fold(0.0, |sum, weight| sum + weight) / sections.len().max(1) as f64
}

squad_sdk::drift!(BySection);
