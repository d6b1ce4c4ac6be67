use fake_forge::{FakeForge, Fault, Issue, Kind};
use serde_json::json;

use super::FILE;
use crate::support::{Repo, token};

const PLAN: &str = ".squad/proposals/plan.md";

/// A repository whose `origin` is on an Enterprise Server, with no token yet.
fn cloned() -> (Repo, FakeForge) {
    let repo = Repo::new();
    repo.git("clone -q --bare . ../forge.git");
    let forge = FakeForge::start(Kind::GitHubEnterprise, &repo.home().join("forge.git"));
    repo.git(&format!("remote add origin {}", forge.git_url()));
    (with_gh(&repo, "exit 1"), forge)
}

/// A stand-in comes first on the path, so that no test runs the real `gh`.
fn with_gh(repo: &Repo, script: &str) -> Repo {
    repo.write("../bin/gh", format!("#!/bin/sh\n{script}\n"));
    assert!(repo.command("chmod").args(["+x", "../bin/gh"]).status().unwrap().success());
    repo.env("PATH", &format!("{}/bin:{}", repo.home().display(), std::env::var("PATH").unwrap()))
}

fn host(forge: &FakeForge) -> String {
    forge.url().replace("http://", "")
}

fn signed_in(repo: &Repo, forge: &FakeForge, login: &str) -> Repo {
    forge.use_personal_token(login);
    repo.env("GH_HOST", &host(forge)).env("GH_ENTERPRISE_TOKEN", &forge.token())
}

fn connected() -> (Repo, FakeForge) {
    let (repo, forge) = cloned();
    (signed_in(&repo, &forge, "ann"), forge)
}

/// `TITLE [LABELS] STATE` of each issue.
fn issues(forge: &FakeForge) -> Vec<String> {
    let line = |issue: Issue| {
        let state = issue.state_reason.filter(|_| !issue.is_open).unwrap_or("open".into());
        format!("{} [{}] {state}", issue.title, issue.labels.join(" "))
    };
    forge.issues().into_iter().map(line).collect()
}

#[test]
fn issues_follow_the_items_and_a_rerun_does_nothing() {
    let (repo, forge) = connected();
    forge.set_page_size(2);
    repo.write(FILE, "- [ ] A\n- [ ] B\n- [ ] C\n- [x] Long done\n");
    repo.backlog(&["add", "D", "--sprint", "12"]);
    let before = repo.text_of(FILE);
    assert_eq!(repo.backlog(&["push", "--dry-run"])["changes"][3]["action"], "created");
    assert_eq!((forge.take_writes().len(), repo.text_of(FILE)), (0, before));

    repo.backlog(&["push"]);
    assert_eq!(repo.backlog(&["list"])[4]["issue"], forge.issues()[3].number);
    let ids = repo.of_items("id");
    for (verb, id) in ["approve", "done", "cancel"].into_iter().zip(&ids) {
        repo.backlog(&[verb, id]);
    }
    assert_eq!(issues(&forge)[3], "D [backlog sprint:12] open");
    repo.write(FILE, repo.text_of(FILE).replace("] D", "] E").replace("sprint=12", "sprint=13"));
    repo.backlog(&["push"]);
    assert_eq!(
        issues(&forge),
        [
            "A [backlog] completed",
            "B [backlog] completed",
            "C [backlog] not_planned",
            "E [backlog sprint:13] open"
        ]
    );
    forge.take_writes();
    assert_eq!((&repo.backlog(&["push"])["changes"], forge.take_writes().len()), (&json!([]), 0));
    repo.backlog(&["cancel", &ids[0]]);
    repo.backlog(&["push"]);
    assert_eq!(issues(&forge)[0], "A [backlog] not_planned");
    let behind = repo.write(FILE, "- [ ] A\n").try_backlog(&["push"]);
    assert!(behind.stderr.contains("#8 is closed") && !forge.issues()[0].is_open);
}

#[test]
fn a_lost_answer_a_lost_number_or_a_teammate_makes_no_duplicate() {
    let (repo, forge) = connected();
    let unrecorded = "- [ ] A\n- [ ] B\n- [ ] C\n";
    for fault in [Fault::LandsThenHangsUp, Fault::LandsThenFails, Fault::Status(500)] {
        forge.fail_next("POST", "/issues", fault);
    }
    repo.write(FILE, unrecorded).try_backlog(&["push"]).assert_refused(&["acme/shop", "500"]);
    assert_eq!(repo.text_of(FILE).matches("issue=").count(), 2);
    forge.fail_next("POST", "/issues", Fault::RateLimit);
    repo.backlog(&["push"]);
    let recorded = repo.text_of(FILE);
    for login in ["ann", "bob"] {
        signed_in(&repo, &forge, login).write(FILE, unrecorded).backlog(&["push"]);
        assert_eq!((forge.issues().len(), &repo.text_of(FILE)), (3, &recorded));
    }
    // As if both had pushed at the same moment.
    forge.open_issue("bob", &forge.issues()[0].body, &["backlog"]);
    repo.backlog(&["push"]);
    assert_eq!(issues(&forge)[2..], ["C [backlog] open", "From bob [backlog] duplicate"]);
}

#[test]
fn a_token_whose_labels_are_dropped_still_finds_its_issues() {
    let (repo, forge) = connected();
    forge.add_user("ann", false);
    for text in ["- [ ] A\n", "- [ ] A\n", "- [x] A\n"] {
        repo.write(FILE, text).backlog(&["push"]);
    }
    assert_eq!(issues(&forge), ["A [] completed"]);
}

#[test]
fn neither_a_copied_marker_nor_a_number_reaches_another_issue() {
    let (repo, forge) = connected();
    let id = repo.add_item("A");
    let copied =
        forge.open_issue("stranger", &format!("<!-- squad-host:backlog id={id} -->"), &["backlog"]);
    let unrelated = forge.open_issue("ann", "A bug", &["backlog"]);
    repo.backlog(&["push"]);
    let own = forge.issues()[2].number;
    let claims =
        [copied, unrelated, own, 99].map(|n| format!("- [x] Not {n} <!-- squad: issue={n} -->\n"));
    let run = repo.write(FILE, repo.text_of(FILE) + &claims.concat()).try_backlog(&["push"]);
    assert_eq!((run.code, run.stdout.matches("was not made for it").count()), (1, 4));
    assert_eq!(forge.take_writes(), ["POST /repos/acme/shop/issues"]);
}

#[test]
fn text_reaches_github_with_no_mention_markup_or_secret() {
    let (repo, forge) = connected();
    let text = format!("Ask @bob <img src=x> {} {}", token(1), "é".repeat(300));
    repo.write(FILE, format!("- [ ] {text}\n"));
    repo.write(PLAN, format!("# {text}\n\n## {text}\n{}", format!("{text}\n\n").repeat(200)));
    repo.backlog(&["push"]);
    assert_eq!(forge.issues().len(), 2);
    for Issue { title, body, .. } in forge.issues() {
        assert!(title.starts_with("Ask @\u{200b}bob <img src=x> ****") && title.ends_with('…'));
        assert!(body.contains("Ask `@bob` \\<img src=x\\> \\*") && !body.contains(&token(1)));
    }
}

#[test]
fn a_proposal_is_read_in_the_usual_forms_and_gets_its_number() {
    for (before, after, issue) in [
        (
            "---\r\ntitle: \"Plan: B\"\r\nstatus: Draft # for now\r\nsprint: 4\r\n---\r\n# Other\r\n",
            "---\r\ntitle: \"Plan: B\"\r\nstatus: Draft # for now\r\nsprint: 4\r\nissue: 8\r\n---\r\n# Other\r\n",
            "Plan: B [proposal sprint:4] open",
        ),
        (
            "# Plan\n\n- **Status:** Rejected\n- **Issue:**\n",
            "# Plan\n\n- **Status:** Rejected\n- **Issue:** #8\n",
            "Plan [proposal] not_planned",
        ),
        (
            "Plan\n====\nIssue: it is slow\n## Status\n\nAccepted",
            "Plan\n====\n\nIssue: #8\n\nIssue: it is slow\n## Status\n\nAccepted",
            "Plan [proposal] completed",
        ),
        (
            "```\nstatus: done\n```\n",
            "Issue: #8\n\n```\nstatus: done\n```\n",
            "plan [proposal] open",
        ),
    ] {
        let (repo, forge) = connected();
        repo.write(PLAN, before).write(".squad/proposals/README.md", "# How").backlog(&["push"]);
        assert_eq!(repo.backlog(&["push"])["changes"], json!([]));
        assert_eq!((&*repo.text_of(PLAN), issues(&forge)), (after, vec![issue.into()]));
    }
}

#[test]
fn a_renamed_proposal_keeps_its_issue_and_a_copy_does_not_get_it() {
    let (repo, forge) = connected();
    repo.write(PLAN, "# Plan\nStatus: open\n").backlog(&["push"]);
    repo.write(".squad/proposals/copy.md", repo.text_of(PLAN).replace("open", "done"));
    assert_eq!((repo.try_backlog(&["push"]).code, forge.issues()[0].is_open), (1, true));
    repo.remove(PLAN).backlog(&["push"]);
    assert_eq!(issues(&forge), ["Plan [proposal] completed"]);
    assert_eq!(repo.backlog(&["push"])["changes"], json!([]));
}

#[test]
fn the_token_is_the_one_that_is_meant_for_the_host() {
    let (repo, forge) = cloned();
    let others =
        repo.env("GITHUB_TOKEN", &forge.token()).env("GH_ENTERPRISE_TOKEN", &forge.token());
    let others = with_gh(others.write(FILE, "- [ ] A\n"), "echo $GH_ENTERPRISE_TOKEN");
    others.try_backlog(&["push"]).assert_refused(&["no GitHub token", "gh auth login"]);

    let script =
        format!("[ \"$*\" = 'auth token --hostname {}' ] && echo {}", host(&forge), forge.token());
    with_gh(&repo, &script).backlog(&["push"]);

    repo.git("remote remove origin");
    repo.try_backlog(&["push"]).assert_refused(&["no git remote"]);
    let job = repo.env("GITHUB_REPOSITORY", "acme/shop").env("GITHUB_TOKEN", &forge.token());
    let job = job.env("GITHUB_SERVER_URL", &forge.url()).env("GITHUB_API_URL", &forge.api_url());
    job.write(FILE, "- [x] A\n").backlog(&["push"]);
    assert_eq!(issues(&forge), ["A [backlog] completed"]);
}

#[test]
fn a_trusted_setting_pushes_each_change_and_fails_in_silence() {
    let (repo, forge) = connected();
    let untrusted = repo.settings(&json!({"backlog": {"github": true}})).run("backlog add A");
    assert!(untrusted.stderr.contains("trust") && forge.issues().is_empty());
    assert_eq!(repo.run("trust").code, 0);
    assert_eq!(repo.backlog(&["add", "B"])["issue"], forge.issues()[1].number);

    forge.fail_next("GET", "/issues", Fault::Status(503));
    repo.backlog(&["done", &repo.of_items("id")[0]]);
    assert!(forge.issues()[0].is_open);
    repo.backlog(&["cancel", &repo.of_items("id")[1]]);
    assert_eq!(issues(&forge), ["A [backlog] completed", "B [backlog] not_planned"]);
}
