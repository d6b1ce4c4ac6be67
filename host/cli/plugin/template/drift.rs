//! Wants each reference whole, in every agent that mentions it. `wit/drift.wit` documents its records.

wit_bindgen::generate!("drift" in "wit");

use exports::squad::plugin::compare::{
    Comparison, Document, Edit, Guest, Outcome, Section, Status,
};

struct Plugin;

impl Guest for Plugin {
    fn compare(
        agents: Vec<Document>,
        references: Vec<Document>,
        _threshold: u8,
    ) -> Result<Outcome, String> {
        let mut ranking = Vec::new();
        for (agent, Document { text, .. }) in (0..).zip(&agents) {
            let mentioned = (0..).zip(&references).find(|(_, it)| text.contains(&it.name));
            let Some((reference, wanted)) = mentioned else { continue };
            let is_there = text.contains(wanted.text.trim());
            let start = text.lines().count() as u32 + 1;
            let section = Section {
                heading: "Everything".into(),
                status: if is_there { Status::Synced } else { Status::Missing },
                similarity: if is_there { 100 } else { 0 },
                reference_line: 1,
                agent_line: None,
                fix: Some(Edit { start, count: 0, text: wanted.text.trim().into() }),
            };
            let score = if is_there { 0.0 } else { 1.0 };
            ranking.push(Comparison { agent, reference, score, sections: vec![section] });
        }
        ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(Outcome { ranking, problems: Vec::new() })
    }
}

export!(Plugin);
