//! What differs between the providers.

use fake_http::Response;
use serde_json::Value;

use crate::rules::Verdict;
use crate::{Call, anthropic, gemini, openai};

pub const ALL: [&Protocol; 3] = [&openai::PROTOCOL, &anthropic::PROTOCOL, &gemini::PROTOCOL];

pub struct Protocol {
    pub name: &'static str,
    pub url_variable: &'static str,
    /// What the maker's SDK expects a base URL to end in.
    pub url_suffix: &'static str,
    pub key_variable: &'static str,
    pub key_headers: &'static [&'static str],
    pub serves: fn(path: &str) -> bool,
    pub check: fn(&Call) -> Verdict,
    /// The body of a 400 or a 401.
    pub rejection: fn(status: u16, message: &str) -> Value,
    pub finished: &'static str,
    pub cut_off: &'static str,
    pub plain: fn(&Completion) -> Value,
    pub events: fn(&Completion) -> Vec<Value>,
    /// What follows the last event.
    pub end_of_stream: &'static str,
}

/// What a model said.
#[derive(Default)]
pub struct Completion<'a> {
    pub model: &'a str,
    pub text: &'a str,
    pub stop_reason: &'a str,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The request asked for usage in the stream, without which OpenAI sends none.
    pub streams_usage: bool,
}

impl Completion<'_> {
    /// So that a client has to join the pieces of a stream.
    pub fn halves(&self) -> [&str; 2] {
        self.text.split_at(self.text.floor_char_boundary(self.text.len() / 2)).into()
    }
}

impl Protocol {
    pub fn dummy_key(&self) -> String {
        format!("dummy-{}", self.name)
    }

    pub fn reject(&self, status: u16, message: &str) -> Response {
        Response::json(status, &(self.rejection)(status, message))
    }

    pub fn complete(&self, completion: &Completion, is_streamed: bool) -> Response {
        if !is_streamed {
            return Response::json(200, &(self.plain)(completion));
        }
        let mut response = stream(&(self.events)(completion));
        response.body.extend(self.end_of_stream.bytes());
        response
    }
}

pub fn stream(events: &[Value]) -> Response {
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    Response::new(200, "text/event-stream", events.iter().map(frame).collect::<String>())
}
