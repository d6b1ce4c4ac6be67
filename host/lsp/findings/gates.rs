//! Tells the author of a prompt where its reviewer keeps being overturned, and drafts the gate.

use std::collections::BTreeMap;
use std::path::Path;

use tower_lsp::lsp_types::DiagnosticSeverity;

use super::Note;
use crate::agents::Agent;
use crate::output::{code_span, one_line};
use crate::state::{Case, History, Judges};
use crate::wording::single_spaced;

const CASES_IN_A_GATE: usize = 5;
const QUOTED_CHARS: usize = 300;

/// The agent's name, if the file is a prompt: Markdown in a folder named `agents`.
pub fn agent_name(file: &Path) -> Option<&str> {
    let is_prompt =
        file.extension()?.eq_ignore_ascii_case("md") && file.parent()?.ends_with("agents");
    is_prompt.then(|| file.file_stem()?.to_str())?
}

/// One for each class that the prompt has no gate for.
pub fn notes<'a>(
    name: &str,
    prompt: &str,
    histories: impl Iterator<Item = &'a History>,
) -> Vec<Note> {
    let Ok(agent) = Agent::from_prompt(name, prompt) else { return Vec::new() };
    let mut by_class: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for habit in histories.flat_map(|history| history.habits(Judges::All)) {
        if habit.reviewer == agent.reviewer {
            by_class.entry(habit.class).or_default().extend(habit.cases);
        }
    }
    let is_gated =
        |class: &str| prompt.lines().any(|line| line.trim().eq_ignore_ascii_case(&heading(class)));
    let note = |(class, cases): (&str, Vec<&Case>)| {
        let message = format!(
            "{} was overturned {} times on {class} in the last 90 days, and this prompt has no gate for it",
            agent.reviewer,
            cases.len()
        );
        let note = Note::new(&one_line(class), DiagnosticSeverity::WARNING, &message);
        Note { gate: Some(draft(class, &cases)), ..note }
    };
    by_class.into_iter().filter(|(class, _)| !is_gated(class)).map(note).collect()
}

fn heading(class: &str) -> String {
    format!("## Gate: {}", one_line(class))
}

fn draft(class: &str, cases: &[&Case]) -> String {
    let short = |text: &str| {
        let words = single_spaced(text);
        one_line(&words.trim_end_matches('.').chars().take(QUOTED_CHARS).collect::<String>())
    };
    let mut gate = format!(
        "{}\n\nThese findings were false alarms. Before you raise {}, check that your case differs \
         from each, and say how.\n\n",
        heading(class),
        code_span(class)
    );
    for Case { finding, quote, reason, .. } in cases.iter().rev().take(CASES_IN_A_GATE) {
        gate += &format!("- {}", short(finding));
        if !quote.is_empty() {
            gate += &format!(", on {}", code_span(&short(quote)));
        }
        if !reason.is_empty() {
            gate += &format!(". Overturned because: {}", short(reason));
        }
        gate += ".\n";
    }
    gate
}
