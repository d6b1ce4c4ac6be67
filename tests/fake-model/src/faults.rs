//! Every way in which the providers, and the servers that imitate them, say no.

use fake_http::Response;
use serde_json::{Value, json};

use crate::protocol::{self, Completion, Protocol};
use crate::{Answer, anthropic, gemini, openai};

#[derive(Clone, Debug)]
pub struct Fault {
    pub provider: &'static str,
    pub name: &'static str,
    /// Always [`Answer::Raw`]. One that is worth a retry asks for a wait of 0.
    pub answer: Answer,
    /// The WIT's `failure-kind`, such as `no-credit`.
    pub kind: &'static str,
}

/// The name, the kind and the answer.
type Row = (&'static str, &'static str, Response);

pub fn faults() -> Vec<Fault> {
    let tables = [
        (&anthropic::PROTOCOL, anthropic_faults()),
        (&openai::PROTOCOL, openai_faults()),
        (&openai::PROTOCOL, compatible_server_faults()),
        (&gemini::PROTOCOL, gemini_faults()),
    ];
    let common = protocol::ALL.map(|protocol| (protocol, common_faults(protocol)));
    let all = tables.into_iter().chain(common);
    all.flat_map(|(protocol, rows)| rows.into_iter().map(|row| fault(protocol, row))).collect()
}

fn fault(protocol: &Protocol, (name, kind, mut response): Row) -> Fault {
    if matches!(kind, "rate-limited" | "unavailable") && !response.text().contains("retryDelay") {
        response = response.with_header("retry-after", "0");
    }
    let body = response.text();
    let Response { status, headers, .. } = response;
    Fault { provider: protocol.name, name, answer: Answer::Raw { status, headers, body }, kind }
}

/// Its text is a good reply, so that only the stop reason can give it away.
fn completion(stop_reason: &str) -> Completion<'_> {
    let text = r#"{"findings":[],"needs":[]}"#;
    Completion { text, stop_reason, output_tokens: 20, streams_usage: true, ..Default::default() }
}

fn stopped(protocol: &Protocol, reason: &'static str, kind: &'static str) -> Row {
    (reason, kind, protocol.complete(&completion(reason), protocol.name != "gemini"))
}

/// A stream up to its stop reason, and then these events instead.
fn interrupted(protocol: &Protocol, instead: &[Value]) -> Response {
    let reason = format!("\"{}\"", protocol.finished);
    let events = (protocol.events)(&completion(protocol.finished)).into_iter();
    let before = events.take_while(|event| !event.to_string().contains(&reason));
    protocol::stream(&before.chain(instead.iter().cloned()).collect::<Vec<_>>())
}

#[rustfmt::skip]
fn common_faults(protocol: &Protocol) -> Vec<Row> {
    let page = |status, words| Response::new(status, "text/html", format!("<html><h1>{words}</h1></html>"));
    let silence = Completion { text: "", ..completion(protocol.finished) };
    vec![
        ("bad request", "rejected", protocol.reject(400, "Unsupported parameter")),
        ("bad key", "unauthorized", protocol.reject(401, "The key is not known")),
        ("proxy's 502 page", "unavailable", page(502, "Bad Gateway")),
        ("proxy's 403 page", "unauthorized", page(403, "No model traffic is allowed")),
        ("proxy's 413 page", "too-long", page(413, "Request Entity Too Large")),
        ("proxy's 408 page", "unavailable", page(408, "Request Timeout")),
        ("login page with a 200", "unreadable", page(200, "Sign in")),
        ("told not to retry", "rejected", page(500, "Error").with_header("x-should-retry", "false")),
        ("told to retry", "unavailable", page(400, "Error").with_header("x-should-retry", "true")),
        ("empty body", "unreadable", Response::new(200, "application/json", String::new())),
        ("empty object", "unreadable", Response::json(200, &json!({}))),
        ("empty text", "unreadable", protocol.complete(&silence, false)),
        ("stream that breaks off", "unavailable", interrupted(protocol, &[])),
        stopped(protocol, protocol.cut_off, "cut-off"),
    ]
}

#[rustfmt::skip]
fn anthropic_faults() -> Vec<Row> {
    let protocol = &anthropic::PROTOCOL;
    let error = |status, kind, message| Response::json(status, &anthropic::error(kind, message));
    let invalid = |message| protocol.reject(400, message);
    let late = |kind| interrupted(protocol, &[anthropic::error(kind, "Try again")]);
    let mut capped = anthropic::error("rate_limit_error", "You have reached your monthly cap");
    capped["error"]["details"]["error_code"] = "enforced_spend_limit_reached".into();
    vec![
        ("no credit", "no-credit", invalid("Your credit balance is too low to access the Anthropic API.")),
        ("own spend limit", "no-credit", invalid("You have reached your specified API usage limits.")),
        ("payment problem", "no-credit", error(402, "billing_error", "Check your payment details")),
        ("monthly cap", "no-credit", Response::json(429, &capped).with_header("x-should-retry", "false")),
        ("context overflow", "too-long", invalid("prompt is too long: 210000 tokens > 200000 maximum")),
        ("too many bytes", "too-long", error(413, "request_too_large", "Request exceeds the maximum size")),
        ("llama.cpp overflow", "too-long", llama_cpp_overflow()),
        ("key without permission", "unauthorized", error(403, "permission_error", "Your API key does not have permission to use the specified resource.")),
        ("model not allowed", "model-unusable", error(403, "permission_error", "Your organization has no access to this model.")),
        ("model needs retention", "model-unusable", invalid("This model requires 30-day data retention.")),
        ("unknown model", "model-unusable", error(404, "not_found_error", "model: claude-none")),
        ("rate limit", "rate-limited", error(429, "rate_limit_error", "This request would exceed your rate limit")),
        ("conflict", "unavailable", error(409, "api_error", "Conflict")),
        ("server error", "unavailable", error(500, "api_error", "Internal server error")),
        ("timeout", "unavailable", error(504, "timeout_error", "Request timed out")),
        ("overloaded", "unavailable", error(529, "overloaded_error", "Overloaded")),
        ("overloaded in the stream", "unavailable", late("overloaded_error")),
        ("rate limit in the stream", "rate-limited", late("rate_limit_error")),
        stopped(protocol, "model_context_window_exceeded", "cut-off"),
        stopped(protocol, "refusal", "refused"),
        stopped(protocol, "schema_enforcement_failed", "unreadable"),
        stopped(protocol, "tool_use", "unreadable"),
        stopped(protocol, "pause_turn", "unreadable"),
    ]
}

#[rustfmt::skip]
fn openai_faults() -> Vec<Row> {
    let protocol = &openai::PROTOCOL;
    let error = |status, kind, code, message| Response::json(status, &openai::error(kind, code, message));
    let invalid = |status, code, message| error(status, "invalid_request_error", Some(code), message);
    let spent_by_type = |kind| (kind, "no-credit", error(429, kind, None, "Check your plan"));
    let spent_by_code = |code| (code, "no-credit", invalid(429, code, "Check your plan"));
    let limited = |code, message| error(429, "tokens", Some(code), message);
    let refusal = json!({ "choices": [{ "message": { "content": null, "refusal": "I cannot help." }, "finish_reason": "stop" }] });
    vec![
        spent_by_type("insufficient_quota"),
        spent_by_type("billing_not_active"),
        spent_by_code("credit_balance_exhausted"),
        spent_by_code("organization_spend_limit_exceeded"),
        spent_by_code("project_spend_limit_exceeded"),
        spent_by_code("api_key_spend_limit_exceeded"),
        ("insufficient_quota as the code", "no-credit", invalid(429, "insufficient_quota", "Check your plan")),
        ("rate limit", "rate-limited", limited("rate_limit_exceeded", "Rate limit reached. Add a payment method on the billing page to raise it.")),
        ("slow down", "rate-limited", limited("slow_down", "Slow down")),
        ("over the allowance of a minute", "too-long", limited("rate_limit_exceeded", "Request too large for gpt-6-luna on tokens per min (TPM)")),
        ("context overflow", "too-long", invalid(400, "context_length_exceeded", "Reduce the length of the messages")),
        ("region", "unauthorized", invalid(403, "unsupported_country_region_territory", "Country, region, or territory not supported")),
        ("model not allowed", "model-unusable", invalid(403, "model_not_found", "The project does not have access to that model")),
        ("unknown model", "model-unusable", invalid(404, "model_not_found", "The model does not exist")),
        ("server error", "unavailable", error(500, "server_error", None, "The server had an error")),
        ("overloaded", "unavailable", error(503, "server_error", Some("server_is_overloaded"), "Try again")),
        ("error in the stream", "unavailable", interrupted(protocol, &[openai::error("server_error", None, "Try again")])),
        ("refusal", "refused", Response::json(200, &refusal)),
        stopped(protocol, "content_filter", "refused"),
        stopped(protocol, "tool_calls", "unreadable"),
        stopped(protocol, "function_call", "unreadable"),
    ]
}

fn llama_cpp_overflow() -> Response {
    let message = "request (6031 tokens) exceeds the available context size (4096 tokens)";
    let error = json!({ "code": 400, "message": message, "type": "exceed_context_size_error" });
    Response::json(400, &json!({ "error": error }))
}

#[rustfmt::skip]
fn compatible_server_faults() -> Vec<Row> {
    let protocol = &openai::PROTOCOL;
    let body = |code: u16, message| json!({ "error": { "code": code, "message": message } });
    let numbered = |code, message| Response::json(code, &body(code, message));
    let in_choice = json!({ "choices": [{ "finish_reason": "error", "error": body(429, "Upstream is busy")["error"] }] });
    let only_reasoning = json!({ "choices": [{ "message": { "content": null, "reasoning": "Hm." }, "finish_reason": "stop" }] });
    let vllm_overflow = json!({ "object": "error", "code": 400, "message": "This model's maximum context length is 4096 tokens." });
    vec![
        ("Ollama model not pulled", "model-unusable", Response::json(404, &json!({ "error": "model 'none' not found" }))),
        ("Ollama overflow", "too-long", protocol.reject(400, "the input length exceeds the context length")),
        ("llama.cpp overflow", "too-long", llama_cpp_overflow()),
        ("llama.cpp loading", "unavailable", numbered(503, "Loading model")),
        ("vLLM overflow", "too-long", Response::json(400, &vllm_overflow)),
        ("vLLM reasoning only", "unreadable", Response::json(200, &only_reasoning)),
        ("OpenRouter no credit", "no-credit", numbered(402, "Insufficient credits")),
        ("OpenRouter moderation", "refused", numbered(403, "Your chosen model requires moderation and your input was flagged")),
        ("OpenRouter timeout", "unavailable", numbered(408, "Timed out")),
        ("OpenRouter upstream failure", "unavailable", numbered(502, "Provider returned error")),
        ("OpenRouter no provider", "unavailable", numbered(503, "No provider meets your requirements")),
        ("OpenRouter failure with a 200", "unavailable", Response::json(200, &body(502, "Provider returned error"))),
        ("OpenRouter no credit in the stream", "no-credit", interrupted(protocol, &[body(402, "Insufficient credits")])),
        ("OpenRouter error in the choice", "rate-limited", Response::json(200, &in_choice)),
        ("Azure filter", "refused", Response::json(400, &openai::error("", Some("content_filter"), "The prompt was filtered"))),
        stopped(protocol, "error", "unavailable"),
    ]
}

#[rustfmt::skip]
fn gemini_faults() -> Vec<Row> {
    const OVER_QUOTA: &str = "You exceeded your current quota, please check your plan and billing details.";
    let protocol = &gemini::PROTOCOL;
    let detailed = |code, status, message, details: &[Value]| Response::json(code, &gemini::error(code, status, message, details));
    let error = |code, status, message| detailed(code, status, message, &[]);
    let detail = |kind, name: &str, value| json!({ "@type": format!("type.googleapis.com/google.rpc.{kind}"), name: value });
    let quota = |id, delay| detailed(429, "RESOURCE_EXHAUSTED", OVER_QUOTA, &[
        detail("QuotaFailure", "violations", json!([{ "quotaId": id }])),
        detail("RetryInfo", "retryDelay", json!(delay)),
    ]);
    let bad_key = [detail("ErrorInfo", "reason", json!("API_KEY_INVALID"))];
    let mut rows = vec![
        ("bad key with a 400", "unauthorized", detailed(400, "INVALID_ARGUMENT", "API key not valid.", &bad_key)),
        ("region", "unauthorized", error(400, "FAILED_PRECONDITION", "User location is not supported for the API use.")),
        ("permission", "unauthorized", error(403, "PERMISSION_DENIED", "The caller does not have permission")),
        ("billing state", "no-credit", error(400, "FAILED_PRECONDITION", "The project's billing account is closed.")),
        ("no credit", "no-credit", error(402, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted.")),
        ("no credit with a 429", "no-credit", error(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted.")),
        ("context overflow", "too-long", protocol.reject(400, "The input token count exceeds the maximum number of tokens allowed")),
        ("unknown model", "model-unusable", error(404, "NOT_FOUND", "models/none is not found")),
        ("rate limit", "rate-limited", quota("GenerateRequestsPerMinutePerProjectPerModel", "0s")),
        ("quota per day", "model-unusable", quota("GenerateRequestsPerDayPerProjectPerModel", "0s")),
        ("daily quota", "model-unusable", quota("DailyRequestsPerProject", "0s")),
        ("very long wait", "model-unusable", quota("GenerateRequestsPerProject", "301s")),
        ("no quota at all", "model-unusable", error(429, "RESOURCE_EXHAUSTED", "Quota exceeded for metric: requests, limit: 0")),
        ("server error", "unavailable", error(500, "INTERNAL", "An internal error has occurred")),
        ("overloaded", "unavailable", error(503, "UNAVAILABLE", "The model is overloaded")),
        ("overloaded with a 529", "unavailable", error(529, "UNAVAILABLE", "The model is overloaded")),
        ("timeout", "unavailable", error(504, "DEADLINE_EXCEEDED", "The deadline expired")),
        ("blocked prompt", "refused", Response::json(200, &json!({ "promptFeedback": { "blockReason": "OTHER" } }))),
        stopped(protocol, "CONTINUATION", "cut-off"),
    ];
    let blocks = ["SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "ESCALATION", "PUP_LIMITED_DISABLED"];
    rows.extend(blocks.map(|reason| stopped(protocol, reason, "refused")));
    let failures = ["MALFORMED_RESPONSE", "MALFORMED_FUNCTION_CALL", "OTHER", "NOT_YET_INVENTED"];
    rows.extend(failures.map(|reason| stopped(protocol, reason, "unreadable")));
    rows
}
