//! The Claude Code plugins: each line that they would have run, against the real binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{PROJECT, Repo, Run, leak, list, text};

const TAG: &str = "- REVIEWER: jared | CLASS: sql-injection | FINDING: It is a \"constant\"";
const EVENTS: &str = ".review-squad/shop/squad-metrics.jsonl";

fn read(file: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/editors/claude-code/{file}")).unwrap()
}

fn manifest(file: &str) -> Value {
    serde_json::from_str(&read(file)).unwrap()
}

/// The command's fenced blocks in that language.
fn blocks(command: &str, language: &str) -> Vec<String> {
    let page = read(&format!("squad/commands/squad-{command}.md"));
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(block.strip_prefix(language)?.trim().to_owned())).collect()
}

/// The binary is on its PATH, beside a stand-in for Claude that only notes that it was started.
fn shell(repo: &Repo, line: &str) -> Command {
    repo.program("squad-host", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_squad-host")));
    repo.program("claude", "echo started >> ~/agents; exit 1");
    let mut command = repo.with_programs().command("/bin/sh");
    command.args(["-c", line]);
    command
}

fn run(repo: &Repo, line: &str) -> Run {
    Run::of(shell(repo, line), b"")
}

fn hook_line() -> String {
    let hooks = manifest("squad/hooks/hooks.json");
    text(&hooks["hooks"]["SubagentStop"][0]["hooks"][0]["command"]).to_owned()
}

fn stopped(message: &str) -> Value {
    json!({
        "session_id": "s1", "hook_event_name": "SubagentStop", "stop_hook_active": false,
        "agent_type": "nando", "agent_transcript_path": "a.jsonl", "last_assistant_message": message,
    })
}

/// Claude Code would act on its output, and on exit code 2.
#[track_caller]
fn hook(repo: &Repo, input: &impl ToString) {
    let run = Run::of(shell(repo, &hook_line()), input.to_string().as_bytes());
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (0, "", ""));
}

#[test]
fn the_marketplace_lists_plugins_of_this_version() {
    let marketplace = manifest(".claude-plugin/marketplace.json");
    assert_eq!(list(&marketplace["plugins"]).len(), 2);
    for entry in list(&marketplace["plugins"]) {
        let plugin = manifest(&format!("{}/.claude-plugin/plugin.json", text(&entry["source"])));
        assert_eq!(plugin["name"], entry["name"]);
        assert_eq!(plugin["version"], env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn no_command_puts_arguments_in_a_shell_or_approves_more_than_its_bare_line() {
    let files = fs::read_dir(format!("{PROJECT}/editors/claude-code/squad/commands")).unwrap();
    let files: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(files.len(), 10);
    for file in files {
        let page = read(&format!("squad/commands/{file}"));
        let lines = blocks(file.trim_start_matches("squad-").trim_end_matches(".md"), "sh");
        assert!(!page.contains("!`") && !page.contains("```!"), "{file}");
        assert!(!lines.concat().contains('$'), "{file}");
        let head: Value = serde_saphyr::from_str(page.split("---\n").nth(1).unwrap()).unwrap();
        assert_eq!(head["disable-model-invocation"], true, "{file}");
        let approved = match &lines[..] {
            [line] => json!(format!("Bash({line})")),
            _ => Value::Null,
        };
        assert_eq!(head["allowed-tools"], approved, "{file}");
    }
}

#[test]
fn each_line_does_its_job() {
    let repo = Repo::new();
    repo.write("a.py", leak(1)).git("init -q --bare ../memory.git");
    for (command, arguments, code, words) in [
        ("review", "", 1, "BLOCK"),
        ("drift", "", 0, "drift"),
        ("learnings", "", 0, "project"),
        ("metrics", "", 0, "BLOCK"),
        ("report", "", 0, "review"),
        ("sync", "'--init' '../memory.git'", 0, "memory.git"),
        ("update", "", 0, env!("CARGO_PKG_VERSION")),
    ] {
        let run = run(&repo, &format!("{} {arguments}", blocks(command, "sh")[0]));
        let said = run.stdout + &run.stderr;
        assert!(run.code == code && said.contains(words), "{command}: {} {said}", run.code);
    }
}

#[test]
fn the_dashboard_prints_its_address() {
    let (repo, line) = (Repo::new(), &blocks("dashboard", "sh")[0]);
    let mut command = shell(&repo, &format!("exec {line} '--port' '0' 2>&1"));
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(server.stdout.take().unwrap()).lines();
    let has_address = said.any(|line| line.unwrap().contains("http://127.0.0.1:"));
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(has_address);
}

#[test]
fn a_plan_is_shown_by_the_first_line_and_run_only_by_the_second() {
    for command in ["dispatch", "fleet"] {
        let repo = Repo::new();
        repo.write("../plan.json", &blocks(command, "json")[0]);
        let lines = blocks(command, "sh");
        let [show, start] = [0, 1].map(|step| lines[step].replace("PLAN", "../plan.json"));
        let shown = run(&repo, &show);
        assert!(shown.code == 2 && shown.stdout.contains("Port the XML"), "{}", shown.stderr);
        assert!(!repo.home().join("agents").exists());
        assert_eq!(repo.git("branch --format=%(refname:short)"), "main\n");

        assert_eq!(start, format!("{show} --yes"));
        let started = run(&repo, &start);
        assert!(started.stdout.contains("Nothing was integrated"), "{}", started.stderr);
        assert!(repo.home().join("agents").exists());
    }
}

#[test]
fn the_hook_records_each_overturn_of_the_last_message_once() {
    let repo = Repo::new();
    let event = stopped(&format!("a | b\r\n{TAG}\r\n{}\nDone.", TAG.replace("jared", "nando")));
    hook(&repo, &event);
    hook(&repo, &format!("{event:#}"));
    let log = fs::read_to_string(repo.path.join(EVENTS)).unwrap();
    assert_eq!(log.lines().count(), 2, "{log}");
    assert_eq!(log.matches(r#""It is a \"constant\"""#).count(), 2, "{log}");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn the_hook_writes_nothing_without_an_overturn_or_a_repository() {
    let files = |repo: &Repo| run(repo, "find ~ | sort").stdout;
    let (repo, folder) = (Repo::new(), Repo::folder());
    let before = [files(&repo), files(&folder)];
    hook(&repo, &stopped("All is well."));
    hook(&repo, &json!({"hook_event_name": "SubagentStop", "agent_type": TAG}));
    hook(&repo, &"{ not JSON");
    hook(&folder, &stopped(TAG));
    assert_eq!([files(&repo), files(&folder)], before);
}

#[test]
fn the_hook_passes_with_broken_settings_or_no_binary() {
    let repo = Repo::new();
    hook(repo.write(".review-squad/config.json", "{"), &stopped(TAG));
    let output = shell(&repo, &hook_line()).env("PATH", &repo.path).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_registered_server_answers() {
    let (repo, server) = (Repo::new(), &manifest("squad-lsp/.lsp.json")["squad"]);
    let arguments: Vec<_> = list(&server["args"]).iter().map(text).collect();
    let line = format!("exec {} {}", text(&server["command"]), arguments.join(" "));
    let mut server =
        shell(&repo, &line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let request =
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}})
            .to_string();
    let message = format!("Content-Length: {}\r\n\r\n{request}", request.len());
    server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
    let mut pieces = BufReader::new(server.stdout.take().unwrap()).split(b'"');
    let has_capabilities = pieces.any(|piece| piece.unwrap() == b"textDocumentSync");
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(has_capabilities);
}
