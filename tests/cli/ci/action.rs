//! The script of the action, from a depth-1 checkout of the test merge.

use fake_forge::{Kind, Trigger};

use super::{Pull, SHELL, assert_says};
use crate::fixing::{LIMIT, renamer};
use crate::support::{PROJECT, Repo};

/// Its exit code, and the outputs of its step.
fn run(job: &Repo) -> (Option<i32>, String) {
    assert_eq!(job.git("rev-list --count HEAD"), "1\n");
    let outputs = job.path.with_file_name("outputs");
    let mut script = job.command("bash");
    script
        .arg(format!("{PROJECT}/ci/review.sh"))
        .env("SQUAD_HOST", env!("CARGO_BIN_EXE_squad-host"));
    script.env("GITHUB_OUTPUT", &outputs).env("RUNNER_TEMP", outputs.parent().unwrap());
    (script.output().unwrap().status.code(), std::fs::read_to_string(outputs).unwrap())
}

#[test]
fn it_reviews_and_posts() {
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", SHELL)]);
    pull.push_to_base(&[("other.py", SHELL)]);
    let (code, outputs) = run(&pull.job(Trigger::Push));
    assert_eq!((code, pull.threads().len()), (Some(1), 1));
    assert_says(&outputs, &["verdict=REVISE\n"]);
    assert_says(&pull.summary(), &["`a.py:2`"]);
}

#[test]
fn it_fixes_and_pushes() {
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", LIMIT)]);
    let model = renamer(&[("limit = 1000", "limit = 1_000")]);
    let job = pull.job(Trigger::Push).using(&model);
    let (code, outputs) =
        run(&job.env("INPUT_MODE", "review-and-fix").env("INPUT_PROVIDER", "openai"));
    assert_eq!((code, pull.log().as_str()), (Some(0), "chore(auto-fix): round 1\nWork\n"));
    assert_says(&outputs, &["verdict=APPROVE\n"]);
}

#[test]
fn a_job_reads_the_teams_memory_and_only_its_own_branches_add_to_it() {
    for is_fork in [false, true] {
        let base = [(".review-squad/config.json", r#"{"sync": {"remote": "origin"}}"#)];
        let pull = Pull::open_from(Kind::GitHub, is_fork, &base, &[("a.py", SHELL)]);
        pull.author.write(".review-squad/shop/patterns.md", "Prices are in cents.\n");
        assert_eq!(pull.author.run("sync --trust").code, 0);
        let job = pull.job(Trigger::Push);
        assert_eq!(
            (run(&job).0, job.state("patterns.md").as_str()),
            (Some(1), "Prices are in cents.\n")
        );
        assert_eq!(job.run("sync --if-set-up").code, 0);
        pull.author.run("sync --trust");
        assert_eq!(pull.author.state("review-history.md").contains("REVISE"), !is_fork);
    }
}
