//! The fake's own rules, as a client meets them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use fake_forge::{FakeForge, Fault, Kind, Trigger};
use serde_json::{Value, json};
use tempfile::TempDir;

const PULL: &str = "/repos/acme/shop/pulls/7";
const COMMENTS: &str = "/repos/acme/shop/issues/7/comments";
const MERGE_REQUEST: &str = "/api/v4/projects/acme%2Fshop/merge_requests/7";

struct Scene {
    forge: FakeForge,
    folder: TempDir,
}

struct Answer {
    /// Zero if there was none.
    status: u16,
    head: String,
    body: Value,
}

impl Scene {
    /// The change adds line 2 to a file of 30 lines, and rewrites what is then line 21.
    fn new(kind: Kind, is_fork: bool) -> Self {
        let folder = TempDir::new().unwrap();
        let scene = Self { forge: FakeForge::start(kind, &folder.path().join("bare")), folder };
        let old: String = (1..=30).map(|number| format!("line {number}\n")).collect();
        let new = old.replace("line 2\n", "added\nline 2\n").replace("line 20", "changed");
        scene.git("init -q -b main work").unwrap();
        for (text, branch) in [(old, "topic"), (new, "spare")] {
            fs::write(scene.folder.path().join("work/a.txt"), text).unwrap();
            for words in ["add .", "commit -qm Work", &format!("checkout -qb {branch}")] {
                scene.git(&format!("-C work {words}")).unwrap();
            }
        }
        scene.git("clone -q --bare work bare").unwrap();
        scene.forge.open("main", "topic", "Title", "", is_fork);
        scene
    }

    fn git(&self, words: &str) -> Result<String, String> {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).env_clear().env("PATH", env::var_os("PATH").unwrap());
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_TERMINAL_PROMPT", "0")]);
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = command.args(words.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    fn variable(&self, name: &str) -> Option<String> {
        let job = self.forge.job(Trigger::Push, self.folder.path());
        job.into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    fn send(&self, method: &str, path: &str, body: Value) -> Answer {
        let token = self.variable("GITHUB_TOKEN").unwrap_or_else(|| self.forge.token());
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let mut stream = TcpStream::connect(self.forge.url().replace("http://", "")).unwrap();
        let request = format!(
            "{method} {path} HTTP/1.1\r\nauthorization: Bearer {token}\r\nuser-agent: test\r\n\
             accept: application/vnd.github+json\r\nx-github-api-version: 2022-11-28\r\n\
             content-type: application/json\r\nconnection: close\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap_or_default();
        let status = head.split(' ').nth(1).map_or(0, |status| status.parse().unwrap());
        Answer {
            status,
            head: head.to_owned(),
            body: serde_json::from_str(body).unwrap_or_default(),
        }
    }

    fn get(&self, path: &str) -> Answer {
        self.send("GET", path, Value::Null)
    }

    #[track_caller]
    fn assert_broke(&self, rule: &str) {
        let problems = self.forge.take_problems();
        assert!(problems.len() == 1 && problems[0].contains(rule), "{problems:?}");
    }
}

#[test]
fn one_bad_anchor_refuses_the_whole_review() {
    let scene = Scene::new(Kind::GitHub, false);
    let range = |start, end| json!({ "path": "a.txt", "body": "Hm", "start_line": start, "start_side": "RIGHT", "line": end, "side": "RIGHT" });
    let review = |event: Option<&str>, second| {
        let review = json!({ "event": event, "body": "Review", "comments": [range(1, 2), second] });
        scene.send("POST", &format!("{PULL}/reviews"), review)
    };
    for (bad, reason) in [(range(5, 6), "could not be resolved"), (range(2, 21), "same hunk")] {
        let answer = review(Some("COMMENT"), bad);
        assert_eq!(answer.status, 422);
        assert!(answer.body["errors"][0].as_str().unwrap().contains(reason));
    }
    review(None, range(18, 24));
    scene.assert_broke("pending");
    assert_eq!(scene.forge.inline(), []);
    assert_eq!(review(Some("COMMENT"), range(18, 24)).status, 200);
    assert_eq!(scene.forge.inline()[1].start_line, Some(18));
    assert_eq!(scene.forge.take_writes(), [format!("POST {PULL}/reviews")]);
}

#[test]
fn a_push_moves_comments_or_outdates_them() {
    let scene = Scene::new(Kind::GitHub, false);
    for line in [2, 5] {
        scene.forge.comment_on_line("reader", "a.txt", line, "Hm");
    }
    scene.git("-C work revert --no-edit HEAD").unwrap();
    scene.git("-C work push ../bare HEAD:topic").unwrap();
    let comments = scene.get(&format!("{PULL}/comments")).body;
    assert_eq!(json!([comments[0]["line"], comments[1]["line"]]), json!([null, 4]));
}

#[test]
fn threads_are_paged_and_resolved() {
    let scene = Scene::new(Kind::GitHubEnterprise, false);
    scene.forge.set_page_size(1);
    let ids = [2, 21].map(|line| scene.forge.comment_on_line("reader", "a.txt", line, "Hm"));
    let head = scene.get(&format!("/api/v3{PULL}/comments?per_page=100")).head;
    assert!(head.contains("/comments?per_page=100&page=2>; rel=\"next\""), "{head}");
    let ask = |query, variables| {
        scene.send("POST", "/api/graphql", json!({ "query": query, "variables": variables })).body
    };
    let page = |cursor: &Value| {
        let query = "{ reviewThreads(first: 100, after: $cursor) { comments(first: 1) { } } }";
        let variables = json!({ "owner": "acme", "name": "shop", "number": 7, "cursor": cursor });
        ask(query, variables)["data"]["repository"]["pullRequest"]["reviewThreads"].take()
    };
    let second = page(&page(&Value::Null)["pageInfo"]["endCursor"]);
    assert_eq!(second["pageInfo"]["hasNextPage"], false);
    assert_eq!(second["nodes"][0]["comments"]["nodes"][0]["fullDatabaseId"], ids[1].to_string());
    ask("mutation { resolveReviewThread }", json!({ "id": second["nodes"][0]["id"] }));
    assert!(scene.forge.inline().iter().map(|comment| comment.is_resolved).eq([false, true]));
    assert_eq!(scene.forge.take_writes(), ["POST /graphql"]);
}

#[test]
fn faults_strike_once_and_limits_must_be_waited_out() {
    let scene = Scene::new(Kind::GitHub, false);
    let faults = [
        (Fault::Status(500), 500, 0),
        (Fault::LandsThenFails, 502, 1),
        (Fault::LandsThenHangsUp, 0, 2),
    ];
    for (fault, status, landed) in faults {
        scene.forge.fail_next("POST", "/comments", fault);
        assert_eq!(scene.send("POST", COMMENTS, json!({ "body": "Hm" })).status, status);
        assert_eq!(scene.forge.conversation().len(), landed);
    }
    scene.forge.fail_next("GET", "/7", Fault::RateLimit);
    assert!(scene.get(PULL).head.contains("retry-after: 1"));
    scene.get(PULL);
    scene.assert_broke("wait is not over");
}

#[test]
fn comments_must_fit_and_be_ones_own() {
    let scene = Scene::new(Kind::GitHub, false);
    assert_eq!(scene.send("POST", COMMENTS, json!({ "body": "é".repeat(65_536) })).status, 201);
    scene.send("POST", COMMENTS, json!({ "body": "e".repeat(65_537) }));
    scene.assert_broke("too long");
    let path = format!("/repos/acme/shop/issues/comments/{}", scene.forge.say("reader", "Hm"));
    scene.send("PATCH", &path, json!({ "body": "Mine" }));
    scene.assert_broke("someone else's");
}

#[test]
fn the_list_of_issues_has_the_pull_request() {
    let (scene, issues) = (Scene::new(Kind::GitHub, false), "/repos/acme/shop/issues");
    scene.send("POST", issues, json!({ "title": "Debt", "labels": ["old debt"] }));
    assert!(scene.get(issues).body[1]["pull_request"].is_object());
    scene.send("PATCH", &format!("{issues}/8"), json!({ "state": "closed" }));
    assert_eq!(scene.get(&format!("{issues}?labels=old+debt")).body, json!([]));
    let all = scene.get(&format!("{issues}?labels=old%20debt&state=all")).body;
    assert_eq!(all[0]["state_reason"], "completed");
}

#[test]
#[should_panic(expected = "GET /nowhere: no such route")]
fn a_broken_rule_fails_the_test() {
    Scene::new(Kind::GitHub, false).get("/nowhere");
}

#[test]
fn gitlab_wants_the_exact_pair_of_lines() {
    let scene = Scene::new(Kind::GitLab, false);
    let mut position = scene.get(MERGE_REQUEST).body["diff_refs"].take();
    position["position_type"] = json!("text");
    (position["old_path"], position["new_path"]) = (json!("a.txt"), json!("a.txt"));
    let discussions = format!("{MERGE_REQUEST}/discussions");
    for (old, new, status) in
        [(None, 2, 201), (Some(2), 3, 201), (None, 3, 400), (Some(9), 10, 400)]
    {
        (position["old_line"], position["new_line"]) = (json!(old), json!(new));
        let answer =
            scene.send("POST", &discussions, json!({ "body": "Hm", "position": position }));
        assert_eq!(answer.status, status, "{old:?} {new}");
    }
    let listed = scene.get(&discussions).body;
    assert_eq!(listed[0]["notes"][0]["system"], true);
    let first = format!("{discussions}/{}", listed[1]["id"].as_str().unwrap());
    scene.send("PUT", &first, json!({ "resolved": true }));
    assert!(scene.forge.inline()[0].is_resolved);
}

#[test]
fn quick_actions_count_only_outside_fences() {
    let scene = Scene::new(Kind::GitLab, false);
    let post =
        |body| scene.send("POST", &format!("{MERGE_REQUEST}/notes"), json!({ "body": body }));
    assert_eq!(post("````\n```\n/merge\n````\n/usr/bin").status, 201);
    post("```\ncode\n```\n/merge");
    scene.assert_broke("quick action");
}

#[test]
fn a_github_checkout_is_a_shallow_merge_with_no_credentials() {
    let scene = Scene::new(Kind::GitHub, true);
    scene.forge.checkout(&scene.folder.path().join("job"));
    assert_eq!(scene.git("-C job rev-list HEAD").ok(), scene.variable("GITHUB_SHA"));
    assert!(scene.git("-C job fetch origin").unwrap_err().contains("Username"));
    let pair = format!("x-access-token:{}", scene.variable("GITHUB_TOKEN").unwrap());
    let setting = format!("extraHeader = Authorization: Basic {}", BASE64_STANDARD.encode(pair));
    fs::write(scene.folder.path().join("token"), format!("[http]\n{setting}\n")).unwrap();
    let token = format!("-c include.path={}", scene.folder.path().join("token").display());
    let base = scene.get(PULL).body["base"]["sha"].take();
    scene
        .git(&format!("-C job {token} fetch origin {} refs/pull/7/head", base.as_str().unwrap()))
        .unwrap();
    assert!(scene.git(&format!("-C job {token} fetch origin topic")).is_err());
    assert!(
        scene.git(&format!("-C job {token} {token} fetch origin")).unwrap_err().contains("400")
    );
    assert_eq!(scene.send("POST", COMMENTS, json!({ "body": "Hm" })).status, 403);
}

#[test]
fn a_gitlab_job_token_fetches_but_cannot_push() {
    let scene = Scene::new(Kind::GitLab, false);
    scene.forge.checkout(&scene.folder.path().join("job"));
    assert_eq!(scene.git("-C job rev-list HEAD").ok(), scene.variable("CI_COMMIT_SHA"));
    scene.git("-C job fetch --unshallow origin").unwrap();
    assert!(scene.git("-C job push origin HEAD:refs/heads/new").unwrap_err().contains("403"));
    let url = scene.forge.git_url().replace("://", &format!("://bot:{}@", scene.forge.token()));
    scene.git(&format!("-C job push {url} HEAD:refs/heads/new")).unwrap();
    assert_eq!(scene.forge.take_writes(), ["POST /acme/shop.git/git-receive-pack"]);
}
