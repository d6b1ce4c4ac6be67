//! The classifier and the chunker, through the sandbox. Their own crates test the rules in detail.

use serde_json::json;

use crate::support::{Repo, code, leak, list};

#[test]
fn documentation_is_skipped_unless_it_leaks() {
    let repo = Repo::new();
    let review = repo.write("docs/auth.md", "# Logging in\n").review("");
    assert_eq!(
        (review.outcome(), &review.json["reason"]),
        (("SKIPPED", 0), &json!("classifier-skip-mode"))
    );
    assert_eq!(repo.write("README.md", leak(1)).review("").outcome(), ("BLOCK", 1));
}

#[test]
fn the_mode_flag_overrides_the_classifier() {
    let review = Repo::new().write("auth.py", "a = 1\n").review("--mode thin");
    assert_eq!(
        (&review.json["routing_mode"], &review.json["routing_override"]),
        (&json!("thin-mode"), &json!("user-mode"))
    );
}

#[test]
fn what_the_host_knows_of_a_file_reaches_the_classifier() {
    let manifest =
        |version: &str| (0..30).map(|n| format!("dep{n} = \"{version}\"\n")).collect::<String>();
    let repo = Repo::with(&[("Cargo.toml", &manifest("1.0"))]);
    repo.write("Cargo.toml", manifest("1.1")).write("Cargo.lock", code("lock", 500));
    assert_eq!(repo.review("").json["routing_rule"], "dependencies");
    assert_eq!(
        repo.write("vendor/jwt/a.go", "package a\n").review("").json["routing_rule"],
        "security-path"
    );
    assert_eq!(
        repo.settings(&json!({"ignore": ["vendor/"]})).review("").json["routing_rule"],
        "dependencies"
    );
}

#[test]
fn each_chunk_has_its_own_mode_and_verdict() {
    let repo = Repo::with(&[("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\n")]);
    for file in 0..11 {
        repo.write(format!("crates/api/{file}.rs"), "fn a() {}\n")
            .write(format!("docs/{file}.md"), "Text\n");
    }
    let review = repo.review("");
    assert_eq!(review.json["chunking"]["chunked"], false);
    assert!(review.run.stderr.contains("22 files"));

    (0..9).for_each(|file| _ = repo.write(format!("crates/login/{file}.py"), leak(file)));
    let chunking = &repo.review("").json["chunking"];
    assert_eq!(chunking["strategy"], "monorepo");
    let chunks: Vec<_> = list(&chunking["chunks"])
        .iter()
        .map(|chunk| json!([chunk["label"], chunk["routing_mode"], chunk["verdict"]]))
        .collect();
    let expected = json!([
        ["path-docs", "skip-mode", "SKIPPED"],
        ["workspace-api", "full-mode", "APPROVE"],
        ["workspace-login", "deep-mode", "BLOCK"]
    ]);
    assert_eq!(json!(chunks), expected);
}
