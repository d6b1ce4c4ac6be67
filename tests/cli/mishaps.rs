//! A disk that takes no more, and a kill that leaves no time to tidy up.

use std::fs;
use std::time::{Duration, Instant};

use crate::ci::SHELL;
use crate::drift::{AGENT, REFERENCE, RULES};
use crate::support::{Repo, Run};

const EVENTS: &str = "squad-metrics.jsonl";
/// In bytes. The limit also holds for the memory images of plugins.
const ROOM: usize = 512 << 10;

/// As on a full disk, a write that would take a file past `ROOM` stops there and fails.
fn cramped(repo: &Repo, words: &str) -> Run {
    let mut shell = repo.command("bash");
    let binary = env!("CARGO_BIN_EXE_squad-host");
    shell.args([
        "-c",
        &format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" {words}", ROOM >> 10),
        binary,
    ]);
    Run::of(shell, b"")
}

#[test]
fn a_record_that_does_not_fit_leaves_no_part_and_can_be_made_later() {
    let repo = Repo::new();
    repo.write("a.py", SHELL).review("");
    assert_eq!(repo.run("overturn M1 --reason Harmless").code, 0);
    let log = format!("{{\"event\": \"{}\"}}\n", "a".repeat(ROOM - 40));
    repo.write(format!(".review-squad/shop/{EVENTS}"), &log);
    cramped(&repo, "reinstate a.py:2").assert_refused(&["cannot write", EVENTS]);
    assert_eq!(repo.state(EVENTS), log);
    assert_eq!(repo.run("reinstate a.py:2").code, 0);
    assert_eq!(repo.events("finding-reinstated").len(), 1);
}

#[test]
fn an_id_never_means_a_finding_of_an_older_review() {
    let repo = Repo::new();
    repo.write("a.py", SHELL).review("");
    let folder = format!("{}/", "deep".repeat(50)).repeat(4);
    let run = cramped(repo.write(format!("{folder}b.py"), SHELL.repeat(600)), "review");
    assert!(run.code == 1 && run.stderr.contains("not recorded"), "{}", run.stderr);
    assert_eq!(repo.run("overturn M1 --reason Harmless").code, 2);
}

#[test]
fn a_drifted_file_that_cannot_be_written_stays_whole() {
    let stale = format!("## B\nold\n\n## Own\n{}", "words ".repeat(ROOM / 5));
    let repo = Repo::with(&[(AGENT, &stale), (REFERENCE, RULES)]);
    assert_eq!(repo.run("drift").code, 1);
    let run = cramped(&repo, "drift --fix");
    assert!(run.code == 2 && run.stdout.contains("was not fixed"), "{}", run.stderr);
    assert!(!run.stdout.contains("squad-draft"), "{}", run.stdout);
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn the_programs_that_it_started_do_not_outlive_a_kill() {
    let command = "sleep 600 & echo $! >> ~/pids; sleep 1; kill -9 $PPID; wait";
    let repo = crate::script::calc().env("SQUAD_COMMAND", command);
    let ended = repo.squad("review --provider command --mode thin --sequential").output().unwrap();
    assert_eq!(ended.status.code(), None);
    let started = Instant::now();
    for pid in fs::read_to_string(repo.home().join("pids")).unwrap().lines() {
        let state = || repo.command("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        while state().trim_ascii().first().is_some_and(|state| *state != b'Z') {
            assert!(started.elapsed() < Duration::from_secs(20), "{pid} still runs");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}
