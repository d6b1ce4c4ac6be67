//! What integration and cleaning up must not lose, and what they say when git fails.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{each, task, writing};
use crate::script::with;
use crate::support::{Repo, text};

#[test]
fn a_pick_does_not_overwrite_an_ignored_file() {
    let repo = Repo::with(&[(".gitignore", ".env\nout\ncache\n")]);
    let yours = [".env", "out", "cache/a"];
    yours.iter().for_each(|path| _ = repo.write(path, "mine"));
    let adding = |path: &str| task(&format!("write {path}; git add -f {path}; finish"), &[path]);
    let outcome =
        repo.dispatch(&[adding(".env"), adding("out/a"), adding("cache"), writing("b.py")]);
    for (path, reason) in yours.iter().zip(each(&outcome, "reason")) {
        assert_eq!(fs::read_to_string(repo.path.join(path)).unwrap(), "mine");
        assert!(text(reason).contains("overwrite") && text(reason).contains(path), "{reason}");
    }
    assert_eq!(repo.git("diff --name-only main"), "b.py\n");
}

#[test]
fn a_worktree_stays_while_it_holds_what_the_pick_did_not_bring() {
    let repo = Repo::with(&[(".gitignore", "*.local\n")]);
    let nested = "git clone -q . lib; git -C lib -c user.name=A -c user.email=a@localhost \
        commit -q --allow-empty -m Inner; finish";
    let outcome = repo.dispatch(&[
        task("write a.py a.local; finish", &["a.py", "a.local"]),
        task(nested, &["lib"]),
        task("write c.py; finish; git worktree lock .", &["c.py"]),
        task("write d/d.py d/cache.local; finish", &["d"]),
        with(
            task("write e.py e.local; finish", &["e.py", "e.local"]),
            json!({"validate": "test -f e.local"}),
        ),
    ]);
    assert_eq!(json!(each(&outcome, "picked")), json!([true, true, true, true, false]));
    assert_eq!(json!(each(&outcome, "kept")), json!([true, true, true, true, true]));
    for (worktree, path) in each(&outcome, "worktree").iter().zip(["a.local", "lib/.git", "c.py"]) {
        assert!(Path::new(text(worktree)).join(path).exists(), "{path}");
    }
}

#[test]
fn ignored_work_keeps_a_worktree_and_caches_go_with_it_by_name() {
    let repo = Repo::with(&[(".gitignore", "out/\ntarget/\nnode_modules/\n*.pyc\n*.log\n")]);
    let caches = "write b.py target/CACHEDIR.TAG node_modules/x/y.js p/m.pyc; mkdir out; finish";
    let validated = |task| with(task, json!({"validate": "mkdir -p out; touch out/b test.log"}));
    let tasks = [
        validated(task("write a.py out/report.md; finish", &["a.py"])),
        task(caches, &["b.py"]),
        validated(writing("c.py")),
    ];
    let outcome = repo.dispatch(&tasks);
    assert_eq!(json!(each(&outcome, "kept")), json!([true, false, false]));
    assert!(Path::new(text(each(&outcome, "worktree")[0])).join("out/report.md").exists());
    assert!(outcome.run.stderr.contains("work: out/\n"), "{}", outcome.run.stderr);
    assert_eq!(
        json!(each(&outcome, "removed")),
        json!([[], ["node_modules/", "p/m.pyc", "target/"], ["out/", "test.log"]])
    );

    repo.git("switch -q main");
    let said = repo.with_programs().run(&format!("dispatch {}", repo.planning(&tasks))).stdout;
    assert!(said.contains("Removed with its worktree: out/, test.log."), "{said}");
}

#[test]
fn a_commit_made_meanwhile_on_a_detached_head_is_not_left_behind() {
    let repo = Repo::new();
    repo.git("checkout -q --detach");
    let commits = task("write b.py; finish; cd ~/shop; write mine.py; commit", &["b.py"]);
    let outcome = repo.dispatch(&[writing("a.py"), commits]);
    assert!(text(each(&outcome, "reason")[0]).contains("detached HEAD moved"));
    assert!(repo.path.join("mine.py").exists());
}

#[test]
fn a_pick_keeps_the_message_whatever_the_cleanup_setting() {
    let repo = Repo::new();
    repo.git("config commit.cleanup strip");
    let script = "write a.py; git add -A; git commit -q --cleanup=verbatim -m '#1 Port'; claim";
    repo.dispatch(&[writing("b.py"), task(script, &["a.py"])]);
    assert_eq!(repo.git("log -1 --format=%s"), "#1 Port\n");
}

#[test]
fn a_hook_that_fails_is_reported_as_what_it_did() {
    let hooked = |hook: &str, lines: &str| {
        let repo = Repo::new();
        repo.script(&format!(".git/hooks/{hook}"), lines);
        repo.dispatch(&[writing("a.py"), writing("b.py")])
    };
    let outcome = hooked("prepare-commit-msg", "test -n \"$SQUAD_AGENT\"");
    assert!(text(each(&outcome, "reason")[1]).contains("stopped at task 1"));
    let said = &outcome.run.stderr;
    assert!(said.contains("Integration stopped") && !said.contains("ready"), "{said}");

    assert_eq!(outcome.run.code, 2);

    let outcome = hooked("post-checkout", "false");
    assert_eq!((json!(each(&outcome, "kept")), outcome.run.code), (json!([true, true]), 2));
    assert_eq!(hooked("post-checkout", "test -f .git").run.code, 0);
}

#[test]
fn a_run_does_not_take_the_folder_of_another() {
    let repo = Repo::new();
    let first = repo.dispatch(&[writing("a.py"), writing("b.py")]);
    let folder = Path::new(text(each(&first, "worktree")[0])).parent().unwrap().to_str().unwrap();
    let (start, _) = folder.rsplit_once('-').unwrap();
    let taken = [0, 1, 2].map(|seconds| {
        let time = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(seconds);
        format!("{start}-{}/task-1/theirs", time.strftime("%Y%m%dT%H%M%SZ"))
    });
    taken.iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    assert_eq!(repo.dispatch(&[writing("c.py"), writing("d.py")]).run.code, 0);
}
