//! What people and programs see.

use std::fs;
use std::process::Stdio;

use crate::support::{PROJECT, Repo, leak, token};

/// The README's sample, with a secret and some files that are left out.
fn shop() -> Repo {
    let repo = Repo::new();
    for name in ["orders.py", "checkout.ts", "checkout.test.ts"] {
        repo.write(name, fs::read(format!("{PROJECT}/tests/samples/shop/{name}")).unwrap());
    }
    repo.write("deploy.py", leak(1)).write("logo.png", b"\0").write("yarn.lock", "# yarn\n");
    repo
}

#[test]
fn text() {
    insta::assert_snapshot!(shop().run("review --format text").stdout);
}

#[test]
fn markdown_in_a_pipe() {
    insta::assert_snapshot!(shop().run("review").stdout);
}

#[test]
fn json() {
    let mut document = shop().review("").json;
    for varying in ["commit_sha", "timestamp_utc", "duration_seconds"] {
        assert!(!document["metadata"][varying].take().is_null());
    }
    insta::assert_snapshot!(format!("{document:#}"));
}

#[test]
fn colour_is_forced_or_forbidden_by_the_usual_variables() {
    let forced = shop().env("CLICOLOR_FORCE", "1");
    assert!(forced.run("review --format text").stdout.contains('\u{1b}'));
    assert!(!forced.env("NO_COLOR", "1").run("review --format text").stdout.contains('\u{1b}'));
}

#[test]
fn several_formats_at_once() {
    let repo = shop();
    let run = repo.run("review --format json=../report.json --format text=../report.txt");
    assert!(run.stdout.starts_with("# Review: BLOCK"));
    assert!(
        fs::read_to_string(repo.home().join("report.json"))
            .unwrap()
            .contains(r#""verdict": "BLOCK""#)
    );
    assert!(fs::read_to_string(repo.home().join("report.txt")).unwrap().starts_with("blocker[B1]"));
    repo.run("review --json --format text").assert_refused(&["only one format"]);
    repo.run("review --format xml").assert_refused(&["text, markdown, json"]);
    assert_eq!(repo.run("review --format json=missing/report.json").code, 2);
}

#[cfg(unix)]
#[test]
fn a_report_is_not_written_through_a_link_in_the_repository() {
    let repo = shop();
    std::os::unix::fs::symlink("../.gitconfig", repo.path.join("report.json")).unwrap();
    assert_eq!(repo.run("review --format json=report.json").code, 2);
    assert!(fs::read_to_string(repo.home().join(".gitconfig")).unwrap().starts_with("[user]"));
}

#[cfg(unix)]
#[test]
fn a_report_that_cannot_be_written_in_full_leaves_the_old_one() {
    let repo = shop();
    repo.run("review --format json=../report.json");
    let read = || fs::read_to_string(repo.home().join("report.json")).unwrap();
    let old = read();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" review --format json=../report.json";
    let mut limited = repo.command("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_squad-host")]);
    let run = crate::support::Run::of(limited, b"");
    assert!(run.code == 2 && run.stderr.contains("cannot write ../report.json"), "{}", run.stderr);
    assert_eq!(read(), old);
    assert!(repo.run("review --format sarif=/dev/stderr").stderr.contains("\"runs\""));
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_says_nothing() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = shop().squad("review").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn a_secret_is_masked_in_the_code_of_other_findings() {
    let old = format!("it.only('a', () => login('{}'));\n", token(1));
    let untouched =
        format!("db.execute(f\"\"\"SELECT '{}' FROM a\n  WHERE b = 1\"\"\")\n", token(2));
    let repo = Repo::with(&[("query.py", &untouched)]);
    repo.write("a.js", old).write("query.py", untouched.replace("= 1", "= '{b}'"));
    repo.write("wide.js", format!("var a = ['{}', '{}']; debugger;", "é".repeat(5000), token(3)));
    assert_eq!(
        repo.review("").places(),
        ["a.js:1", "wide.js:1", "a.js:1", "query.py:1", "wide.js:1"]
    );
    for format in ["text", "markdown", "json"] {
        let printed = repo.run(&format!("review --format {format}")).stdout;
        assert!((1..=3).all(|seed| !printed.contains(&token(seed)[10..20])), "{printed}");
        assert!(printed.len() < 10_000);
    }
}

#[test]
fn the_readmes_first_command_shows_what_the_readme_says() {
    let readme = fs::read_to_string(format!("{PROJECT}/README.md")).unwrap();
    let (_, command) = readme.split_once("cargo run --release -- ").unwrap();
    let clone = Repo::unborn();
    for entry in fs::read_dir(format!("{PROJECT}/tests/samples/shop")).unwrap().flatten() {
        clone.write(
            format!("tests/samples/shop/{}", entry.file_name().display()),
            fs::read(entry.path()).unwrap(),
        );
    }
    let run = clone
        .commit("Sample")
        .run(&format!("{} --format text", command.split('#').next().unwrap()));
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(
        run.stdout.contains(shown) && run.stdout.contains("REVISE  4 must-fix"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_finding_far_along_a_line_keeps_its_column() {
    let repo = Repo::new();
    repo.write("a.js", format!("var a = '{}'; debugger;", "x".repeat(900)));
    assert!(repo.run("review --format text").stdout.contains("--> a.js:1:913"));
}

#[test]
fn no_fix_is_offered_for_a_line_that_lost_bytes_in_decoding() {
    let review = Repo::new().write("a.js", b"it.only('caf\xe9', run);\n").review("");
    assert!(review.findings()[0]["fix"].is_null());
}
