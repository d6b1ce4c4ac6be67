//! Splits a body into JSON documents, be it an event stream or plain JSON.

use serde_json::{Value, json};

use crate::json::spread;

pub struct Events {
    pub documents: Vec<Value>,
    pub is_stream: bool,
}

/// The body decides which it is, since servers ignore `stream` and mislabel what they send.
pub fn parse(body: &str) -> Events {
    let body = body.trim_start_matches('\u{feff}');
    match serde_json::from_str(body) {
        Ok(document) => Events { documents: spread(document), is_stream: false },
        Err(_) => parse_stream(body),
    }
}

/// It stops at a damaged event, since a reply with a hole in it must not reach its stop reason.
fn parse_stream(body: &str) -> Events {
    let mut events = Events { documents: Vec::new(), is_stream: false };
    let mut data = String::new();
    for line in body.lines().chain([""]) {
        match line.split_once(':').map(|(field, value)| (field, value.trim())) {
            Some(("data", "[DONE]")) => break,
            Some(("data", value)) => {
                events.is_stream = true;
                // Some servers put no blank line between events.
                match data.is_empty().then(|| serde_json::from_str(value).ok()).flatten() {
                    Some(document) => events.documents.push(document),
                    None => data.push_str(value),
                }
            }
            // Older llama.cpp servers report errors in a field of their own.
            Some(("error", value)) => {
                let error: Value = serde_json::from_str(value).unwrap_or_else(|_| value.into());
                events.documents.push(json!({ "error": error }));
            }
            // A comment, which OpenRouter sends while it waits.
            Some(("", _)) => events.is_stream = true,
            None if line.is_empty() && !data.is_empty() => {
                let Ok(document) = serde_json::from_str(&std::mem::take(&mut data)) else { break };
                events.documents.push(document);
            }
            _ => {}
        }
    }
    events
}
