//! The part of an event that is counted. Prompts wrote many of these, so no type is relied on.

use serde::Deserialize;
use serde_json::Value;

use crate::wording::shortened;

/// A longer one is no name, and would be repeated in every table.
pub(super) const NAME_BYTES: usize = 255;

#[derive(Default, Deserialize, Hash)]
#[serde(default)]
pub(super) struct Record {
    pub ts: Value,
    pub timestamp: Value,
    pub project: Value,
    pub event: Value,
    pub command: Value,
    pub detail: Option<Detail>,
}

#[derive(Default, Deserialize, Hash)]
#[serde(default)]
pub(super) struct Detail {
    pub reviewer: Value,
    pub overturned_reviewer: Value,
    pub finding_class: Value,
    pub finding: Value,
    pub fingerprint: Value,
    pub by: Value,
    pub verdict: Value,
    pub cost_usd: Value,
    /// Only in our own verdicts.
    pub routing_mode: Value,
    pub undone: Value,
    pub success: Value,
}

/// In lower case and with `-` between its words. Empty if it is not text.
pub(super) fn name(value: &Value) -> String {
    let text = value.as_str().unwrap_or_default().trim();
    shortened(text, NAME_BYTES).to_lowercase().replace([' ', '_'], "-")
}

pub(super) fn number(value: &Value) -> Option<f64> {
    let written = || value.as_str()?.trim().trim_start_matches('$').parse().ok();
    value.as_f64().or_else(written).filter(|number| number.is_finite() && *number >= 0.0)
}
