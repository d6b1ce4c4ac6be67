//! `squad-host plugin`. `cargo xtask e2e plugins` builds and runs real ones.

use serde_json::json;

use crate::sandbox::plugin;
use crate::support::{PROJECT, Repo, list};

fn states(repo: &Repo) -> (i32, Vec<String>) {
    let listed = repo.run("plugin list --json").into_review();
    let own =
        list(&listed.json).iter().filter(|it| it["state"] != "ready" || it["file"] != "built in");
    (
        listed.run.code,
        own.map(|it| format!("{} {}", it["name"], it["state"]).replace('"', "")).collect(),
    )
}

#[test]
fn an_added_plugin_is_pinned_trusted_and_used() {
    let repo = Repo::new();
    repo.write(".review-squad/config.json", "{\n  // Ours\n  \"jobs\": 2,\n}\n");
    let add = format!("plugin add {PROJECT}/tests/fixtures/misbehaving-classifier.wasm --name own");
    assert_eq!((repo.run(&add).code, repo.run(&add).code), (0, 0));
    assert!(
        std::fs::read_to_string(repo.path.join(".review-squad/config.json"))
            .unwrap()
            .contains("// Ours")
    );
    assert_eq!(states(&repo), (0, vec!["classifier replaced by own".into(), "own ready".into()]));
    assert_eq!(repo.write("a.py", "a = 1\n").review("").json["routing_rule"], "fixture");

    let (code, states_now) = states(repo.write(".squad/plugins/own.wasm", "swapped"));
    assert!(code == 1 && states_now[1].contains("SHA-256"), "{states_now:?}");
    repo.run("trust --revoke");
    assert_eq!(states(&repo), (0, vec!["own waits for `squad-host trust`".into()]));
}

#[test]
fn what_does_not_fit_is_explained_and_leaves_no_trace() {
    let repo = Repo::new();
    let wasm = |text: &str| wat::parse_str(text).unwrap();
    let future =
        wasm(r#"(component (instance $i) (export "squad:plugin/review@0.9.0" (instance $i)))"#);
    let extism =
        wasm(r#"(module (import "extism:host/env" "alloc" (func (param i64) (result i64))))"#);
    let chunker =
        std::fs::read(format!("{PROJECT}/tests/fixtures/misbehaving-chunker.wasm")).unwrap();
    for (bytes, flags, words) in [
        (&future, "", "version 0.9.0 of the plugin interface"),
        (&wasm("(component)"), "", "exports no interface"),
        (&b"text".to_vec(), "--role reviewer", "not WebAssembly"),
        (&extism, "", "needs `--role`"),
        (&chunker, "--role reviewer", "built for the role chunker"),
        (&chunker, "--name ../up", "cannot name a plugin"),
        (&chunker, "--name secrets", "built-in"),
    ] {
        repo.write("../own.wasm", bytes)
            .run(&format!("plugin add ../own.wasm {flags}"))
            .assert_refused(&[words]);
    }
    assert_eq!(repo.git("status --porcelain --ignored"), "");

    if cfg!(not(feature = "extism")) {
        repo.write("a.py", "a = 1\n")
            .settings(&json!({"plugins": plugin(&repo, "reviewer", &extism)}));
        repo.review("--trust").assert_incomplete(&["plugin `rogue`", "--features extism"]);
    }
}

#[test]
fn a_new_crate_never_replaces_a_folder() {
    let repo = Repo::new();
    assert!(repo.run("plugin new tools/my-check").stdout.contains("release/my_check.wasm"));
    assert!(repo.path.join("tools/my-check/wit/reviewer.wit").is_file());
    repo.run("plugin new tools/my-check").assert_refused(&["is there already"]);
}
