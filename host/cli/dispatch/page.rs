//! What became of each task, for a person.

use anyhow::Result;

use crate::cli::terminal;
use crate::dispatch::{Attempt, Outcome};
use crate::output::{self, Page};
use crate::wording::{shortened, some_of};

/// All but the JSON. `next_step` is empty for the usual one.
pub(super) fn print(outcome: &Outcome, is_json: bool, next_step: &str) -> Result<()> {
    terminal::notices(&outcome.notices);
    if outcome.tasks.iter().any(|task| task.kept || task.superseded.is_some()) {
        terminal::notice("`git worktree remove --force` and `git branch -D` clear what is kept");
    }
    outcome.failure.iter().for_each(|failure| terminal::error(failure));
    let mut page = Page::default();
    page.list("Tasks", outcome.tasks.iter().map(describe));
    let ending = match (&outcome.conflict, &outcome.branch) {
        (Some(conflict), branch) => {
            let [earlier, later] = &conflict.tasks;
            vec![
                format!(
                    "Conflict between \"{earlier}\" and \"{later}\", in {}",
                    conflict.paths.join(", ")
                ),
                format!(
                    "That pick was aborted. {} holds the tasks before it.",
                    branch.as_deref().unwrap_or_default()
                ),
            ]
        }
        (None, Some(branch)) if !outcome.is_ready => {
            vec![format!(
                "Integration stopped. {branch} holds only the tasks that were picked; `git status` shows what a broken pick left."
            )]
        }
        (None, Some(branch)) => {
            let usual = format!("Next: `squad-host review {:.12}..HEAD`", outcome.base);
            let next_step = if next_step.is_empty() { &usual } else { next_step };
            vec![
                format!("Integration branch ready: {branch}"),
                format!("{next_step}, then merge it."),
            ]
        }
        (None, None) => vec!["Nothing was integrated.".into()],
    };
    if is_json {
        ending.iter().for_each(|line| terminal::log(line));
        return Ok(());
    }
    let ending: String = ending.iter().map(|line| output::one_line(line) + "\n").collect();
    terminal::print(&format!("\n{}\n{ending}", page.render(terminal::layout())))
}

fn describe(task: &Attempt) -> String {
    let title = shortened(&task.title, 100);
    let fate =
        task.reason.as_ref().map_or("picked".into(), |reason| format!("not picked, as {reason}"));
    let blockers = task.blockers.iter().map(|it| format!("{}: {}", it.kind, it.detail));
    let kept = task.kept.then(|| format!("Kept: `{}` in `{}`", task.branch, task.worktree));
    let removed = (!task.removed.is_empty())
        .then(|| format!("Removed with its worktree: {}", some_of(&task.removed, 5)));
    let superseded = task.superseded.iter().map(|first| format!("The first try is in `{first}`"));
    let parts = [format!("{title}: {fate}"), task.summary.clone()]
        .into_iter()
        .chain(blockers)
        .chain(kept)
        .chain(removed)
        .chain(superseded);
    parts
        .filter(|part| !part.is_empty())
        .map(|part| format!("{}.", part.trim_end_matches('.')))
        .collect::<Vec<_>>()
        .join(" ")
}
