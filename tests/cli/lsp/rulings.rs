//! Overturning, reinstating, and what the record says of a reviewer.

use fake_model::FakeModel;
use serde_json::json;

use super::editor::assert_says;
use super::reviews::raising;
use crate::script::{SUM, calc, finding, overturns, sees};
use crate::support::{Repo, leak, text, token};

#[test]
fn an_overturn_holds_everywhere_and_is_taken_back_from_its_line() {
    let repo = Repo::new();
    let mut editor = repo.write("a.py", leak(1)).editor();
    editor.open("a.py");
    let mut command = editor.action("a.py", 0, "overturn").unwrap()["command"].take();
    command["arguments"][0]["reason"] = format!("{} is made up", token(1)).into();
    editor.request("workspace/executeCommand", command);
    assert_says(&editor.message(), &["overturned", "Commit .squad/overturned/"]);
    editor.shows("a.py", &[]);
    assert_eq!(editor.hover("a.py", 0, 10), "");
    let review = repo.review("");
    assert_eq!(
        review.json["overturned_findings"][0]["reason"],
        format!("{} is made up", "*".repeat(40))
    );
    assert_eq!((review.run.code, repo.events("finding-overturned").len()), (0, 1));

    let mut editor = repo.editor();
    assert_eq!(editor.open("a.py"), [""; 0]);
    assert_says(&editor.act("a.py", 0, "reinstate"), &["reinstated"]);
    editor.shows("a.py", &[(0, 1)]);
    assert_eq!((repo.review("").run.code, repo.events("finding-reinstated").len()), (1, 1));

    editor.act("a.py", 0, "review this range");
    assert_eq!(repo.run("overturn B1 --reason fake").code, 0);
    editor.shows("a.py", &[]);
}

#[test]
fn what_nando_overturned_is_a_hint_until_it_is_reinstated() {
    let model = FakeModel::start(|call| {
        sees(call, "jared-review", &[finding("calc.py", 2, SUM)]).or(overturns(call))
    });
    let repo = calc();
    let mut editor = repo.editor_asking(&model, json!({}));
    editor.open("calc.py");
    assert_says(
        &editor.act("calc.py", 0, "review this file"),
        &["Nothing found", "1 other finding overturned"],
    );
    assert_says(
        text(&editor.shows("calc.py", &[(1, 4)])[0]["message"]),
        &["Nando", "Never empty."],
    );
    editor.act("calc.py", 1, "reinstate");
    editor.shows("calc.py", &[(1, 2)]);
    assert_eq!(repo.ask(&model, "").outcome(), ("REVISE", 1));
}

#[test]
fn an_overturn_after_a_rename_matches_what_the_command_line_sees() {
    let (model, repo) = (raising(vec![finding("calc.py", 2, SUM)]), calc());
    let mut editor = repo.editor_asking(&model, json!({}));
    editor.open("calc.py");
    editor.act("calc.py", 0, "review this file");
    let before = editor.shows("calc.py", &[(1, 2)]);
    editor.save_as("calc.py", &crate::script::CALC.replace("cost", "price"));
    editor.until("calc.py", |all| all[0]["data"] != before[0]["data"]);
    editor.act("calc.py", 1, "overturn");
    assert_eq!(repo.ask(&model, "").outcome(), ("APPROVE", 0));
}

#[test]
fn three_overturns_are_told_on_the_finding_and_on_the_prompt() {
    let lines = ["a = f(1)", "b = f(2)", "c = f(3)", "d = f(4)"];
    let model =
        raising(lines.iter().zip(1..).map(|(code, line)| finding("a.py", line, code)).collect());
    let (repo, prompt) = (Repo::new(), ".squad/agents/jared-review.md");
    let mut editor = repo
        .write("a.py", lines.join("\n"))
        .write(prompt, "---\ncanonical: none\n---\nBe Jared.")
        .editor_asking(&model, json!({}));
    editor.open("a.py");
    editor.open(prompt);
    editor.open_as(".squad/agents/pm-cory-review.md", "Be Cory.");
    editor.act("a.py", 0, "review this file");
    for line in 0..3 {
        assert!(
            !text(&editor.until("a.py", |all| all.len() == 4 - line)[0]["message"])
                .contains("overturned")
        );
        editor.act("a.py", line as u32, "overturn");
    }
    let last = editor.shows("a.py", &[(3, 2)]).remove(0);
    assert_says(text(&last["message"]), &["jared was overturned 3 times on logic-error"]);
    assert_eq!(last["relatedInformation"].as_array().unwrap().len(), 3);
    assert_says(&editor.hover("a.py", 3, 1), &["3 of 4 findings overturned"]);

    editor.shows(prompt, &[(0, 2)]);
    let action = editor.action(prompt, 0, "add a gate for logic-error").unwrap();
    let edit = &action["edit"]["documentChanges"][0]["edits"][0];
    assert_says(
        text(&edit["newText"]),
        &["\n\n## Gate: logic-error\n", "- Wrong total, on `b = f(2)`"],
    );
    editor.change(prompt, json!({"range": edit["range"], "text": edit["newText"]}));
    editor.save(prompt);
    editor.shows(prompt, &[]);
    editor.shows(".squad/agents/pm-cory-review.md", &[]);
}

#[test]
fn an_overturn_before_a_save_is_of_the_text_that_will_be_saved() {
    let (repo, body) = (Repo::new(), format!("def old():\n    {}", leak(1)));
    let mut editor = repo.write("a.py", &body).editor();
    editor.open("a.py");
    editor.edit("a.py", (0, 4), (0, 7), "new");
    editor.act("a.py", 1, "overturn");
    editor.shows("a.py", &[]);
    assert_eq!(repo.write("a.py", body.replace("old()", "new()")).review("").run.code, 0);
}

#[test]
fn a_comment_overturns_too() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", &leak(1));
    editor.edit("a.py", (0, 0), (0, 0), "# squad-ignore: hardcoded-secret It is made up\n");
    editor.save("a.py");
    editor.shows("a.py", &[]);
    assert_says(&editor.act("a.py", 1, "reinstate"), &["delete its `squad-ignore` comment"]);
}
