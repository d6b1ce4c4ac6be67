//! Anthropic's Messages API.

use serde_json::{Value, json};

use crate::protocol::{Completion, Protocol};
use crate::rules::{self, Verdict, absent_or_among, only_members, require};
use crate::{Call, schema};

pub const PROTOCOL: Protocol = Protocol {
    name: "anthropic",
    url_variable: "ANTHROPIC_BASE_URL",
    url_suffix: "",
    key_variable: "ANTHROPIC_API_KEY",
    key_headers: &["x-api-key", "authorization"],
    serves: |path| path.strip_suffix("/v1/messages").is_some_and(|base| !base.ends_with("/v1")),
    check,
    rejection: |status, message| match status {
        401 => error("authentication_error", message),
        _ => error("invalid_request_error", message),
    },
    finished: "end_turn",
    cut_off: "max_tokens",
    plain,
    events,
    end_of_stream: "",
};

fn check(call: &Call) -> Verdict {
    let body = &call.body;
    let has_version = matches!(call.header("anthropic-version"), Some("2023-06-01" | "2026-10-21"));
    require(has_version, "`anthropic-version` is missing or unknown")?;
    only_members(body, &["model", "max_tokens", "stream", "system", "messages", "output_config"])?;
    require(body["model"].is_string(), "`model` is required")?;
    rules::positive(body, "max_tokens")?;
    rules::conversation(&body["messages"], &["user", "assistant"])?;
    require(rules::count_holders(body, "cache_control") <= 4, "at most 4 cache markers")?;
    check_output(&call.model, &body["output_config"])
}

fn check_output(model: &str, config: &Value) -> Verdict {
    only_members(config, &["format", "effort"])?;
    let takes_effort = !model.starts_with("claude-haiku-4-5");
    let efforts: &[_] = if takes_effort { &["low", "medium", "high", "xhigh", "max"] } else { &[] };
    absent_or_among(config, "effort", efforts)?;
    let Some(format) = config.get("format") else { return Ok(()) };
    require(format["type"] == "json_schema", "the format must be `json_schema`")?;
    schema::check(&format["schema"], &["const", "allOf", "default", "pattern"], |node| {
        require(node["minItems"].as_u64() <= Some(1), "`minItems` must be 0 or 1")?;
        require(node["anyOf"].is_null() || node["type"].is_null(), "`anyOf` is beside `type`")?;
        schema::check_strict(node)
    })
}

pub fn error(kind: &str, message: &str) -> Value {
    json!({ "type": "error", "error": { "type": kind, "message": message } })
}

fn plain(completion: &Completion) -> Value {
    json!({
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": completion.model,
        "content": [{ "type": "text", "text": completion.text }],
        "stop_reason": completion.stop_reason,
        "usage": { "input_tokens": completion.input_tokens, "output_tokens": completion.output_tokens },
    })
}

fn events(completion: &Completion) -> Vec<Value> {
    let mut opening = plain(completion);
    opening["content"] = json!([]);
    opening["stop_reason"] = Value::Null;
    opening["usage"]["output_tokens"] = 1.into();
    let [first, second] = completion.halves().map(|text| {
        let delta = json!({ "type": "text_delta", "text": text });
        json!({ "type": "content_block_delta", "index": 0, "delta": delta })
    });
    let block = json!({ "type": "text", "text": "" });
    let stop = json!({ "stop_reason": completion.stop_reason });
    let usage = json!({ "output_tokens": completion.output_tokens });
    vec![
        json!({ "type": "message_start", "message": opening }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "ping" }),
        first,
        second,
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": stop, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]
}
