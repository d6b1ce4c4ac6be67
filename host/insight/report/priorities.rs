//! What to do next, most pressing first. False positives come first, as they cost trust.

use std::path::Path;

use super::promotions::OVERDUE_DAYS;
use super::{FalsePositive, Report};
use crate::agents::{self, Agents};
use crate::session::Session;
use crate::settings::REPOSITORY_FILE;
use crate::wording::{count, some_of};

const MOST_PROMPTS: usize = 10;
/// A share of fewer than this many says little.
const LEAST_SAMPLE: u64 = 5;
const POOR_FIX_RATE: f64 = 0.7;
const POOR_ABORT_RATE: f64 = 0.2;
const WITHOUT_PROMPT: [&str; 7] =
    ["secrets", "rules", "impact", "clippy", "eslint", "ruff", "shellcheck"];

pub(super) fn of(report: &Report, session: &Session) -> Vec<String> {
    let agents = Agents::load(&*session.steering()).ok();
    let flagged = report.false_positives.iter().filter(|it| it.record.flagged);
    let prompts = flagged.take(MOST_PROMPTS).map(|it| false_positive(it, agents.as_ref(), session));
    let others = [aborted(report), drift(report), fixes(report), promotions(report)];
    prompts.chain(others.into_iter().flatten()).collect()
}

fn false_positive(it: &FalsePositive, agents: Option<&Agents>, session: &Session) -> String {
    let (reviewer, class) = (&it.record.reviewer, &it.record.class);
    let sample = it.record.sample.filter(|sample| *sample == it.record.raised);
    let sample = sample.map(|sample| format!(" of {sample}")).unwrap_or_default();
    let agent = agents
        .and_then(|all| all.reviewers().find(|it| it.reviewer.eq_ignore_ascii_case(reviewer)));
    let remedy = if WITHOUT_PROMPT.contains(&reviewer.as_str()) {
        format!("Re-grade that class, or turn it off by path, under `rules` in `{REPOSITORY_FILE}`")
    } else {
        let name = agent.map_or(reviewer, |agent| &agent.name);
        match existing_prompt(name, it.record.is_review_squads, session) {
            Some(file) => format!("Say in `{file}` when not to raise it"),
            None if agent.is_some() => format!(
                "Run `squad-host init --agent {name}`, and say in `{}/{name}.md` when not to raise it",
                agents::FOLDER
            ),
            None => {
                format!("Say when not to raise it in that project's `{}/{name}.md`", agents::FOLDER)
            }
        }
    };
    format!("{reviewer} was overturned on {class} {}{sample} times. {remedy}.", it.count)
}

/// Only the first of these folders steers our own reviews.
fn existing_prompt(name: &str, is_review_squads: bool, session: &Session) -> Option<String> {
    let file = format!("{name}.md");
    let in_repository =
        [agents::FOLDER, "agents"].map(|folder| (&session.workspace.root, "", folder));
    let at_home = session.user.as_ref().map(|user| (&user.home, "~/", ".claude/agents"));
    let places = in_repository.into_iter().chain(at_home);
    let mut places = places.filter(|(.., folder)| is_review_squads || *folder == agents::FOLDER);
    let (_, start, folder) =
        places.find(|(root, _, folder)| root.join(Path::new(folder)).join(&file).is_file())?;
    Some(format!("{start}{folder}/{file}"))
}

fn aborted(report: &Report) -> Option<String> {
    let aborted = |tally: &super::Tally| tally.verdicts.get("ABORTED").copied().unwrap_or(0);
    let projects = report.activity.projects.iter().filter(|(_, tally)| {
        tally.reviews >= LEAST_SAMPLE
            && aborted(tally) as f64 >= POOR_ABORT_RATE * tally.reviews as f64
    });
    let (project, tally) = projects.max_by_key(|(_, tally)| aborted(tally))?;
    Some(format!(
        "{} of the {} reviews of {project} could not finish. Run `squad-host doctor` there.",
        aborted(tally),
        tally.reviews
    ))
}

fn drift(report: &Report) -> Option<String> {
    let agents: Vec<&str> = report.drift.as_ref()?.drifted().map(|it| it.agent.as_str()).collect();
    (!agents.is_empty()).then(|| {
        format!(
            "Sections are drifted or missing in {}. Read `squad-host drift`, then run `squad-host drift --fix`.",
            some_of(&agents, 4)
        )
    })
}

fn fixes(report: &Report) -> Option<String> {
    let fixes = &report.auto_fix.counts;
    let tried = fixes.applied + fixes.undone;
    (tried >= LEAST_SAMPLE && report.auto_fix.success_rate? < POOR_FIX_RATE).then(|| {
        format!(
            "{} of {tried} automatic fixes were undone. Check that `validate` in `{REPOSITORY_FILE}` passes with no fix.",
            fixes.undone
        )
    })
}

fn promotions(report: &Report) -> Option<String> {
    let patterns = &report.patterns;
    match (patterns.days_since_last_run, patterns.candidates) {
        (Some(days), _) if patterns.overdue => Some(format!(
            "Pattern promotion is overdue: it last ran {days} days ago. Run `squad-host learnings`."
        )),
        (None, _) if patterns.overdue => Some(format!(
            "Pattern promotion is overdue: it has not run in over {OVERDUE_DAYS} days of reviews. Run `squad-host learnings`."
        )),
        (_, Some(waiting @ 1..)) => Some(format!(
            "The pattern library has {} waiting. Read `squad-host learnings --dry-run`, and add the real ones to `{}`.",
            count(waiting as usize, "candidate"),
            patterns.library.as_deref().unwrap_or("squad-patterns/recurring-blockers.md")
        )),
        _ => None,
    }
}
