//! OpenAI's Chat Completions API. It plays the maker only when it is the proxy for the maker's host.

use serde_json::{Value, json};

use crate::protocol::{Completion, Protocol};
use crate::rules::{self, Verdict, absent_or_among, items, only_members, require};
use crate::{Call, schema};

pub const PROTOCOL: Protocol = Protocol {
    name: "openai",
    url_variable: "OPENAI_BASE_URL",
    url_suffix: "/v1",
    key_variable: "OPENAI_API_KEY",
    key_headers: &["authorization", "api-key"],
    serves: |path| path.ends_with("/chat/completions") && !path.contains("/v1/v1/"),
    check,
    rejection: |status, message| {
        error("invalid_request_error", (status == 401).then_some("invalid_api_key"), message)
    },
    finished: "stop",
    cut_off: "length",
    plain,
    events,
    end_of_stream: "data: [DONE]\n\n",
};

const FIELDS: [&str; 6] =
    ["model", "messages", "stream", "stream_options", "response_format", "reasoning_effort"];
const MAKER_FIELDS: [&str; 3] = ["store", "prompt_cache_key", "prompt_cache_options"];
const SCHEMA_KEYWORDS: [&str; 5] = ["const", "pattern", "minimum", "maximum", "maxItems"];

fn check(call: &Call) -> Verdict {
    let body = &call.body;
    let is_maker = call.header("host").is_some_and(|host| host.starts_with("api.openai.com"));
    let limit = limit_field(call, is_maker);
    rules::positive(body, limit)?;
    only_members(
        body,
        &[&FIELDS[..], &[limit], if is_maker { &MAKER_FIELDS } else { &[] }].concat(),
    )?;
    require(body["model"].is_string(), "`model` is required")?;
    rules::conversation(&body["messages"], &["system", "developer", "user", "assistant"])?;
    let is_plain = items(&body["messages"]).iter().all(|message| message["content"].is_string());
    require(is_maker || is_plain, "this server takes only strings as content")?;
    require(rules::count_holders(body, "prompt_cache_breakpoint") <= 4, "at most 4 cache markers")?;
    let has_stray_options = body["stream"] != true && body.get("stream_options").is_some();
    require(!has_stray_options, "`stream_options` needs `stream`")?;
    absent_or_among(body, "reasoning_effort", &["low", "medium", "high"])?;
    body.get("response_format").map_or(Ok(()), check_format)
}

/// OpenAI's models reject `max_tokens`, and Ollama heeds nothing else. A gateway to another
/// maker takes either.
fn limit_field(call: &Call, is_maker: bool) -> &'static str {
    let is_among = |families: [&str; 2]| families.iter().any(|name| call.model.starts_with(name));
    let is_relayed = is_among(["claude-", "gemini-"]) && call.body.get("max_tokens").is_none();
    if is_maker || is_relayed || is_among(["gpt-5", "gpt-6"]) {
        "max_completion_tokens"
    } else {
        "max_tokens"
    }
}

fn check_format(format: &Value) -> Verdict {
    let (kind, format) = (&format["type"], &format["json_schema"]);
    require(
        kind == "json_schema" && format["strict"] == true,
        "the format must be a strict schema",
    )?;
    let name = format["name"].as_str().unwrap_or_default();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    require(is_plain && (1..=64).contains(&name.len()), "the schema's name is not valid")?;
    require(format["schema"]["type"] == "object", "the schema's root must be an object")?;
    schema::check(&format["schema"], &SCHEMA_KEYWORDS, |node| {
        let mut names = node["properties"].as_object().into_iter().flat_map(|map| map.keys());
        let are_required = names.all(|name| items(&node["required"]).iter().any(|it| it == name));
        require(are_required, "every property must be in `required`")?;
        schema::check_strict(node)
    })
}

pub fn error(kind: &str, code: Option<&str>, message: &str) -> Value {
    json!({ "error": { "message": message, "type": kind, "param": null, "code": code } })
}

fn envelope(completion: &Completion, object: &str, choices: Value, usage: Value) -> Value {
    let model = completion.model;
    json!({ "id": "c", "object": object, "created": 1, "model": model, "choices": choices, "usage": usage })
}

fn usage(&Completion { input_tokens: input, output_tokens: output, .. }: &Completion) -> Value {
    json!({ "prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output })
}

fn plain(completion: &Completion) -> Value {
    let message = json!({ "role": "assistant", "content": completion.text, "refusal": null });
    let choice = json!({ "index": 0, "message": message, "finish_reason": completion.stop_reason });
    envelope(completion, "chat.completion", json!([choice]), usage(completion))
}

fn events(completion: &Completion) -> Vec<Value> {
    let chunk = |choices, usage| envelope(completion, "chat.completion.chunk", choices, usage);
    let step = |delta: Value, reason: Option<&str>| {
        chunk(json!([{ "index": 0, "delta": delta, "finish_reason": reason }]), Value::Null)
    };
    let mut events = vec![step(json!({ "role": "assistant", "content": "" }), None)];
    events.extend(completion.halves().map(|text| step(json!({ "content": text }), None)));
    events.push(step(json!({}), Some(completion.stop_reason)));
    events.extend(completion.streams_usage.then(|| chunk(json!([]), usage(completion))));
    events
}
