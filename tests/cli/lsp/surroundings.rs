//! Changes that are made behind the editor's back.

use serde_json::json;

use super::editor::assert_says;
use crate::support::{Repo, leak, text};

const SETTINGS: &str = ".review-squad/config.json";

#[test]
fn commits_and_branches_move_the_base() {
    let repo = Repo::new();
    let mut editor = repo.write("a.py", leak(1)).editor();
    editor.open("a.py");
    repo.git("switch -qc topic");
    repo.commit("On the branch");
    editor.keeps_showing("a.py", &[(0, 1)]);
    repo.git("branch -f main topic");
    editor.shows("a.py", &[(0, 4)]);
}

#[test]
fn a_bad_setting_is_a_diagnostic_on_its_line_and_checks_go_on() {
    let repo = Repo::new();
    let mut editor = repo.write("a.py", leak(1)).editor();
    editor.open("a.py");
    repo.write(SETTINGS, "\u{feff}{\r\n  \"jobs\": 2,\r\n  \"ignroe\": [\"a.py\"]\r\n}");
    assert_says(text(&editor.shows(SETTINGS, &[(2, 1)])[0]["message"]), &["Did you mean `ignore`"]);
    editor.save_as("a.py", &(leak(1) + &leak(2)));
    editor.shows("a.py", &[(0, 1), (1, 1)]);
    assert_says(&editor.act("a.py", 0, "review this file"), &[SETTINGS, "ignroe"]);

    editor.open(SETTINGS);
    editor.save_as(SETTINGS, "{\n\n\n  \"jobs\": }");
    editor.shows(SETTINGS, &[(3, 1)]);
    editor.save_as(SETTINGS, "{\"ignore\": [\"a.py\"]}");
    editor.shows(SETTINGS, &[]);
    editor.shows("a.py", &[]);
}

#[test]
fn settings_that_need_trust_say_so_until_they_have_it() {
    let repo = Repo::new();
    let mut editor =
        repo.settings(&json!({"providers": ["openai"], "review_on_save": true})).editor();
    assert_says(
        text(&editor.shows(SETTINGS, &[(0, 3)])[0]["message"]),
        &["`review_on_save`", "squad-host trust"],
    );
    repo.run("trust");
    editor.shows(SETTINGS, &[]);
}

#[test]
fn the_editors_own_settings_can_change_and_be_wrong() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", &leak(1));
    let mut configure =
        |settings| editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    configure(json!({"squad": {"jobs": "many"}}));
    configure(json!({"another": {"jobs": 1}}));
    assert_says(&editor.message(), &["the editor's settings", "`jobs`"]);
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"squad": {"ignore": ["*.py"]}}}),
    );
    editor.shows("a.py", &[]);
}

#[test]
fn a_teams_rule_counts_once_it_is_right() {
    let (repo, file) = (Repo::new(), ".squad/rules/old.yml");
    let rule =
        "id: old\nlanguage: python\nseverity: error\nmessage: Use new\nrule:\n  pattern: old()\n";
    let mut editor = repo.editor();
    editor.open_as("a.py", "old()\n");
    repo.write(file, rule.replace("python", "cobol"));
    editor.shows(file, &[(1, 1)]);
    repo.write(file, rule);
    editor.shows(file, &[]);
    editor.shows("a.py", &[(0, 2)]);
}
