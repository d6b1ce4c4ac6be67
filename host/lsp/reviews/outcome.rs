//! How a review ended, in one message.

use anyhow::Result;
use serde_json::json;
use tower_lsp::lsp_types::MessageType;

use super::progress::Cancelled;
use crate::change::{Change, LeftOut};
use crate::finding::{Finding, Verdict};
use crate::lsp::workspace::Setup;
use crate::review::Report;
use crate::wording::{count, some_of, usd};

const TURN_MODELS_ON: &str =
    "To add models, run `squad-host init --provider NAME`, or set `providers` in the editor";
const TRUST: &str = "To add models, run `squad-host trust` for this repository's settings, or set `providers` in the editor";

pub struct Outcome {
    pub verdict: Verdict,
    pub kind: MessageType,
    pub message: String,
    pub cost_usd: Option<f64>,
}

impl Outcome {
    pub fn of(change: &Change, report: &Report, setup: &Setup) -> Self {
        let Report { verdict, summary, .. } = report;
        let summary = match summary.strip_prefix("No findings.") {
            Some(rest) => format!("Nothing found.{rest}"),
            None => summary.clone(),
        };
        let manner = if setup.config.settings.names_models() { "" } else { " (offline only)" };
        let mut sentences =
            vec![format!("{}{manner} for {}", verdict.name(), change.description), summary];
        sentences.extend(report.errors.clone());

        let has_no_line = |finding: &&Finding| finding.line.is_none();
        let unplaced: Vec<String> = (report.findings.iter().filter(has_no_line))
            .map(|finding| format!("{} ({})", finding.title, finding.place()))
            .collect();
        sentences.extend(
            (!unplaced.is_empty()).then(|| format!("With no line: {}", some_of(&unplaced, 3))),
        );
        let overturned =
            report.overturned_findings.iter().filter(|it| it.by != "grounding").count();
        sentences.extend(
            (overturned > 0).then(|| format!("{} overturned", count(overturned, "other finding"))),
        );
        let (withheld, left_out): (Vec<_>, Vec<_>) =
            report.files_not_reviewed.iter().partition(|it| it.reason == LeftOut::Sensitive);
        let withheld: Vec<&str> = withheld.iter().map(|it| it.file.as_str()).collect();
        sentences
            .extend((!withheld.is_empty()).then(|| {
                format!("No model saw {}, which may hold secrets", some_of(&withheld, 3))
            }));
        let left_out: Vec<String> = (left_out.iter())
            .map(|it| format!("{} ({})", it.file, json!(it.reason).as_str().unwrap_or_default()))
            .collect();
        sentences.extend(
            (!left_out.is_empty()).then(|| format!("Not reviewed: {}", some_of(&left_out, 3))),
        );
        sentences.extend(report.notices.clone());

        let cost_usd = report.spent_usd();
        if !setup.config.settings.names_models() {
            sentences.push(
                if setup.config.notes.is_empty() { TURN_MODELS_ON } else { TRUST }.to_owned(),
            );
        } else if let Some(cost) = cost_usd.filter(|_| !report.reviewers.is_empty()) {
            sentences.push(format!("It cost {}", usd(cost)));
        }
        let kind = match verdict {
            Verdict::Aborted => MessageType::ERROR,
            Verdict::Block | Verdict::Revise => MessageType::WARNING,
            _ => MessageType::INFO,
        };
        let message: Vec<String> = sentences.iter().map(|text| sentence(text)).collect();
        Self { verdict: *verdict, kind, message: message.join(" "), cost_usd }
    }

    pub fn failed(error: &anyhow::Error) -> Self {
        let (kind, message) = match error.downcast_ref() {
            Some(Cancelled) => (MessageType::INFO, format!("{Cancelled}.")),
            None => (MessageType::ERROR, format!("{error:#}")),
        };
        Self { verdict: Verdict::Aborted, kind, message, cost_usd: None }
    }

    /// The worst verdict, with every message and the whole cost.
    pub fn of_all(outcomes: Result<Vec<Self>>) -> Self {
        let mut all = outcomes.unwrap_or_else(|error| vec![Self::failed(&error)]);
        all.dedup_by(|a, b| a.message == b.message);
        let message = all.iter().map(|one| one.message.as_str()).collect::<Vec<_>>().join(" ");
        let cost_usd = all.iter().map(|one| one.cost_usd).sum();
        let worst = all.into_iter().max_by_key(|one| one.verdict).expect("something was reviewed");
        Self { message, cost_usd, ..worst }
    }
}

/// Errors and notices are written to follow a label. A file name keeps its case.
fn sentence(text: &str) -> String {
    let text = text.trim_end_matches('.');
    let is_word =
        text.split(' ').next().is_some_and(|word| word.bytes().all(|c| c.is_ascii_lowercase()));
    let (first, rest) = text.split_at(usize::from(is_word).min(text.len()));
    format!("{}{rest}.", first.to_uppercase())
}
