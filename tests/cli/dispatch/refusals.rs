use std::os::unix::fs::symlink;

use fake_model::{Answer, FakeModel};
use serde_json::{Value, json};

use super::{task, writing};
use crate::script::{sent, with};
use crate::support::Repo;

#[track_caller]
fn assert_refused(repo: &Repo, words: &str, reason: &str) {
    let run = repo.with_programs().run(&format!("dispatch --json {words}"));
    run.assert_refused(&[reason]);
    assert_eq!(
        (repo.git("branch").as_str(), repo.worktrees(), repo.prompt("task-1")),
        ("* main\n", 1, None)
    );
}

#[test]
fn a_plan_that_breaks_a_rule_creates_nothing() {
    let repo = Repo::new();
    symlink("..", repo.path.join("link")).unwrap();
    repo.commit("Link");
    let touching = |path: &str| task("finish", &[path]);
    let second = |keys: Value| with(writing("b.py"), keys);
    for (other, reason) in [
        (touching("src/a.py"), "share a path"),
        (touching("./SRC//x/../A.py"), "share a path"),
        (touching("src\\"), "share a path"),
        (touching("src/a.py/b"), "share a path"),
        (touching(&format!("{}/src", repo.path.display())), "share a path"),
        (touching("."), "whole repository"),
        (touching("src/*.py"), "pattern"),
        (touching("../b.py"), "outside the repository"),
        (touching("/etc/hosts"), "outside the repository"),
        (touching("link/b.py"), "symbolic link"),
        (touching("lib/.GIT/hooks"), "in `.git`"),
        (second(json!({"files": []})), "no `files`"),
        (second(json!({"files": "b.py"})), "task 2: files"),
        (second(json!({"profile": "nobody"})), "`nobody` is unknown"),
        (second(json!({"profile": "../jared-implement"})), "is unknown"),
        (second(json!({"type": "fork"})), "CLAUDE_CODE_FORK_SUBAGENT=1"),
        (second(json!({"tools": ["Read,Bash"]})), "one tool"),
        (second(json!({"depends_on": [1]})), "all tasks run at once"),
    ] {
        assert_refused(&repo, repo.planning(&[writing("src/a.py"), other]), reason);
    }
    assert_refused(&repo, repo.planning(&[writing("a.py")]), "at least 2");
}

#[test]
fn it_needs_a_clean_parent_and_a_yes() {
    let repo = Repo::new();
    let words = repo.planning(&[writing("a.py"), writing("b.py")]);
    assert_refused(&repo, &words.replace(" --yes", ""), "no terminal");
    assert_refused(&repo, &words.replace(" --run agent", ""), "`--runner` or `--run`");
    repo.program("claude", "");
    let other_maker = words.replace("--run agent", "--runner claude-cli --model gpt-6.3-astra");
    assert_refused(&repo, &other_maker, "is a model of openai");
    assert_refused(repo.write("new.py", ""), words, "new.py");
    assert_refused(repo.remove("new.py").write("base.py", ""), words, "dirty");

    // The plan itself may lie there, as an editor on Windows saves it.
    let plan = format!(
        "\u{feff}// Mine\r\n[{},\r\n{},\r\n]",
        writing("a.py"),
        with(writing("b.py"), json!({"type": "Named"}))
    );
    repo.write("plan.json", plan).git("checkout -q base.py");
    assert_eq!(repo.with_programs().run(&format!("dispatch {}", words.replace("../", ""))).code, 0);
}

#[test]
fn a_branch_named_squad_is_in_the_way() {
    let repo = Repo::new();
    repo.git("branch squad");
    let words = repo.planning(&[writing("a.py"), writing("b.py")]);
    repo.with_programs()
        .run(&format!("dispatch --json {words}"))
        .assert_refused(&["branch `squad`"]);
}

#[test]
fn the_planner_declines_ordinary_work_and_is_held_to_the_rules() {
    let model = FakeModel::start(|call| {
        let planned = |file: &str| with(writing(file), json!({"validate": "true"}));
        let tasks = match call.text.contains("Port") {
            true if call.text.contains("share a path") => vec![planned("a.py"), planned("b.py")],
            true => vec![planned("a.py"), planned("A.py")],
            false => Vec::new(),
        };
        Some(Answer::Json(json!({"reason": "It is one line.", "tasks": tasks})))
    });
    let repo = Repo::new().using(&model);
    repo.planning(&[]);
    assert_refused(&repo, "Typo --run agent --yes", "`--provider`");
    assert_refused(
        &repo,
        "Typo --run agent --yes --provider openai",
        "this doesn't need squad — do it directly.",
    );
    assert!(sent(&model, "planner").contains("base.py"));
    assert_eq!(
        repo.with_programs().run("dispatch Port --run agent --yes --provider openai").code,
        0
    );
    assert_eq!(repo.git("diff --name-only main"), "a.py\nb.py\n");
}
