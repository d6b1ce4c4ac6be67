//! OpenAI's Chat Completions API, which many other servers speak too.

use serde_json::{Value, json};
use squad_sdk::adapter::{Failure, FailureKind, HttpRequest, Prompt, Target, Usage};

use crate::http::{self, Draft};
use crate::json::Loose;
use crate::prompt::{self, Blocks};
use crate::{failure, usage};

pub fn encode(target: &Target, prompt: &Prompt) -> Result<HttpRequest, String> {
    let model = http::model(target)?;
    let mut body =
        json!({ "model": model, "stream": true, "stream_options": { "include_usage": true } });
    // OpenAI's reasoning models reject `max_tokens`, and Ollama ignores the other.
    let is_makers_model = target.is_maker || target.is_listed;
    let limit = if is_makers_model { "max_completion_tokens" } else { "max_tokens" };
    body[limit] = prompt.max_output_tokens.into();
    if target.is_maker {
        add_makers_fields(&mut body, model, prompt);
    } else {
        let user = prompt::joined(&[&prompt.shared, &prompt.task]);
        body["messages"] = messages(prompt, prompt.system.as_str().into(), user.into());
    }
    if let Some(schema) = prompt::schema(prompt)? {
        let format = json!({ "name": "reply", "strict": true, "schema": schema });
        body["response_format"] = json!({ "type": "json_schema", "json_schema": format });
    }
    if let Some(effort) = prompt::effort(prompt) {
        body["reasoning_effort"] = effort.into();
    }
    Ok(http::post("/chat/completions", &body))
}

fn messages(prompt: &Prompt, system: Value, user: Value) -> Value {
    let has_system = !prompt.system.trim().is_empty();
    let system = has_system.then(|| json!({ "role": "system", "content": system }));
    system.into_iter().chain([json!({ "role": "user", "content": user })]).collect()
}

fn add_makers_fields(body: &mut Value, model: &str, prompt: &Prompt) {
    let explicit = charges_for_cache_writes(model).then(|| json!({ "mode": "explicit" }));
    let blocks =
        Blocks::new(prompt, explicit.clone().map(|mode| ("prompt_cache_breakpoint", mode)));
    body["messages"] = messages(prompt, blocks.system.into(), blocks.user.into());
    body["store"] = false.into();
    // Otherwise the whole prompt is written to the cache, at a premium, and never read.
    if let Some(mode) = explicit {
        body["prompt_cache_options"] = mode;
    }
    if prompt.is_shared_again {
        body["prompt_cache_key"] = cache_key(prompt).into();
    }
}

/// GPT-5.6 and later. Earlier models cache for free, and have no breakpoints.
fn charges_for_cache_writes(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next());
    let numbers = version.unwrap_or_default().split('.').map_while(|part| part.parse::<u32>().ok());
    numbers.ge([5, 6])
}

/// An FNV-1a hash of the shared texts, which steers their requests to the same cache.
fn cache_key(prompt: &Prompt) -> String {
    let bytes = prompt.system.bytes().chain(prompt.shared.bytes());
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("squad-{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, mix))
}

pub fn read(draft: &mut Draft, chunk: &Value) {
    let choice = &chunk["choices"][0];
    let message = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
    draft.text.push_str(message["content"].text());
    let parts = message["content"].items().iter().filter(|part| part["type"] == "text");
    draft.text.extend(parts.map(|part| part["text"].text()));
    draft.refusal.push_str(message["refusal"].text());
    if chunk["usage"].is_object() {
        draft.usage = Some(read_usage(&chunk["usage"]));
    }
    // A gateway may follow the real reason with a `stop` of its own.
    let reason = choice["finish_reason"].text();
    if !reason.is_empty() && !matches!(draft.ending, Some(Err(_))) {
        draft.ending = Some(ending(reason));
    }
}

fn read_usage(counts: &Value) -> Usage {
    let details = &counts["prompt_tokens_details"];
    let tokens = usage::from_inclusive([
        counts["prompt_tokens"].count(),
        details["cached_tokens"].count(),
        details["cache_write_tokens"].count(),
        counts["completion_tokens"].count(),
    ]);
    // OpenRouter states the cost.
    Usage { cost_usd: counts["cost"].as_f64(), ..tokens }
}

/// An unknown reason counts as finished, since servers have their own words for that.
fn ending(reason: &str) -> Result<(), Failure> {
    match reason {
        "length" => Err(failure::cut_off()),
        "content_filter" => Err(failure::refused(reason)),
        "error" | "abort" => Err(failure::stopped_oddly(FailureKind::Unavailable, reason)),
        "tool_calls" | "function_call" => {
            Err(failure::stopped_oddly(FailureKind::Unreadable, reason))
        }
        _ => Ok(()),
    }
}
