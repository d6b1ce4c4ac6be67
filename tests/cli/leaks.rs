//! A secret that was found in one place stays hidden where it stands bare.

use std::fs;

use serde_json::json;

use crate::script::{quiet, sent};
use crate::support::{Repo, text, token};

/// Of no provider's shape, so that only a name gives it away.
fn password(seed: u64) -> String {
    token(seed)[4..].to_owned()
}

fn dismissal(repo: &Repo, reason: &str) -> String {
    let fingerprint = text(&repo.review("").findings()[0]["fingerprint"]).to_owned();
    assert_eq!(repo.run(&format!("overturn M1 --reason {reason}")).code, 0);
    let file = repo.path.join(format!(".squad/overturned/{fingerprint}.json"));
    fs::read_to_string(file).unwrap() + &repo.state("squad-metrics.jsonl")
}

#[test]
fn a_key_that_loses_its_first_and_last_line() {
    let lines = [1, 3, 5].map(|seed| password(seed) + &password(seed + 1)[..28]);
    let (body, kind) = (lines.join("\n"), ["RSA PRIVATE", "KEY"].join(" "));
    let key = format!("K = `-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n`\n");
    let (repo, model) = (Repo::with(&[("a.js", &key)]), quiet());
    repo.write("a.js", format!("K = `\n{body}\n`\n")).ask(&model, "");
    assert!(sent(&model, "").contains("K = `") && !sent(&model, "").contains(&lines[1]));
}

#[test]
fn a_password_whose_name_the_change_removes() {
    let secret = password(1);
    let repo = Repo::with(&[("a.py", &format!("db_password = \"{secret}\"\n"))]);
    repo.write("a.py", format!("import requests\nrequests.get(url(\"{secret}\"), verify=False)\n"));
    let shown = repo.run("review").stdout + &dismissal(&repo, &format!("old/{secret}"));
    assert!(shown.contains("verify=False") && !shown.contains(&secret), "{shown}");
}

#[test]
fn a_password_in_the_reason_for_its_dismissal() {
    let (repo, secret) = (Repo::new(), password(1));
    repo.write("a.py", format!("db_password = \"{secret}\"\n"));
    let kept = dismissal(&repo, &format!("staging/{secret}"));
    assert!(kept.contains("staging/***") && !kept.contains(&secret), "{kept}");
}

#[cfg(unix)]
#[test]
fn a_password_that_validation_prints() {
    let (repo, secret) = (Repo::new(), password(1));
    repo.write("a.py", format!("db_password = \"{secret}\"\n\nlimit = 1000\n")).commit("Add");
    let model = crate::fixing::renamer(&[("limit = 1000", "limit = 9")]);
    let validate = format!("grep -q 1000 a.py || ! echo refused {secret}");
    let review = repo.env("SQUAD_VALIDATE", &validate).ask(&model, "--fix HEAD~");
    let fixes = review.json["fixes"].to_string();
    assert!(fixes.contains("refused ***") && !fixes.contains(&secret), "{fixes}");
}

#[cfg(unix)]
#[test]
fn a_sensitive_file_that_a_linter_quotes() {
    let (repo, model) = (Repo::new(), quiet());
    let command = ["sh", "-c", "echo .env:1:1: error: $(cat .env)"];
    repo.settings(
        &json!({"linters": {"a": {"command": command, "format": "lines", "paths": [".env"]}}}),
    );
    repo.write(".env", "WORD=horse\n").write("a.py", "x = 1\n");
    assert_eq!(repo.ask(&model, "--trust --mode full").places(), [".env:1"]);
    assert!(!sent(&model, "emily").is_empty() && !sent(&model, "").contains("horse"));
}

#[test]
fn a_password_in_the_subject_of_the_commit_that_removes_it() {
    let secret = password(1);
    let repo = Repo::with(&[("a.py", &format!("db_password = \"{secret}\"\n"))]);
    repo.write("a.py", "x = 1\n").commit(&format!("Stop using {secret}"));
    let shown = repo.run("review --incremental HEAD~..HEAD").stdout;
    assert!(shown.contains("Stop using") && !shown.contains(&secret), "{shown}");
}

#[test]
fn a_secret_that_the_stored_quote_cuts_short_or_that_has_moved() {
    let secret: String = (1..8).map(password).collect();
    for old in [String::new(), format!("db_password = \"{secret}\"\n")] {
        let repo = Repo::with(&[("a.py", &old)]);
        let name = if old.is_empty() { "password=" } else { "" };
        let code =
            format!("import requests\nrequests.get(verify=False, x=u({name}\"{secret}\"))\n");
        repo.write("a.py", &code).review("");
        let run =
            repo.write("a.py", format!("\n{code}")).run(&format!("overturn M1 --reason {secret}"));
        assert_eq!(run.code, 0);
        assert!(!repo.state("squad-metrics.jsonl").contains(&secret[220..]));
    }
}
