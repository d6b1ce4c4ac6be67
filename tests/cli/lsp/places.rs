//! URIs, folders and repositories.

use serde_json::json;

use super::editor::assert_says;
use crate::support::{Repo, leak};

#[test]
fn a_buffer_outside_git_is_all_new() {
    let folder = Repo::folder();
    let mut editor = folder.editor_with(json!({"rootUri": null}));
    for name in [
        "a.py",
        "untitled:Untitled-1",
        "file:///c%3A/Users/me/a%20b.py",
        "file://server/share/a.py",
    ] {
        editor.open_as(name, &(leak(1) + "y = x is 'a'\n"));
        editor.shows(name, &[(0, 1), (1, 2)]);
        assert_says(&editor.act(name, 1, "review this range"), &["REVISE"]);
    }
    assert_eq!(editor.action("a.py", 0, "overturn"), None);
    assert_eq!(folder.path.read_dir().unwrap().count(), 0, "nothing is recorded");
}

#[test]
fn git_init_is_noticed() {
    let folder = Repo::folder();
    let mut editor = folder.write("a.py", leak(1)).editor();
    editor.open("a.py");
    folder.git("init -q");
    folder.commit("Start");
    editor.shows("a.py", &[(0, 4)]);
}

#[test]
fn each_file_is_held_to_its_own_repository() {
    let outer = Repo::with(&[("a b/é.py", &leak(1))]);
    let (inner, other) =
        (outer.at("inner"), outer.at(&outer.home().join("other").to_string_lossy()));
    for repo in [&inner, &other] {
        repo.write("a.py", leak(1)).git("init -q");
        repo.commit("Start").write("b.py", leak(2));
    }
    let folder = |repo: &Repo| json!({"uri": repo.uri(""), "name": "x"});

    let mut editor = outer.editor_with(json!({"workspaceFolders": [folder(&outer)]}));
    for name in ["a b/é.py", "inner/a.py", &other.uri("a.py")] {
        editor.open_as(name, &leak(1));
        editor.shows(name, &[(0, 4)]);
    }
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [folder(&other)], "removed": []}}),
    );
    editor.ask("workspace/executeCommand", json!({"command": "squad.reviewChanges"}));
    assert_says(
        &editor.message(),
        &["BLOCK (offline only) for the uncommitted work of other", "of shop"],
    );
    editor.shows(&other.uri("b.py"), &[(0, 1)]);
}

#[cfg(unix)]
#[test]
fn a_root_behind_a_link_keeps_the_clients_spelling() {
    let repo = Repo::with(&[("a.py", &leak(1))]);
    let linked = repo.at(&repo.home().join("link").to_string_lossy());
    std::os::unix::fs::symlink(&repo.path, &linked.path).unwrap();
    let mut editor = linked.write("b+c.py", leak(2)).editor();
    editor.open("a.py");
    editor.shows("a.py", &[(0, 4)]);
    editor.act("a.py", 0, "review my changes");
    editor.shows("b+c.py", &[(0, 1)]);

    let respelled = linked.uri("b+c.py").replace('+', "%2B");
    assert_eq!(editor.open_as(&respelled, &leak(2)).len(), 1);
    editor.shows("b+c.py", &[]);
}
