//! Each way to name a change, in each state that a repository can be in.

use std::fs;

use crate::support::{Repo, code, leak};

/// `topic` is checked out, and `main` has moved on since they parted.
fn diverged() -> Repo {
    let repo = Repo::new();
    repo.git("switch -qc topic");
    repo.write("mine.py", "mine = 1\n").commit("Mine");
    repo.git("switch -q main");
    repo.write("theirs.py", leak(1)).commit("Theirs");
    repo.git("switch -q topic");
    repo
}

#[test]
fn each_form_selects_its_own_files() {
    let repo = diverged();
    repo.write("staged.py", "staged = 1\n").git("add staged.py");
    repo.write("untracked.py", "untracked = 1\n")
        .write(".git/info/exclude", "local.py\n")
        .write("local.py", leak(2));
    for (target, files) in [
        ("", &["mine.py", "staged.py", "untracked.py"][..]),
        ("main", &["mine.py", "staged.py", "untracked.py"]),
        ("HEAD", &["staged.py", "untracked.py"]),
        ("main..topic", &["mine.py"]),
        ("main...topic", &["mine.py"]),
        ("main..", &["mine.py"]),
        ("..main", &["theirs.py"]),
        ("--commit main", &["theirs.py"]),
        ("--commit main~1", &["base.py"]),
        ("--staged", &["staged.py"]),
        ("base.py local.py", &["base.py", "local.py"]),
        (".", &["base.py", "mine.py", "staged.py", "untracked.py"]),
        ("main -- mine.py", &["mine.py"]),
        ("-- *ed.py", &["staged.py", "untracked.py"]),
    ] {
        assert_eq!(repo.review(target).reviewed(), files, "review {target}");
    }
}

#[test]
fn the_default_branch_is_the_remotes() {
    let origin = Repo::new();
    origin.git("branch -m release");
    origin.git("clone -q . ../clone");
    let clone = origin.at("../clone");
    clone.write("unpushed.py", "a = 1\n").commit("Not pushed");
    assert_eq!(clone.review("").reviewed(), ["unpushed.py"]);
}

#[test]
fn a_subfolder_covers_the_repository_and_names_paths_from_itself() {
    let repo = Repo::new();
    repo.write("top.py", "a = 1\n").write("src/a.py", "a = 1\n");
    assert_eq!(repo.at("src").review("").reviewed(), ["src/a.py", "top.py"]);
    assert_eq!(repo.at("src").review("-- .").reviewed(), ["src/a.py"]);
    assert_eq!(repo.at("src").review("../top.py").reviewed(), ["top.py"]);
    assert_eq!(repo.at("..").review("-C shop -C src a.py").reviewed(), ["src/a.py"]);
    assert_eq!(repo.at("..").review("shop/src").reviewed(), ["src/a.py"]);
}

#[test]
fn a_linked_worktree_and_a_detached_head() {
    let repo = diverged();
    repo.git("worktree add -q --detach ../linked topic");
    let review = repo.at("../linked").write("new.py", leak(3)).review("");
    assert_eq!(review.reviewed(), ["mine.py", "new.py"]);
    assert_eq!(review.json["metadata"]["project"], "shop");
    assert!(review.json["metadata"]["branch"].is_null());
}

#[test]
fn before_the_first_commit() {
    let repo = Repo::unborn();
    assert_eq!(repo.review("").json["reason"], "no-files-changed");
    repo.write("a.py", leak(1)).git("add a.py");
    for target in ["", "HEAD", "--staged", "a.py"] {
        assert_eq!(repo.review(target).places(), ["a.py:1"], "review {target}");
    }
}

#[test]
fn in_a_merge_only_the_branchs_own_work_and_the_conflict_count() {
    let repo = diverged();
    repo.write("base.py", "base = 2\n").commit("Ours");
    repo.git("switch -q main");
    repo.write("base.py", "base = 3\n").commit("Theirs too");
    repo.git("switch -q topic");
    assert!(!repo.command("git").args(["merge", "main"]).output().unwrap().status.success());

    let review = repo.review("");
    assert_eq!(
        (review.reviewed(), review.places()),
        (vec!["base.py", "mine.py"], vec!["base.py:1".to_owned()])
    );
    let staged = repo.review("--staged -- base.py");
    assert_eq!(staged.findings()[0]["class"], "conflict-marker");
    assert!(staged.run.stderr.contains("unresolved conflict"));
}

#[test]
fn staged_reads_the_index_that_a_hook_is_given() {
    let repo = Repo::new();
    let hook = repo.env("GIT_INDEX_FILE", ".git/next-index").env("GIT_DIR", ".git");
    hook.write("a.py", leak(1)).git("add -A");
    repo.write("a.py", "key = None\n");
    assert_eq!(hook.review("--staged").outcome(), ("BLOCK", 1));
    assert_eq!(repo.review("--staged").outcome(), ("SKIPPED", 0));
}

#[test]
fn named_lines_count_as_changed_even_outside_git() {
    let folder = Repo::folder();
    folder.write("src/a.py", leak(1) + &code("a", 3) + &leak(2));
    assert_eq!(folder.review("src").places(), ["src/a.py:1", "src/a.py:5"]);
    assert_eq!(folder.review("src/a.py:2-99").places(), ["src/a.py:5"]);
    assert_eq!(folder.review("src/a.py:1 src/a.py:3-4").places(), ["src/a.py:1"]);
    folder.run("review src/a.py:9-12").assert_refused(&["ends at line 5"]);
    folder.run("review src/a.py:4-2").assert_refused(&["FROM-TO"]);
    folder.run("review").assert_refused(&["not in a git repository", "review ."]);
}

#[test]
fn a_users_git_settings_change_nothing() {
    let repo =
        Repo::with(&[("src/é.py", &code("a", 20)), ("src/old.py", &(leak(1) + &code("b", 20)))]);
    repo.git("mv src/old.py new.py");
    repo.write("src/é.py", code("a", 20) + &leak(2)).write(".git/info/attributes", "*.py -diff\n");
    let hostile = "diff.noprefix=true diff.renames=false diff.relative=true diff.external=false diff.orderFile=missing \
        diff.autoRefreshIndex=false color.ui=always core.abbrev=4 core.quotePath=true core.splitIndex=true \
        log.showSignature=true format.pretty=oneline i18n.logOutputEncoding=UTF-16 status.showUntrackedFiles=no";
    hostile
        .split_whitespace()
        .for_each(|setting| _ = repo.git(&format!("config {}", setting.replace('=', " "))));
    let check = |target| {
        let review = repo.at("src").review(target);
        assert_eq!(
            (review.places(), review.left_out()),
            (vec!["src/é.py:21".to_owned()], vec![("new.py", "renamed-only")])
        );
    };
    check("");
    repo.git("add -A");
    check("--staged");
    repo.git("-c diff.orderFile=/dev/null commit -qm Security");
    check("HEAD~1..HEAD");
    assert_eq!(repo.review("--commit HEAD").json["routing_rule"], "security-commit");
}

#[test]
fn a_touched_or_converted_file_is_no_change_and_nothing_is_written() {
    let repo = Repo::with(&[
        ("a.py", "a = 1\n"),
        ("b.py", "b = 1\n"),
        (".gitattributes", "b.py eol=crlf\n"),
    ]);
    repo.remove("a.py").write("a.py", "a = 1\n").write("b.py", "b = 1\r\n");
    let index = fs::read(repo.path.join(".git/index")).unwrap();
    assert_eq!(repo.review("").json["metadata"]["file_count"], 0);
    assert_eq!(fs::read(repo.path.join(".git/index")).unwrap(), index);
}

#[test]
fn a_file_moved_without_git_is_a_rename() {
    let old = leak(1) + &code("a", 30);
    let repo =
        Repo::with(&[("a.py", &old), ("b.py", &(code("b", 30) + &leak(2))), ("kept.py", &leak(3))]);
    repo.remove("a.py")
        .write("lib/a.py", &old)
        .remove("b.py")
        .write("lib/c.py", code("b", 30) + &leak(2) + "more = 1\n");
    repo.write("new.py", "new = 1\n").git("rm -q --cached kept.py");
    let review = repo.review("");
    assert_eq!(review.outcome(), ("APPROVE", 0));
    assert_eq!(
        (review.reviewed(), review.left_out()),
        (vec!["lib/c.py", "new.py"], vec![("lib/a.py", "renamed-only")])
    );
    assert_eq!(repo.review("-- lib").outcome(), ("APPROVE", 0));
}

#[test]
fn a_bare_repository_has_ranges() {
    let repo = diverged();
    repo.git("clone -q --bare . ../bare.git");
    assert_eq!(repo.at("../bare.git").review("main..topic").reviewed(), ["mine.py"]);
    repo.at("../bare.git").run("review").assert_refused(&["no working tree"]);
}

#[test]
fn a_shallow_clone_is_told_how_to_deepen() {
    let repo = diverged();
    repo.git(&format!(
        "clone -q --depth 1 --no-single-branch file://{} ../shallow",
        repo.path.display()
    ));
    let shallow = repo.at("../shallow");
    shallow.run("review origin/main..HEAD").assert_refused(&["git fetch --unshallow"]);
    shallow.run("review HEAD~1").assert_refused(&["git fetch --unshallow"]);
    shallow.run("review --commit HEAD").assert_refused(&["git fetch --deepen=1"]);
    shallow.git("fetch -q --unshallow");
    assert_eq!(shallow.review("origin/main..HEAD").reviewed(), ["mine.py"]);
}

#[test]
fn mistakes_in_the_call_are_named() {
    let repo = diverged();
    repo.write("main/a.py", "a = 1\n");
    repo.run("review nosuch..HEAD").assert_refused(&["`nosuch`"]);
    repo.run("review nosuch").assert_refused(&["`nosuch`", "neither"]);
    repo.run("review -- srcc").assert_refused(&["`srcc`"]);
    repo.run("review -- ../elsewhere").assert_refused(&["outside the repository"]);
    repo.run("review --staged HEAD").assert_refused(&["--staged"]);
    repo.run("review --commit=--all").assert_refused(&["`--all`"]);
    repo.run("review main").assert_refused(&["./main", "main --"]);
    assert_eq!(repo.review("main --").reviewed(), ["main/a.py", "mine.py"]);
    assert_eq!(repo.review("./main").reviewed(), ["main/a.py"]);
}

#[test]
fn a_clone_of_one_branch_does_not_pass_unread() {
    let repo = diverged();
    repo.git("switch -q main");
    let url = format!("file://{}", repo.path.display());
    repo.git(&format!("clone -q --depth 1 -b topic {url} ../shallow"));
    let shallow = repo.at("../shallow");
    shallow
        .run("review")
        .assert_refused(&["git remote set-branches origin '*' && git fetch --unshallow"]);
    shallow.git("remote set-branches origin *");
    shallow.git("fetch -q --unshallow");
    assert_eq!(shallow.review("").reviewed(), ["mine.py"]);
    repo.git(&format!("clone -q --single-branch -b topic {url} ../single"));
    assert!(repo.at("../single").review("").run.stderr.contains("no default branch"));
}

#[cfg(unix)]
#[test]
fn filters_and_encodings_do_not_make_old_lines_new() {
    let repo = Repo::unborn();
    ["clean", "smudge"].iter().for_each(|way| {
        _ = repo.git_args(&["config", &format!("filter.swap.{way}"), "tr a-zA-Z A-Za-z"])
    });
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    repo.write(
        ".gitattributes",
        "swapped.py filter=swap\nwide.py working-tree-encoding=UTF-16LE\n",
    );
    repo.write("swapped.py", leak(1)).write("wide.py", utf16(leak(1))).commit("Start");
    repo.write("swapped.py", leak(1) + &leak(2)).write("wide.py", utf16(leak(1) + &leak(2)));
    assert_eq!(repo.review("").places(), ["swapped.py:2", "wide.py:2"]);
}
