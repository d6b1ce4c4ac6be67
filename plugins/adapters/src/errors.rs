//! Tells what kind of failure an error is. One table serves all protocols, because gateways and
//! programs pass on each other's errors.

use serde_json::Value;
use squad_sdk::adapter::FailureKind::{
    ModelUnusable, NoCredit, RateLimited, Refused, Rejected, TooLong, Unauthorized, Unavailable,
};
use squad_sdk::adapter::{Failure, FailureKind};

use crate::json::{self, Loose};
use crate::{events, failure};

/// Codes and phrases that say more than the status does. The first that is found decides.
/// "Quota" and "billing" alone are no signs: messages about plain rate limits have them too.
const SIGNS: [(FailureKind, &[&str]); 6] = [
    (
        NoCredit,
        &[
            "billing_disabled",
            "billing_error",
            "billing_not_active",
            "credit balance is too low",
            "credit_balance_exhausted",
            "credits are depleted",
            "enable billing",
            "hit your limit",
            "insufficient_quota",
            "spend_limit",
            "usage limit",
        ],
    ),
    (
        Unauthorized,
        &[
            "api_key_invalid",
            "authentication_error",
            "invalid api key",
            "invalid_api_key",
            "location is not supported",
            "not logged in",
            "run /login",
            "unsupported_country",
        ],
    ),
    (
        TooLong,
        &[
            "context_length_exceeded",
            "exceed_context_size",
            "exceeds the context",
            "exceeds the maximum number of tokens",
            "maximum context length",
            "prompt is too long",
            "request too large",
            "request_too_large",
        ],
    ),
    (Refused, &["content_filter", "requires moderation", "was flagged"]),
    (ModelUnusable, &["data retention", "model_not_found", "not a valid model", "not_found_error"]),
    (Rejected, &["unexpected argument", "unknown argument", "unknown option"]),
];

const DAILY_QUOTA_SIGNS: [&str; 5] = ["daily", "limit: 0", "per day", "per-day", "perday"];
const LONGEST_USEFUL_WAIT_SECONDS: f64 = 300.0;

/// The error that a document holds, wherever its server puts it.
pub fn find(document: &Value) -> Option<&Value> {
    let members = [&document["error"], &document["choices"][0]["error"]];
    let member = members.into_iter().find(|error| error.is_object() || !error.text().is_empty());
    member.or((document["object"] == "error").then_some(document))
}

/// For an answer whose status is not a success.
pub fn from_status(status: u16, body: &str) -> Failure {
    let what = format!("HTTP {status}");
    let documents = events::parse(body).documents;
    let bare = || documents.iter().find(|document| document["message"].is_string());
    match documents.iter().find_map(find).or_else(bare) {
        Some(error) => classify(&what, Some(status.into()), error),
        // The words of a proxy's page say nothing about the provider.
        None => failure::quoting(kind_of_status(status.into()), &what, body),
    }
}

/// For an error that came after a 200.
pub fn from_member(error: &Value) -> Failure {
    classify("the provider failed", None, error)
}

/// For a program's account of an error, which may quote the provider's status and body.
pub fn from_words(what: &str, status: Option<u64>, words: &str) -> Failure {
    let quoted = words.find('{').and_then(|start| json::leading(&words[start..]));
    let status = status.or_else(|| status_in(words));
    classify(what, status, quoted.as_ref().and_then(find).unwrap_or(&words.into()))
}

fn status_in(words: &str) -> Option<u64> {
    let after =
        ["status: ", "status ", "API Error: "].iter().filter_map(|cue| words.split_once(cue));
    after.filter_map(|(_, rest)| rest.get(..3)?.parse().ok()).next()
}

fn classify(what: &str, status: Option<u64>, error: &Value) -> Failure {
    let whole = error.to_string();
    let signs = whole.to_ascii_lowercase();
    let has = |wanted: &[&str]| wanted.iter().any(|sign| signs.contains(sign));
    let words = error.as_str().or(error["message"].as_str()).unwrap_or(&whole);
    let wait = retry_delay(error);
    let is_long_wait = wait.is_some_and(|seconds| seconds > LONGEST_USEFUL_WAIT_SECONDS);
    let kind = match SIGNS.iter().find(|(_, wanted)| has(wanted)) {
        Some((kind, _)) => *kind,
        None => match status.or(error["code"].as_u64().filter(|code| (400..600).contains(code))) {
            Some(400) if has(&["failed_precondition"]) => NoCredit,
            Some(403) if words.to_ascii_lowercase().contains("model") => ModelUnusable,
            Some(429) if has(&DAILY_QUOTA_SIGNS) || is_long_wait => ModelUnusable,
            Some(status) => kind_of_status(status),
            None if has(&["rate_limit", "rate limit", "slow_down"]) => RateLimited,
            None if has(&["permission_error"]) => Unauthorized,
            None if has(&["invalid_request_error"]) => Rejected,
            None => Unavailable,
        },
    };
    Failure { retry_after_seconds: wait, ..failure::quoting(kind, what, words) }
}

fn kind_of_status(status: u64) -> FailureKind {
    match status {
        401 | 403 | 407 => Unauthorized,
        402 => NoCredit,
        404 => ModelUnusable,
        413 => TooLong,
        429 => RateLimited,
        408 | 409 | 500.. => Unavailable,
        _ => Rejected,
    }
}

/// Gemini states it in the body, as in `"1.5s"`.
fn retry_delay(error: &Value) -> Option<f64> {
    let delay = error["details"].items().iter().find_map(|detail| detail["retryDelay"].as_str())?;
    delay.strip_suffix('s')?.parse().ok().filter(|seconds| (0.0..f64::INFINITY).contains(seconds))
}
