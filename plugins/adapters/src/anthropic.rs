//! Anthropic's Messages API.

use serde_json::{Value, json};
use squad_sdk::adapter::{Failure, FailureKind, HttpRequest, Prompt, Target, Usage};

use crate::http::{self, Draft};
use crate::json::Loose;
use crate::prompt::{self, Blocks};
use crate::{failure, usage};

const MAKER_VERSION: &str = "2026-10-21";
/// The one that every gateway knows.
const GATEWAY_VERSION: &str = "2023-06-01";

pub fn encode(target: &Target, prompt: &Prompt) -> Result<HttpRequest, String> {
    let blocks = Blocks::new(prompt, Some(("cache_control", json!({ "type": "ephemeral" }))));
    let mut body = json!({
        "model": http::model(target)?,
        "max_tokens": prompt.max_output_tokens,
        "stream": true,
    });
    if !blocks.system.is_empty() {
        body["system"] = blocks.system.into();
    }
    body["messages"] = json!([{ "role": "user", "content": blocks.user }]);
    if let Some(schema) = prompt::schema(prompt)? {
        body["output_config"]["format"] = json!({ "type": "json_schema", "schema": schema });
    }
    if let Some(effort) = prompt::effort(prompt) {
        body["output_config"]["effort"] = effort.into();
    }
    let mut request = http::post("/v1/messages", &body);
    let version = if target.is_maker { MAKER_VERSION } else { GATEWAY_VERSION };
    request.headers.push(("anthropic-version".to_owned(), version.to_owned()));
    Ok(request)
}

pub fn read(draft: &mut Draft, event: &Value) {
    let message = event.get("message").unwrap_or(event);
    let blocks =
        message["content"].items().iter().chain([&event["content_block"], &event["delta"]]);
    let texts = blocks.filter(|block| matches!(block["type"].text(), "text" | "text_delta"));
    draft.text.extend(texts.map(|block| block["text"].text()));
    draft.usage = updated_usage(draft.usage, &message["usage"]);
    let stop = event.get("delta").unwrap_or(message);
    if !stop["stop_reason"].text().is_empty() {
        draft.ending = Some(ending(stop));
    }
}

/// A stream gives running totals, and may leave out or zero those that it gave before.
pub fn updated_usage(earlier: Option<Usage>, counts: &Value) -> Option<Usage> {
    if !counts.is_object() {
        return earlier;
    }
    let earlier = earlier.unwrap_or(usage::from_separate([0; 4]));
    let latest = |name: &str, earlier| counts[name].as_u64().filter(|&n| n > 0).unwrap_or(earlier);
    Some(usage::from_separate([
        latest("input_tokens", earlier.input_tokens),
        latest("cache_read_input_tokens", earlier.cache_read_tokens),
        latest("cache_creation_input_tokens", earlier.cache_write_tokens),
        latest("output_tokens", earlier.output_tokens),
    ]))
}

/// An unknown stop reason counts as finished, since the host checks the text.
pub fn ending(stop: &Value) -> Result<(), Failure> {
    match stop["stop_reason"].text() {
        "max_tokens" | "model_context_window_exceeded" => Err(failure::cut_off()),
        "refusal" => {
            let details = ["category", "explanation"].map(|name| stop["stop_details"][name].text());
            Err(failure::refused(&prompt::without_blanks(&details).join(": ")))
        }
        reason @ ("schema_enforcement_failed" | "tool_use" | "pause_turn") => {
            Err(failure::stopped_oddly(FailureKind::Unreadable, reason))
        }
        _ => Ok(()),
    }
}
