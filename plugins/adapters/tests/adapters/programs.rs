use serde_json::{Value, json};
use squad_adapters::Adapters;
use squad_sdk::adapter::FailureKind::{
    CutOff, ModelUnusable, NoCredit, RateLimited, Rejected, TooLong, Unauthorized, Unavailable,
    Unreadable,
};
use squad_sdk::adapter::{Adapter, ProgramOutput, ProgramRun, Reply, Request, Response, Target};

use crate::{SCHEMA, bare_prompt, outcome, prompt, target, tokens};

const AGENTS: [&str; 3] = ["claude-cli", "codex-cli", "gemini-cli"];

fn program_run(request: Result<Request, String>) -> ProgramRun {
    let Ok(Request::Program(run)) = request else { panic!("expected a program: {request:?}") };
    run
}

/// With a model id that looks like a flag.
fn run(provider: &str) -> ProgramRun {
    program_run(Adapters::encode(target(provider, "--yolo"), prompt()))
}

fn ended(provider: &str, code: i32, stdout: &str, stderr: &str) -> Reply {
    let (stdout, stderr) = (stdout.to_owned(), stderr.to_owned());
    let output = ProgramOutput { exit_code: Some(code), stdout, stderr };
    Adapters::decode(target(provider, "m"), Response::Program(output)).unwrap()
}

fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn claude_runs_without_tools_or_settings() {
    let run = run("claude-cli");
    let expected = format!(
        "-p --output-format=json --strict-mcp-config --setting-sources= --permission-mode=dontAsk \
         --no-session-persistence --model=--yolo --tools= --disallowedTools=Read \
         --system-prompt=Follow the instructions at the start of the message. \
         --effort=low --json-schema={SCHEMA}"
    );
    assert_eq!((run.arguments.join(" "), &*run.stdin), (expected, "Rules\n\nDiff\n\nTask"));
}

#[test]
fn codex_runs_without_a_shell_and_reads_its_schema_from_a_file() {
    let run = run("codex-cli");
    let expected = "exec --json --ephemeral --ignore-user-config --model=--yolo \
        --sandbox=read-only --skip-git-repo-check --disable=shell_tool --disable=unified_exec \
        --config=web_search=\"disabled\" --config=model_reasoning_effort=\"low\" \
        --output-schema=schema.json -";
    assert_eq!(run.arguments.join(" "), expected);
    assert_eq!(run.files, [("schema.json".to_owned(), SCHEMA.to_owned())]);
}

#[test]
fn gemini_runs_under_a_policy_that_denies_every_tool() {
    let run = run("gemini-cli");
    let expected = "-p Follow the instructions above. --output-format=json \
        --approval-mode=default --extensions=none --model=--yolo --skip-trust \
        --admin-policy=tools.toml --policy=tools.toml";
    assert_eq!(run.arguments.join(" "), expected);
    let (name, policy) = &run.files[0];
    assert!(name == "tools.toml" && policy.contains("toolName = \"*\"\ndecision = \"deny\""));
    assert!(run.stdin.contains(SCHEMA));
}

#[test]
fn what_is_not_set_is_left_to_the_program() {
    for provider in AGENTS {
        let target = Target { model: None, ..target(provider, "") };
        let run = program_run(Adapters::encode(target, bare_prompt()));
        let line = run.arguments.join(" ");
        assert!(!["model", "effort", "schema"].iter().any(|word| line.contains(word)), "{line}");
        assert_eq!(run.stdin, "Task");
    }
}

#[test]
fn a_command_reads_the_prompt_and_prints_the_reply() {
    let run = run("command");
    assert!(run.arguments.is_empty());
    assert!(run.stdin.starts_with("Rules\n\nDiff\n\nTask") && run.stdin.contains(SCHEMA));
    assert_eq!(outcome(&ended("command", 0, "Yes", "noise")), Ok("Yes"));
    assert_eq!(outcome(&ended("command", 0, "\n", "")), Err(Unreadable));
}

#[test]
fn a_failed_command_shows_the_end_of_its_log() {
    let log = "loading\n".repeat(200) + "not logged in";
    let failure = ended("command", 3, "Yes", &log).outcome.unwrap_err();
    assert_eq!(failure.kind, Unavailable);
    assert!(failure.message.starts_with("the program exited with code 3: …"));
    assert!(failure.message.ends_with("not logged in") && failure.message.len() < 350);
}

#[test]
fn claude_gives_structured_output_and_the_usage_of_all_models() {
    let counts = json!({ "inputTokens": 1, "cacheReadInputTokens": 2, "cacheCreationInputTokens": 3, "outputTokens": 4 });
    let result = json!({
        "type": "result", "subtype": "success", "result": "Done", "stop_reason": "tool_use",
        "structured_output": { "ok": true }, "total_cost_usd": 0.25,
        "modelUsage": { "a": counts, "b": counts },
    });
    for stdout in
        [format!("[warn] old\n{result}"), json!([{ "type": "system" }, result]).to_string()]
    {
        let reply = ended("claude-cli", 0, &stdout, "");
        assert_eq!((outcome(&reply), tokens(&reply)), (Ok(r#"{"ok":true}"#), [2, 4, 6, 8]));
        assert_eq!(reply.usage.unwrap().cost_usd, Some(0.25));
    }
}

#[test]
fn claude_reports_failures_inside_its_result() {
    let cases = [
        (json!({ "result": "Yes" }), Ok("Yes")),
        (json!({ "result": "Ye", "stop_reason": "max_tokens" }), Err(CutOff)),
        (json!({ "is_error": true, "result": "Not logged in" }), Err(Unauthorized)),
        (json!({ "is_error": true, "result": "Credit balance is too low" }), Err(NoCredit)),
        (json!({ "is_error": true, "result": "Prompt is too long" }), Err(TooLong)),
        (json!({ "is_error": true, "api_error_status": 404 }), Err(ModelUnusable)),
        (json!({ "subtype": "error_max_structured_output_retries" }), Err(Unreadable)),
        (json!({ "subtype": "error_max_budget_usd" }), Err(NoCredit)),
        (json!({ "subtype": "error_during_execution", "errors": ["Crash"] }), Err(Unavailable)),
    ];
    for (mut result, expected) in cases {
        result["type"] = "result".into();
        assert_eq!(outcome(&ended("claude-cli", 0, &result.to_string(), "")), expected, "{result}");
    }
}

#[test]
fn codex_answers_with_the_last_message_of_a_completed_turn() {
    let item =
        |kind, text| json!({ "type": "item.completed", "item": { "type": kind, "text": text } });
    let usage = json!({ "input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 9, "reasoning_output_tokens": 4 });
    let events = [
        item("agent_message", "Looking"),
        item("agent_message", "Yes"),
        item("reasoning", "Hm"),
        json!({ "type": "error", "message": "Reconnecting" }),
        json!({ "type": "turn.completed", "usage": usage }),
    ];
    let reply = ended("codex-cli", 0, &lines(&events), "");
    assert_eq!((outcome(&reply), tokens(&reply)), (Ok("Yes"), [40, 60, 0, 9]));
    assert_eq!(outcome(&ended("codex-cli", 0, &lines(&events[..3]), "")), Err(Unreadable));
}

#[test]
fn codex_failures_are_told_by_their_words() {
    let cases = [
        ("unexpected status 401 Unauthorized", Unauthorized),
        ("exceeded retry limit, last status: 429 Too Many Requests", RateLimited),
        ("You've hit your usage limit.", NoCredit),
        (r#"{"error":{"type":"invalid_request_error","message":"Bad schema"}}"#, Rejected),
        ("stream disconnected", Unavailable),
    ];
    for (message, kind) in cases {
        let stdout = lines(&[json!({ "type": "turn.failed", "error": { "message": message } })]);
        assert_eq!(outcome(&ended("codex-cli", 1, &stdout, "")), Err(kind), "{message}");
    }
}

#[test]
fn gemini_answers_after_its_notices() {
    let counts = json!({ "prompt": 100, "cached": 60, "candidates": 7, "thoughts": 20 });
    let report = json!({ "response": "Yes", "stats": { "models": { "m": { "tokens": counts } } } });
    let reply = ended("gemini-cli", 0, &format!("Loaded cached credentials.\n{report:#}\n"), "");
    assert_eq!((outcome(&reply), tokens(&reply)), (Ok("Yes"), [40, 60, 0, 27]));
}

#[test]
fn gemini_failures_are_told_by_exit_code_and_report() {
    for (code, kind) in [(41, Unauthorized), (42, Rejected), (53, Unreadable), (1, RateLimited)] {
        let report = json!({ "error": { "type": "Error", "message": "No", "code": 429 } });
        assert_eq!(outcome(&ended("gemini-cli", code, "", &format!("{report:#}"))), Err(kind));
    }
}

#[test]
fn an_agent_that_cannot_start_is_told_by_its_log() {
    for provider in AGENTS {
        assert_eq!(outcome(&ended(provider, 2, "", "error: unknown option '--x'")), Err(Rejected));
        assert_eq!(outcome(&ended(provider, 1, "", "out of memory")), Err(Unavailable));
        assert_eq!(outcome(&ended(provider, 0, "Welcome!", "")), Err(Unreadable));
    }
}
