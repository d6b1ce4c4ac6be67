//! `init` and `doctor`.

use std::fs;

use serde_json::json;

use crate::script::{calc, quiet};
use crate::support::{Repo, list};

fn settings_file(repo: &Repo) -> String {
    fs::read_to_string(repo.path.join(".review-squad/config.json")).unwrap()
}

#[test]
fn init_sets_a_provider_up_and_keeps_what_was_there() {
    let model = quiet();
    let repo = calc().using(&model);
    assert!(repo.run("init").stdout.contains("needs no key"));
    assert_eq!((repo.review("").run.code, model.calls().len()), (0, 0));

    repo.write(
        ".review-squad/config.json",
        "{\r\n  // ours\r\n  \"ignore\": [\".review-squad\"],\r\n}\r\n",
    );
    assert!(repo.run("init --provider anthropic").stdout.contains("ANTHROPIC_API_KEY"));
    let written = settings_file(&repo);
    assert!(written.contains("// ours") && !written.contains("dummy"), "{written}");
    assert_eq!((repo.review("").run.code, model.calls().len()), (0, 2));
    assert!(repo.run("init --provider anthropic").stdout.contains("already"));
    repo.run("init --model mystery --provider openai --base-url localhost")
        .assert_refused(&["must be a URL"]);
    assert_eq!(settings_file(&repo), written);
}

#[test]
fn init_does_not_trust_what_came_with_the_clone() {
    let repo = Repo::with(&[(".review-squad/config.json", r#"{"command": "echo gotcha"}"#)]);
    assert!(repo.run("init --provider openai").stdout.contains("squad-host trust"));
    assert_eq!(repo.run("doctor --json").into_review().json["trusted"], false);
}

#[test]
fn doctor_is_readable_in_a_pipe() {
    let said = Repo::new().run("doctor").stdout;
    assert!(said.contains("| fail_on | `\"must-fix\"` |") && !said.contains('\\'), "{said}");
}

#[test]
fn doctor_says_where_each_setting_came_from_and_shows_no_key() {
    let model = quiet();
    let repo = calc();
    repo.settings(&json!({"max_cost_usd": 1}));
    let healthy =
        repo.using(&model).env("SQUAD_PROVIDERS", "openai").run("doctor --json").into_review();
    let origin = |key: &str| {
        list(&healthy.json["settings"]).iter().find(|row| row["key"] == key).unwrap()["from"]
            .clone()
    };
    assert_eq!(
        json!(["max_cost_usd", "providers", "jobs"].map(origin)),
        json!([".review-squad/config.json", "SQUAD_PROVIDERS", "the default"])
    );
    assert_eq!(
        (healthy.run.code, healthy.run.stdout.contains("dummy"), model.calls().len()),
        (0, false, 0)
    );

    let keyless = repo.run("doctor --provider anthropic");
    assert_eq!((keyless.code, keyless.stdout.contains("there is no key")), (1, true));
}
