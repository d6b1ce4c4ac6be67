//! Has models read a saved file's changed lines, if the user turned that on.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::outcome::Outcome;
use super::progress::{Cancelled, Task};
use super::results;
use crate::finding::Verdict;
use crate::lsp::document::{Document, Tab};
use crate::lsp::editor::Editor;
use crate::lsp::scan::Subject;
use crate::lsp::text::Snapshot;
use crate::models::Cancel;
use crate::review::{Occasion, Reason};
use crate::settings::Settings;
use crate::state::Allowance;
use crate::wording::usd;

const DEBOUNCE: Duration = Duration::from_millis(1500);

/// A later save of other text cancels it, and so does closing the document.
pub fn schedule(editor: &Arc<Editor>, tab: &Tab, snapshot: &Snapshot, subject: &Arc<Subject>) {
    if let Some(Some(cancel)) =
        tab.with(editor, |document| renew(editor, document, snapshot, subject))
    {
        tokio::spawn(after_a_pause(editor.clone(), tab.clone(), subject.clone(), cancel));
    }
}

/// Nothing if no new review is called for.
fn renew(
    editor: &Editor,
    document: &mut Document,
    snapshot: &Snapshot,
    subject: &Subject,
) -> Option<Cancel> {
    let is_asked = |(text, cancel): &(_, Cancel)| *text == snapshot.text && !cancel.is_cancelled();
    if document.on_save.as_ref().is_some_and(is_asked) {
        return None;
    }
    document.on_save.take().iter().for_each(|(_, cancel)| cancel.cancel());
    let config = &subject.setup.config;
    let has_changes =
        subject.change.as_ref().is_some_and(|(_, _, parsed)| !parsed.file.hunks.is_empty());
    if !config.settings.review_on_save || config.fault.is_some() || !has_changes {
        return None;
    } else if !config.settings.names_models() {
        editor.complain("`review_on_save` is on, but `providers` names no provider");
        return None;
    }
    Some(document.on_save.insert((snapshot.text.clone(), Cancel::default())).1.clone())
}

async fn after_a_pause(editor: Arc<Editor>, tab: Tab, subject: Arc<Subject>, cancel: Cancel) {
    if tokio::time::timeout(DEBOUNCE, cancel.cancelled()).await.is_ok() {
        return;
    }
    let task = Task::start(&editor, Occasion::Save, cancel).await;
    let working = task.clone();
    let outcome = match editor.work(move |editor| review(editor, &working, &tab, &subject)).await {
        Ok(outcome) => outcome,
        Err(error) if error.is::<Cancelled>() => return task.end(None).await,
        Err(error) => Outcome::failed(&error),
    };
    task.end(Some(&outcome)).await;
    // A message for each save would be noise, so the diagnostics and the status are its result.
    if outcome.verdict == Verdict::Aborted {
        editor.complain(&outcome.message);
        // So that saving the same text tries again.
        task.cancel.cancel();
    }
}

fn review(editor: &Arc<Editor>, task: &Task, tab: &Tab, subject: &Subject) -> Result<Outcome> {
    let Subject { place, setup, change, .. } = subject;
    let (settings, (_, change, _)) =
        (&setup.config.settings, change.as_ref().expect("it has changes"));
    let user = place.root.session.user.as_ref();
    let allowance = Allowance::take(
        user.context("reviews on save need a home folder to count their cost in")?,
    )?;
    task.go_on()?;
    let (spent_usd, spent_tokens) = allowance.spent();
    let left_usd = (settings.daily_cost_usd - spent_usd).max(0.0);
    let capped = Settings {
        max_cost_usd: settings.max_cost_usd.min(left_usd),
        max_tokens: settings.max_tokens.saturating_sub(spent_tokens),
        ..settings.clone()
    };
    allowance.charge(capped.max_cost_usd, capped.max_tokens)?;
    let result = super::run(task, &place.root, setup, &capped, change, None);
    let cost = result.as_ref().map(|(_, cost)| *cost).unwrap_or_default();
    allowance.charge(cost.usd, cost.unpriced_tokens)?;
    drop(allowance);

    let (report, _) = result?;
    results::show_in(editor, tab, place, change, &report, task)?;
    ensure!(
        report.reason != Some(Reason::BudgetExceeded),
        "models did not review this save, as it costs more than one review may (`max_cost_usd`) or \
         than is left of today's {} (`daily_cost_usd`; `max_tokens` for a model with no price)",
        usd(settings.daily_cost_usd)
    );
    Ok(Outcome::of(change, &report, setup))
}
