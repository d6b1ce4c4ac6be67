//! A request, as scripts and tests see it.

use std::time::Instant;

use fake_http::Request;
use serde_json::{Deserializer, Value, json};

#[derive(Clone, Debug)]
pub struct Call {
    pub provider: &'static str,
    /// The `X-Squad-Agent` header.
    pub agent: String,
    pub model: String,
    /// All the prompt's texts, joined by line feeds.
    pub text: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Value,
    /// When it had been received.
    pub at: Instant,
}

impl Call {
    pub(crate) fn new(provider: &'static str, request: &Request) -> Self {
        let at = Instant::now();
        let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let in_path = request.path.rsplit('/').next().and_then(|last| last.split(':').next());
        Self {
            provider,
            agent: request.header("x-squad-agent").unwrap_or_default().to_owned(),
            model: body["model"].as_str().or(in_path).unwrap_or_default().to_owned(),
            text: prompt_texts(&body).join("\n"),
            headers: request.headers.clone(),
            body,
            at,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        fake_http::header(&self.headers, name)
    }

    /// The JSON array after the last `<findings>` that has one.
    pub fn to_rule_on(&self) -> Vec<Value> {
        let mut arrays = self.text.rmatch_indices("<findings>").filter_map(|(at, tag)| {
            Deserializer::from_str(&self.text[at + tag.len()..]).into_iter().next()?.ok()
        });
        arrays.next().expect("the prompt has no JSON array after <findings>")
    }

    /// What this agent replies when it finds nothing.
    pub(crate) fn quiet_reply(&self) -> Value {
        if self.agent.starts_with("nando") {
            json!({ "summary": "Checked.", "rulings": [], "systemic": [] })
        } else if self.agent.starts_with("emily") {
            json!({ "verdict": "CONFIRM", "summary": "Fine.", "findings": [] })
        } else {
            json!({ "findings": [], "needs": [] })
        }
    }
}

/// The text blocks of a body in any of the protocols, in the order that a model reads them.
pub fn prompt_texts(value: &Value) -> Vec<&str> {
    const HOLDERS: [&str; 7] =
        ["system", "systemInstruction", "messages", "contents", "content", "parts", "text"];
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(prompt_texts).collect(),
        Value::Object(_) => HOLDERS.iter().flat_map(|name| prompt_texts(&value[name])).collect(),
        _ => Vec::new(),
    }
}
