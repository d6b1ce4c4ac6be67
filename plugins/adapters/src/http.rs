//! What the three HTTP protocols have in common.

use serde_json::Value;
use squad_sdk::adapter::{Failure, FailureKind, HttpRequest, HttpResponse, Reply, Target, Usage};

use crate::{errors, events, failure};

pub fn model(target: &Target) -> Result<&str, String> {
    target.model.as_deref().ok_or_else(|| format!("`{}` needs a model id", target.provider))
}

pub fn post(path: &str, body: &Value) -> HttpRequest {
    HttpRequest {
        path: path.to_owned(),
        headers: vec![("content-type".to_owned(), "application/json".to_owned())],
        body: body.to_string(),
        streams: body["stream"] == true,
    }
}

/// A reply, as far as it has been read.
#[derive(Default)]
pub struct Draft {
    pub text: String,
    /// The words in which the model declined.
    pub refusal: String,
    pub usage: Option<Usage>,
    /// Nothing until the stop reason has come.
    pub ending: Option<Result<(), Failure>>,
}

/// `read` adds one event, or a whole plain body, to the draft.
pub fn decode(response: &HttpResponse, read: fn(&mut Draft, &Value)) -> Reply {
    let mut draft = Draft::default();
    let ending = if (200..300).contains(&response.status) {
        read_body(&response.body, read, &mut draft)
    } else {
        Err(errors::from_status(response.status, &response.body))
    };
    let outcome = ending.map(|()| draft.text).map_err(|failure| obey_retry_hint(response, failure));
    Reply { usage: draft.usage, outcome }
}

fn read_body(body: &str, read: fn(&mut Draft, &Value), draft: &mut Draft) -> Result<(), Failure> {
    let events = events::parse(body);
    for document in &events.documents {
        read(draft, document);
        if let Some(error) = errors::find(document) {
            return Err(errors::from_member(error));
        }
    }
    if !draft.refusal.is_empty() {
        return Err(failure::refused(&draft.refusal));
    }
    draft.ending.take().unwrap_or_else(|| {
        Err(if events.is_stream {
            failure::new(FailureKind::Unavailable, "the stream broke off before the reply ended")
        } else {
            failure::quoting(FailureKind::Unreadable, "the answer is not a finished reply", body)
        })
    })
}

/// The hint only settles whether to retry. A kind that says more, such as no credit, is kept.
fn obey_retry_hint(response: &HttpResponse, failure: Failure) -> Failure {
    use FailureKind::{RateLimited, Rejected, Unavailable};
    let hint = response.headers.iter().find(|(name, _)| name == "x-should-retry");
    let kind = match (hint.map(|(_, value)| value.as_str()), failure.kind) {
        (Some("false"), RateLimited | Unavailable) => Rejected,
        (Some("true"), Rejected) => Unavailable,
        (_, kind) => kind,
    };
    Failure { kind, ..failure }
}
