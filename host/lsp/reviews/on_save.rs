//! Has models read a saved file's changed lines, if the user turned that on.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::outcome::Outcome;
use super::progress::{Cancelled, Task};
use super::results;
use crate::finding::Verdict;
use crate::lsp::document::{Document, Tab};
use crate::lsp::editor::{Editor, inert};
use crate::lsp::scan::Subject;
use crate::lsp::text::Snapshot;
use crate::models::{Cancel, Cost};
use crate::review::{Occasion, Reason};
use crate::settings::Settings;
use crate::state::Allowance;
use crate::wording::usd;

const DEBOUNCE: Duration = Duration::from_millis(1500);
/// A request goes out only if its longest reply could be paid for, which is far above the estimate.
const RESERVED_ESTIMATES: u64 = 4;
/// For Nando, whom the estimate leaves out when the others' answers are cached.
const LEAST_RESERVED: (f64, u64) = (0.4, 100_000);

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
    if !config.settings.review_on_save
        || config.fault.is_some()
        || !has_changes
        || !editor.places.is_in_project(&subject.place)
    {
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
    let is_news = editor.reviews.last_summary() != Some(inert(&outcome.message));
    task.end(Some(&outcome)).await;
    // A message for each save would be noise, so the diagnostics and the status are its result.
    if outcome.verdict == Verdict::Aborted {
        // So that saving the same text tries again.
        task.cancel.cancel();
        if is_news {
            editor.tell(outcome.kind, &outcome.message).await;
        }
    }
}

fn review(editor: &Arc<Editor>, task: &Task, tab: &Tab, subject: &Subject) -> Result<Outcome> {
    let Subject { place, setup, change, .. } = subject;
    let (settings, (_, change, _)) =
        (&setup.config.settings, change.as_ref().expect("it has changes"));
    let run =
        |settings, dry_run| super::run(task, &place.root, setup, settings, change, None, dry_run);
    let mut estimate = Cost::default();
    run(settings, true)?.0.plan.iter().for_each(|call| estimate += call.cost);
    let wanted = (
        (estimate.usd * RESERVED_ESTIMATES as f64).max(LEAST_RESERVED.0).min(settings.max_cost_usd),
        (estimate.unpriced_tokens * RESERVED_ESTIMATES).max(LEAST_RESERVED.1),
    );
    task.go_on()?;
    let user = place.root.session.user.as_ref();
    let user = user.context("reviews on save need a home folder to count their cost in")?;
    let allowance =
        Allowance::reserve(user, wanted, (settings.daily_cost_usd, settings.max_tokens))?;
    let (max_cost_usd, max_tokens) = allowance.amount;
    let capped = Settings { max_cost_usd, max_tokens, ..settings.clone() };
    let result = run(&capped, false);
    let cost = result.as_ref().map(|(_, cost)| *cost).unwrap_or_default();
    allowance.settle((cost.usd, cost.unpriced_tokens))?;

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
