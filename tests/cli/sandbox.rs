//! A plugin that goes wrong is named, and the review neither hangs nor approves.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{PROJECT, Repo, leak, text, token};

/// The setting that loads `component` from outside the repository.
pub fn plugin(repo: &Repo, role: &str, component: &[u8]) -> Value {
    let path = repo.write("../plugin.wasm", component).home().join("plugin.wasm");
    json!([{"name": "rogue", "role": role, "path": path, "sha256": hex::encode(Sha256::digest(component))}])
}

pub fn fixture(repo: &Repo, role: &str) -> Value {
    plugin(
        repo,
        role,
        &fs::read(format!("{PROJECT}/tests/fixtures/misbehaving-{role}.wasm")).unwrap(),
    )
}

/// A change with a file named `fault`, which is large enough for the chunker to be asked.
fn provoked(role: &str, fault: &str) -> Repo {
    let repo = Repo::new();
    let timeout = if fault == "loop" { 2 } else { 60 };
    repo.settings(&json!({"plugins": fixture(&repo, role), "plugin_timeout_seconds": timeout}));
    (0..20).for_each(|file| _ = repo.write(format!("other/{file}.txt"), "text\n"));
    repo.write(format!("{fault}.txt"), "text\n");
    repo
}

#[test]
fn a_fault_in_any_world_is_named() {
    for role in ["classifier", "chunker", "reviewer"] {
        for (fault, words) in [
            ("trap", "crashed: on purpose at plugins/misbehave"),
            ("loop", "did not finish in 2.0 s"),
            ("hog", "more than its 256 MiB"),
            ("recurse", "crashed"),
            ("refuse", "not in the mood"),
        ] {
            let review = provoked(role, fault)
                .write("other/leak.txt", leak(1))
                .review("--trust --fail-on never");
            review.assert_incomplete(&["plugin `rogue`", words]);
            assert_eq!(review.places(), ["other/leak.txt:1"], "{role} {fault}");
        }
    }
}

#[test]
fn a_nonsense_result_is_an_error() {
    for (role, fault, words) in [
        ("classifier", "no-reason", "no reason"),
        ("chunker", "drop", "drops drop.txt"),
        ("chunker", "repeat", "repeats or invents"),
        ("chunker", "invent", "imaginary.py"),
        ("reviewer", "past-the-end", "no line 999"),
        ("reviewer", "backwards", "ends before it starts"),
    ] {
        let review = provoked(role, fault).review("--trust");
        review.assert_incomplete(&["plugin `rogue` gave an invalid result", words]);
        let failed = (role == "reviewer").then(|| format!("{fault}.txt"));
        assert_eq!(
            review.left_out(),
            Vec::from_iter(failed.as_deref().map(|file| (file, "failed")))
        );
    }
}

#[test]
fn a_reviewer_that_keeps_failing_is_given_up() {
    let repo = provoked("reviewer", "trap");
    (0..300).for_each(|file| _ = repo.write(format!("trap.{file}.txt"), "longer text\n"));
    repo.review("--trust").assert_incomplete(&["not called again after 3 failures"]);
}

#[test]
fn each_call_gets_a_fresh_instance() {
    let repo = provoked("reviewer", "count");
    (0..9).for_each(|file| _ = repo.write(format!("count.{file}"), "text\n"));
    let review = repo.review("--trust");
    assert_eq!(
        review.findings().iter().map(|finding| text(&finding["title"])).collect::<Vec<_>>(),
        ["call 1"; 10]
    );
}

#[test]
fn a_plugin_reads_only_what_git_tracks() {
    let repo = Repo::with(&[
        ("package.json", "{}"),
        ("private.txt", "tracked"),
        (".gitignore", "local\n"),
    ]);
    let outside =
        repo.write("../outside", "outside").write("local", "ignored").home().join("outside");
    repo.write(
        "read.txt",
        format!("private.txt\nlocal\n../outside\n{}\n.git/config\n", outside.display()),
    );
    repo.settings(&json!({"plugins": fixture(&repo, "reviewer")}));
    for target in ["", "read.txt"] {
        let review = repo.review(&format!("--trust {target}"));
        assert_eq!(review.findings()[0]["title"], r#"[Some("tracked"), None, None, None, None]"#);
    }
    (0..21).for_each(|file| _ = repo.write(format!("{file}.txt"), "text\n"));
    let review = repo.settings(&json!({"plugins": fixture(&repo, "chunker")})).review("--trust");
    assert_eq!(review.json["notices"], json!([r#"read [Some("{}"), None]"#]));
}

#[test]
fn a_component_that_wants_more_than_the_sandbox_has_cannot_load() {
    let repo = Repo::new();
    repo.write("a.py", "a = 1\n");
    for interface in ["wasi:http/outgoing-handler", "other:package/shell"] {
        let component = wat::parse_str(format!(
            r#"(component (import "{interface}@0.2.0" (instance (export "f" (func))))
                 (instance $i) (export "squad:plugin/review@0.1.0" (instance $i)))"#
        ));
        repo.settings(&json!({"plugins": plugin(&repo, "reviewer", &component.unwrap())}));
        repo.review("--trust").assert_incomplete(&["plugin `rogue` cannot be loaded", interface]);
    }
    repo.settings(&json!({"plugins": plugin(&repo, "classifier", b"not wasm")}));
    repo.review("--trust").assert_incomplete(&[
        "plugin `rogue`",
        "role classifier",
        "not WebAssembly",
    ]);
    repo.write("../plugin.wasm", "swapped")
        .run("review --trust")
        .assert_refused(&["rogue", "SHA-256"]);
}

#[test]
fn a_rule_that_does_not_compile_is_an_error() {
    let repo = provoked("reviewer", "other");
    repo.write("bad-rule.py", "{id: odd, language: kotlin, rule: {kind: no_such_kind}}");
    repo.review("--trust").assert_incomplete(&["plugin `rogue`", "rule `odd`", "no_such_kind"]);
}

#[test]
fn a_plugin_cannot_repeat_a_secret_or_steer_the_terminal() {
    let repo = provoked("reviewer", "other");
    repo.write("echo.txt", format!("\u{1b}[2J<b>\n{}", leak(1)));
    for format in ["text", "markdown", "json"] {
        let run = repo.run(&format!("review --trust --format {format}"));
        assert!(
            run.stdout.contains("rogue")
                && !run.stdout.contains(&token(1))
                && !run.stdout.contains('\u{1b}'),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn the_cache_holds_only_what_was_needed_and_mends_itself() {
    let repo = Repo::new();
    let cache = repo.home().join("cache");
    let repo = repo.env("XDG_CACHE_HOME", cache.to_str().unwrap());
    repo.review("");
    let compiled = fs::read_dir(cache.join("squad-host/plugins")).unwrap().count();
    assert_eq!(compiled, 1, "an empty change needs only the plugin that masks its branch's name");

    let verdict = || repo.write("a.py", leak(1)).review("").json["verdict"].clone();
    assert_eq!(verdict(), "BLOCK");
    let entries: Vec<_> = fs::read_dir(cache.join("squad-host/plugins"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(entries.len(), 4, "a small change needs no chunker");
    let whole: Vec<Vec<u8>> = entries.iter().map(|entry| fs::read(entry).unwrap()).collect();
    let mut flipped = whole[0].clone();
    flipped[8192..9000].fill(0xff);
    for (entry, damaged) in entries.iter().zip([&flipped[..], &whole[1][..10], &whole[0]]) {
        fs::write(entry, damaged).unwrap();
    }
    assert_eq!(verdict(), "BLOCK");
    assert!(entries.iter().zip(&whole).all(|(entry, whole)| fs::read(entry).unwrap() == *whole));
}

#[test]
fn a_cache_that_is_unwritable_or_in_the_repository_is_not_used() {
    let repo = Repo::new();
    repo.write("a.py", leak(1)).write("../a-file", "");
    for cache in [repo.home().join("a-file"), repo.path.join(".cache")] {
        let review = repo.env("XDG_CACHE_HOME", cache.to_str().unwrap()).review("");
        assert_eq!((review.outcome(), &review.json["notices"]), (("BLOCK", 1), &json!([])));
        assert!(!cache.is_dir());
    }
}
