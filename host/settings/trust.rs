//! The settings that a repository may not set until the user allows them.

use serde_json::{Value, json};

use super::Settings;
use super::layer::Layer;
use crate::digest;

const RISKY_KEYS: &[&str] = &[
    "plugins",
    "linters",
    "providers",
    "model",
    "agent_models",
    "models",
    "endpoints",
    "command",
    "classifier",
    "classifier_model",
    "review_on_save",
    "validate",
    "sync",
    "backlog",
];

/// The part of a repository's settings that needs trust.
pub struct Risky(pub(super) Layer);

impl Risky {
    /// Takes that part out of `repository`. A budget is risky only above the user's own.
    pub(super) fn split_from(repository: &mut Layer, user: &Settings) -> Self {
        let mut risky = Layer::new();
        for &key in RISKY_KEYS {
            let is_off = |value: &Value| {
                *value == false
                    || *value == json!({"github": false})
                    || value.as_array().is_some_and(Vec::is_empty)
            };
            if repository.get(key).is_some_and(|value| !is_off(value)) {
                risky.extend(repository.shift_remove_entry(key));
            }
        }
        for (key, own) in [
            ("max_cost_usd", user.max_cost_usd),
            ("daily_cost_usd", user.daily_cost_usd),
            ("max_tokens", user.max_tokens as f64),
        ] {
            if repository.get(key).and_then(Value::as_f64).is_some_and(|budget| budget > own) {
                risky.extend(repository.shift_remove_entry(key));
            }
        }
        Self(risky)
    }

    /// That key alone, which can be trusted apart from the others.
    pub fn only(&self, key: &str) -> Self {
        Self(self.0.clone().into_iter().filter(|(own, _)| own == key).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn to_json(&self) -> Value {
        Value::Object(self.0.clone())
    }

    /// Changes with the values, but not with layout, comments or the order of keys.
    pub fn hash(&self) -> String {
        let mut json = self.to_json();
        json.sort_all_objects();
        digest::of(json.to_string().as_bytes())
    }
}
