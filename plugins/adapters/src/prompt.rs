//! The views of a prompt that several protocols need.

use serde_json::{Value, json};
use squad_sdk::adapter::{Effort, Prompt};

pub fn schema(prompt: &Prompt) -> Result<Option<Value>, String> {
    let parsed = prompt.schema.as_deref().map(serde_json::from_str).transpose();
    parsed.map_err(|error| format!("the schema is not JSON: {error}"))
}

pub fn effort(prompt: &Prompt) -> Option<&'static str> {
    prompt.effort.map(|effort| match effort {
        Effort::Low => "low",
        Effort::Medium => "medium",
        Effort::High => "high",
    })
}

/// Providers reject a block that is empty or all white space.
pub fn without_blanks<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    texts.iter().copied().filter(|text| !text.trim().is_empty()).collect()
}

pub fn joined(texts: &[&str]) -> String {
    without_blanks(texts).join("\n\n")
}

pub fn whole(prompt: &Prompt) -> String {
    joined(&[&prompt.system, &prompt.shared, &prompt.task])
}

/// For a program that has no parameter for a schema.
pub fn whole_with_schema(prompt: &Prompt) -> String {
    const ASK: &str = "Reply with only a JSON value that follows this JSON Schema:";
    match &prompt.schema {
        Some(schema) => format!("{}\n\n{ASK}\n{schema}\n", whole(prompt)),
        None => whole(prompt),
    }
}

/// The prompt as lists of text blocks, which Anthropic and OpenAI write alike.
pub struct Blocks {
    pub system: Vec<Value>,
    pub user: Vec<Value>,
}

impl Blocks {
    /// If caching pays, the last block that other requests share gets the marker as a member.
    pub fn new(prompt: &Prompt, cache_marker: Option<(&str, Value)>) -> Self {
        let block = |text: &str| -> Vec<Value> {
            let kept = without_blanks(&[text]).into_iter();
            kept.map(|text| json!({ "type": "text", "text": text })).collect()
        };
        let (mut system, mut user) = (block(&prompt.system), block(&prompt.shared));
        if prompt.is_shared_again
            && let Some((name, marker)) = cache_marker
            && let Some(last_shared) = user.last_mut().or(system.last_mut())
        {
            last_shared[name] = marker;
        }
        user.extend(block(&prompt.task));
        Self { system, user }
    }
}
