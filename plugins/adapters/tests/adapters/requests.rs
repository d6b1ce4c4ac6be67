use serde_json::{Value, json};
use squad_adapters::Adapters;
use squad_sdk::adapter::{Adapter, Prompt, Target};

use crate::{SCHEMA, at_maker, bare_prompt, http_request, prompt, target};

fn body(target: Target, prompt: Prompt) -> Value {
    http_request(target, prompt).body.parse().unwrap()
}

fn schema() -> Value {
    SCHEMA.parse().unwrap()
}

#[test]
fn anthropic_marks_the_shared_block_and_streams() {
    let request = http_request(at_maker("anthropic", "claude-sonnet-5-6"), prompt());
    assert_eq!((request.path.as_str(), request.streams), ("/v1/messages", true));
    let shared =
        json!({ "type": "text", "text": "Diff", "cache_control": { "type": "ephemeral" } });
    let expected = json!({
        "model": "claude-sonnet-5-6", "max_tokens": 900, "stream": true,
        "system": [{ "type": "text", "text": "Rules" }],
        "messages": [{ "role": "user", "content": [shared, { "type": "text", "text": "Task" }] }],
        "output_config": { "format": { "type": "json_schema", "schema": schema() }, "effort": "low" },
    });
    assert_eq!(request.body.parse::<Value>().unwrap(), expected);
}

#[test]
fn the_marker_moves_to_the_system_text_when_nothing_else_is_shared() {
    let body = body(target("anthropic", "m"), Prompt { shared: String::new(), ..prompt() });
    assert_eq!(body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!(body["messages"][0]["content"], json!([{ "type": "text", "text": "Task" }]));
}

#[test]
fn a_prompt_that_is_not_shared_again_pays_for_no_cache_write() {
    let once = || Prompt { is_shared_again: false, ..prompt() };
    assert!(!http_request(at_maker("anthropic", "m"), once()).body.contains("cache"));
    let body = body(at_maker("openai", "gpt-6-luna"), once());
    assert_eq!(body["prompt_cache_options"]["mode"], "explicit");
    assert!(!body["messages"].to_string().contains("cache"));
}

#[test]
fn openai_gets_a_breakpoint_and_a_key_that_follows_the_shared_text() {
    let sent = |prompt| body(at_maker("openai", "gpt-6.2-sol"), prompt);
    let first = sent(prompt());
    assert_eq!(first["messages"][1]["content"][0]["prompt_cache_breakpoint"]["mode"], "explicit");
    assert_eq!(first["store"], false);
    let other_task = sent(Prompt { task: "Other".to_owned(), ..prompt() });
    let other_chunk = sent(Prompt { shared: "Other".to_owned(), ..prompt() });
    assert_eq!(first["prompt_cache_key"], other_task["prompt_cache_key"]);
    assert_ne!(first["prompt_cache_key"], other_chunk["prompt_cache_key"]);
}

#[test]
fn only_models_that_know_explicit_caching_are_asked_for_it() {
    let models = [("gpt-5.4-mini", false), ("gpt-5", false), ("o3", false), ("gpt-5.6", true)];
    for (model, expected) in models {
        let request = http_request(at_maker("openai", model), prompt());
        assert_eq!(request.body.contains("explicit"), expected, "{model}");
    }
}

#[test]
fn a_compatible_server_gets_plain_strings_and_no_fields_of_the_maker() {
    let format = json!({ "name": "reply", "strict": true, "schema": schema() });
    let expected = json!({
        "model": "qwen", "stream": true, "stream_options": { "include_usage": true },
        "max_tokens": 900, "reasoning_effort": "low",
        "messages": [{ "role": "system", "content": "Rules" }, { "role": "user", "content": "Diff\n\nTask" }],
        "response_format": { "type": "json_schema", "json_schema": format },
    });
    assert_eq!(body(target("openai", "qwen"), prompt()), expected);
}

#[test]
fn the_makers_models_get_the_newer_limit_field() {
    for (is_maker, is_listed) in [(true, false), (false, true)] {
        let body = body(Target { is_maker, is_listed, ..target("openai", "m") }, prompt());
        assert_eq!((&body["max_completion_tokens"], body.get("max_tokens")), (&json!(900), None));
    }
}

#[test]
fn gemini_gets_its_schema_and_thinking_level() {
    let expected = json!({
        "systemInstruction": { "parts": [{ "text": "Rules" }] },
        "contents": [{ "role": "user", "parts": [{ "text": "Diff" }, { "text": "Task" }] }],
        "generationConfig": {
            "maxOutputTokens": 900, "thinkingConfig": { "thinkingLevel": "LOW" },
            "responseMimeType": "application/json", "responseJsonSchema": schema(),
        },
    });
    assert_eq!(body(target("gemini", "m"), prompt()), expected);
}

#[test]
fn a_gemini_model_id_stays_one_path_segment() {
    let request = http_request(target("gemini", "models/../a b?é"), bare_prompt());
    assert_eq!(request.path, "/v1beta/models/..%2Fa%20b%3F%C3%A9:generateContent");
    assert!(!request.streams);
}

#[test]
fn the_hosts_mistakes_are_errors() {
    let error = |target, prompt| Adapters::encode(target, prompt).unwrap_err();
    assert!(error(target("nobody", "m"), prompt()).contains("nobody"));
    assert!(error(Target { model: None, ..target("openai", "") }, prompt()).contains("model"));
    let broken = Prompt { schema: Some("{".to_owned()), ..prompt() };
    assert!(error(target("gemini", "m"), broken).contains("schema"));
}
