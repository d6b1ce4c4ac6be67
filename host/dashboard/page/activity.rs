//! The latest events, each in a few words.

use maud::{Html, html};
use serde_json::Value;

use super::{parts, verdicts};
use crate::dashboard::activity::Entry;
use crate::dashboard::chart::Tone;
use crate::state::events::{FIX_APPLIED, FIX_ROUND, OVERTURNED, RAISED, REINSTATED};
use crate::wording::{shortened, usd};

const MOST_BYTES_A_DETAIL: usize = 160;

pub fn render(entries: &[&Entry]) -> Html {
    html! {
        (parts::heading("Activity", "Events as they are recorded", None))
        @if entries.is_empty() {
            (parts::empty("Waiting for a review", "Its events appear here, from any terminal or editor."))
        } @else {
            .card.framed { .scroll tabindex="0" role="region" aria-label="The latest events" {
                ol.feed { @for entry in entries { (item(entry)) } }
            } }
        }
    }
}

fn item(entry: &Entry) -> Html {
    let (tone, title, details) = describe(&entry.record);
    html! {
        li data-key=(entry.key) {
            span.dot.(tone.class()) {}
            strong.clipped { (title) }
            @if let Some(time) = entry.time {
                time.quiet datetime=(format!("{time:.0}")) { (time.strftime("%b %-d, %H:%M UTC")) }
            }
            p.quiet {
                b { (entry.project) }
                @for detail in details.iter().filter(|detail| !detail.is_empty()) {
                    " · " (shortened(detail, MOST_BYTES_A_DETAIL))
                }
            }
        }
    }
}

fn describe(record: &Value) -> (Tone, String, Vec<String>) {
    let detail = &record["detail"];
    let text = |key: &str| detail[key].as_str().unwrap_or_default().to_owned();
    let finding = |reviewer| vec![text(reviewer), text("finding_class"), text("finding")];
    let number = |key| detail[key].as_u64().map(|number| format!("{number} {key}"));
    let (tone, title, details) = match record["event"].as_str().unwrap_or_default() {
        "command-invoked" => {
            let command = record["command"].as_str().unwrap_or("a command").trim_start_matches('/');
            let files = detail["file_count"].as_u64().map(|files| parts::counted(files, "file"));
            return (Tone::Accent, format!("Ran {command}"), Vec::from_iter(files));
        }
        "verdict" => {
            let (verdict, cost) = (text("verdict"), detail["cost_usd"].as_f64());
            let title = format!("Verdict: {}", verdict.replace('_', " ").to_lowercase());
            let cost = cost.filter(|cost| *cost > 0.0).map(usd).unwrap_or_default();
            return (verdicts::tone_of(&verdict), title, vec![text("reason"), cost]);
        }
        RAISED => (Tone::Warn, "Finding raised", finding("reviewer")),
        OVERTURNED => (Tone::Bad, "Finding overturned", finding("overturned_reviewer")),
        REINSTATED => (Tone::Fair, "Finding reinstated", finding("overturned_reviewer")),
        FIX_APPLIED => (Tone::Good, "Fix applied", finding("reviewer")),
        FIX_ROUND => {
            let outcomes = ["applied", "undone", "left"].into_iter().filter_map(number);
            (Tone::Accent, "Round of fixes", outcomes.collect())
        }
        "model-fallback" => {
            let change = format!("{} → {}", text("from"), text("to"));
            (Tone::Failed, "Model fallback", vec![text("agent"), change])
        }
        other => (Tone::Neutral, other, Vec::new()),
    };
    (tone, title.to_owned(), details)
}
