//! Putting a finding off, and meeting it again.

use super::editor::assert_says;
use crate::backlog::FILE;
use crate::support::{Repo, leak, list, text};

#[test]
fn a_finding_on_the_backlog_is_a_hint_until_it_is_done() {
    let repo = Repo::new();
    let mut editor = repo.write("a.py", format!("a = 1\n{}", leak(1))).editor();
    editor.open("a.py");
    for _ in 0..2 {
        assert_says(&editor.act("a.py", 1, "add "), &[FILE]);
    }
    let items = repo.backlog(&["list"]);
    let [item] = list(&items) else { panic!("{items}") };
    assert_eq!((text(&item["file"]), item["line"].as_u64()), ("a.py", Some(2)));
    let shown = editor.until("a.py", |shown| shown.len() == 2);
    assert_eq!((text(&shown[0]["code"]), shown[0]["severity"].as_u64()), ("backlog", Some(4)));
    assert_says(text(&shown[0]["message"]), &[text(&item["title"]), text(&item["id"])]);

    // Its line is past the end of the file now.
    editor.save_as("a.py", "a = 1");
    editor.shows("a.py", &[(0, 4)]);
    repo.backlog(&["done", text(&item["id"])]);
    editor.shows("a.py", &[]);
}
