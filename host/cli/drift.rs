//! `squad-host drift`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use super::{Exit, terminal};
use crate::insight::drift::{self, AgentDrift, Drift, Fixed, Options, Section, Status};
use crate::output::Page;
use crate::session::Session;
use crate::settings::Layer;
use crate::wording::count;

const STATUSES: [Status; 4] = [Status::Synced, Status::Modified, Status::Drifted, Status::Missing];

#[derive(Args)]
pub struct Arguments {
    /// The folder of agents, with their references in `_shared/` [default: ./agents, .squad/agents,
    /// ~/.claude/agents, or the built-in set]
    #[arg(long, value_name = "DIR")]
    agents: Option<PathBuf>,

    /// Only this agent
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,

    /// Only the agents of this reference
    #[arg(long, value_name = "NAME")]
    canonical: Option<String>,

    /// A section has drifted if its similarity, from 0 to 100, is below this [default: the
    /// `drift_threshold` setting, or 70]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=100))]
    threshold: Option<u8>,

    /// Copy the drifted and missing sections from the references, and print the diff
    #[arg(long)]
    fix: bool,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { agents, agent, canonical, threshold, fix, trust, json } = arguments;
    let session = Session::open()?;
    let loaded = session.settings(Layer::new(), trust)?;
    terminal::notices(&loaded.notices);
    let plugins = session.plugins(&loaded.settings)?;
    let threshold = threshold.unwrap_or(loaded.settings.drift_threshold);
    let job = if fix { drift::fix } else { drift::check };
    let drift = job(&session, &plugins, &Options { agents, agent, canonical, threshold })?;

    terminal::notices(&drift.notices);
    terminal::show(json, &drift, || page(&drift, !fix))?;
    anyhow::ensure!(!drift.has_failed, "a file could not be written; the report says why");
    Ok(if drift.needs_action() { Exit::Findings } else { Exit::Fine })
}

fn page(drift: &Drift, offers_fix: bool) -> Page {
    let mut page = Page::default();
    for Fixed { file, sections, diff, backup } in &drift.fixed {
        let backup = backup.as_ref().map(|backup| format!(" Its old text is in `{backup}`."));
        let sections = count(sections.len(), "section");
        page.line(&format!("Copied {sections} to `{file}`.{}", backup.unwrap_or_default()));
        diff.iter().for_each(|diff| page.code(diff.trim_end_matches('\n')));
    }
    if drift.agents_folder.is_none() {
        page.line("No agent of your own was compared. `--agents DIR` names a folder of them.");
    }
    page.line(&summary(drift));
    let to_copy = || drift.per_agent.iter().flat_map(|it| it.to_copy().map(move |one| (it, one)));
    if offers_fix && to_copy().any(|(_, section)| section.edit.is_some()) {
        page.line("Add `--fix` to copy the drifted and missing sections.");
    }
    let columns = ["Agent", "Reference", "Score", "Synced", "Modified", "Drifted", "Missing"];
    page.table("Agents", columns, drift.per_agent.iter().map(agent_row));
    let columns = ["Section", "Status", "Similarity", "From", "To"];
    page.table("To copy", columns, to_copy().map(section_row));
    let problems = drift.problems.iter().map(|it| [it.place(), it.message.clone()]);
    page.table("Problems", ["File", "Problem"], problems);
    page
}

fn summary(drift: &Drift) -> String {
    let sections = || drift.per_agent.iter().flat_map(|agent| &agent.sections);
    let tally = STATUSES.map(|status| {
        let number = sections().filter(|section| section.status == status).count();
        format!("{number} {}", status.name().to_lowercase())
    });
    let problems = match drift.problems.len() {
        0 => String::new(),
        number => format!(", and {}", count(number, "problem")),
    };
    format!(
        "Compared {} of {} in {}, with a threshold of {}%: {}{problems}.",
        count(sections().count(), "section"),
        count(drift.per_agent.len(), "agent"),
        drift.place(),
        drift.threshold,
        tally.join(", ")
    )
}

fn agent_row(agent: &AgentDrift) -> [String; 7] {
    let [synced, modified, drifted, missing] = STATUSES
        .map(|status| agent.sections.iter().filter(|it| it.status == status).count().to_string());
    let score = format!("{:.2}", agent.drift_score);
    [agent.agent.clone(), agent.canonical.clone(), score, synced, modified, drifted, missing]
}

fn section_row((agent, section): (&AgentDrift, &Section)) -> [String; 5] {
    [
        section.section.clone(),
        section.status.name().to_owned(),
        format!("{}%", section.similarity),
        format!("`{}:{}`", agent.canonical_file, section.canonical_line),
        format!("`{}`, {}", agent.file, section.destination()),
    ]
}
