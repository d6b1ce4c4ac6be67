//! `--patch` gives what a review of the same commits gives.

use crate::support::{Repo, code, leak};

/// Two commits that between them do all that a patch can describe.
fn history() -> Repo {
    let marked = format!("\u{feff}{}", code("w", 5).replace('\n', "\r\n"));
    let repo = Repo::with(&[
        ("a/edit.py", &code("e", 9)),
        ("move.py", &code("m", 30)),
        ("gone.py", "gone = 1\n"),
        ("windows.py", &marked),
    ]);
    repo.write("a/edit.py", code("e", 9) + &leak(1))
        .write("é new.py", leak(2))
        .remove("gone.py")
        .write("empty.py", "");
    repo.write("windows.py", marked.replace("w_1 = 1", leak(3).trim_end()))
        .write("logo.png", b"\0\x01")
        .commit("First");
    repo.git("mv move.py moved.py");
    repo.write("moved.py", code("m", 30) + &leak(4))
        .write("é new.py", "\n".to_owned() + leak(2).trim_end())
        .commit("Fix a vulnerability");
    repo
}

#[test]
fn patches_in_each_format_match_the_range() {
    let repo = history();
    let range = repo.review("HEAD~2..HEAD");
    assert_eq!(range.places(), ["a/edit.py:10", "moved.py:31", "windows.py:2", "é new.py:2"]);
    for command in [
        "diff",
        "diff --binary",
        "diff -U0",
        "diff --no-prefix",
        "format-patch --stdout",
        "format-patch --stdout --no-stat",
    ] {
        let patch = repo.git(&format!("{command} HEAD~2..HEAD"));
        let windows = format!("\u{feff}{}", patch.replace("\r\n", "\n").replace('\n', "\r\n"));
        for patch in [patch, windows] {
            let review =
                repo.feed("review --json --patch - --base HEAD~2", patch.as_bytes()).into_review();
            for key in ["findings", "files_reviewed", "files_not_reviewed"] {
                assert_eq!(review.json[key], range.json[key], "{command}: {key}");
            }
            assert_eq!(
                review.json["routing_mode"] == "deep-mode",
                command.starts_with("format-patch")
            );
        }
    }
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn a_plain_unified_diff() {
    let repo = Repo::new();
    repo.write(
        "../fix.diff",
        format!(
            "--- base.py.orig\t2027-01-02\n+++ base.py\t2027-01-02\n@@ -1 +1,2 @@\n base = 1\n+{}",
            leak(1)
        ),
    );
    assert_eq!(repo.review("--patch ../fix.diff").places(), ["base.py:2"]);
}

#[test]
fn a_patch_that_cannot_be_applied_is_refused() {
    let repo = history();
    let refused =
        |patch: &str, words| repo.feed("review --patch -", patch.as_bytes()).assert_refused(words);
    refused(
        &repo.git("diff HEAD~2..HEAD -- windows.py"),
        &["does not apply to HEAD", "windows.py", "--base"],
    );
    refused("--- a/nowhere.py\n+++ b/nowhere.py\n@@ -1 +1 @@\n-a\n+b\n", &["nowhere.py"]);
    refused("--- /dev/null\n+++ b/../out.py\n@@ -0,0 +1 @@\n+a\n", &["not a path inside"]);
    refused("--- /dev/null\n+++ b/cut.py\n@@ -0,0 +1,5 @@\n+a\n", &["cannot be read"]);
    refused("hello\n", &["cannot be read"]);
    repo.run("review --patch missing.diff").assert_refused(&["missing.diff"]);
}

#[test]
fn a_patch_that_would_be_read_only_in_part_is_refused() {
    let repo = Repo::new();
    let git_header = "diff --git a/base.py b/base.py\nindex 1..2 100644\n";
    let edit = "--- a/base.py\n+++ b/base.py\n";
    let new = "--- /dev/null\n+++ b/new.py\n@@ -0,0 +1 @@\n+a = 1\n";
    for patch in [
        format!("{new}+uncounted = 1\n"),
        format!("{edit}@@\n+a = 1\n"),
        git_header.to_owned(),
        format!("{git_header}{edit}"),
        format!("{git_header}{edit}@@ -1 +1 @@\n-base = 1\n+base = 2\n{new}"),
        format!("diff --cc base.py\n{edit}@@@ -1,1 -1,1 +1,2 @@@\n  base = 1\n++a = 1\n"),
    ] {
        repo.feed("review --patch -", patch.as_bytes()).assert_refused(&["cannot be read"]);
    }
}

#[test]
fn new_files_without_prefixes_and_a_removed_submodule() {
    let repo = Repo::new();
    let reviewed = |patch: &str| {
        repo.feed("review --json --patch -", patch.as_bytes()).into_review().reviewed().join(" ")
    };
    assert_eq!(
        reviewed("--- old/new.py\t1970-01-01\n+++ new/new.py\t2027-01-02\n@@ -0,0 +1 @@\n+a = 1\n"),
        "new.py"
    );
    repo.write("a/new.py", "a = 1\n").git("add -A");
    assert_eq!(reviewed(&repo.git("diff --cached --no-prefix")), "a/new.py");
    repo.git(&format!("update-index --add --cacheinfo 160000,{},library", "1".repeat(40)));
    repo.git("commit -qm Library");
    repo.git("rm -q --cached library");
    assert_eq!(reviewed(&repo.git("diff --cached")), "library");
}

#[test]
fn a_last_line_that_may_be_cut_off_is_mentioned() {
    let repo = Repo::new();
    let patch = "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@\n+y = eva";
    let said = |end| {
        repo.write("../a.patch", format!("{patch}{end}")).review("--patch ../a.patch").run.stderr
    };
    assert!(said("").contains("cut off") && !said("\n").contains("cut off"));
}
