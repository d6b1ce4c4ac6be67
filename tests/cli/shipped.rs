//! The scripts of the action and the GitLab job, and the pre-commit hooks.

use std::fs;
use std::process::Output;

use serde_json::Value;

use crate::support::{PROJECT, Repo, leak, list, text};

const BINARY: &str = env!("CARGO_BIN_EXE_squad-host");

/// Records how it was started. Its build is the binary under test.
const RUSTUP: &str = r#"[ "$1" = run ] || exit 0
echo "$PWD key=$OPENAI_API_KEY" >> ~/builds
for target; do :; done
mkdir -p "$target/release"
printf '#!/bin/sh\nXDG_CACHE_HOME="$SHARED_CACHE" exec "$BINARY" "$@"\n' > "$target/release/squad-host"
chmod +x "$target/release/squad-host""#;

fn run(repo: &Repo, script: &str, arguments: &[&str]) -> Output {
    let mut command = repo.with_programs().command("bash");
    command.arg(format!("{PROJECT}/ci/{script}")).args(arguments);
    command.env("TMPDIR", repo.home()).env("GITHUB_OUTPUT", repo.home().join("outputs"));
    command.output().unwrap()
}

fn in_home(repo: &Repo, name: &str) -> String {
    fs::read_to_string(repo.home().join(name)).unwrap()
}

fn leaking() -> Repo {
    let repo = Repo::new();
    repo.write("a.py", leak(1));
    repo
}

#[test]
fn the_action_gives_its_outputs_also_when_the_review_fails() {
    let repo = leaking().env("SQUAD_HOST", BINARY).env("INPUT_POST", "False");
    let output = run(&repo.env("INPUT_SARIF_FILE", "../my report.sarif"), "review.sh", &[]);
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"::error file=a.py,line=1,"));
    let outputs = in_home(&repo, "outputs");
    let report = outputs.strip_prefix("verdict=BLOCK\nreport=").unwrap().trim_end();
    assert!(fs::read_to_string(report).unwrap().contains("hardcoded-secret"));
    assert!(in_home(&repo, "my report.sarif").contains("primaryLocationLineHash"));
    assert!(run(&repo.env("INPUT_FAIL_ON", "never"), "review.sh", &[]).status.success());
}

#[test]
fn each_input_stays_one_argument() {
    let repo = Repo::new();
    let echo = repo.program("echo-arguments", r#"shift 2; printf '%s\n' "$@""#);
    let repo = repo.env("SQUAD_HOST", echo.to_str().unwrap());
    assert_eq!(run(&repo, "review.sh", &[]).stdout, b"--post\n--format=text\n");
    let inputs = [
        ("INPUT_MODE", "review-and-fix"),
        ("INPUT_PROVIDER", "openai, gemini"),
        ("INPUT_MODEL", "a --yes $(b) *"),
        ("INPUT_MAX_COST", "0.5"),
    ];
    let repo = inputs.iter().fold(repo, |repo, (name, value)| repo.env(name, value));
    assert_eq!(
        String::from_utf8(run(&repo, "review.sh", &[]).stdout).unwrap(),
        "--fix\n--push\n--post\n--format=text\n--provider=openai,gemini\n--model=a --yes $(b) *\n--max-cost=0.5\n"
    );
}

#[test]
fn a_bad_input_is_named_and_aborts() {
    for (input, named) in
        [("INPUT_MODE", "mode"), ("INPUT_POST", "post"), ("INPUT_MAX_COST", "max-cost")]
    {
        let repo = leaking().env("SQUAD_HOST", BINARY).env("INPUT_POST", "false");
        let output = run(&repo.env(input, "maybe"), "review.sh", &[]);
        assert_eq!(output.status.code(), Some(2));
        assert!(
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap().contains(named)
        );
        assert_eq!(in_home(&repo, "outputs"), "verdict=ABORTED\nreport=\n");
    }
}

#[test]
fn the_key_of_a_build_follows_only_what_is_built() {
    let manifest = "[package]\ninclude = [\"/host\", \"/README.md\"]\n";
    let repo = Repo::folder();
    repo.write("Cargo.toml", manifest).write("Cargo.lock", "").write("README.md", "");
    repo.write("ci/build.sh", fs::read(format!("{PROJECT}/ci/build.sh")).unwrap());
    let key_after = |file: &str, content: &str| {
        let output =
            repo.write(file, content).command("bash").args(["ci/build.sh", "key"]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let first = key_after("host/a b.rs", "1");
    assert_eq!(first.trim().len(), 32);
    assert_eq!(key_after("tests/a.rs", "1"), first);
    let second = key_after("host/a b.rs", "2");
    assert!(second != first && key_after("Cargo.lock", "2") != second);
}

#[test]
fn the_gitlab_job_builds_once_and_keeps_its_cache_out_of_the_review() {
    let repo = leaking().env("BINARY", BINARY).env("OPENAI_API_KEY", "made-up");
    let repo = repo.env("SHARED_CACHE", env!("CARGO_TARGET_TMPDIR"));
    repo.program("rustup", RUSTUP);
    assert_eq!(run(&repo, "gitlab.sh", &[]).status.code(), Some(1));
    repo.remove("gl-code-quality-report.json").write(".squad-host-cache/review/b.py", leak(2));
    assert!(run(&repo, "gitlab.sh", &["--fail-on", "never"]).status.success());
    let report: Value =
        serde_json::from_str(&in_home(&repo, "shop/gl-code-quality-report.json")).unwrap();
    let [item] = list(&report) else { panic!("{report}") };
    assert_eq!(item["location"]["path"], "a.py");
    let builds = in_home(&repo, "builds");
    assert!(builds.lines().count() == 1 && builds.ends_with(" key=\n"), "{builds}");
    assert!(!builds.contains("/shop"), "{builds}");

    let forged = run(repo.commit("Bring a binary along"), "gitlab.sh", &[]);
    assert_eq!((forged.status.code(), forged.stdout.len()), (Some(2), 0));
}

#[test]
fn the_pre_commit_hooks_review_only_what_is_staged() {
    let hooks = fs::read_to_string(format!("{PROJECT}/.pre-commit-hooks.yaml")).unwrap();
    for hook in list(&serde_saphyr::from_str(&hooks).unwrap()) {
        let words = text(&hook["entry"]).strip_prefix("squad-host ").unwrap();
        let words = format!("{words} {}", text(&hook["args"][0]));
        let repo = leaking();
        assert_eq!(repo.run(&words).code, 0);
        repo.git("add a.py");
        assert_eq!(repo.run(&words).code, 1);
    }
}
