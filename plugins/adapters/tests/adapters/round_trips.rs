//! The adapters against the fake model, which must in turn catch a request that is wrong.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::thread;

use fake_model::{Answer, FakeModel};
use serde_json::json;
use squad_sdk::adapter::{FailureKind, HttpRequest, Prompt, Reply, Target};

use crate::{at_maker, bare_prompt, decode, http_request, outcome, prompt, target, tokens};

const PROVIDERS: [&str; 3] = ["anthropic", "openai", "gemini"];

fn with_key(target: &Target, prompt: Prompt) -> HttpRequest {
    let mut request = http_request(target.clone(), prompt);
    let name = if target.provider == "gemini" { "x-goog-api-key" } else { "authorization" };
    request.headers.push((name.to_owned(), "Bearer dummy".to_owned()));
    request
}

/// The fake is reached as the proxy for the maker, and directly otherwise.
fn open(model: &FakeModel, target: &Target, request: &HttpRequest) -> TcpStream {
    let url = model.url();
    let (address, base) = url.trim_start_matches("http://").split_once('/').unwrap();
    let maker = format!("api.{}.com", target.provider);
    let (host, base) = if target.is_maker {
        (&*maker, format!("http://{maker}"))
    } else {
        (address, format!("/{base}"))
    };
    let HttpRequest { path, headers, body, .. } = request;
    let mut text = format!("POST {base}{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n");
    text.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    text += &format!("X-Squad-Agent: nando\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    let mut connection = TcpStream::connect(address).unwrap();
    connection.write_all(text.as_bytes()).unwrap();
    connection
}

fn send(model: &FakeModel, target: &Target, request: &HttpRequest) -> Reply {
    let mut answer = String::new();
    open(model, target, request).read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    decode(target.clone(), head.split(' ').nth(1).unwrap().parse().unwrap(), body)
}

#[test]
fn every_request_keeps_its_providers_rules() {
    let billed = Answer::Billed { reply: json!("éé"), input_tokens: 11, output_tokens: 7 };
    let model = FakeModel::start(move |_| Some(billed.clone()));
    for provider in PROVIDERS {
        for target in [target(provider, "local"), at_maker(provider, "gpt-6-luna")] {
            for prompt in [prompt(), bare_prompt()] {
                let reply = send(&model, &target, &with_key(&target, prompt));
                assert_eq!((outcome(&reply), tokens(&reply)), (Ok("\"éé\""), [11, 0, 0, 7]));
            }
            let call = model.take_calls().pop().unwrap();
            assert_eq!(
                (call.provider, Some(call.model), &*call.text),
                (provider, target.model, "Task")
            );
        }
    }
}

#[test]
fn a_missing_key_is_unauthorized_but_breaks_no_rule() {
    let (strict, lenient) = (FakeModel::start(|_| None), FakeModel::lenient(|_| None));
    for target in PROVIDERS.map(|provider| target(provider, "m")) {
        let request = http_request(target.clone(), prompt());
        assert_eq!(outcome(&send(&strict, &target, &request)), Err(FailureKind::Unauthorized));
        assert!(send(&lenient, &target, &request).outcome.unwrap().contains("rulings"));
    }
}

#[test]
fn the_fake_objects_to_a_broken_rule() {
    let cases = [
        ("anthropic", r#""stream""#, r#""temperature":0,"stream""#, "temperature"),
        ("anthropic", r#""user""#, r#""assistant""#, "prefill"),
        ("anthropic", "local", "claude-haiku-4-5", "effort"),
        ("anthropic", r#""boolean""#, r#""integer","minimum":0"#, "minimum"),
        ("openai", "max_tokens", "max_completion_tokens", "max_tokens"),
        ("openai", r#""model""#, r#""store":false,"model""#, "store"),
        ("openai", r#"["ok"]"#, "[]", "required"),
        ("openai", r#","additionalProperties":false"#, "", "additionalProperties"),
        ("gemini", "Diff", "", "empty"),
        ("gemini", r#""boolean""#, r#""string","const":"a""#, "const"),
    ];
    for (provider, from, to, rule) in cases {
        let (model, target) = (FakeModel::start(|_| None), target(provider, "local"));
        let mut request = with_key(&target, prompt());
        request.body = request.body.replace(from, to);
        assert_eq!(outcome(&send(&model, &target, &request)), Err(FailureKind::Rejected), "{rule}");
        let objection = catch_unwind(AssertUnwindSafe(|| drop(model))).unwrap_err();
        assert!(objection.downcast_ref::<String>().unwrap().contains(rule), "{rule}");
    }
}

#[test]
fn the_fake_runs_scripts_at_once_and_finds_what_to_rule_on() {
    let both = Barrier::new(2);
    let model = FakeModel::start(move |call| {
        both.wait();
        Some(Answer::Json(call.to_rule_on().into()))
    });
    let task = "<findings>[1]</findings> <findings>\n[2]</findings> See <findings>.".to_owned();
    let target = target("openai", "m");
    let request = with_key(&target, Prompt { task, ..prompt() });
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(outcome(&send(&model, &target, &request)), Ok("[2]")));
        }
    });
    assert_eq!(model.most_at_once(), 2);
}

#[test]
fn a_hang_ends_with_the_fake() {
    let (model, target) = (FakeModel::start(|_| Some(Answer::Hang)), target("gemini", "m"));
    let mut connection = open(&model, &target, &with_key(&target, prompt()));
    while model.calls().is_empty() {
        thread::yield_now();
    }
    drop(model);
    assert_eq!(connection.read(&mut [0]).unwrap(), 0);
}
