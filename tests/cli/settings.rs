//! Layers, mistakes and trust.

use serde_json::json;

use crate::sandbox::fixture;
use crate::support::{Repo, leak};

#[test]
fn a_stronger_layer_wins_and_ignore_adds_up() {
    let repo = Repo::new();
    let project = |repo: &Repo| repo.review("").json["metadata"]["project"].clone();
    assert_eq!(project(&repo), "shop");
    repo.write(
        "../.claude/settings.json",
        r#"{"model": "x", "model": "y", "env": {"A": 1, "A": 2}, "reviewSquad": {"project": "claude"}}"#,
    );
    assert_eq!(project(&repo), "claude");
    repo.write("../.config/squad-host/config.json", r#"{"project": "user", "ignore": ["*.log"]}"#);
    assert_eq!(project(&repo), "user");
    repo.settings(&json!({"project": "repository", "ignore": ["out/", "!keep.log"]}));
    assert_eq!(project(&repo), "repository");
    assert_eq!(project(&repo.env("SQUAD_PROJECT", "variable")), "variable");

    repo.write("a.log", "a\n").write("keep.log", "a\n").write("src/out/a.py", "a = 1\n");
    assert_eq!(repo.review("").left_out(), [("a.log", "ignored"), ("src/out/a.py", "ignored")]);
}

#[test]
fn a_pattern_that_starts_at_the_root_ignores_nothing_deeper() {
    let repo = Repo::new();
    repo.settings(&json!({"ignore": ["./gen"]}))
        .write("gen/a.py", "a = 1\n")
        .write("src/gen/b.py", "b = 1\n");
    assert_eq!(repo.review("").left_out(), [("gen/a.py", "ignored")]);
}

#[test]
fn fail_on_moves_only_the_exit_code() {
    let repo = Repo::new();
    repo.write("a.py", "assert (1, 'a')\n");
    assert_eq!(repo.review("").outcome(), ("REVISE", 1));
    assert_eq!(repo.env("SQUAD_FAIL_ON", "blocker").review("").outcome(), ("REVISE", 0));
    assert_eq!(
        repo.env("SQUAD_FAIL_ON", "blocker").review("--fail-on recommended").outcome(),
        ("REVISE", 1)
    );
    assert_eq!(repo.write("a.py", leak(1)).review("--fail-on never").outcome(), ("BLOCK", 0));
}

#[test]
fn settings_as_people_save_them() {
    let repo = Repo::new();
    let saved = "\u{feff}{\r\n  // why\r\n  \"$schema\": \"x\",\r\n  \"project\": \"tea\", /* and */\r\n}\r\n";
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, project) in [(saved.as_bytes(), "tea"), (&utf16, "tea"), (b"\n", "shop")] {
        assert_eq!(
            repo.write(".review-squad/config.json", bytes).review("").json["metadata"]["project"],
            project
        );
    }
}

#[test]
fn a_mistake_names_its_place_and_the_likely_fix() {
    let repo = Repo::new();
    for (settings, words) in [
        (r#"{"ignroe": []}"#, "unknown key `ignroe`. Did you mean `ignore`?"),
        (r#"{"failOn": "never"}"#, "Did you mean `fail_on`?"),
        (r#"{"fail_on": "MUST_FIX"}"#, "Did you mean `must-fix`?"),
        (r#"{"zzz": 1}"#, "Use one of: project, ignore"),
        (r#"{"ignore": "dist"}"#, "`ignore`: invalid type: string \"dist\", expected a list"),
        (r#"{"ignore": ["a["]}"#, "a["),
        (r#"{"project": "../x"}"#, "folder name"),
        ("{\n\"project\": }", "line 2"),
        ("{\"ignore\": [\"a\"],\n\"ignore\": []}", "`ignore` is given again on line 2"),
        ("{“project”: 1}", "straight quotes"),
        ("[]", "one object"),
    ] {
        repo.write(".review-squad/config.json", settings)
            .run("review")
            .assert_refused(&[".review-squad/config.json", words]);
    }
    repo.remove(".review-squad/config.json");
    repo.env("SQUAD_PLUGIN_TIMEOUT_SECONDS", "soon")
        .run("review")
        .assert_refused(&["SQUAD_PLUGIN_TIMEOUT_SECONDS"]);
    let shared = repo
        .write("../.claude/settings.json", r#"{"reviewSquad": {"theme": 1, "project": "tea"}}"#)
        .review("");
    assert_eq!(shared.json["metadata"]["project"], "tea");
    assert!(shared.run.stderr.contains("`theme`"));
}

#[cfg(unix)]
#[test]
fn a_linked_settings_folder_is_not_followed() {
    let repo = Repo::new();
    repo.write("../elsewhere/config.json", "{}");
    std::os::unix::fs::symlink("../elsewhere", repo.path.join(".review-squad")).unwrap();
    repo.run("review").assert_refused(&["symbolic link"]);
}

#[test]
fn risky_settings_wait_for_trust_and_lose_it_when_they_change() {
    let repo = Repo::new();
    let mut plugins = fixture(&repo, "classifier");
    repo.write("a.py", "a = 1\n").settings(&json!({"plugins": plugins}));
    let is_loaded = |repo: &Repo, flags: &str| {
        let review = repo.review(flags);
        let is_loaded = review.json["routing_rule"] == "fixture";
        assert_eq!(review.run.stderr.contains("squad-host trust"), !is_loaded);
        is_loaded
    };
    assert!(!is_loaded(&repo, "") && is_loaded(&repo, "--trust") && !is_loaded(&repo, ""));

    assert!(repo.run("trust").stdout.contains("rogue"));
    assert!(is_loaded(&repo, ""));
    repo.settings(&json!({"project": "harmless", "plugins": plugins}));
    assert!(is_loaded(&repo, ""));

    repo.git("worktree add -q --detach ../linked");
    repo.git("clone -q . ../clone");
    for (folder, is_trusted) in [("../linked", true), ("../clone", false)] {
        let other = repo.at(folder);
        other
            .write(".review-squad/config.json", json!({"plugins": plugins}).to_string())
            .write("a.py", "a = 1\n");
        assert_eq!(is_loaded(&other, ""), is_trusted, "{folder}");
    }

    plugins[0]["name"] = json!("renamed");
    assert!(!is_loaded(repo.settings(&json!({"plugins": plugins})), ""));
    assert_eq!(repo.run("trust --json").into_review().json["trusted_settings"]["plugins"], plugins);
    assert!(is_loaded(&repo, ""));
    repo.run("trust --revoke");
    assert!(!is_loaded(&repo, ""));
}
