use fake_model::{Answer, Fault, faults};
use serde_json::{Value, json};
use squad_adapters::Adapters;
use squad_sdk::adapter::{Adapter, FailureKind, HttpResponse, Reply, Response, Target};

use crate::{at_maker, decode, outcome, target, tokens};

fn answered(provider: &str, body: &str) -> Reply {
    decode(target(provider, "m"), 200, body)
}

fn stream(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

#[test]
fn every_fault_is_of_its_kind() {
    for Fault { provider, name, answer, kind } in faults() {
        let Answer::Raw { status, headers, body } = answer else { panic!("{name} is not raw") };
        let response = Response::Http(HttpResponse { status, headers, body });
        let reply = Adapters::decode(target(provider, "m"), response).unwrap();
        let failure = reply.outcome.expect_err(name);
        let found = format!("{:?}", failure.kind).to_lowercase();
        let expected = format!("failurekind::{}", kind.replace('-', ""));
        assert_eq!(found, expected, "{provider}, {name}: {}", failure.message);
    }
}

#[test]
fn anthropic_skips_thinking_and_keeps_counts_that_the_end_leaves_out() {
    let usage = json!({ "input_tokens": 5, "cache_read_input_tokens": 70, "cache_creation_input_tokens": 9 });
    let body = stream(&[
        json!({ "type": "message_start", "message": { "content": [], "usage": usage } }),
        json!({ "type": "content_block_delta", "delta": { "type": "thinking_delta", "thinking": "Hm" } }),
        json!({ "type": "content_block_delta", "delta": { "type": "text_delta", "text": "Yes" } }),
        json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" }, "usage": { "input_tokens": null, "output_tokens": 30 } }),
    ]);
    let reply = answered("anthropic", &body);
    assert_eq!((outcome(&reply), tokens(&reply)), (Ok("Yes"), [5, 70, 9, 30]));
}

#[test]
fn a_refusal_is_explained_and_billed() {
    let body = json!({
        "content": [], "stop_reason": "refusal", "usage": { "input_tokens": 8 },
        "stop_details": { "category": "cyber", "explanation": null },
    });
    let reply = answered("anthropic", &body.to_string());
    assert_eq!(tokens(&reply), [8, 0, 0, 0]);
    assert_eq!(reply.outcome.unwrap_err().message, "the model or a filter declined: cyber");
}

#[test]
fn openai_counts_cached_tokens_once_whether_streamed_or_not() {
    let details = json!({ "cached_tokens": 60, "cache_write_tokens": 30 });
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": details, "cost": 0.5 });
    let whole = |name: &str| json!({ "choices": [{ name: { "content": "Yes" }, "finish_reason": "stop" }], "usage": usage, "error": null });
    for body in [whole("message").to_string(), stream(&[whole("delta")])] {
        let reply = answered("openai", &body);
        assert_eq!((outcome(&reply), tokens(&reply)), (Ok("Yes"), [10, 60, 30, 7]));
        assert_eq!(reply.usage.unwrap().cost_usd, Some(0.5));
    }
}

#[test]
fn gemini_skips_thoughts_but_bills_them() {
    let parts = json!([{ "text": "Hm", "thought": true }, { "text": "Y" }, { "text": "es" }]);
    let body = json!({
        "candidates": [{ "content": { "parts": parts }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 7, "thoughtsTokenCount": 20 },
    });
    let reply = answered("gemini", &body.to_string());
    assert_eq!((outcome(&reply), tokens(&reply)), (Ok("Yes"), [40, 60, 0, 27]));
}

const ODD_STREAM: &str = "\u{feff}: waiting\r\n\r\nid: 1\r\ndata:{\"choices\":\r\ndata: [{\"delta\":{\"content\":\"é: \"}}]}\r\n\r\n\
    data:\r\n\r\ndata: {\"choices\":[{\"delta\":{\"content\":\"b\"},\"finish_reason\":\"eos\"}]}";

#[test]
fn a_stream_may_have_comments_crlf_split_data_and_no_usage() {
    let reply = answered("openai", ODD_STREAM);
    assert_eq!((outcome(&reply), reply.usage), (Ok("é: b"), None));
}

#[test]
fn no_part_of_a_stream_is_a_success() {
    for (end, _) in ODD_STREAM.char_indices() {
        assert!(answered("openai", &ODD_STREAM[..end]).outcome.is_err(), "cut at {end}");
    }
    let with_hole = ODD_STREAM.replace("data:\r\n", "data: {\"choi\r\n");
    assert_eq!(outcome(&answered("openai", &with_hole)), Err(FailureKind::Unavailable));
}

#[test]
fn a_later_stop_does_not_hide_a_cut() {
    let chunk =
        |reason| json!({ "choices": [{ "delta": { "content": "a" }, "finish_reason": reason }] });
    let reply = answered("openai", &stream(&["length", "stop"].map(chunk)));
    assert_eq!(outcome(&reply), Err(FailureKind::CutOff));
}

#[test]
fn geminis_wait_is_read_from_the_body() {
    for (delay, expected) in [("1.5s", Some(1.5)), ("-1s", None), ("NaNs", None)] {
        let body = json!({ "error": { "message": "Wait", "details": [{ "retryDelay": delay }] } });
        let failure = decode(target("gemini", "m"), 429, &body.to_string()).outcome.unwrap_err();
        assert_eq!(failure.retry_after_seconds, expected);
    }
}

#[test]
fn the_providers_words_become_one_short_line() {
    let body = json!({ "error": { "message": format!("a\n\u{1b}b {}", "é".repeat(900)) } });
    let failure = decode(target("openai", "m"), 500, &body.to_string()).outcome.unwrap_err();
    assert_eq!(failure.message, format!("HTTP 500: a b {}…", "é".repeat(296)));
}

/// One body that both protocols read.
fn after_reading(target: Target, estimated_tokens: u32, fresh: u32, cached: u32) -> Reply {
    let body = json!({
        "choices": [{ "message": { "content": "Yes" }, "finish_reason": "stop" }],
        "content": [{ "type": "text", "text": "Yes" }], "stop_reason": "end_turn",
        "usage": {
            "prompt_tokens": fresh + cached, "prompt_tokens_details": { "cached_tokens": cached },
            "input_tokens": fresh, "cache_read_input_tokens": cached,
        },
    });
    decode(Target { estimated_tokens, ..target }, 200, &body.to_string())
}

#[test]
fn a_prompt_that_was_cut_silently_is_too_long() {
    for provider in ["openai", "anthropic"] {
        for (estimate, read) in [(20_000, 3000), (4500, 2050), (40_000, 16_386)] {
            let reply = after_reading(target(provider, "m"), estimate, read, 0);
            assert_eq!(outcome(&reply), Err(FailureKind::TooLong), "{read} of {estimate}");
            assert!(reply.outcome.unwrap_err().message.contains("OLLAMA_CONTEXT_LENGTH"));
        }
    }
}

#[test]
fn indented_cached_uncounted_and_small_prompts_raise_no_alarm() {
    let cases = [(9000, 2700, 0), (3400, 2050, 0), (9000, 10, 7000), (9000, 0, 0), (1500, 100, 0)];
    for provider in ["openai", "anthropic"] {
        for (estimate, fresh, cached) in cases {
            let reply = after_reading(target(provider, "m"), estimate, fresh, cached);
            assert_eq!(outcome(&reply), Ok("Yes"), "{fresh} and {cached} of {estimate}");
        }
        assert_eq!(outcome(&after_reading(at_maker(provider, "m"), 20_000, 2050, 0)), Ok("Yes"));
    }
}
