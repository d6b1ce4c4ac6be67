//! The offline reviewers on open and on save.

use serde_json::json;

use super::editor::{A_WHILE, assert_says, span};
use crate::support::{Repo, code, leak, text, token};

/// With a rule that has a fix.
fn renaming() -> Repo {
    let rule = "id: old\nlanguage: python\nseverity: error\nmessage: Use new\nrule: {pattern: old($A)}\nfix: new($A)";
    Repo::with(&[(".squad/rules/old.yml", rule)])
}

#[test]
fn changed_lines_come_first_and_untouched_ones_follow_as_hints() {
    let repo = Repo::with(&[("a.py", &leak(1))]);
    repo.git("switch -qc topic");
    repo.write("a.py", leak(1) + &leak(2)).commit("On the branch");
    let mut editor = repo.editor();
    editor.open("a.py");
    let shown = editor.shows("a.py", &[(0, 4), (1, 1)]);
    let review = repo.review("");
    assert_eq!(
        shown[0]["data"],
        json!({"fingerprint": review.findings()[0]["fingerprint"], "reviewer": "secrets"})
    );
    assert_eq!(
        (&shown[0]["source"], &shown[0]["code"]),
        (&json!("squad"), &json!("hardcoded-secret"))
    );
    assert!(!(json!(shown).to_string() + &editor.hover("a.py", 1, 10)).contains(&token(2)));

    editor.save("a.py");
    editor.keeps_showing("a.py", &[(0, 4), (1, 1)]);
}

#[test]
fn a_finding_moves_with_edits_and_goes_with_its_code() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", &leak(1));
    editor.edit("a.py", (0, 0), (0, 0), "key = 1\n\n");
    editor.edit("a.py", (2, 0), (2, 3), "😀");
    assert_eq!(editor.until("a.py", |all| all[0]["range"] == span((2, 6), (2, 46))).len(), 1);
    editor.change("a.py", json!({"text": code("pad", 5) + &leak(1).replace("key", "😀")}));
    editor.shows("a.py", &[(5, 1)]);
    editor.edit("a.py", (5, 20), (5, 21), "");
    editor.shows("a.py", &[]);
}

#[test]
fn a_finding_that_is_mended_from_elsewhere_does_not_linger_as_a_hint() {
    let query = "def f(db, n):\n    q = f\"SELECT a FROM b WHERE c = '{n}'\"\n    db.execute(q)\n";
    let mut editor = Repo::new().write("a.py", query).editor();
    editor.open("a.py");
    editor.keeps_showing("a.py", &[(1, 2)]);
    editor.heard.clear();
    editor.save_as("a.py", &query.replace("db.execute", "print"));
    editor.keeps_showing("a.py", &[]);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_finding_and_a_fix_that_fits() {
    let clean = "def f(x):\n    return '😀', old('é')\n";
    let mut fingerprints = Vec::new();
    for saved in
        [clean.to_owned(), clean.replace('\n', "\r\n"), format!("\u{feff}{}", clean.trim_end())]
    {
        for (encoding, columns) in [("utf-16", (17, 25)), ("utf-8", (19, 28))] {
            let capabilities = json!({"general": {"positionEncodings": [encoding]}});
            let mut editor = renaming().editor_with(json!({"capabilities": capabilities}));
            assert_eq!(editor.server["capabilities"]["positionEncoding"], encoding);
            let shown = editor.open_as("a.py", &saved);
            assert_eq!(shown[0]["range"], span((1, columns.0), (1, columns.1)));
            let fix = editor.action("a.py", 1, "apply the fix").unwrap();
            let edit = json!([{"range": span((1, 0), (1, columns.1)), "newText": "    return '😀', new('é')"}]);
            assert_eq!(fix["edit"]["changes"][editor.repo.uri("a.py")], edit);
            fingerprints.push(shown[0]["data"].clone());
        }
    }
    fingerprints.dedup();
    assert_eq!(fingerprints.len(), 1);
}

#[test]
fn a_fix_is_withdrawn_once_its_line_is_edited() {
    let mut editor = renaming().editor();
    editor.open_as("a.py", "y = old(x)\n");
    editor.edit("a.py", (0, 0), (0, 0), "\n");
    let fix = editor.action("a.py", 1, "apply the fix").unwrap();
    assert_eq!(fix["edit"]["documentChanges"][0]["textDocument"]["version"], 1);
    editor.edit("a.py", (1, 0), (1, 1), "z");
    assert_eq!(editor.action("a.py", 1, "apply the fix"), None);
    editor.shows("a.py", &[(1, 2)]);
}

#[test]
fn ignored_files_are_left_alone_and_a_renamed_one_keeps_its_base() {
    let old = code("pad", 20) + &leak(1);
    let repo = Repo::with(&[(".gitignore", ".env\n"), ("old.py", &old)]);
    repo.settings(&json!({"ignore": ["fixtures/"]}));
    repo.remove("old.py").write("new.py", old + &leak(2));
    let mut editor = repo.editor();
    for name in [".env", "fixtures/a.py", ".git/COMMIT_EDITMSG"] {
        repo.write(name, leak(3));
        assert_eq!(editor.open(name), [""; 0], "{name}");
    }
    editor.open("new.py");
    editor.shows("new.py", &[(20, 4), (21, 1)]);
}

#[test]
fn a_file_past_the_limit_says_that_it_was_not_checked() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", &format!("a = '{}'\n", "x".repeat(1 << 20)));
    assert_says(
        text(&editor.shows("a.py", &[(0, 2)])[0]["message"]),
        &["not fully checked", "1 MiB"],
    );
}

#[test]
fn nothing_arrives_after_a_close() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.py", &leak(1));
    editor.save_as("a.py", &(code("pad", 3000) + &leak(2)));
    editor.close("a.py");
    editor.listen(A_WHILE);
    editor.keeps_showing("a.py", &[]);
}

#[test]
fn an_undo_or_a_reload_is_checked_though_no_save_follows() {
    let repo = Repo::new();
    let mut editor = repo.write("a.py", leak(1)).editor();
    editor.open("a.py");
    editor.edit("a.py", (0, 20), (0, 20), "-");
    editor.keeps_showing("a.py", &[]);
    editor.edit("a.py", (0, 20), (0, 21), "");
    editor.shows("a.py", &[(0, 1)]);
    repo.write("a.py", leak(1) + &leak(2));
    editor.change("a.py", json!({"text": leak(1) + &leak(2)}));
    editor.shows("a.py", &[(0, 1), (1, 1)]);
}

#[test]
fn findings_past_the_limit_are_counted() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.txt", &(0..1002).map(leak).collect::<String>());
    let shown = editor.until("a.txt", |all| all[0]["code"] == "not-reviewed");
    assert_says(text(&shown[0]["message"]), &["1000 of its 1002"]);
}
