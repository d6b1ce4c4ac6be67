//! `init --ci`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{PROJECT, Repo};

const WORKFLOW: &str = ".github/workflows/squad-host.yml";

fn read(repo: &Repo, file: &str) -> String {
    fs::read_to_string(repo.path.join(file)).unwrap()
}

fn yaml(repo: &Repo, file: &str) -> Value {
    serde_saphyr::from_str(&read(repo, file)).unwrap()
}

#[test]
fn the_workflow_is_the_example_and_its_placeholder_is_pointed_out() {
    for (flag, example) in [("", "github-review"), ("--fix", "github-review-and-fix")] {
        let repo = Repo::new();
        let said = repo.run(&format!("init --ci GitHub {flag}")).stdout;
        assert!(said.contains("Replace YOUR_ORG/squad-host"), "{said}");
        assert!(!said.contains("approve-budget"), "an offline review costs nothing: {said}");
        let example = fs::read_to_string(format!("{PROJECT}/ci/templates/{example}.yml")).unwrap();
        assert_eq!(read(&repo, WORKFLOW), example);
        assert_eq!(repo.review("").outcome(), ("APPROVE", 0));
    }
}

#[test]
fn the_source_and_each_providers_secret_are_filled_in() {
    let repo = Repo::new();
    let run =
        repo.run("init --ci github --source acme/tools@v1 --provider openai,anthropic --json");
    let ci = &run.into_review().json["ci"];
    assert_eq!(ci["files"], json!([{"file": WORKFLOW, "written": true}]));
    assert_eq!(ci["secrets"], json!(["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]));
    assert!(!(read(&repo, WORKFLOW) + &ci.to_string()).contains("YOUR_ORG"));
    assert_eq!(
        yaml(&repo, WORKFLOW)["jobs"]["review"]["steps"][1],
        json!({
            "uses": "acme/tools@v1",
            "with": {"mode": "review-only", "provider": "openai,anthropic"},
            "env": {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}", "ANTHROPIC_API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"},
        })
    );
}

#[test]
fn a_workflow_is_never_overwritten() {
    let repo = Repo::new();
    repo.run("init --ci github");
    let saved_on_windows = format!("\u{feff}{}", read(&repo, WORKFLOW).replace('\n', "\r\n"));
    repo.write(WORKFLOW, &saved_on_windows);
    assert!(repo.run("init --ci github").stdout.contains("squad-host.yml is already set up"));
    repo.run("init --ci github --provider openai").assert_refused(&[WORKFLOW, "other content"]);
    assert_eq!(read(&repo, WORKFLOW), saved_on_windows);
    assert!(!read(&repo, ".review-squad/config.json").contains("\"openai\""));
}

#[test]
fn gitlab_gets_a_job_and_keeps_its_own_pipeline() {
    let repo = Repo::new();
    let said = repo.run("init --ci gitlab --source a/b/c@1.10 --provider openai --fix").stdout;
    assert!(said.contains("GITLAB_TOKEN") && said.contains("variable OPENAI_API_KEY"), "{said}");
    let pipeline = yaml(&repo, ".gitlab-ci.yml");
    let job = &yaml(&repo, pipeline["include"][0]["local"].as_str().unwrap())["squad-host"];
    assert_eq!(
        job["variables"],
        json!({"SQUAD_HOST_PROJECT": "a/b/c", "SQUAD_HOST_REF": "1.10", "SQUAD_PROVIDERS": "openai"})
    );
    assert!(job["script"].to_string().contains("--fix --push"));

    let repo = Repo::with(&[(".gitlab-ci.yml", "ours: {}\n")]);
    assert!(repo.run("init --ci gitlab").stdout.contains("`local: .gitlab/squad-host.yml`"));
    assert_eq!(read(&repo, ".gitlab-ci.yml"), "ours: {}\n");
}

#[test]
fn a_mistake_writes_nothing() {
    let repo = Repo::new();
    for source in ["squad-host", "https://a.test/b/c", "a/b@", "a/b@${{c}}"] {
        repo.run(&format!("init --ci github --source {source}")).assert_refused(&["OWNER/NAME"]);
    }
    repo.run("init --ci github --provider claude-cli").assert_refused(&["a CI job does not have"]);
    repo.run("init --fix").assert_refused(&["--ci"]);
    assert_eq!(repo.git("status --porcelain"), "");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let repo = Repo::new();
    std::os::unix::fs::symlink("..", repo.path.join(".github")).unwrap();
    repo.run("init --ci github").assert_refused(&["symbolic link"]);
    assert!(!repo.home().join("workflows").exists());
}
