//! Order, cancellation and leaving: where tower-lsp needs help.

use std::time::{Duration, Instant};

use fake_model::{Answer, FakeModel};
use serde_json::{Value, json};

use super::editor::{A_WHILE, Editor, assert_says, span};
use crate::script::{calc, quiet};
use crate::support::{Repo, code, leak, token};

fn hanging() -> FakeModel {
    FakeModel::start(|_| Some(Answer::Hang))
}

fn exit_code(editor: &mut Editor) -> Option<i32> {
    let started = Instant::now();
    while started.elapsed() < Duration::from_secs(60) {
        if let Some(status) = editor.process.try_wait().unwrap() {
            return status.code();
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it is still running");
}

#[test]
fn edits_apply_in_order_even_while_many_commands_wait() {
    let model = hanging();
    let mut editor = calc().editor_asking(&model, json!({}));
    editor.holds_back.push("window/workDoneProgress/create");
    editor.open("calc.py");
    let commands: Vec<u64> =
        (0..6).map(|line| editor.begin("calc.py", line, "review this range")).collect();
    editor.open_as("a.py", "");
    let typed = code("pad", 200) + &format!("k = \"{}\"", token(1));
    for (line, text) in typed.split_inclusive('\n').zip(0..).map(|(text, line)| (line, text)) {
        for (c, at) in text.chars().zip(0..) {
            editor.edit("a.py", (line, at), (line, at), &c.to_string());
        }
    }
    editor.save("a.py");
    assert_eq!(editor.shows("a.py", &[(200, 1)])[0]["range"], span((200, 5), (200, 45)));
    for id in commands {
        assert_eq!(
            editor.response(id)["result"],
            Value::Null,
            "a command is answered while its review runs"
        );
    }
}

#[test]
fn each_way_of_cancelling_stops_the_review() {
    let model = hanging();
    let mut editor = calc().editor_asking(&model, json!({}));
    editor.open("calc.py");

    editor.begin("calc.py", 0, "review this file");
    editor.until_called(&model);
    let token = editor.next("window/workDoneProgress/create")["params"].take();
    editor.notify("window/workDoneProgress/cancel", token);
    assert_says(&editor.message(), &["cancelled"]);

    model.take_calls();
    editor.begin("calc.py", 0, "review this file");
    editor.until_called(&model);
    editor.request("workspace/executeCommand", json!({"command": "squad.cancel"}));
    assert_says(&editor.message(), &["cancelled"]);

    // More than tower-lsp runs at once by default.
    let ids: Vec<u64> =
        (0..6).map(|line| editor.begin("calc.py", line, "review this range")).collect();
    editor.hover("calc.py", 0, 0);
    ids.iter().for_each(|id| editor.notify("$/cancelRequest", json!({"id": id})));
    for id in ids {
        assert_eq!(editor.response(id)["error"]["code"], -32800);
        assert_says(&editor.message(), &["cancelled"]);
    }
}

#[test]
fn an_answer_that_comes_after_a_cancel_is_harmless() {
    let model = quiet();
    let mut editor = calc().editor_asking(&model, json!({"max_cost_usd": 0.0001}));
    editor.holds_back = vec!["window/showMessageRequest", "window/workDoneProgress/create"];
    editor.open("calc.py");
    editor.begin("calc.py", 0, "review this file");
    let questions =
        editor.holds_back.clone().into_iter().map(|method| editor.next(method)).collect::<Vec<_>>();
    editor.request("workspace/executeCommand", json!({"command": "squad.cancel"}));
    assert_says(&editor.message(), &["cancelled"]);
    questions
        .iter()
        .for_each(|question| editor.send(json!({"id": question["id"], "result": null})));
    assert_eq!(editor.open_as("a.py", &leak(1)).len(), 1);
    assert_eq!(model.calls().len(), 0);
}

#[test]
fn it_leaves_when_told_though_stdin_is_open_and_a_review_runs() {
    let model = hanging();
    for (params, code) in [(Some(json!(null)), 0), (Some(json!({})), 0), (None, 1)] {
        let mut editor = calc().editor_asking(&model, json!({}));
        editor.open("calc.py");
        editor.begin("calc.py", 0, "review this file");
        if let Some(params) = params {
            assert_eq!(editor.request("shutdown", params).get("result"), Some(&Value::Null));
        }
        editor.send(json!({"method": "exit"}));
        assert_eq!(exit_code(&mut editor), Some(code));
    }
    let mut editor = Repo::new().editor();
    drop(editor.process.stdin.take());
    assert_eq!(exit_code(&mut editor), Some(1));
}

#[test]
fn a_wrong_command_is_an_error_that_names_the_cause() {
    let mut editor = Repo::new().editor();
    let uri = editor.repo.uri("a.py");
    editor.edit("a.py", (0, 0), (0, 0), "never opened");
    for (command, argument, word) in [
        ("squad.nothing", json!({}), "no such command"),
        ("squad.reviewRange", json!({"uri": uri}), "`range`"),
        ("squad.reviewFile", json!({"uri": uri}), "is not open"),
        ("squad.overturn", json!({"uri": 7}), "invalid type"),
    ] {
        let response = editor.request(
            "workspace/executeCommand",
            json!({"command": command, "arguments": [argument]}),
        );
        assert_says(&response["error"].to_string(), &[command, word]);
    }
    let stale =
        json!({"command": "squad.overturn", "arguments": [{"uri": uri, "fingerprint": "0"}]});
    editor.request("workspace/executeCommand", stale);
    assert_says(&editor.message(), &["no longer"]);
}

#[test]
fn a_message_that_cannot_be_read_does_not_end_the_server() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", "");
    ["{\"half", "[]", ""].iter().for_each(|body| editor.send_text(body));
    let text = format!("a = 'HALF\\ud83d😀'; {}", leak(1));
    let params = json!({"textDocument": {"uri": editor.repo.uri("a.py")}, "text": text});
    let save = json!({"jsonrpc": "2.0", "method": "textDocument/didSave", "params": params});
    editor.send_text(&save.to_string().replace("HALF", "\\ud83d").replace('😀', "\\ud83d\\ude00"));
    assert_eq!(editor.shows("a.py", &[(0, 1)])[0]["range"], span((0, 24), (0, 64)));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_flat_over_ten_thousand_edits() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", &(code("pad", 300) + &leak(1)));
    let mut memory_after = |edits: u32| {
        for round in 0..edits / 2 {
            editor.edit("a.py", (0, 0), (0, 0), &format!("# {}\n", "typed ".repeat(1500)));
            editor.edit("a.py", (0, 0), (1, 0), "");
            if round % 50 == 0 {
                editor.save("a.py");
                editor.hover("a.py", 0, 0);
            }
        }
        editor.hover("a.py", 0, 0);
        editor.listen(A_WHILE);
        editor.shows("a.py", &[(300, 1)]);
        editor.memory_kib("VmRSS").unwrap()
    };
    let (warm, later) = (memory_after(2000), memory_after(10_000));
    // Keeping the edits would take 45 MB. Another thread's heap may take a few.
    assert!(later < warm + 20_000, "{warm} KiB grew to {later} KiB");
}
