//! `dispatch` and `fleet`. A task's title is the shell script that its stand-in agent runs.

mod keeping;
mod refusals;
mod runners;

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::script::{quiet, sent, with};
use crate::support::{Repo, Review, leak, list, text};

/// It keeps its prompt, and runs the line that starts with `DO `.
const AGENT: &str = r#"prompt=$(cat)
printf '%s\n' "$prompt" > "$HOME/prompt-${PWD##*/}"
say() { echo "Some talk. {\"status\": \"$1\", \"summary\": \"So.\", \"commits\": [$2], \"blockers\": [$3]}"; }
write() { for file; do mkdir -p "$(dirname "$file")"; echo "value = '$file'" > "$file"; done; }
commit() { git add -A && git commit -qm "Work on ${PWD##*/}"; }
claim() { say done '{"sha": "0", "subject": "Made up"}'; }
finish() { commit && claim; }
eval "$(printf '%s\n' "$prompt" | sed -n 's/^DO //p' | head -n 1)""#;

fn task(script: &str, files: &[&str]) -> Value {
    json!({"title": format!("DO {script}"), "files": files, "tools": ["Edit", "Bash(git:*)"], "type": "named", "profile": "jared-implement"})
}

fn writing(file: &str) -> Value {
    task(&format!("write {file}; finish"), &[file])
}

impl Repo {
    /// The words that run this plan with the stand-in.
    fn planning(&self, tasks: &[Value]) -> &'static str {
        self.write("../plan.json", json!(tasks).to_string()).program("agent", AGENT);
        "--plan ../plan.json --run agent --yes"
    }

    fn dispatch(&self, tasks: &[Value]) -> Review {
        self.with_programs().run(&format!("dispatch --json {}", self.planning(tasks))).into_review()
    }

    fn prompt(&self, attempt: &str) -> Option<String> {
        fs::read_to_string(self.home().join(format!("prompt-{attempt}"))).ok()
    }

    fn script(&self, path: &str, lines: &str) {
        self.write(path, format!("#!/bin/sh\n{lines}\n"));
        assert!(self.command("chmod").args(["+x", path]).status().unwrap().success());
    }

    fn worktrees(&self) -> usize {
        self.git("worktree list").lines().count()
    }
}

fn each<'a>(outcome: &'a Review, key: &str) -> Vec<&'a Value> {
    list(&outcome.json["tasks"]).iter().map(|task| &task[key]).collect()
}

#[test]
fn tasks_run_at_once_are_picked_in_order_and_git_is_never_forced() {
    let repo = Repo::new();
    let git = repo.command("sh").args(["-c", "command -v git"]).output().unwrap().stdout;
    let git = String::from_utf8(git).unwrap();
    repo.program(
        "git",
        &format!(
            "[ -n \"$SQUAD_AGENT\" ] || printf '%s\\n' \"$@\" >> ~/calls\nexec {} \"$@\"",
            git.trim()
        ),
    );
    let waits =
        "until [ -e ~/b-is-done ]; do sleep 0.05; done; write a.py; commit; write lib/c.py; finish";
    let tasks = [
        with(
            task(waits, &["a.py", "./lib/"]),
            json!({"validate": "touch left-over; test -f a.py"}),
        ),
        task("write b.py; finish; touch ~/b-is-done", &["b.py"]),
        task("write d.py; finish; write notes.txt", &["d.py"]),
    ];
    let run = repo.with_programs().run(&format!("dispatch {} --timeout 60", repo.planning(&tasks)));
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    let branch = repo.git("branch --show-current");
    assert!(
        run.stdout.contains(&format!("\nIntegration branch ready: {branch}Next: ")),
        "{}",
        run.stdout
    );
    assert!(
        run.stdout.starts_with("[\n") && run.stdout.contains("\"validate\": \"touch left-over")
    );
    assert_eq!(
        repo.git("log --reverse --format= --name-only main.."),
        "a.py\nlib/c.py\nb.py\nd.py\n"
    );
    assert!(run.stderr.contains("task-3 is kept, as it holds uncommitted work"), "{}", run.stderr);
    assert_eq!((repo.worktrees(), repo.git("branch").lines().count()), (2, 3));
    assert_eq!(repo.git("status --porcelain --ignored"), "");

    let calls = fs::read_to_string(repo.home().join("calls")).unwrap();
    assert!(calls.contains("cherry-pick\n") && calls.contains("update-ref\n-d\n"));
    let is_rough = |word: &&str| {
        ["push", "rebase", "reset", "-f", "-D", "--hard", "--amend"].contains(word)
            || word.starts_with("--force")
    };
    assert_eq!(calls.lines().find(is_rough), None);
}

#[test]
fn a_named_task_knows_only_itself_and_a_fork_the_whole() {
    let repo = Repo::with(&[(
        ".claude/agents/Porter.md",
        "\u{feff}---\r\ndescription: Use when: porting\r\n---\r\nYou port.\r\n",
    )]);
    let named = with(writing("a.py"), json!({"profile": "porter", "validate": "test -f a.py"}));
    let words =
        repo.planning(&[named, with(writing("b.py"), json!({"type": "fork", "profile": null}))]);
    let forking = repo.with_programs().env("CLAUDE_CODE_FORK_SUBAGENT", "1");
    assert_eq!(forking.run(&format!("dispatch Modernise {words}")).code, 0);
    let (named, fork) = (repo.prompt("task-1").unwrap(), repo.prompt("task-2").unwrap());
    for part in [
        "You port.",
        "\nDO write a.py; finish\n",
        "- `a.py`",
        "Edit, Bash(git:*)",
        "test -f a.py",
        "commit, do not push",
        "\"spec-unclear\"",
    ] {
        assert!(named.contains(part), "no `{part}` in: {named}");
    }
    assert!(!named.contains("b.py") && !named.contains("Modernise"));
    assert!(fork.contains("Modernise") && fork.contains("write a.py"));
}

#[test]
fn only_a_missing_or_contradictory_message_is_retried() {
    let repo = Repo::new();
    let second_time = "case $PWD in *retry) write a.py; finish;; *) write a.py; commit;; esac";
    let blocker = r#"'{"kind": "missing-dep", "detail": "No parser"}'"#;
    let outcome = repo.dispatch(&[
        task(second_time, &["a.py"]),
        task("write b.py; commit; say done", &["b.py"]),
        task(&format!("write c.py; commit; say done '1' {blocker}"), &["c.py"]),
        task(&format!("say blocked '' {blocker}"), &["d.py"]),
        task("say failed", &["e.py"]),
        task("claim", &["f.py"]),
    ]);
    assert_eq!(
        (outcome.run.code, each(&outcome, "picked")),
        (1, [true, false, false, false, false, false].map(Value::from).iter().collect())
    );
    assert_eq!(
        each(&outcome, "status"),
        ["done", "failed", "failed", "blocked", "failed", "failed"]
    );
    let retried: Vec<bool> =
        (1..=6).map(|n| repo.prompt(&format!("task-{n}-retry")).is_some()).collect();
    assert_eq!(retried, [true, true, true, false, false, false]);
    assert!(Path::new(text(each(&outcome, "superseded")[0])).join("a.py").exists());
    assert_eq!(each(&outcome, "commits")[0][0]["subject"], "Work on task-1-retry");
    assert_eq!(repo.worktrees(), 1 + 9 - 1);
}

#[test]
fn work_that_strays_or_does_not_validate_is_not_picked() {
    let repo = Repo::new();
    let validated =
        |script, file, validate| with(task(script, &[file]), json!({"validate": validate}));
    let outcome = repo.dispatch(&[
        task("write a.py base.py; commit; git checkout -q main base.py; finish", &["a.py"]),
        task("git mv base.py b.py; finish", &["b.py"]),
        validated("write c/x.py; finish; write c/y.py", "c", "test -f c/y.py"),
        validated("write d.py; finish", "d.py", &format!("echo '{}' >&2; false", leak(1).trim())),
        task("git commit -q --amend -m Other; write e.py; finish", &["e.py"]),
        task("git checkout -qb mine; write f.py; finish", &["f.py"]),
    ]);
    let reasons = [
        "outside its list: base.py",
        "outside its list: base.py",
        "without its uncommitted work",
        "exited with 1: key = \"***",
        "not one line",
        "left its branch",
    ];
    for (reason, expected) in each(&outcome, "reason").into_iter().zip(reasons) {
        assert!(text(reason).contains(expected), "{reason}");
    }
    assert!(outcome.json["branch"].is_null() && outcome.run.code == 1);
    assert_eq!((repo.git("branch --show-current"), repo.worktrees()), ("main\n".into(), 7));
}

#[test]
fn a_conflict_stops_the_integration_and_is_not_resolved() {
    let repo = Repo::with(&[("old/a.py", "a = 1\n")]);
    repo.git("config merge.directoryRenames true");
    let moves = task("mkdir new; git mv old/a.py new/a.py; finish", &["old/a.py", "new/a.py"]);
    let adds = task("write b.py; commit; write old/b.py; finish", &["b.py", "old/b.py"]);
    let outcome = repo.dispatch(&[moves.clone(), writing("c.py"), adds.clone(), writing("d.py")]);
    assert_eq!(
        outcome.json["conflict"],
        json!({"paths": ["new/b.py"], "tasks": [moves["title"], adds["title"]]})
    );
    assert_eq!(
        (outcome.run.code, json!(each(&outcome, "picked"))),
        (1, json!([true, true, false, false]))
    );
    assert!(outcome.run.stderr.contains("in new/b.py") && !outcome.run.stderr.contains("ready"));
    assert_eq!(
        (repo.git("ls-files"), repo.git("status --porcelain")),
        ("c.py\nnew/a.py\n".into(), "".into())
    );
    assert_eq!(repo.worktrees(), 3);
}

#[test]
fn a_timeout_or_ctrl_c_ends_every_child_and_keeps_its_work() {
    for is_interrupted in [false, true] {
        let repo = Repo::new();
        let hangs = task("write a.py; sleep 600 & echo $! > ~/pid; wait", &["a.py"]);
        let words = repo.planning(&[hangs, task("write b.py; finish; touch ~/b", &["b.py"])]);
        let timeout = if is_interrupted { 600 } else { 3 };
        let mut command =
            repo.with_programs().squad(&format!("dispatch --json {words} --timeout {timeout}"));
        let child =
            command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        while !["pid", "b"].iter().all(|name| repo.home().join(name).exists()) {
            std::thread::sleep(Duration::from_millis(20));
        }
        if is_interrupted {
            // A terminal signals the whole group.
            let group = format!("-{}", child.id());
            repo.command("kill").args(["-INT", "--", &group]).status().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        let tasks = serde_json::from_slice::<Value>(&output.stdout).unwrap()["tasks"].clone();
        assert_eq!(output.status.code(), Some(if is_interrupted { 2 } else { 1 }));
        assert_eq!(tasks[1]["picked"], !is_interrupted);
        assert!(
            Path::new(text(&tasks[0]["worktree"])).join("a.py").exists()
                && tasks[0]["superseded"].is_null()
        );
        let reason = if is_interrupted { "it was interrupted" } else { "did not finish in 3 s" };
        assert!(text(&tasks[0]["reason"]).contains(reason), "{tasks}");
        let state =
            repo.command("sh").args(["-c", "ps -o stat= -p $(cat ~/pid)"]).output().unwrap().stdout;
        assert!(state.is_empty() || state.starts_with(b"Z"));
    }
}

#[test]
fn a_task_cannot_push_and_the_parents_edits_are_not_touched() {
    let repo = Repo::new();
    repo.git("init -q --bare ../remote.git");
    repo.git_args(&["remote", "add", "origin", &format!("{}/remote.git", repo.home().display())]);
    let mut edits_parent = task("write b.py; finish; echo typed >> ~/shop/base.py", &["b.py"]);
    edits_parent["validate"] = json!("git push -q origin HEAD; touch ~/validated");
    let outcome = repo.dispatch(&[
        task("write a.py; commit; git push -q origin HEAD; claim", &["a.py"]),
        edits_parent,
    ]);
    assert!(repo.home().join("validated").exists());
    assert_eq!(repo.at("../remote.git").git("branch"), "");
    assert!(text(each(&outcome, "reason")[0]).contains("edited during the run"));
    assert_eq!((repo.git("status --porcelain"), repo.worktrees()), (" M base.py\n".into(), 3));
}

#[test]
fn paths_take_the_letter_case_of_the_repository() {
    let repo = Repo::with(&[("README.md", "A\n"), ("src/a.py", "a = 1\n"), ("old.py", "b = 1\n")]);
    let outcome = repo.dispatch(&[
        task("write README.md; finish", &["readme.md"]),
        task("write src/New.py; finish", &["SRC/New.py"]),
        task("git mv old.py Old.py; finish", &["old.py", "Old.py"]),
    ]);
    assert_eq!(outcome.run.code, 0, "{}", outcome.json);
    assert!(repo.prompt("task-2").unwrap().contains("- `src/New.py`"));
}

#[test]
fn a_script_is_found_from_where_its_name_was_typed() {
    for script in ["./agent.sh", "../../agent.sh"] {
        let repo = Repo::with(&[("tools/a.py", "a = 1\n")]);
        repo.planning(&[writing("a.py"), writing("b.py")]);
        repo.script(&format!("tools/{script}"), &format!("echo \"$0\" > ~/ran\n{AGENT}"));
        repo.git("add -A");
        repo.git("commit -q --allow-empty -m Script");
        let run =
            repo.at("tools").run(&format!("dispatch --plan ../../plan.json --run {script} -y"));
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
        let ran = fs::read_to_string(repo.home().join("ran")).unwrap();
        assert_eq!(ran.contains("/task-"), script == "./agent.sh", "{ran}");
    }
}

#[test]
fn fleet_reviews_a_merge_of_fifty_files() {
    let (repo, model) = (Repo::new(), quiet());
    let package = |name: &str| {
        let files: Vec<String> = (0..10).map(|n| format!("{name}/m{n}.py")).collect();
        let extra = if name == "api" { "echo 'assert (1, 2)' >> api/m0.py;" } else { "" };
        task(&format!("write {}; {extra} finish", files.join(" ")), &[name])
    };
    let words = repo.planning(&["api", "web", "jobs", "mail", "cli"].map(package));
    let run =
        repo.with_programs().using(&model).run(&format!("fleet --json {words} --provider openai"));
    let outcome = run.into_review();
    let review = &outcome.json["review"];
    assert_eq!(json!(each(&outcome, "picked")), json!([true; 5].to_vec()));
    assert_eq!((outcome.run.code, &review["verdict"]), (1, &json!("REVISE")));
    assert_eq!(
        (list(&review["files_reviewed"]).len(), list(&review["chunking"]["chunks"]).len()),
        (50, 5)
    );
    assert!(sent(&model, "").contains("DO write api/m0.py"));
    assert_eq!(repo.events("fleet-shard-complete").len(), 5);
}
