//! Reads JSON in which any member may be missing, null, or of another type.

use serde_json::Value;

pub trait Loose {
    fn text(&self) -> &str;
    fn count(&self) -> u64;
    fn items(&self) -> &[Value];
    fn members(&self) -> impl Iterator<Item = &Value>;
}

impl Loose for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn members(&self) -> impl Iterator<Item = &Value> {
        self.as_object().into_iter().flat_map(|object| object.values())
    }
}

/// The value at the start of the text, whatever follows it.
pub fn leading(text: &str) -> Option<Value> {
    serde_json::Deserializer::from_str(text).into_iter().next()?.ok()
}

/// The values that start a line. Programs print warnings around them.
pub fn among_lines(text: &str) -> Vec<Value> {
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let candidates = starts.map(|at| &text[at..]).filter(|rest| rest.starts_with(['{', '[']));
    candidates.filter_map(leading).flat_map(spread).collect()
}

/// The items of an array, or else the value itself.
pub fn spread(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        other => vec![other],
    }
}
