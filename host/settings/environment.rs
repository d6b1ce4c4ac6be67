//! The `SQUAD_*` variables.

use serde_json::Value;

use super::layer::Layer;

enum Shape {
    Text,
    Number,
    Switch,
    /// Separated by commas.
    List,
    /// The same, in any letter case.
    Names,
}

const KEYS: [(&str, Shape); 19] = [
    ("project", Shape::Text),
    ("ignore", Shape::List),
    ("fail_on", Shape::Text),
    ("plugin_timeout_seconds", Shape::Number),
    ("providers", Shape::Names),
    ("model", Shape::Text),
    ("command", Shape::Text),
    ("classifier", Shape::Text),
    ("classifier_model", Shape::Text),
    ("max_mode", Shape::Text),
    ("max_cost_usd", Shape::Number),
    ("review_on_save", Shape::Switch),
    ("daily_cost_usd", Shape::Number),
    ("max_tokens", Shape::Number),
    ("max_request_tokens", Shape::Number),
    ("jobs", Shape::Number),
    ("request_timeout_seconds", Shape::Number),
    ("validate", Shape::Text),
    ("validate_timeout_seconds", Shape::Number),
];

/// A layer for each variable that is set and not empty, with the variable's name.
pub(super) fn layers(variable: &dyn Fn(&str) -> Option<String>) -> Vec<(String, Layer)> {
    let layer = |(key, shape): (&str, Shape)| {
        let name = format!("SQUAD_{}", key.to_uppercase());
        let text = variable(&name)?;
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let value: Value = match shape {
            Shape::Text => text.into(),
            Shape::Number => text.parse().map_or_else(|_| text.into(), Value::Number),
            Shape::Switch => match text.to_lowercase().as_str() {
                "1" | "true" => true.into(),
                "0" | "false" => false.into(),
                _ => text.into(),
            },
            Shape::List => list(text),
            Shape::Names => list(&text.to_lowercase()),
        };
        Some((name, Layer::from_iter([(key.to_owned(), value)])))
    };
    KEYS.into_iter().filter_map(layer).collect()
}

fn list(text: &str) -> Value {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}
