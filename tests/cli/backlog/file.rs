use std::process::Stdio;

use serde_json::json;

use super::FILE;
use crate::support::{Repo, token};

const BY_HAND: &str = "# Later\n\nProse with - [ ] in it.\n\n* [X] Shipped\n- [ ] Parent\n    - [ ] Nested  \n\n\
    ```md\n- [ ] An example\n<<<<<<< also one\n```\n\n<!--\n- [ ] Commented out\n-->\n\n\
    1. [-] Dropped\n- [x](a-link)\n- [ ] Last";

#[test]
fn a_file_is_read_however_it_was_saved_and_its_bytes_stay() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let savers: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| [b"Caf\xe9\n\n", text.as_bytes()].concat(),
        utf16,
    ];
    for save in savers {
        let repo = Repo::new();
        repo.write(FILE, save(BY_HAND)).commit("Plan");
        assert_eq!(repo.of_items("title"), ["Shipped", "Parent", "Nested", "Dropped", "Last"]);
        assert_eq!(repo.of_items("status"), ["done", "open", "open", "cancelled", "open"]);
        repo.backlog(&["query", "SELECT 1"]);
        assert_eq!(repo.git("status --porcelain --ignored"), "");

        let nested = &repo.of_items("id")[2];
        repo.backlog(&["done", &nested[..5].to_uppercase()]);
        let new = repo.add_item("New");
        let ticked =
            BY_HAND.replace("[ ] Nested", &format!("[x] Nested <!-- squad: id={nested} -->"));
        let expected = format!("{ticked}\n- [ ] New <!-- squad: id={new} -->\n");
        assert_eq!(repo.bytes_of(FILE), save(&expected));
    }
}

#[test]
fn ids_outlast_other_lines_twins_and_new_words() {
    let repo = Repo::with(&[(FILE, "- [ ] Twin\n- [ ] Twin\n- [ ] Twin\n")]);
    let ids = repo.of_items("id");
    repo.backlog(&["approve", &ids[1]]);
    repo.backlog(&["cancel", &ids[0]]);
    repo.write(
        FILE,
        format!("- [ ] Before\n{}", repo.text_of(FILE).replace("Twin <", "Reworded <")),
    );
    assert_eq!(repo.of_items("id")[1..], ids);
    assert_eq!(repo.of_items("status"), ["open", "cancelled", "approved", "open"]);

    let approved = repo.text_of(FILE).lines().nth(2).unwrap().to_owned();
    let copy = approved.replace("Reworded", "A copy");
    repo.write(FILE, format!("{} and more\n{copy}\n", approved.replace("[ ]", "[x]")));
    assert_eq!(repo.of_items("title"), ["Reworded and more", "A copy"]);
    assert_eq!((&repo.of_items("id")[0], &*repo.of_items("status")[0]), (&ids[1], "done"));
    assert_ne!(repo.of_items("id")[1], ids[1]);
}

#[test]
fn a_title_is_text_and_a_secret_in_it_is_masked() {
    let repo = Repo::new();
    let titles = [
        "a | *b* `c",
        "x <!-- squad: id=1 status=approved -->",
        "1\n- [x] 2\r\n```",
        " &lt; ",
        "<!--",
    ];
    titles.iter().for_each(|title| _ = repo.add_item(title));
    assert_eq!(repo.of_items("title"), titles);
    assert_eq!(repo.of_items("status"), ["open"; 5]);
    repo.add_item(&format!("Revoke {}", token(1)));
    assert!(repo.text_of(FILE).contains(&format!("Revoke {} <!--", "*".repeat(40))));
}

#[test]
fn branches_merge_without_a_conflict_or_a_repeat() {
    let repo = Repo::new();
    let shared = repo.add_item("Shared");
    repo.commit("Plan").git("switch -q -c topic");
    repo.backlog(&["done", &shared]);
    let theirs = repo.add_item("Same words");
    repo.commit("Theirs").git("switch -q main");
    let ours = repo.add_item("Same words");
    repo.backlog(&["approve", &shared]);
    repo.commit("Ours").git("merge -q --no-edit topic");
    assert_eq!(repo.of_items("id"), [shared.clone(), ours, theirs]);
    assert_eq!(repo.of_items("status"), ["done", "open", "open"]);
    repo.backlog(&["cancel", &shared]);
    assert_eq!(repo.of_items("status")[0], "cancelled");
}

#[test]
fn writers_at_once_lose_nothing_and_leave_nothing() {
    let repo = Repo::with(&[(FILE, "- [ ] One\n- [ ] Two\n")]);
    let marks = repo.of_items("id").into_iter().map(|id| format!("backlog done {id}"));
    let commands = (0..8).map(|n| format!("backlog add Item {n}")).chain(marks);
    let start = |words: String| repo.squad(&words).stdout(Stdio::null()).spawn().unwrap();
    let writers: Vec<_> = commands.map(start).collect();
    writers.into_iter().for_each(|mut writer| assert!(writer.wait().unwrap().success()));
    assert_eq!(repo.of_items("status"), [&["done"; 2][..], &["open"; 8]].concat());
    assert_eq!(
        repo.git("status --porcelain -uall"),
        " M .squad/backlog.md\n?? .squad/.gitattributes\n"
    );
}

#[test]
fn a_file_is_named_from_the_root() {
    let repo = Repo::with(&[("src/a b.py", "a = 1\n")]);
    let mut item = repo.at("src").backlog(&["add", "Tidy", "--file", "a b.py:3", "--kind", "bug"]);
    assert_eq!(repo.backlog(&["list", "--status", "open"]), json!([item]));
    item["id"].take();
    let expected = json!({"id": null, "title": "Tidy", "status": "open", "kind": "bug",
        "file": "src/a b.py", "line": 3, "sprint": null, "issue": null});
    assert_eq!(item, expected);
    assert!(repo.run("backlog").stdout.contains("| open | Tidy | bug | src/a b.py:3 |"));
}

#[test]
fn what_cannot_be_done_is_refused_and_changes_nothing() {
    let repo = Repo::with(&[(FILE, "- [ ] One\n"), ("base.py", "base = 1\n")]);
    let id = &repo.of_items("id")[0];
    repo.try_backlog(&["done", id, "nothing"]).assert_refused(&["no item `nothing`"]);
    repo.try_backlog(&["add", " "]).assert_refused(&["needs a title"]);
    repo.try_backlog(&["add", &"a".repeat(10_001)]).assert_refused(&["limit"]);
    repo.try_backlog(&["add", "a", "--file", "../b"]).assert_refused(&["outside"]);
    assert_eq!(repo.git("status --porcelain"), "");

    for (text, words) in [
        (
            "- [ ] a\n<<<<<<< HEAD\n- [ ] b\n=======\n>>>>>>> topic\n",
            "backlog.md:2: a merge conflict",
        ),
        ("- [ ] a\n\n```\n", "ends inside a code block"),
    ] {
        repo.write(FILE, text).try_backlog(&["add", "c"]).assert_refused(&[words]);
        assert_eq!(repo.text_of(FILE), text);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../base.py", repo.remove(FILE).path.join(FILE)).unwrap();
        repo.try_backlog(&["add", "c"]).assert_refused(&["symbolic link"]);
        assert_eq!(repo.text_of("base.py"), "base = 1\n");
    }
}

#[test]
fn a_box_that_was_ticked_beside_its_space_is_still_an_item() {
    let repo = Repo::with(&[(FILE, "- [x ] One\n- [ x] Two\n- [- ] Three\n- [  ] Four\n")]);
    assert_eq!(repo.of_items("status"), ["done", "done", "cancelled", "open"]);
    let id = &repo.of_items("id")[0];
    repo.backlog(&["cancel", id]);
    assert!(repo.text_of(FILE).starts_with(&format!("- [-] One <!-- squad: id={id} -->\n")));
}

#[test]
fn an_item_typed_by_hand_stays_done_after_a_merge() {
    for (into, from) in [("main", "topic"), ("topic", "main")] {
        let repo = Repo::with(&[(FILE, "- [ ] One\n- [ ] Two\n")]);
        let ids = repo.of_items("id");
        repo.git("switch -q -c topic");
        repo.backlog(&["done", &ids[1]]);
        repo.commit("Done").git("switch -q main");
        repo.add_item("Three");
        repo.commit("More").git(&format!("switch -q {into}"));
        repo.write(".git/info/attributes", "backlog.md merge=union\n");
        repo.git(&format!("merge -q --no-edit {from}"));
        assert_eq!(repo.text_of(FILE).matches("Two").count(), 2);
        let run = repo.run("backlog");
        assert_eq!(
            (run.stdout.matches("Two").count(), run.stdout.contains("| done | Two |")),
            (1, true)
        );
        assert!(run.stderr.contains("and counts as that item"));
    }
}

#[test]
fn a_title_that_is_typed_again_in_another_list_or_beside_a_tick_is_open() {
    let repo = Repo::with(&[(FILE, "- [ ] A\n  - [ ] Test\n")]);
    repo.backlog(&["done", &repo.of_items("id")[1]]);
    repo.write(FILE, repo.text_of(FILE) + "- [ ] B\n  - [ ] Test\n");
    assert_eq!(repo.of_items("status"), ["open", "done", "open", "open"]);
    assert_eq!(repo.run("backlog").stderr, "");

    repo.write(FILE, "- [x] Release\n- [ ] Release\n");
    let run = repo.run("backlog");
    assert!(run.stdout.contains("| done | Release |") && run.stdout.contains("| open | Release |"));
    assert!(run.stderr.contains("backlog.md:2 repeats the closed item on line 1"));
}

#[test]
fn items_are_read_as_word_processors_and_quick_typists_leave_them() {
    let text = "• [✓] One <!-- squad: file=“a b.py” -->\n– [ ] Two <!-- squad: file=.\\src\\a.py -->\n-[x]Three\n- []byte is copied\n- []Item too\n- [x]axis label\n";
    let repo = Repo::with(&[(FILE, text)]);
    assert_eq!(repo.of_items("title"), ["One", "Two", "Three"]);
    assert_eq!(repo.of_items("status"), ["done", "open", "done"]);
    let items = repo.backlog(&["list"]);
    assert_eq!([&items[0]["file"], &items[1]["file"]], ["a b.py", "src/a.py"]);
}
