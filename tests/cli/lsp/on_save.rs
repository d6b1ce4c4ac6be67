//! Models on save.

use fake_model::{Answer, FakeModel};
use serde_json::json;

use super::editor::{A_WHILE, assert_says};
use super::reviews::raising;
use crate::script::{CALC, SUM, calc, finding, sent};
use crate::support::Repo;

#[test]
fn models_wait_until_they_are_turned_on_and_then_read_only_the_last_of_a_burst() {
    let model = raising(vec![finding("calc.py", 2, SUM)]);
    let mut editor = calc().editor_asking(&model, json!({}));
    editor.open("calc.py");
    editor.save("calc.py");
    editor.listen(A_WHILE);
    assert_eq!(model.calls().len(), 0);

    let settings = json!({"squad": {"providers": ["openai"], "review_on_save": true}});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    for name in ["first", "second", "last"] {
        editor.save_as("calc.py", &format!("{CALC}{name}_draft = 1\n"));
    }
    editor.shows("calc.py", &[(1, 2)]);
    assert_says(&sent(&model, "jared"), &["last_draft"]);
    assert!(!sent(&model, "").contains("second_draft"));
    assert_eq!(editor.take(|it| it["params"]["running"] == 0)["params"]["verdict"], "REVISE");
    assert_eq!(editor.repo.state("review-history.md"), "");
}

#[test]
fn closing_cancels_it() {
    let model = FakeModel::start(|_| Some(Answer::Hang));
    let mut editor = calc().editor_asking(&model, json!({"review_on_save": true}));
    editor.open("calc.py");
    editor.save("calc.py");
    editor.until_called(&model);
    editor.close("calc.py");
    assert_eq!(editor.take(|it| it["params"]["running"] == 0)["params"]["verdict"], json!(null));
}

#[test]
fn the_days_cap_holds_across_editors_and_ends_with_the_day() {
    let reply = json!({"findings": [], "needs": []});
    let model = FakeModel::start(move |_| {
        Some(Answer::Billed { reply: reply.clone(), input_tokens: 5_000_000, output_tokens: 0 })
    });
    let repo = Repo::new();
    let save = |name: &str| {
        let mut editor = repo.editor_asking(&model, json!({"review_on_save": true}));
        editor.open_as(name, CALC);
        editor.save(name);
        editor.take(|it| it["params"]["running"] == 0);
        (model.take_calls().len(), editor)
    };
    assert_ne!(save("a.py").0, 0);
    let (calls, mut editor) = save("b.py");
    assert_eq!(calls, 0);
    assert_says(&editor.message(), &["today's $1.00", "daily_cost_usd"]);
    repo.write(
        "../.local/share/squad-host/spent-on-save.json",
        r#"{"date":"2020-01-01","usd":9,"unpriced_tokens":0}"#,
    );
    assert_ne!(save("c.py").0, 0);
}

#[test]
fn a_file_that_is_ignored_or_in_no_project_is_not_sent() {
    let (model, repo) = (raising(Vec::new()), Repo::new());
    let mut editor = repo.editor_asking(&model, json!({"review_on_save": true}));
    let own = repo.home().join("own.py").to_string_lossy().into_owned();
    for name in ["d/a.py", &own] {
        repo.write(name, CALC);
        editor.open(name);
    }
    repo.write("d/.gitignore", "a.py\n");
    editor.save("d/a.py");
    editor.save(&own);
    editor.listen(A_WHILE);
    assert_eq!(model.calls().len(), 0);
}

#[test]
fn a_review_that_hangs_holds_only_its_share() {
    let (hanging, model, repo) =
        (FakeModel::start(|_| Some(Answer::Hang)), raising(Vec::new()), calc());
    let mut editors = [&hanging, &model].map(|model| {
        let mut editor = repo.editor_asking(model, json!({"review_on_save": true}));
        editor.open("calc.py");
        editor.save("calc.py");
        editor.until_called(model);
        editor
    });
    assert_eq!(editors[1].take(|it| it["params"]["running"] == 0)["params"]["verdict"], "APPROVE");
}
