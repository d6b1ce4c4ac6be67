use serde_json::json;
use squad_adapters::Adapters;
use squad_sdk::adapter::{Adapter, ProgramOutput, Reply, Response};

use crate::{decode, outcome, target};

const BODIES: [&str; 5] = [
    r#"event: message_start
data: {"message":{"content":[],"usage":{"input_tokens":9,"output_tokens":1}}}

data: {"delta":{"type":"text_delta","text":"Hé"}}

data: {"delta":{"stop_reason":"end_turn"},
data: "usage":{"output_tokens":4}}

"#,
    r#": waiting

data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":7}}

error: {"code":429,"message":"slow down"}

data: [DONE]
"#,
    r#"{"candidates":[{"content":{"parts":[{"text":"Hi"}]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":3}}"#,
    r#"[{"error":{"code":429,"message":"per day\u001b[0m","details":[{"retryDelay":"1.5s"}]}}]"#,
    "<html>\n<h1>502 Bad Gateway</h1>\n</html>\n",
];

const OUTPUTS: [&str; 4] = [
    r#"warning: old
{"type":"result","subtype":"success","result":"Hi","modelUsage":{"m":{"inputTokens":3}},"total_cost_usd":0.1}
"#,
    r#"{"type":"result","is_error":true,"result":"API Error: 401 {\"error\":{\"message\":\"no\"}}"}"#,
    r#"{"type":"error","message":"status: 503"}
{"type":"item.completed","item":{"type":"agent_message","text":"Hi"}}
{"type":"turn.completed","usage":{"input_tokens":5,"cached_input_tokens":9}}
"#,
    "{\n  \"response\": \"Hi\",\n  \"stats\": {\"models\": {\"m\": {\"tokens\": {\"prompt\": 2}}}}\n}\n",
];

fn assert_can_be_shown(reply: &Reply) {
    match &reply.outcome {
        Ok(text) => assert!(!text.trim().is_empty()),
        Err(failure) => {
            assert!(!failure.message.contains(char::is_control) && failure.message.len() < 2000);
            assert!(failure.retry_after_seconds.is_none_or(|it| it.is_finite() && it >= 0.0));
        }
    }
}

#[test]
fn any_body_gives_text_or_one_short_line_whatever_its_line_ends() {
    mangle::check(500, &BODIES, |body| {
        let (unix, windows) = mangle::unix_and_windows(body);
        for provider in ["anthropic", "openai", "gemini"] {
            let decode = |status, body: &str| decode(target(provider, "m"), status, body);
            assert_can_be_shown(&decode(200, body));
            let refusal = decode(429, body);
            assert_can_be_shown(&refusal);
            assert!(refusal.outcome.is_err());
            assert_eq!(outcome(&decode(200, &unix)), outcome(&decode(200, &windows)));
        }
    });
}

#[test]
fn any_output_of_a_program_gives_text_or_one_short_line() {
    mangle::check(500, &OUTPUTS, |text| {
        for provider in ["claude-cli", "codex-cli", "gemini-cli", "command"] {
            for (code, stdout, stderr) in [(0, text, ""), (1, "", text)] {
                let (stdout, stderr) = (stdout.to_owned(), stderr.to_owned());
                let output = ProgramOutput { exit_code: Some(code), stdout, stderr };
                let reply = Adapters::decode(target(provider, "m"), Response::Program(output));
                assert_can_be_shown(&reply.unwrap());
            }
        }
    });
}

#[test]
fn a_stream_gives_back_its_text_and_none_of_it_when_cut_short() {
    mangle::check(200, &BODIES, |text| {
        let event = |choice| format!("data: {}\n\n", json!({"choices": [choice]}));
        let pieces = text.split_inclusive('\n').chain(["."]);
        let start: String = pieces.map(|it| event(json!({"delta": {"content": it}}))).collect();
        let whole = start.clone() + &event(json!({"finish_reason": "stop"}));
        let read = |body| decode(target("openai", "m"), 200, body).outcome.ok();
        assert_eq!(read(&whole), Some(format!("{text}.")));
        assert_eq!(read(&whole[..start.len() + text.len() % 40]), None);
    });
}

#[test]
fn an_event_of_very_many_lines_is_read_once() {
    let lines = "data: {\"type\":\"text\",\"text\":\"a\"},\n".repeat(30_000);
    let body = format!("data: {{\"content\":[\n{lines}data: 0],\"stop_reason\":\"end_turn\"}}\n\n");
    let reply = mangle::quickly(|| decode(target("anthropic", "m"), 200, &body));
    assert_eq!(outcome(&reply).map(str::len), Ok(30_000));
}
