//! Providers that are programs, played by shell scripts.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::script::{SUM, calc, finding};
use crate::support::{Repo, list};

/// Only git, a few tools and the stand-in are on PATH, so no real agent CLI can be reached.
fn with_program(name: &str, script: &str) -> Repo {
    let repo = calc();
    let folder =
        repo.write(format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n")).home().join("bin");
    fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    for tool in ["git", "sh", "cat", "ls", "sleep"] {
        let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .map(|path| path.join(tool))
            .find(|path| path.is_file());
        std::os::unix::fs::symlink(found.unwrap(), folder.join(tool)).unwrap();
    }
    repo.env("PATH", folder.to_str().unwrap())
}

fn home_file(repo: &Repo, name: &str) -> String {
    fs::read_to_string(repo.home().join(name)).unwrap_or_default()
}

#[test]
fn each_program_gets_the_prompt_on_stdin_outside_the_checkout() {
    let reply = json!({"findings": [finding("calc.py", 2, SUM)], "rulings": []});
    let codex = [
        json!({"type": "item.completed", "item": {"type": "agent_message", "text": reply.to_string()}}),
        json!({"type": "turn.completed", "usage": {}}),
    ];
    for (provider, program, output, tools_off) in [
        ("claude-cli", "claude", json!({"type": "result", "subtype": "success", "is_error": false, "structured_output": reply}).to_string(), "--tools="),
        ("codex-cli", "codex", format!("{}\n{}", codex[0], codex[1]), "shell_tool"),
        ("gemini-cli", "gemini", json!({"response": format!("```json\n{reply}\n```")}).to_string(), "--admin-policy"),
        ("command", "own", reply.to_string(), ""),
    ] {
        let repo = with_program(program, r#"cat > "$HOME/$SQUAD_AGENT.stdin"; echo "$@" $(ls) > "$HOME/$SQUAD_AGENT.args"; cat "$HOME/output""#);
        let review = repo.write("../output", output).env("SQUAD_COMMAND", "own").review(&format!("--provider {provider} --no-cache"));
        assert_eq!(review.places(), ["calc.py:2"], "{}", review.run.stderr);
        let arguments = home_file(&repo, "jared-review.args");
        assert!(arguments.contains(tools_off) && !arguments.contains("calc.py"), "{arguments}");
        assert!(home_file(&repo, "jared-review.stdin").contains(SUM));
    }
}

#[test]
fn the_last_try_names_no_model_and_a_missing_program_is_named() {
    let repo = with_program(
        "claude",
        r#"cat > /dev/null; [ "$SQUAD_AGENT" = jared-review ] && echo "$SQUAD_MODEL." >> "$HOME/models"; echo nonsense"#,
    );
    repo.review("--provider claude-cli").assert_incomplete(&["jared-review"]);
    let models = home_file(&repo, "models");
    assert!(
        models.starts_with("claude-sonnet-5-6.\n")
            && models.ends_with("\n.\n")
            && models.lines().count() == 5,
        "{models}"
    );
    repo.review("--provider codex-cli").assert_incomplete(&["cannot run `codex`"]);
    repo.run("review --provider command").assert_refused(&["SQUAD_COMMAND"]);
}

#[test]
fn a_command_that_leaves_a_child_behind_is_not_waited_for() {
    let repo =
        with_program("own", r#"sleep 600 & echo '{"findings": []}'"#).env("SQUAD_COMMAND", "own");
    assert_eq!(
        repo.env("SQUAD_REQUEST_TIMEOUT_SECONDS", "20")
            .review("--provider command --no-cache")
            .outcome(),
        ("APPROVE", 0)
    );
}

#[test]
fn ctrl_c_ends_the_children_and_theirs() {
    let repo =
        with_program("own", r#"(while :; do echo . >> "$HOME/beats"; sleep 0.05; done) & wait"#)
            .env("SQUAD_COMMAND", "own");
    // The cap covers one request at a time, so the second is still waiting.
    let review = repo
        .env("SQUAD_MAX_TOKENS", "24000")
        .squad("review --json --provider command --no-cache")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_begun = (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        !home_file(&repo, "beats").is_empty()
    });
    assert!(
        repo.command("sh")
            .args(["-c", &format!("kill -INT {}", review.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = review.wait_with_output().unwrap();
    assert_eq!((has_begun, output.status.code()), (true, Some(2)));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(list(&report["reviewers"]).len(), 1, "what was never sent is not billed");
    std::thread::sleep(Duration::from_millis(200));
    let beats = home_file(&repo, "beats");
    std::thread::sleep(Duration::from_millis(400));
    assert_eq!(home_file(&repo, "beats"), beats);
}
