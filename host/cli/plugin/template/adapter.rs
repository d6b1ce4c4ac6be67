//! An adapter for a server that takes a prompt as plain text, and answers in plain text.
//! `wit/adapter.wit` documents its records.

wit_bindgen::generate!("adapter" in "wit");

use exports::squad::plugin::adapt::{
    Failure, FailureKind, Guest, HttpRequest, Prompt, Reply, Request, Response, Target,
};

struct Plugin;

impl Guest for Plugin {
    /// The host adds the base URL and the key.
    fn encode(_target: Target, prompt: Prompt) -> Result<Request, String> {
        Ok(Request::Http(HttpRequest {
            path: "/complete".into(),
            headers: vec![("content-type".into(), "text/plain".into())],
            body: [prompt.system, prompt.shared, prompt.task].join("\n\n"),
            streams: false,
        }))
    }

    fn decode(_target: Target, response: Response) -> Result<Reply, String> {
        let Response::Http(response) = response else { return Err("it asked for HTTP".into()) };
        let kind = match response.status {
            200 => return Ok(Reply { usage: None, outcome: Ok(response.body) }),
            401 | 403 => FailureKind::Unauthorized,
            429 => FailureKind::RateLimited,
            500.. => FailureKind::Unavailable,
            _ => FailureKind::Rejected,
        };
        let failure = Failure { kind, message: response.body, retry_after_seconds: None };
        Ok(Reply { usage: None, outcome: Err(failure) })
    }
}

export!(Plugin);
