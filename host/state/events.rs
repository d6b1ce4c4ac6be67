//! `squad-metrics.jsonl`: what happened, a line each.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::lines::records_with;
use super::{Case, Project, parse_time};

pub const EVENTS_FILE: &str = "squad-metrics.jsonl";
pub const RAISED: &str = "finding-raised";
pub const OVERTURNED: &str = "finding-overturned";
pub const REINSTATED: &str = "finding-reinstated";
pub const FIX_ROUND: &str = "auto-fix-round";
pub const FIX_APPLIED: &str = "auto-fix-applied";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Event {
    #[serde(deserialize_with = "any_scalar")]
    pub ts: String,
    #[serde(deserialize_with = "any_scalar")]
    pub project: String,
    pub event: String,
    #[serde(deserialize_with = "any_scalar")]
    pub command: String,
    pub detail: Value,
}

/// Prompts and scripts wrote some of these logs, with a number for a time or `null` for nothing.
fn any_scalar<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(field)? {
        Value::String(text) => text,
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    })
}

/// UTC, to the second.
pub fn now() -> String {
    format!("{:.0}", Timestamp::now())
}

pub fn today() -> String {
    now()[..10].to_owned()
}

impl Event {
    pub fn new(project: &Project, command: &str, event: &str, detail: Value) -> Self {
        Self {
            ts: now(),
            project: project.name.clone(),
            event: event.into(),
            command: format!("/{command}"),
            detail,
        }
    }

    /// An overturn or a reinstatement.
    pub fn about(project: &Project, command: &str, event: &str, case: &Case) -> Self {
        let detail = json!({
            "overturned_reviewer": case.reviewer, "finding_class": case.class, "finding": case.finding, "by": case.by,
            "reason": case.reason, "fingerprint": case.fingerprint, "file": case.file, "line": case.line, "quote": case.quote,
        });
        Self::new(project, command, event, detail)
    }

    /// The events of a log that concern a finding. Others, and torn lines, are passed over.
    pub fn about_findings(log: &str) -> impl Iterator<Item = Self> {
        records_with::<Self>(log, "\"finding-")
            .flatten()
            .filter(|it| it.event.starts_with("finding-"))
    }

    /// The reverse of `about`. Review Squad's events do not say who overturned; it was Nando.
    pub fn case(&self) -> Case {
        let text = |key: &str| self.detail[key].as_str().unwrap_or_default().to_owned();
        Case {
            fingerprint: text("fingerprint"),
            file: text("file"),
            class: text("finding_class"),
            reviewer: text(if self.event == RAISED { "reviewer" } else { "overturned_reviewer" }),
            finding: text("finding"),
            quote: text("quote"),
            by: self.detail["by"].as_str().unwrap_or("nando").to_owned(),
            reason: text("reason"),
            date: parse_time(&self.ts).map(|time| format!("{time:.0}")).unwrap_or_default(),
            ..Case::default()
        }
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("an event has only string keys")
    }
}
