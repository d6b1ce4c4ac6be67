//! Linters as reviewers, with shell scripts in their place. `cargo xtask e2e linters` runs real ones.

use serde_json::{Value, json};

use crate::script::with;
use crate::support::{Repo, leak, text, token};

fn linting(repo: &Repo, script: &str, keys: Value) -> Repo {
    let linter = json!({"command": ["sh", "-c", script, "sh", "{files}"], "format": "lines", "paths": ["*.py"]});
    repo.settings(&json!({"linters": {"picky": with(linter, keys)}})).clone()
}

/// Flags each line that holds `bad`.
const GREP: &str =
    r#"grep -Hn bad "$@" | sed 's/\(:[0-9]*\):.*/\1:5: error: B1 It is bad/'; exit 1"#;

#[test]
fn findings_are_scoped_and_can_be_overturned_and_graded() {
    let repo = Repo::with(&[("-a b.py", "x = bad\n")]);
    let repo = linting(
        repo.write("-a b.py", "x = bad\né = bad\n").write("c.txt", "bad\n"),
        GREP,
        json!({}),
    );
    let untrusted = repo.review("");
    assert_eq!(untrusted.outcome(), ("APPROVE", 0));
    assert!(untrusted.run.stderr.contains("`linters`"));

    repo.run("trust");
    let review = repo.review("");
    assert_eq!((review.outcome(), review.places()), (("REVISE", 1), vec!["-a b.py:2".to_owned()]));
    let finding = review.findings()[0];
    assert_eq!(
        json!([finding["raised_by"], finding["class"], finding["column"]]),
        json!(["picky", "B1", 5])
    );
    assert_eq!(review.json["offline_reviewers"][3], "picky");
    assert_eq!(repo.run("overturn M1 --reason fine").code, 0);
    assert_eq!(repo.review("").outcome(), ("APPROVE", 0));
    assert_eq!(repo.events("finding-overturned")[0]["overturned_reviewer"], "picky");
}

#[test]
fn a_crash_or_a_hang_makes_the_review_incomplete() {
    for (script, keys, words) in [
        ("echo Traceback >&2; exit 1", json!({}), "exited with 1: Traceback"),
        ("echo /lib/lint.rb:12:in run >&2; exit 1", json!({}), "exited with 1"),
        (
            "echo a.py:1: x; echo 'Traceback (most recent call last):' >&2; exit 1",
            json!({}),
            "exited with 1",
        ),
        ("echo '{\"error\": 1}'", json!({"format": "rdjson"}), "did not print rdjson"),
        ("echo a.py:1: x; exit 3", json!({}), "exited with 3"),
        ("kill -9 $$", json!({}), "was killed"),
        ("sleep 600", json!({"timeout_seconds": 0.2}), "did not finish in 0.2 s"),
        ("echo fine", json!({"format": "sarif"}), "did not print sarif"),
        ("", json!({"command": ["no-such-linter"]}), "Is it installed"),
    ] {
        let review = linting(Repo::new().write("a.py", "a = 1\n"), script, keys).review("--trust");
        review.assert_incomplete(&["linter `picky`", words]);
        assert_eq!(review.left_out(), [("a.py", "failed")]);
    }
}

#[test]
fn it_gets_no_credentials_and_repeats_no_secret() {
    let script = r#"echo "a.py:1: $(cat a.py) [$ANTHROPIC_API_KEY$GITHUB_TOKEN]."; exit 1"#;
    let repo = linting(Repo::new().write("a.py", leak(1)), script, json!({}));
    let review =
        repo.env("ANTHROPIC_API_KEY", "dummy").env("GITHUB_TOKEN", "dummy").review("--trust");
    assert!(text(&review.findings()[1]["title"]).ends_with("****\" []."), "{}", review.json);
    assert!(!review.run.stdout.contains(&token(1)));
}

#[test]
fn it_repeats_no_secret_of_another_file_and_loses_no_message() {
    let script = r#"echo "a.py:1:1: $(cat old.txt)"; echo a.py:1:3: second; exit 1"#;
    let repo =
        linting(Repo::with(&[("old.txt", &leak(1))]).write("a.py", "a = 1\n"), script, json!({}));
    let review = repo.review("--trust");
    assert_eq!(review.places(), ["a.py:1"; 2]);
    assert!(!(review.run.stdout + &repo.state("squad-metrics.jsonl")).contains(&token(1)));
}

#[test]
fn a_working_tree_that_differs_is_followed_and_said() {
    let repo = linting(Repo::new().write("a.py", "x = bad\n"), GREP, json!({}));
    repo.git("add a.py");
    let review = repo.write("a.py", "y = bad\nx = bad\n").review("--trust --staged");
    assert_eq!(review.places(), ["a.py:1"]);
    assert!(review.run.stderr.contains("reads the working tree"));
}

#[test]
fn a_linter_that_cannot_run_is_a_mistake_in_the_settings() {
    let repo = linting(&Repo::new(), "", json!({"folder": "wbe"}));
    repo.run("review --trust").assert_refused(&["`linters.picky`", "wbe does not exist"]);
    repo.settings(&json!({"linters": {"rough": {}}}))
        .run("review --trust")
        .assert_refused(&["`linters.rough`", "`command`"]);
}
