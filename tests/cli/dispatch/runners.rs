//! Each agent CLI, against a stand-in that takes only the flags that the real one documents.

use std::fs;

use serde_json::{Value, json};

use super::{AGENT, writing};
use crate::script::with;
use crate::support::Repo;

/// Gives the arguments of each task, with the text of each file that they name.
fn run(program: &str, known: &str, answer: &str, flags: &str) -> [String; 2] {
    let repo = Repo::new();
    let second = json!({"tools": ["Read", "WebSearch"], "profile": "stevey-boy-choi-implement"});
    repo.planning(&[writing("a.py"), with(writing("b.py"), second)]);
    let script = format!(
        r#"for word; do
  case $word in {known}) ;; *) echo "unknown: $word" >&2; exit 2;; esac
  echo "$word"; [ ! -f "${{word#*=}}" ] || cat "${{word#*=}}"
done > ~/arguments-"${{PWD##*/}}"
message=$({AGENT}
)
message=$(printf '%s' "$message" | sed 's/"/\\"/g')
printf '{answer}\n' "$message""#
    );
    repo.program(program, &script);
    let run = repo
        .with_programs()
        .run(&format!("dispatch --plan ../plan.json --yes --runner {program}-cli {flags}"));
    assert_eq!((run.code, repo.worktrees()), (0, 1), "{}{}", run.stdout, run.stderr);
    ["task-1", "task-2"]
        .map(|task| fs::read_to_string(repo.home().join(format!("arguments-{task}"))).unwrap())
}

#[track_caller]
fn assert_lines(arguments: &str, lines: &[&str]) {
    lines.iter().for_each(|line| {
        assert!(arguments.lines().any(|it| it == *line), "no `{line}` in: {arguments}")
    });
}

#[test]
fn claude_gets_only_the_tasks_tools_and_the_model_of_its_role() {
    let known = "-p|--output-format=json|--tools=*|--allowedTools=*|--strict-mcp-config|--setting-sources=|\
        --permission-mode=dontAsk|--no-session-persistence|--model=claude-*|--json-schema=*";
    let answer = r#"{"type": "result", "subtype": "success", "is_error": false, "result": "%s"}"#;
    let [first, second] = run("claude", known, answer, "");
    let guards = ["-p", "--strict-mcp-config", "--setting-sources=", "--permission-mode=dontAsk"];
    assert_lines(
        &first,
        &[&guards[..], &["--tools=Edit,Bash", "--allowedTools=Edit,Bash(git:*)"]].concat(),
    );
    assert_lines(&second, &["--tools=Read,WebSearch"]);
    assert!(first.contains("--model=claude-sonnet") && !second.contains("--model=claude-sonnet"));
    let schema = first.lines().find_map(|line| line.strip_prefix("--json-schema=")).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(schema).unwrap()["required"],
        json!(["status", "summary", "commits", "blockers"])
    );
    assert_lines(
        &run("claude", known, answer, "--model anthropic/claude-haiku-4-5")[1],
        &["--model=claude-haiku-4-5"],
    );
}

#[test]
fn codex_may_write_only_its_worktree_and_commit() {
    let known = "exec|--json|--sandbox=workspace-write|--ephemeral|--ignore-user-config|--model=*|--config=*|--output-schema=/*|-";
    let answer = r#"{"type": "item.completed", "item": {"type": "agent_message", "text": "%s"}}\n{"type": "turn.completed"}"#;
    let [first, second] = run("codex", known, answer, "");
    assert!(
        first.starts_with("exec\n")
            && first.ends_with("-\n")
            && first.contains("\"additionalProperties\":false")
    );
    assert_lines(&first, &["--sandbox=workspace-write", "--config=web_search=\"disabled\""]);
    assert!(first.contains("/shop/.git\"]") && !second.contains("web_search"));
}

#[test]
fn gemini_gets_a_policy_that_denies_all_other_tools() {
    let known = "-p|Follow*|--output-format=json|--approval-mode=default|--extensions=none|--model=gemini-*|--admin-policy=/*|--policy=/*";
    let [first, second] = run("gemini", known, r#"{"response": "%s"}"#, "");
    assert!(first.contains("toolName = \"*\"\ndecision = \"deny\""));
    assert!(first.contains(
        "toolName = \"run_shell_command\"\ncommandPrefix = \"git\"\ndecision = \"allow\""
    ));
    assert_lines(&second, &["toolName = \"read_file\"", "toolName = \"google_web_search\""]);
    assert!(!second.contains("run_shell_command") && !first.contains("read_file"));
}
