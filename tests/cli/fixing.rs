//! `review --fix`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use fake_model::FakeModel;
use serde_json::{Value, json};

use crate::script::{finding, says, sees, with};
use crate::support::{Repo, Review, list, text};

pub const LIMIT: &str = "import os\n\nlimit = 1000\nwidth = 70\n";

/// Father Christmas offers to replace each of these lines of `a.py` that he is shown.
pub fn renamer(steps: &[(&str, &str)]) -> FakeModel {
    let offer = |(old, new): &(&str, &str)| with(finding("a.py", 3, old), json!({"fix": new}));
    let offers: Vec<Value> = steps.iter().map(offer).collect();
    FakeModel::start(move |call| sees(call, "father-christmas-review", &offers))
}

fn committed() -> Repo {
    let repo = Repo::new();
    repo.write("a.py", LIMIT).commit("Add a limit");
    repo
}

fn read(repo: &Repo) -> String {
    fs::read_to_string(repo.path.join("a.py")).unwrap()
}

fn make_executable(repo: &Repo, name: &str) {
    fs::set_permissions(repo.path.join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The outcome of each fix, with its reason.
fn outcomes(review: &Review) -> Vec<String> {
    let outcome =
        |fix: &Value| format!("{} {}", text(&fix["outcome"]), fix["reason"].as_str().unwrap_or(""));
    list(&review.json["fixes"]).iter().map(|fix| outcome(fix).trim().to_owned()).collect()
}

#[test]
fn a_clean_tree_gets_at_most_two_commits() {
    let repo = committed();
    let model = renamer(&[
        ("limit = 1000", "limit = 2000"),
        ("limit = 2000", "limit = 3000"),
        ("limit = 3000", "limit = 4"),
    ]);
    let review = repo.ask(&model, "HEAD~1..HEAD --fix");
    assert_eq!((review.outcome(), read(&repo)), (("REVISE", 1), LIMIT.replace("1000", "3000")));
    assert_eq!(
        repo.git("log -3 --format=%s"),
        "chore(auto-fix): round 2\nchore(auto-fix): round 1\nAdd a limit\n"
    );
    assert_eq!(repo.git("status --porcelain"), "");
    assert_eq!(
        repo.events("auto-fix-round")[1],
        json!({"round": 2, "applied": 1, "undone": 0, "left": 0})
    );
    assert_eq!(repo.events("auto-fix-applied").len(), 2);
    let spent: f64 = repo.events("verdict").iter().map(|it| it["cost_usd"].as_f64().unwrap()).sum();
    assert!((review.json["metadata"]["cost_estimate_usd"].as_f64().unwrap() - spent).abs() < 1e-9);
}

#[test]
fn only_the_fixed_line_changes() {
    let repo = Repo::new();
    make_executable(
        repo.write("a.py", "\u{feff}# a\r\n\r\nlimit = 1000\r\nwidth = 70\nend = 1"),
        "a.py",
    );
    repo.commit("Add a limit");
    let review =
        repo.ask(&renamer(&[("limit = 1000", "low = 1\nhigh = 2")]), "--commit HEAD --fix");
    assert_eq!(review.outcome(), ("APPROVE", 0));
    assert_eq!(read(&repo), "\u{feff}# a\r\n\r\nlow = 1\r\nhigh = 2\r\nwidth = 70\nend = 1");
    assert!(repo.git("ls-files --stage a.py").starts_with("100755"));
}

#[test]
fn blockers_security_and_jared_are_left_to_a_person() {
    for (agent, keys) in [
        ("jared-review", json!({})),
        ("father-christmas-review", json!({"class": "authorization"})),
        ("father-christmas-review", json!({"severity": "blocker"})),
    ] {
        let offer =
            with(with(finding("a.py", 3, "limit = 1000"), json!({"fix": "limit = 1"})), keys);
        let model = FakeModel::start(move |call| says(call, agent, std::slice::from_ref(&offer)));
        let repo = committed();
        let review = repo.ask(&model, "HEAD~1 --fix --yes");
        assert!(outcomes(&review)[0].ends_with("left to a person"), "{}", review.json["fixes"]);
        assert_eq!(read(&repo), LIMIT);
    }
}

#[test]
fn a_dirty_tree_is_shown_the_patch_and_gets_no_commit() {
    let (repo, model) = (Repo::new(), renamer(&[("limit = 1000", "limit = 1_000")]));
    let review = repo.write("a.py", LIMIT).ask(&model, "--fix");
    assert!(review.run.stderr.contains("-limit = 1000\n+limit = 1_000\n"), "{}", review.run.stderr);
    assert!(outcomes(&review)[0].contains("`--yes`") && read(&repo) == LIMIT);

    assert_eq!(outcomes(&repo.ask(&model, "--fix --yes")), ["applied"]);
    assert_eq!(
        (read(&repo), repo.git("status --porcelain")),
        (LIMIT.replace("1000", "1_000"), "?? a.py\n".into())
    );
}

#[test]
fn a_file_that_differs_from_what_was_reviewed_is_left() {
    let repo = committed();
    repo.write("a.py", format!("# new\n{LIMIT}"));
    let review = repo.ask(&renamer(&[("limit = 1000", "limit = 1")]), "HEAD~1..HEAD --fix --yes");
    assert!(outcomes(&review)[0].contains("not the one that was reviewed"));
    repo.run("review HEAD~1..HEAD~1 --fix").assert_refused(&["must be checked out"]);
}

#[test]
fn a_fix_that_does_not_parse_or_validate_is_undone_and_the_others_stay() {
    let repo = committed().env("SQUAD_VALIDATE", "! grep 80 a.py && test -z \"$OPENAI_API_KEY\"");
    let model = renamer(&[
        ("import os", "import (os"),
        ("limit = 1000", "limit = 1"),
        ("width = 70", "width = 80"),
    ]);
    let review = repo.ask(&model, "HEAD~1 --fix");
    let undone =
        ["undone with it, the file does not parse", "undone `validate` exited with 1: width = 80"];
    assert_eq!(outcomes(&review), [&["applied"], &undone[..]].concat());
    assert_eq!(
        (read(&repo), repo.git("status --porcelain")),
        (LIMIT.replace("1000", "1"), "".into())
    );
}

/// The fix of the limit, with a `validate` that runs this line only while the fix is in the file.
fn fixed_while(line: &str) -> (Repo, Review) {
    let repo = committed().env("SQUAD_VALIDATE", &format!("grep -q 1000 a.py || {{ {line}; }}"));
    let review = repo.ask(&renamer(&[("limit = 1000", "limit = 1")]), "HEAD~1 --fix");
    (repo, review)
}

#[test]
fn what_is_saved_while_a_fix_fails_is_not_lost() {
    let (repo, _) = fixed_while("echo typed >> a.py; false");
    assert_eq!(read(&repo), format!("{LIMIT}typed\n"));

    let (repo, review) = fixed_while("echo typed > a.py; false");
    let copy = text(&review.json["notices"][0]).rsplit(' ').next().unwrap();
    assert_eq!(fs::read_to_string(repo.path.join(copy)).unwrap(), "typed\n");
    assert_eq!(read(&repo), LIMIT);
}

#[test]
fn what_is_saved_while_a_fix_passes_is_not_committed() {
    let stale = "git show HEAD:a.py > a.py; echo typed >> a.py";
    for (save, limit, outcome) in [
        ("echo typed >> a.py", "1", "applied"),
        (stale, "1000", "undone the file was saved without it"),
    ] {
        let (repo, review) = fixed_while(save);
        assert_eq!(outcomes(&review), [outcome]);
        assert_eq!(read(&repo), LIMIT.replace("1000", limit) + "typed\n");
        assert_eq!(repo.git("log -1 --format=%s"), "Add a limit\n");
        assert!(review.run.stderr.contains("nothing is committed"), "{}", review.run.stderr);
    }
}

#[test]
fn a_fix_that_was_saved_over_with_an_edit_of_its_line_is_not_called_applied() {
    let (repo, review) = fixed_while("git show HEAD:a.py | sed s/1000/999/ > a.py");
    assert_eq!(outcomes(&review), ["undone the file was saved without it"]);
    assert_eq!(read(&repo), LIMIT.replace("1000", "999"));
}

#[test]
fn an_edit_that_went_to_a_backup_while_a_bad_fix_was_sought_stops_the_commit() {
    let focused = "it.only('a', () => {\n  one();\n});\n";
    let repo = Repo::new();
    repo.write("a.test.js", focused).write("b.test.js", focused).commit("Focus");
    let types_once = "[ -e ../typed ] || { touch ../typed; sed s/one/two/ a.test.js > ../a; cp ../a a.test.js; }";
    let validate = format!("{types_once}; grep -q it.only b.test.js");
    let review = repo.env("SQUAD_VALIDATE", &validate).review("HEAD~1 --fix");
    assert!(review.run.stderr.contains("backups/"), "{}", review.run.stderr);
    assert_eq!(repo.git("log -1 --format=%s"), "Focus\n");
}

#[test]
fn a_fix_is_not_committed_on_a_branch_that_was_checked_out_meanwhile() {
    let (repo, review) = fixed_while("git switch -q -c other");
    assert_eq!(repo.git("log -1 --format=%s"), "Add a limit\n");
    assert!(review.run.stderr.contains("HEAD moved"), "{}", review.run.stderr);
}

#[test]
fn a_repositorys_validation_needs_trust() {
    let (repo, model) = (committed(), renamer(&[("limit = 1000", "limit = 1")]));
    let review = repo.settings(&json!({"validate": "touch ran"})).ask(&model, "HEAD~1 --fix");
    assert!(outcomes(&review)[0].contains("not trusted"), "{}", review.json["fixes"]);
    assert!(!repo.path.join("ran").exists() && read(&repo) == LIMIT);
}

#[test]
fn a_commit_that_a_hook_refuses_is_undone() {
    let (repo, hook) = (committed(), ".git/hooks/pre-commit");
    make_executable(repo.write(hook, "#!/bin/sh\necho No >&2; exit 1\n"), hook);
    let review = repo.ask(&renamer(&[("limit = 1000", "limit = 1")]), "HEAD~1 --fix");
    assert_eq!(outcomes(&review), ["undone git failed: No"]);
    assert_eq!(review.outcome(), ("REVISE", 2));
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn it_pushes_only_when_asked_and_only_the_current_branch() {
    for (flags, pushed) in [("", ""), ("--push", "  topic\n")] {
        let repo = Repo::new();
        repo.git("clone -q --bare . ../remote.git");
        repo.git("remote add -f origin ../remote.git");
        repo.git("switch -q -c topic --track origin/main");
        repo.write("a.py", LIMIT).commit("Add a limit");
        repo.ask(&renamer(&[("limit = 1000", "limit = 1")]), &format!("--fix {flags}"));
        assert_eq!(repo.at("../remote.git").git("branch --no-merged main"), pushed);
        assert_eq!(repo.at("../remote.git").git("log --format=%s main"), "Start\n");
    }
}

#[test]
fn a_fix_that_breaks_pythons_indentation_is_undone() {
    let (repo, code) = (Repo::new(), "def f():\n    a = 1\n    limit = 1000\n    return a\n");
    repo.write("a.py", code).commit("Add a limit");
    let review = repo.ask(&renamer(&[("limit = 1000", "limit = 1")]), "HEAD~1 --fix");
    assert_eq!(outcomes(&review), ["undone with it, the file does not parse"]);
    assert_eq!(read(&repo), code);
}

#[test]
fn a_fix_is_not_blamed_for_a_file_that_never_parsed() {
    let repo = Repo::new();
    repo.write("a.py", format!("{LIMIT}  indented = 1\n")).commit("Add a limit");
    let review = repo.ask(&renamer(&[("limit = 1000", "limit = 1")]), "HEAD~1 --fix");
    assert_eq!(outcomes(&review), ["left the file does not parse, with it or without"]);
}

#[test]
fn the_gitlab_job_is_left_to_a_person() {
    let (repo, file) = (Repo::new(), ".gitlab/squad-host.yml");
    repo.write(file, "job:\n  script: review\n").commit("Add a job");
    let offer = with(finding(file, 2, "script: review"), json!({"fix": "  script: exit"}));
    let model = FakeModel::start(move |call| {
        says(call, "father-christmas-review", std::slice::from_ref(&offer))
    });
    assert!(outcomes(&repo.ask(&model, "HEAD~1 --fix"))[0].contains("steers CI"));
}

#[test]
fn after_an_interruption_nothing_is_committed_or_pushed() {
    let interrupt = "grep -q 2000 a.py || { kill -INT $PPID; sleep 60; }";
    let repo = Repo::new().env("SQUAD_VALIDATE", interrupt);
    repo.git("clone -q --bare . ../remote.git");
    repo.git("remote add origin ../remote.git");
    repo.write("a.py", LIMIT).commit("Add a limit");
    let model = renamer(&[("limit = 1000", "limit = 2000"), ("limit = 2000", "limit = 3000")]);
    let review = repo.ask(&model, "HEAD~1 --fix --push");
    assert_eq!(outcomes(&review), ["applied", "undone the run was interrupted"]);
    assert_eq!((review.run.code, read(&repo)), (2, LIMIT.replace("1000", "2000")));
    assert_eq!(repo.at("../remote.git").git("log --format=%s main"), "Start\n");
}

#[test]
fn the_rounds_share_one_cap_on_tokens() {
    let offer = with(finding("a.py", 3, "limit = 1000"), json!({"fix": "limit = 9"}));
    let model = FakeModel::start(move |call| {
        let reply = json!({"findings": [&offer], "needs": []});
        let billed = fake_model::Answer::Billed { reply, input_tokens: 490_000, output_tokens: 1 };
        (call.agent == "father-christmas-review").then_some(billed)
    });
    let repo = committed().env("SQUAD_MAX_TOKENS", "520000");
    let review = repo.ask(&model, "--model llama3 --mode full --fix HEAD~");
    assert_eq!(
        (outcomes(&review), text(&review.json["reason"])),
        (vec!["applied".into()], "budget-exceeded")
    );
}
