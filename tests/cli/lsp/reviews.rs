//! Reviews that the user asks for.

use std::sync::{Mutex, mpsc};

use fake_model::FakeModel;
use serde_json::{Value, json};

use super::editor::{assert_says, span};
use crate::script::{CALC, SUM, calc, finding, quiet, rules, sees, sent, with};
use crate::support::{Repo, code, leak, text};

/// Jared raises these when he is shown them, and Nando agrees.
pub fn raising(findings: Vec<Value>) -> FakeModel {
    FakeModel::start(move |call| {
        sees(call, "jared-review", &findings).or(rules(call, |_| json!({"ruling": "uphold"})))
    })
}

fn wrong_total() -> FakeModel {
    raising(vec![with(
        finding("calc.py", 2, "sum(xs) + len(xs)"),
        json!({"fix": "    n = 1\n    return n"}),
    )])
}

#[test]
fn a_cursor_stands_for_its_function_and_the_unsaved_text_is_read() {
    let (model, repo) = (quiet(), Repo::with(&[("calc.py", CALC)]));
    let mut editor = repo.editor_asking(&model, json!({}));
    editor.open("calc.py");
    editor.edit("calc.py", (4, 0), (4, 0), "    unsaved = 1\n");
    assert!(editor.actions("calc.py", (0, 0), (6, 0)).len() == 3 && model.calls().is_empty());
    assert_says(
        &editor.act("calc.py", 5, "review this range"),
        &["APPROVE for calc.py:4-7", "Nothing found", "It cost $"],
    );
    assert_says(&sent(&model, "jared"), &["unsaved = 1"]);

    let kinds: Vec<Value> =
        ["begin", "end"].map(|kind| editor.take(|it| it["params"]["value"]["kind"] == kind)).into();
    assert_eq!(kinds[0]["params"]["value"]["cancellable"], true);
    assert_eq!(editor.take(|it| it["params"]["running"] == 0)["params"]["verdict"], "APPROVE");

    model.take_calls();
    repo.write("calc.py", CALC.replace("    xs =", "    unsaved = 1\n    xs ="));
    repo.ask(&model, "calc.py:4-7");
    assert_eq!(model.calls().len(), 0, "the command line shares the cache");
}

#[test]
fn with_no_provider_the_offline_reviewers_run_and_one_message_says_how_to_get_more() {
    let mut editor = Repo::with(&[("a.py", &(leak(1) + "\nb = 1\n"))]).editor();
    editor.open("a.py");
    assert_says(
        &editor.act("a.py", 2, "review this range"),
        &["Nothing found", "squad-host init --provider"],
    );
    assert_says(&editor.act("a.py", 0, "review this range"), &["BLOCK", "1 blocker"]);
    editor.save("a.py");
    editor.keeps_showing("a.py", &[(0, 1)]);
    assert!(editor.heard.iter().all(|message| message["method"] != "window/showMessage"));
}

#[test]
fn a_models_finding_explains_itself_and_lasts_until_its_line_is_edited() {
    let model = wrong_total();
    let mut editor = Repo::new().editor_asking(&model, json!({}));
    editor.open_as("calc.py", &CALC.replace('\n', "\r\n"));
    editor.act("calc.py", 1, "review this range");
    assert_eq!(editor.shows("calc.py", &[(1, 2)])[0]["message"], "Wrong total (jared)");
    let words = [
        "off for an empty list",
        "```\n    n = 1",
        "Nando upheld it: Never empty.",
        "jared on logic-error",
        "0 of 1",
    ];
    assert_says(&editor.hover("calc.py", 1, 15), &words);

    editor.edit("calc.py", (0, 4), (0, 8), "price");
    editor.edit("calc.py", (0, 0), (0, 0), "import os\r\n");
    editor.save("calc.py");
    editor.keeps_showing("calc.py", &[(2, 2)]);
    let edits = &editor.action("calc.py", 2, "apply the fix").unwrap()["edit"]["documentChanges"]
        [0]["edits"];
    assert_eq!(
        *edits,
        json!([{"range": span((2, 0), (2, 28)), "newText": "    n = 1\r\n    return n"}])
    );

    editor.edit("calc.py", (2, 28), (2, 28), " if xs else 0");
    editor.save("calc.py");
    editor.shows("calc.py", &[]);
}

#[test]
fn a_late_result_is_moved_or_dropped_and_typing_does_not_wait_for_it() {
    let (release, held) = mpsc::channel::<()>();
    let (held, found) =
        (Mutex::new(held), [finding("calc.py", 2, SUM), finding("calc.py", 5, "xs = xs[1:]")]);
    let model = FakeModel::start(move |call| {
        let _ = held.lock().unwrap().recv();
        sees(call, "jared-review", &found)
    });
    let mut editor = calc().write("b.py", CALC).editor_asking(&model, json!({}));
    for name in ["calc.py", "b.py"] {
        editor.open(name);
        editor.begin(name, 0, "review this file");
    }
    editor.until_called(&model);
    editor.edit("calc.py", (4, 12), (4, 13), "2");
    editor.edit("calc.py", (0, 0), (0, 0), &leak(1));
    editor.save("calc.py");
    editor.shows("calc.py", &[(0, 1)]);
    editor.close("b.py");
    drop(release);
    editor.message();
    editor.message();
    editor.keeps_showing("calc.py", &[(0, 1), (2, 2)]);
    editor.shows("b.py", &[]);
}

#[test]
fn a_terminals_findings_appear_at_no_cost_until_a_later_review_differs() {
    let (model, repo) = (wrong_total(), calc());
    let fingerprint = repo.ask(&model, "").findings()[0]["fingerprint"].clone();
    let mut editor = repo.editor();
    // The same line in `rest` is other code.
    editor.open_as("calc.py", &(code("pad", 4) + CALC));
    assert_eq!(editor.shows("calc.py", &[(5, 2)])[0]["data"]["fingerprint"], fingerprint);
    editor.save_as("calc.py", &CALC.replacen("+ len", "- len", 1));
    editor.keeps_showing("calc.py", &[]);
    editor.save_as("calc.py", CALC);
    editor.shows("calc.py", &[(1, 2)]);
    repo.ask(&quiet(), "--no-cache");
    editor.shows("calc.py", &[]);
}

#[test]
fn my_changes_reach_unopened_files_and_outlast_their_tabs() {
    let caller =
        with(finding("use.py", 2, "print(cost([]))"), json!({"caused_by": "def cost(xs):"}));
    let model = FakeModel::start(move |call| {
        crate::script::says(call, "jared-review", std::slice::from_ref(&caller))
    });
    let repo = Repo::with(&[("use.py", "from calc import cost\nprint(cost([]))\n")]);
    let mut editor =
        repo.write("calc.py", CALC).write("b.py", leak(1)).editor_asking(&model, json!({}));
    editor.open("calc.py");
    editor.edit("calc.py", (0, 0), (0, 0), "\n");
    assert_says(
        &editor.act("calc.py", 0, "review my changes"),
        &["BLOCK", "Unsaved edits were not read: calc.py"],
    );
    let related = &editor.shows("use.py", &[(1, 2)])[0]["relatedInformation"][0]["location"];
    assert_eq!(*related, json!({"uri": repo.uri("calc.py"), "range": span((0, 0), (0, 0))}));

    editor.shows("b.py", &[(0, 1)]);
    editor.open("b.py");
    editor.edit("b.py", (0, 0), (0, 0), "\n");
    editor.close("b.py");
    repo.write("b.py", code("pad", 3) + &leak(1));
    editor.shows("b.py", &[(3, 1)]);
    repo.remove("b.py");
    editor.shows("b.py", &[]);
}

#[test]
fn a_review_over_budget_asks_first_and_a_failure_is_told() {
    let model = quiet();
    let mut editor = calc().editor_asking(&model, json!({"max_cost_usd": 0.0001}));
    editor.holds_back.push("window/showMessageRequest");
    editor.open("calc.py");
    for (choice, verdict) in [(1, "ABORTED"), (0, "APPROVE")] {
        editor.begin("calc.py", 0, "review this file");
        let question = editor.next("window/showMessageRequest");
        assert_says(text(&question["params"]["message"]), &["would cost"]);
        assert_eq!(model.calls().len(), 0);
        editor.send(json!({"id": question["id"], "result": question["params"]["actions"][choice]}));
        assert_says(&editor.message(), &[verdict]);
    }

    let mut keyless = calc().env("SQUAD_PROVIDERS", "anthropic").editor();
    keyless.open("calc.py");
    assert_says(&keyless.act("calc.py", 0, "review this file"), &["ABORTED", "ANTHROPIC_API_KEY"]);
}

#[test]
fn a_models_text_stays_text() {
    let trap = "[run](command:evil) <img src=x> \u{1b}[2J";
    let model = raising(vec![with(
        finding("calc.py", 2, SUM),
        json!({"title": trap, "detail": trap, "fix": "```\n![x](y)"}),
    )]);
    let mut editor =
        calc().write(format!("{trap}.png"), [0, 0, 0]).editor_asking(&model, json!({}));
    editor.open("calc.py");
    assert_says(&editor.act("calc.py", 0, "review my changes"), &["[run] (command:evil)"]);
    assert!(!text(&editor.shows("calc.py", &[(1, 2)])[0]["message"]).contains('\u{1b}'));
    assert_says(
        &editor.hover("calc.py", 1, 5),
        &["\\[run\\](command:evil) \\<img", "````\n```\n![x](y)\n````"],
    );
}

#[test]
fn a_formatter_loses_no_finding_now_or_in_the_next_editor() {
    let (model, repo) = (wrong_total(), calc());
    let mut editor = repo.editor_asking(&model, json!({}));
    editor.open("calc.py");
    editor.act("calc.py", 0, "review this file");
    editor.shows("calc.py", &[(1, 2)]);
    editor
        .save_as("calc.py", &format!("\n{}", CALC.replace("    ", "\t").replace("\n\n", "\n\n\n")));
    editor.keeps_showing("calc.py", &[(2, 2)]);
    let mut next = repo.editor();
    next.open("calc.py");
    assert_eq!(next.shows("calc.py", &[(2, 2)])[0]["range"], span((2, 8), (2, 25)));
    assert_eq!(next.action("calc.py", 2, "apply the fix"), None, "its indent is the old one");
}

#[test]
fn findings_in_unopened_files_follow_the_disk_and_later_reviews() {
    let (model, repo) = (wrong_total(), calc());
    let mut editor = repo.write("b.py", leak(1)).editor_asking(&model, json!({}));
    editor.open("base.py");
    editor.act("base.py", 0, "review my changes");
    editor.shows("calc.py", &[(1, 2)]);
    repo.git("stash -qu");
    editor.shows("b.py", &[]);
    editor.shows("calc.py", &[]);
    repo.git("stash pop -q");
    editor.shows("b.py", &[(0, 1)]);
    editor.shows("calc.py", &[(1, 2)]);
    repo.ask(&quiet(), "--no-cache");
    editor.shows("calc.py", &[]);
}

#[test]
fn asking_twice_pays_once() {
    let model = FakeModel::start(|_| Some(fake_model::Answer::Hang));
    let mut editor = calc().editor_asking(&model, json!({}));
    editor.open("calc.py");
    editor.begin("calc.py", 0, "review this file");
    assert_says(&editor.act("calc.py", 0, "review this file"), &["running already"]);
}
