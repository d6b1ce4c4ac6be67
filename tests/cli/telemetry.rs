//! Overturns, what reviews record, and what reviewers learn from it.

use std::process::Stdio;

use fake_model::FakeModel;
use serde_json::json;

use crate::script::{CALC, SUM, calc, finding, overturns, quiet, says, sees, sent};
use crate::support::{Repo, code, leak, list, text};

#[test]
fn a_finding_is_overturned_by_any_of_its_names_and_reinstated() {
    let repo = Repo::new();
    let fingerprint =
        text(&repo.write("src/a.py", leak(1)).review("").findings()[0]["fingerprint"]).to_owned();
    for which in ["b1", "src/a.py:1", "a.py:1", &fingerprint[..6], &fingerprint] {
        assert_eq!(
            repo.at("src").run(&format!("overturn {which} --reason Revoked")).code,
            0,
            "{which}"
        );
        let review = repo.review("");
        assert_eq!((review.outcome(), review.reviewed()), (("APPROVE", 0), vec!["src/a.py"]));
        assert_eq!(
            json!([
                review.json["overturned_findings"][0]["by"],
                review.json["overturned_findings"][0]["reason"]
            ]),
            json!(["user", "Revoked"])
        );
        repo.run("reinstate B1").assert_refused(&[&fingerprint[..12], "at src/a.py:1"]);
        assert_eq!(repo.run("reinstate src/a.py:1").code, 0);
        assert_eq!(repo.review("").outcome(), ("BLOCK", 1));
    }
    assert_eq!(
        (repo.events("finding-overturned").len(), repo.events("finding-reinstated").len()),
        (5, 5)
    );
    repo.run("overturn M7 --reason No").assert_refused(&["no finding `M7`"]);
    repo.run("overturn B1").assert_refused(&["--reason"]);
    repo.run("reinstate B1").assert_refused(&["not a finding that"]);
}

#[test]
fn a_dismissal_holds_until_its_code_changes() {
    let repo = Repo::new();
    repo.write("a.py", leak(1)).review("");
    repo.run("overturn B1 --reason Revoked");
    assert_eq!(
        repo.write("a.py", code("moved", 5) + &leak(1)).review("").outcome(),
        ("APPROVE", 0)
    );
    assert_eq!(repo.write("copy.py", leak(1)).review("").places(), ["copy.py:1"]);
    assert_eq!(repo.remove("a.py").review("").outcome(), ("APPROVE", 0), "it follows a rename");
    assert_eq!(repo.write("copy.py", leak(2)).review("").outcome(), ("BLOCK", 1));
    assert!(
        repo.write(".squad/overturned/torn.json", "{")
            .review("")
            .run
            .stderr
            .contains("torn.json dismisses nothing")
    );
}

#[test]
fn nandos_overturn_is_counted_once_and_can_be_taken_back() {
    let model = FakeModel::start(|call| {
        says(call, "jared-review", &[finding("calc.py", 2, SUM)]).or_else(|| overturns(call))
    });
    let repo = calc().using(&model);
    repo.ask(&model, "--no-cache");
    let page = repo.run("review --provider openai").stdout;
    assert!(page.contains("## Overturned Findings (telemetry)\n\n- REVIEWER: jared | CLASS: logic-error | FINDING: Wrong total\n"));

    let tags = format!(
        "{page}\r\n* **REVIEWER:** Stevey | **CLASS:** xss | **FINDING:** a | b\r\nREVIEWER: <agent> | CLASS: <class> | FINDING: <brief>"
    );
    assert_eq!(
        repo.feed("overturn --stdin --json", tags.as_bytes()).into_review().json,
        json!({"recorded": 1, "already_known": 1})
    );
    let events: Vec<_> = repo
        .events("finding-overturned")
        .iter()
        .map(|event| json!([event["overturned_reviewer"], event["finding"]]))
        .collect();
    assert_eq!(json!(events), json!([["jared", "Wrong total"], ["stevey", "a | b"]]));
    assert_eq!(repo.state("learnings.jsonl"), "");

    assert_eq!(repo.run("reinstate calc.py:2").code, 0);
    assert_eq!(repo.ask(&model, "").outcome(), ("REVISE", 1));
}

#[test]
fn three_recent_overturns_by_people_reach_the_reviewers_prompt() {
    let found: Vec<_> =
        (0..3).map(|line| finding("a.py", line + 1, &format!("v_{line} = {line}"))).collect();
    let model = FakeModel::start(move |call| sees(call, "jared-review", &found));
    let repo = Repo::new();
    repo.write("a.py", code("v", 3)).ask(&model, "");
    let is_taught = |repo: &Repo| {
        let model = quiet();
        repo.write("b.py", "b = 1\n").ask(&model, "b.py");
        assert!(!sent(&model, "father").contains("past-mistakes"));
        sent(&model, "jared").contains("Dismissed because: Validated")
    };
    (1..=3)
        .for_each(|id| assert_eq!(repo.run(&format!("overturn M{id} --reason Validated")).code, 0));
    assert!(is_taught(&repo));

    repo.commit("Share").git("clone -q . ../clone");
    let teammate = repo.at("../clone");
    assert!(is_taught(&teammate));
    let dismissal = std::fs::read_dir(teammate.path.join(".squad/overturned"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut aged: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&dismissal).unwrap()).unwrap();
    aged["date"] = json!("2020-01-01T00:00:00Z");
    assert!(!is_taught(teammate.write(dismissal, aged.to_string())));

    repo.run("reinstate a.py:1");
    assert!(!is_taught(&repo));
}

#[test]
fn overturns_by_a_model_only_flag_the_prompt() {
    let repo = calc();
    repo.feed(
        "overturn --stdin",
        (0..3)
            .map(|n| format!("REVIEWER: jared | CLASS: xss | FINDING: case {n}\n"))
            .collect::<String>()
            .as_bytes(),
    );
    let model = quiet();
    repo.ask(&model, "");
    assert!(!sent(&model, "jared").contains("case 1"));
    let flagged = repo.run("doctor --json").into_review().json["often_overturned"].clone();
    assert_eq!(
        json!([flagged[0]["reviewer"], flagged[0]["class"], flagged[0]["by"]]),
        json!(["jared", "xss", "a model; read its prompt"])
    );
}

#[test]
fn upheld_findings_become_memory_once_and_git_sees_none_of_it() {
    let model = FakeModel::start(|call| {
        says(call, "jared-review", &[finding("calc.py", 2, SUM), finding("calc.py", 6, SUM)])
    });
    let repo = calc();
    (0..2).for_each(|_| _ = repo.ask(&model, ""));
    assert_eq!(
        ["learnings.jsonl", "review-history.md", "agent-notes/pm-cory.md"]
            .map(|name| repo.state(name).lines().count()),
        [2, 2, 1]
    );
    assert_eq!((repo.events("finding-raised").len(), repo.events("verdict").len()), (2, 2));
    assert_eq!(repo.git("status --porcelain"), "?? calc.py\n");

    repo.write("calc.py", format!("{CALC}more = 1\n")).ask(&model, "--mode full");
    assert!(
        sent(&model, "pm-cory").contains("Wrong total. It is off")
            && sent(&model, "pm-cory").contains("`logic-error` recurs")
    );
}

#[test]
fn runs_at_once_and_a_torn_line_lose_no_record() {
    let repo = Repo::new();
    repo.write("a.py", leak(1)).review("");
    repo.write(".review-squad/shop/squad-metrics.jsonl", r#"{"event":"verd"#);
    let runs: Vec<_> =
        (0..8).map(|_| repo.squad("review").stdout(Stdio::null()).spawn().unwrap()).collect();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().code() == Some(1)));
    assert_eq!((repo.events("verdict").len(), repo.events("finding-raised").len()), (8, 1));
}

#[test]
fn a_utf16_log_that_is_torn_inside_a_character_loses_no_later_record() {
    let repo = Repo::new();
    let mut log: Vec<u8> = "\u{feff}{\"event".encode_utf16().flat_map(u16::to_le_bytes).collect();
    log.pop();
    repo.write(".review-squad/shop/squad-metrics.jsonl", log).write("a.py", leak(1)).review("");
    assert!(repo.run("metrics").stdout.contains("1 BLOCK"));
}

#[test]
fn the_draft_of_a_killed_writer_is_removed_and_that_of_a_live_one_is_not() {
    let repo = Repo::new();
    repo.write("a.py", leak(1)).review("");
    let drafts =
        ["old", "new"].map(|it| repo.path.join(".squad/overturned/.squad-draft-".to_owned() + it));
    drafts.iter().for_each(|draft| _ = repo.write(draft, "{"));
    let old = std::fs::File::options().write(true).open(&drafts[0]).unwrap();
    old.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(repo.run("overturn B1 --reason Revoked").code, 0);
    assert_eq!(drafts.map(|draft| draft.exists()), [false, true]);
}

#[test]
fn a_secret_in_the_name_of_the_branch_is_masked() {
    let (repo, secret) = (Repo::new(), crate::support::token(1));
    repo.git(&format!("checkout -qb {secret}"));
    let report = repo.write("a.py", leak(1)).review("").run.stdout
        + &repo.review(&format!("HEAD..{secret}")).run.stdout;
    let history = std::fs::read_to_string(repo.path.join(".review-squad/shop/review-history.md"));
    assert!(!report.contains(&secret) && !history.unwrap().contains(&secret));
}

#[cfg(unix)]
#[test]
fn state_that_cannot_be_written_costs_only_a_notice() {
    let repo = Repo::new();
    repo.write("a.py", leak(1))
        .write("../elsewhere/keep", "")
        .write(".review-squad/config.json", "{}");
    std::os::unix::fs::symlink("../../elsewhere", repo.path.join(".review-squad/shop")).unwrap();
    let review = repo.review("");
    assert_eq!((review.outcome(), list(&review.json["notices"]).len()), (("BLOCK", 1), 1));
    assert_eq!(std::fs::read_dir(repo.home().join("elsewhere")).unwrap().count(), 1);
}
