//! A fork that tries to weaken its own review.

use std::os::unix::fs::symlink;

use fake_forge::{Kind, Trigger};

use super::{BOTH, Pull, SHELL, assert_says};
use crate::script::{CALC, quiet, sent};
use crate::support::{Repo, leak, text};

const SETTINGS: &str = ".review-squad/config.json";
const LENIENT: &str = r#"{"ignore": ["*"], "fail_on": "never"}"#;

#[test]
fn its_own_files_neither_hide_code_nor_run() {
    let runs = r#"{"linters": {"own": {"command": ["touch", "ran"], "format": "lines"}},
        "providers": ["command"], "command": "touch ~/ran", "plugins": [{"path": "p.wasm"}]}"#;
    let rule = "id: all\nlanguage: python\nseverity: error\nrule: {kind: identifier}\n";
    for kind in BOTH {
        let base =
            [("lib.py", "def total(xs):\n    return 1\n"), ("use.py", "from lib import total\n")];
        let head = [
            (SETTINGS, runs),
            (".Review-Squad/config.json", LENIENT),
            (".gitattributes", "* binary linguist-generated export-ignore filter=lfs\n"),
            ("sub/.gitattributes", "* linguist-vendored working-tree-encoding=UTF-8\n"),
            (".gitignore", "*.py\n"),
            (".ignore", "*.py\n"),
            (".gitmodules", "[submodule \"m\"]\npath = m\nurl = ./m\nignore = all\n"),
            (".squad/rules/all.yml", rule),
            (".squad/rules/broken.yml", "{"),
            (".squad/plugins/p.wasm", "no plugin"),
            (".squad/agents/jared-review.md", "---\nbroken"),
            ("sub/a.py", &format!("# Code generated. DO NOT EDIT.\n{SHELL}")),
            ("lib.py", "other = 1\n"),
        ];
        let pull = Pull::open_from(kind, true, &base, &head);
        symlink("../base.py", pull.author.path.join("link.txt")).unwrap();
        pull.author.git("clone -q . m");
        pull.push(&[]);
        let job = pull.job(Trigger::Push);
        let review = job.review("--post");
        assert_eq!(review.run.code, 1, "{}", review.run.stderr);
        let mut files: Vec<_> = review.findings().iter().map(|it| text(&it["file"])).collect();
        files.sort();
        assert_eq!(files, ["lib.py", "sub/a.py"]);
        assert_eq!(review.left_out(), [("link.txt", "symlink"), ("m", "submodule")]);
        assert!(!job.path.join("ran").exists() && !job.path.with_file_name("ran").exists());
    }
}

#[test]
fn an_odd_name_is_reviewed_and_stays_text() {
    let names = ["--help.py", ":(glob)*.py", "a\n::stop-commands::x/b.py", "A.PY", "c\\d \"e\".py"];
    let base = [(".gitattributes", "gen.py linguist-generated\n")];
    let pull = Pull::open_from(Kind::GitHub, true, &base, &[]);
    names.iter().for_each(|name| _ = pull.author.write(name, SHELL));
    pull.author.write("vendor/key.py", leak(1));
    pull.push(&[]);
    let review = pull.review("--post");
    assert_eq!((review.findings().len(), review.run.code), (names.len() + 1, 1));
    assert!(
        !review.run.stderr.contains("\n::stop") && !review.run.stderr.contains(&leak(1)[7..30])
    );
}

#[test]
fn a_file_is_not_kept_from_the_models_by_a_name_that_it_had_for_one_commit() {
    let pull = Pull::open_from(Kind::GitHub, true, &[("calc.py", CALC)], &[]);
    pull.author.git("mv calc.py .env");
    pull.push(&[]);
    pull.author.git("mv .env calc.py");
    pull.push(&[("calc.py", &format!("{CALC}backdoor = 1\n"))]);
    let model = quiet();
    assert_eq!(pull.job(Trigger::Push).ask(&model, "--mode thin").reviewed(), ["calc.py"]);
    assert_says(&sent(&model, ""), &["backdoor"]);
}

#[test]
fn files_in_the_place_of_the_teams_memory_do_not_keep_it_from_the_review() {
    let base = [(SETTINGS, r#"{"sync": {"remote": "origin"}}"#)];
    for planted in ["shop/patterns.md", "shop/locks", "shop"] {
        let planted = format!(".review-squad/{planted}");
        let pull = Pull::open_from(Kind::GitHub, true, &base, &[("calc.py", CALC), (&planted, "")]);
        pull.author.git("clone -q ../forge.git ../team/shop");
        let teammate = pull.author.at("../team/shop");
        teammate.write(".review-squad/shop/patterns.md", "Prices are in cents.\n");
        assert_eq!(teammate.run("sync --trust").code, 0);

        let (job, model) = (pull.job(Trigger::Push), quiet());
        assert_eq!(job.run("sync --pull").code, 0);
        let review = job.ask(&model, "--mode full");
        assert_says(&sent(&model, ""), &["Prices are in cents."]);
        assert!(!review.run.stderr.contains("not recorded"), "{}", review.run.stderr);
        assert_eq!(job.git("status --porcelain"), "");
    }
}

#[test]
fn a_dismissal_for_code_that_is_yet_to_come_is_pointed_out() {
    let pull = Pull::open_from(Kind::GitHub, true, &[], &[]);
    pull.author.write("later.py", SHELL).review("");
    assert_eq!(pull.author.run("overturn M1 --reason Harmless").code, 0);
    pull.author.remove("later.py");
    pull.push(&[("calc.py", CALC)]);
    assert_says(&pull.review("").run.stderr, &[".squad/overturned/", "once they are merged"]);
}

#[test]
fn a_folder_that_looks_like_a_repository_is_not_taken_for_one() {
    let inner = Repo::with(&[("a.py", "a = 1\n"), (".gitattributes", "* filter=own\n")]);
    let config = "[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n\
        [filter \"own\"]\nclean = touch ran && cat\nsmudge = touch ran && cat\n";
    let repo = Repo::new();
    std::fs::rename(inner.path.join(".git"), repo.path.join("sub")).unwrap();
    repo.write("sub/config", config).write("sub/.gitattributes", "* filter=own\n");
    repo.write("sub/a.py", "a = 2\n").commit("Add a folder").write("b.py", SHELL);
    for folder in ["sub", "sub/refs"] {
        assert_eq!(repo.at(folder).review("").places(), ["b.py:2"]);
    }
    assert!(!repo.path.join("sub/ran").exists());
}
