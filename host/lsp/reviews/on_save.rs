//! Has models read a saved file's changed lines, if the user turned that on.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::outcome::Outcome;
use super::progress::{Cancelled, Task};
use super::results;
use super::share::Share;
use crate::finding::Verdict;
use crate::lsp::document::{Document, Tab};
use crate::lsp::editor::{Editor, inert};
use crate::lsp::scan::Subject;
use crate::lsp::text::Snapshot;
use crate::models::Cancel;
use crate::review::{Occasion, Reason};
use crate::settings::Settings;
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
    let has_changes = subject.compared.as_ref().is_some_and(|it| !it.parsed.file.hunks.is_empty());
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
    let turn = async {
        tokio::time::sleep(DEBOUNCE).await;
        editor.lanes.models_on_save.turn().await
    };
    let _turn = tokio::select! {
        biased;
        () = cancel.cancelled() => return,
        turn = turn => turn,
    };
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
    let Subject { place, setup, compared, .. } = subject;
    let (settings, change) =
        (&setup.config.settings, &compared.as_ref().expect("it has changes").change);
    let user = place.root.session.user.clone();
    let user = user.context("reviews on save need a home folder to count their cost in")?;
    let share = Arc::new(Share::new(user, settings));
    // It has only what the share grants, once the estimate is known.
    let unfunded = Settings { max_cost_usd: 0.0, max_tokens: 0, ..settings.clone() };
    let result = super::run(&task.drawing_on(&share), &place.root, setup, &unfunded, change, None);
    share.settle(result.as_ref().map(|(_, cost)| *cost).unwrap_or_default())?;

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
