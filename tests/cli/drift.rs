//! `squad-host drift`: finding the files, and writing them. The plugin's crate tests the comparison.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Repo, list, text};

pub const AGENT: &str = "agents/jared-review.md";
pub const REFERENCE: &str = "agents/_shared/jared-rules.md";
pub const RULES: &str = "# Rules\n\n## A\n\n1\n2\n3\n\n## B\n\nnew é\n\n## C\n\nc\n";
pub const STALE: &str = "---\nabout: Use it when: asked\n---\n## a ##\n1\n2\n3\n4\n\n## B\nold";
pub const FIXED: &str =
    "---\nabout: Use it when: asked\n---\n## a ##\n1\n2\n3\n4\n\n## B\n\nnew é\n\n## C\n\nc";

pub fn stale() -> Repo {
    Repo::with(&[(AGENT, STALE), (REFERENCE, RULES)])
}

fn drift(repo: &Repo, words: &str) -> (i32, Value) {
    let done = repo.run(&format!("drift --json {words}")).into_review();
    (done.run.code, done.json)
}

fn statuses(drift: &Value) -> Vec<String> {
    let sections = list(&drift["per_agent"][0]["sections"]).iter();
    sections.map(|it| format!("{} {}", text(&it["status"]), it["similarity"])).collect()
}

fn read(repo: &Repo, name: &str) -> Vec<u8> {
    fs::read(repo.path.join(name)).unwrap()
}

#[test]
fn it_says_what_to_copy_from_where_to_where() {
    let repo = stale();
    let (code, found) = drift(&repo.at("agents/_shared"), "");
    assert_eq!((code, &found["per_agent"][0]["drift_score"]), (1, &json!(1.67)));
    assert_eq!(statuses(&found), ["MODIFIED 75", "DRIFTED 0", "MISSING 0"]);
    assert_eq!(
        found["per_agent"][0]["sections"][1]["fix"],
        format!("Copy \"## B\" from {REFERENCE}:9 to {AGENT}, over lines 10-11")
    );
    assert_eq!(statuses(&drift(&repo, "--threshold 76").1)[0], "DRIFTED 75");
    let (page, row) =
        (repo.run("drift").stdout, format!("`{REFERENCE}:13` | `{AGENT}`, after line 11"));
    assert!(page.contains(&row), "{page}");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn a_fix_keeps_the_way_that_the_file_was_saved() {
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}\n").replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (turn, saved) in ways.iter().enumerate() {
        let repo = Repo::unborn();
        repo.write(AGENT, saved(STALE)).write(REFERENCE, ways[(turn + 1) % 3](RULES));
        let first = repo.commit("Start").run("drift --fix");
        assert!(first.code == 0 && first.stdout.contains("\n+new é\n"), "{}", first.stdout);
        assert_eq!(drift(&repo, "--fix").1["fixed"], json!([]));
        assert_eq!(read(&repo, AGENT), saved(FIXED));
        assert_eq!(repo.git("status --porcelain"), format!(" M {AGENT}\n"));
    }
}

#[test]
fn what_git_could_not_restore_is_backed_up() {
    let (edited, untracked, outside) = (stale(), Repo::new(), Repo::folder());
    edited.git(&format!("update-index --assume-unchanged {AGENT}"));
    for repo in [edited, untracked, outside] {
        for (own, backup) in [("Mine", "bak"), ("Also mine", "2.bak")] {
            let (own, backup) = (format!("{STALE}\n{own}"), format!("{AGENT}.{backup}"));
            let (_, done) = drift(repo.write(AGENT, &own).write(REFERENCE, RULES), "--fix");
            assert_eq!(done["fixed"][0]["backup"], backup);
            assert_eq!((read(&repo, &backup), read(&repo, AGENT)), (own.into(), FIXED.into()));
        }
    }
}

#[test]
fn a_file_that_cannot_be_fixed_holds_up_no_other() {
    let repo = stale();
    let broken: [(&[u8], &str); 6] = [
        (b"caf\xe9\n", "encoding is not known"),
        (b"## B\rold\r", "carriage return"),
        (b"## B\n```\n", "never closed"),
        (b"#\0#\0", "not text"),
        (b"---\ncanonical: gone\n---\n", "no reference named `gone`"),
        (&[b'x'; (1 << 20) + 1], "larger than"),
    ];
    for (bytes, cause) in broken {
        let (code, done) =
            drift(repo.write(AGENT, STALE).write("agents/jared-audit.md", bytes), "--fix");
        assert!(code == 1 && text(&done["problems"][0]["message"]).contains(cause), "{done}");
        assert!(
            read(&repo, "agents/jared-audit.md") == bytes && read(&repo, AGENT) == FIXED.as_bytes()
        );
    }
}

#[test]
fn folders_of_other_things_are_passed_over() {
    let repo = Repo::with(&[("agents/bot.py", ""), ("agents/_shared/notes.md", "## Notes\n")]);
    let claude = repo.at("../.claude");
    claude.write("agents/translator.md", "---\ncanonical: https://example.com\n---\n");
    let (code, found) = drift(&repo, "--threshold 100");
    assert_eq!(
        (code, &found["agents_folder"], list(&found["notices"]).len()),
        (0, &Value::Null, 2)
    );
    assert_eq!(list(&found["per_agent"]).len(), 5);
    assert!(repo.run("drift").stdout.starts_with("No agent of your own was compared"));

    claude.remove("agents/translator.md").write(AGENT, STALE).write(REFERENCE, RULES);
    let (code, found) = drift(&repo, "");
    assert_eq!((code, text(&found["agents_folder"])), (1, "~/.claude/agents"));
}

#[test]
fn an_override_is_compared_with_the_built_in_reference_unless_there_is_another() {
    let repo = Repo::with(&[(&format!(".squad/{AGENT}"), STALE)]);
    let (code, found) = drift(&repo, "");
    assert_eq!(
        (code, text(&found["per_agent"][0]["canonical"])),
        (1, "jared-security-intelligence")
    );
    assert_eq!(drift(&repo, "--fix").0, 0);
    let (_, found) = drift(repo.write(format!(".squad/{REFERENCE}"), RULES), "");
    assert_eq!(found["per_agent"][0]["canonical"], "jared-rules");
}

#[test]
fn filters_narrow_the_fix_and_refuse_what_is_unknown() {
    let repo = stale();
    repo.write("agents/nando-review.md", STALE).write("agents/_shared/nando-rules.md", RULES);
    repo.write("agents/emily.md", "Hello").commit("More");
    assert_eq!(drift(&repo, "--canonical JARED-rules --fix").0, 0);
    assert_eq!(drift(&repo, &format!("--agent {AGENT}")).0, 0);
    assert_eq!(drift(&repo, "--agent nando-review").0, 1);
    for (words, cause) in [
        ("--agent jarod", "only emily, jared-review, nando-review"),
        ("--canonical rules", "no reference `rules`"),
        ("--agent emily", "belongs to no reference"),
        ("--agent jared-review --canonical nando-rules", "belongs to `nando-rules`"),
        ("--agents nowhere", "nowhere is not a folder"),
        ("--agents .", "no reference in `_shared/`"),
        ("--threshold 101", "101"),
    ] {
        repo.run(&format!("drift {words}")).assert_refused(&[cause]);
    }
}

#[test]
fn the_plugin_can_be_replaced() {
    let repo = stale();
    repo.run(&format!("plugin add {}/plugins/dist/drift.wasm --name own", crate::support::PROJECT));
    assert!(
        repo.run("plugin list").stdout.contains("| drift | drift | built in | replaced by own |")
    );
    assert_eq!(drift(&repo, "").0, 1);
    repo.write(".squad/plugins/own.wasm", "swapped").run("drift").assert_refused(&["`own`"]);
}

#[cfg(unix)]
#[test]
fn only_the_users_own_links_are_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let repo = Repo::with(&[(REFERENCE, RULES)]);
    let target = repo.write("../dotfiles/jared.md", STALE).home().join("dotfiles/jared.md");
    symlink(&target, repo.path.join(AGENT)).unwrap();
    let other = repo.at("../other");
    other.write(REFERENCE, RULES).write(AGENT, STALE);
    symlink(other.path.join("agents"), repo.path.join("linked")).unwrap();
    for (from, words) in
        [(&repo, ""), (&other, "--agents ../shop/agents"), (&other, "--agents ../shop/linked")]
    {
        let (code, done) = drift(from, &format!("--fix {words}"));
        assert!(
            code == 1 && text(&done["problems"][0]["message"]).contains("symbolic link"),
            "{done}"
        );
    }
    assert_eq!((fs::read(&target).unwrap(), read(&other, AGENT)), (STALE.into(), STALE.into()));

    let claude = repo.at("../.claude");
    symlink(&target, claude.write(REFERENCE, RULES).path.join(AGENT)).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(drift(&repo.at(".."), "--fix").0, 0);
    assert!(claude.path.join(AGENT).is_symlink() && read(&claude, AGENT) == FIXED.as_bytes());
    for file in [target.with_added_extension("bak"), target] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn an_enormous_section_is_copied_without_its_diff() {
    let section = |name| format!("## A\n{}", crate::support::code(name, 3000));
    let repo = Repo::with(&[(AGENT, &section("old")), (REFERENCE, &section("new"))]);
    let (code, found) = drift(&repo, "--fix");
    assert_eq!((code, found["fixed"][0].get("diff")), (0, Some(&Value::Null)));
    assert_eq!(read(&repo, AGENT), section("new").as_bytes());
}
