//! Gemini's `generateContent`.

use serde_json::{Value, json};

use crate::protocol::{Completion, Protocol};
use crate::rules::{self, Verdict, absent_or_among, items, only_members, require};
use crate::{Call, schema};

pub const PROTOCOL: Protocol = Protocol {
    name: "gemini",
    url_variable: "GOOGLE_GEMINI_BASE_URL",
    url_suffix: "",
    key_variable: "GEMINI_API_KEY",
    key_headers: &["x-goog-api-key"],
    serves: |path| {
        let method = path.split_once("/v1beta/models/").and_then(|(_, rest)| rest.split_once(':'));
        matches!(method, Some((_, "generateContent" | "streamGenerateContent")))
    },
    check,
    rejection: |status, message| {
        let name = if status == 401 { "UNAUTHENTICATED" } else { "INVALID_ARGUMENT" };
        error(status, name, message, &[])
    },
    finished: "STOP",
    cut_off: "MAX_TOKENS",
    plain,
    events,
    end_of_stream: "",
};

const CONFIG_FIELDS: [&str; 4] =
    ["maxOutputTokens", "thinkingConfig", "responseMimeType", "responseJsonSchema"];
const SCHEMA_KEYWORDS: [&str; 8] = [
    "prefixItems",
    "maxItems",
    "minimum",
    "maximum",
    "oneOf",
    "$id",
    "$anchor",
    "propertyOrdering",
];

fn check(call: &Call) -> Verdict {
    only_members(&call.body, &["contents", "systemInstruction", "generationConfig"])?;
    rules::conversation(&call.body["contents"], &["user", "model"])?;
    let config = &call.body["generationConfig"];
    only_members(config, &CONFIG_FIELDS)?;
    rules::positive(config, "maxOutputTokens")?;
    only_members(&config["thinkingConfig"], &["thinkingLevel"])?;
    absent_or_among(&config["thinkingConfig"], "thinkingLevel", &["LOW", "MEDIUM", "HIGH"])?;
    let Some(root) = config.get("responseJsonSchema") else { return Ok(()) };
    require(config["responseMimeType"] == "application/json", "a schema needs the JSON type")?;
    schema::check(root, &SCHEMA_KEYWORDS, |node| {
        let is_plain = items(&node["enum"]).iter().all(|it| it.is_string() || it.is_number());
        require(is_plain, "an `enum` holds only strings and numbers")?;
        node.get("$ref")
            .map_or(Ok(()), |_| only_members(node, &["$ref", "$id", "$defs", "$anchor"]))
    })
}

pub fn error(code: u16, status: &str, message: &str, details: &[Value]) -> Value {
    json!({ "error": { "code": code, "message": message, "status": status, "details": details } })
}

fn saying(text: &str) -> Value {
    json!({ "candidates": [{ "content": { "role": "model", "parts": [{ "text": text }] } }] })
}

fn ending(text: &str, completion: &Completion) -> Value {
    let mut body = saying(text);
    body["candidates"][0]["finishReason"] = completion.stop_reason.into();
    body["usageMetadata"]["promptTokenCount"] = completion.input_tokens.into();
    body["usageMetadata"]["candidatesTokenCount"] = completion.output_tokens.into();
    body
}

fn plain(completion: &Completion) -> Value {
    ending(completion.text, completion)
}

fn events(completion: &Completion) -> Vec<Value> {
    let [first, second] = completion.halves();
    vec![saying(first), ending(second, completion)]
}
