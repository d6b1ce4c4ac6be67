//! Drift, on an open agent.

use serde_json::{Value, json};

use super::editor::{Editor, assert_says};
use crate::drift::{AGENT, FIXED, REFERENCE, STALE, stale};
use crate::support::{list, text};

/// As a client does: from the last edit to the first. The text before each is ASCII.
fn applied(action: &Value, before: &str) -> String {
    let offset = |at: &Value| {
        let number = |key: &str| at[key].as_u64().unwrap() as usize;
        let lines = before.split_inclusive('\n').take(number("line"));
        lines.map(str::len).sum::<usize>() + number("character")
    };
    let mut after = before.to_owned();
    for edit in list(&action["edit"]["documentChanges"][0]["edits"]).iter().rev() {
        let bytes = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        after.replace_range(bytes, text(&edit["newText"]));
    }
    after
}

fn open(buffer: &str) -> Editor {
    let mut editor = stale().editor();
    editor.open_as(AGENT, buffer);
    editor
}

#[test]
fn an_action_copies_one_section_or_all_into_the_buffer() {
    let unsaved = format!("\n{STALE}").replace('\n', "\r\n");
    let mut editor = open(&unsaved);
    let shown = editor.shows(AGENT, &[(0, 2), (10, 2)]);
    assert_says(text(&shown[0]["message"]), &["\"B\" has drifted", REFERENCE, "0%"]);

    let one = applied(&editor.action(AGENT, 10, "copy \"B\"").unwrap(), &unsaved);
    assert_eq!(one, unsaved.replace("old", "\r\nnew é"));
    let all = applied(&editor.action(AGENT, 0, "copy all 2").unwrap(), &unsaved);
    assert_eq!(all, format!("\n{FIXED}").replace('\n', "\r\n"));
    editor.change(AGENT, json!({"text": all}));
    assert_eq!(editor.action(AGENT, 0, "copy"), None);
    editor.shows(AGENT, &[]);
}

#[test]
fn it_follows_typing_and_the_reference_until_the_file_is_closed() {
    let mut editor = open(FIXED);
    editor.edit(AGENT, (11, 0), (11, 3), "other");
    editor.shows(AGENT, &[(9, 2)]);
    editor.repo.write(REFERENCE, "## C\nc\n## D\nd\n");
    editor.shows(AGENT, &[(0, 2)]);
    editor.close(AGENT);
    editor.shows(AGENT, &[]);
}

#[test]
fn the_editor_and_the_commands_share_the_threshold() {
    let mut editor = open(STALE);
    editor.shows(AGENT, &[(0, 2), (9, 2)]);
    editor.repo.settings(&json!({"drift_threshold": 80}));
    editor.shows(AGENT, &[(0, 2), (3, 2), (9, 2)]);
    let json = |words| editor.repo.run(words).into_review().json;
    assert_eq!(json("drift --json")["threshold"], 80);
    assert_eq!(json("drift --json --threshold 5")["threshold"], 5);
    assert_eq!(json("report --json")["drift"]["threshold"], 80);
}
