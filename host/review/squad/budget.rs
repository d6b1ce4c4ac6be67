//! Prices a review before its first request, and gets the price accepted.

use std::collections::BTreeSet;

use super::specialists::Specialists;
use super::{Outcome, Squad};
use crate::finding::Mode;
use crate::models::{Cost, StopKind};
use crate::review::Engine;
use crate::review::report::{PlannedCall, Reason};
use crate::wording::usd;

/// What approval raises the cap to, as a multiple of the estimate.
const APPROVED_MARGIN: f64 = 1.5;

/// Nando is expected to re-read half of what the first reviewer of each part is sent.
pub(super) fn estimate(specialists: &Specialists) -> Vec<PlannedCall> {
    let (session, (_, jobs)) = (specialists.session, specialists.plan());
    let mut calls = Vec::new();
    for jobs in jobs.chunk_by(|a, b| a.part == b.part) {
        let part = &specialists.parts[jobs[0].part];
        let pieces: BTreeSet<usize> = jobs.iter().flat_map(|job| job.pieces.clone()).collect();
        let bytes: usize = pieces.iter().map(|piece| part.pieces[*piece].bytes()).sum();
        calls.extend(jobs.iter().map(|job| specialists.estimate(job)));
        calls.push(session.seat(&session.squad.agents.nando, part.mode).planned(
            &part.label,
            pieces.len().div_ceil(2),
            bytes / 2,
        ));
    }
    calls
}

/// Why no request may be made, if one is needed.
pub(super) fn refusal(
    squad: &Squad,
    engine: &Engine,
    outcome: &Outcome,
) -> Option<(Reason, String)> {
    engine.progress.grant(outcome.estimate).inspect(|cap| squad.client.raise_cap(*cap));
    let (estimate, cap) = (outcome.estimate, squad.client.cap());
    let any_model = squad.chooser.choose(&squad.agents.nando, Mode::Full);
    if let Some(stop) = squad
        .client
        .objection(&any_model)
        .filter(|stop| stop.kind == StopKind::AuthMissing && !outcome.plan.is_empty())
    {
        return Some((Reason::AuthMissing, stop.message));
    } else if estimate.fits(cap) {
        return None;
    }
    let (over, setting) = if estimate.usd > cap.usd {
        (format!("about {}, and the budget is {}", usd(estimate.usd), usd(cap.usd)), "`--max-cost`")
    } else {
        (
            format!(
                "about {} tokens at an unknown price, and the cap is {}",
                estimate.unpriced_tokens, cap.unpriced_tokens
            ),
            "`max_tokens`",
        )
    };
    if engine.progress.confirm(&format!("This review would cost {over}")) {
        let unpriced_tokens = (estimate.unpriced_tokens as f64 * APPROVED_MARGIN) as u64;
        squad.client.raise_cap(Cost { usd: estimate.usd * APPROVED_MARGIN, unpriced_tokens });
        return None;
    }
    let by_flag = || format!("Pass `--yes`, raise {setting}, or narrow the change");
    let remedy = squad.approval.clone().unwrap_or_else(by_flag);
    Some((
        Reason::BudgetExceeded,
        format!("the review would cost {over}, so no reviewer was asked. {remedy}"),
    ))
}
