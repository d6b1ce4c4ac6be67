//! Which records count.

use serde_json::json;

use super::{NULL, new_projects, record, recurring};
use crate::script::with;
use crate::support::Repo;

#[test]
fn odd_records_are_read_and_unreadable_ones_are_counted() {
    let odd =
        json!({"date": 1772582400, "Learning": NULL, "files": "a.py", "severity": 3, "type": null});
    let log = format!("\u{feff}{}\r\n\r\n{{\"torn\n{odd}\n{{\"learning\": 4}}\n[]", record(NULL));
    let repo = recurring();
    let outcome = repo.logged("alpha", &log).learnings("--dry-run");
    assert_eq!([&outcome["learnings_total"], &outcome["unreadable_records"]], [3, 3]);
    assert_eq!(outcome["known_pattern_updates"][0]["citations"][0]["dates"], "2026-03-04");
    assert!(repo.run("learnings").stdout.contains("Left out: 3 unreadable records."));
}

#[test]
fn a_period_says_what_it_leaves_out() {
    let dated = |date: String| format!("{}\n", with(record(NULL), json!({"date": date})));
    let dates = [jiff::Timestamp::now().to_string(), "March 4, 2020".into(), "soon".into()];
    let repo = Repo::folder();
    repo.logged("alpha", &dates.map(dated).concat());
    assert_eq!(repo.learnings("")["learnings_total"], 3);
    let page = repo.run("learnings --period week").stdout;
    assert!(page.starts_with("1 learning in 1 project, over the last 7 days."), "{page}");
    assert!(page.contains("Left out: 1 older record, 1 undated record."), "{page}");
}

#[test]
fn clones_are_one_project_and_their_copies_count_once() {
    let repo = Repo::folder();
    repo.learnt("alpha", &[NULL, NULL]).learnt("alpha-2", &[NULL, NULL, "Something else"]);
    repo.write("../copy/.review-squad/Alpha/learnings.jsonl", record(NULL).to_string());
    for (clone, url) in [("alpha", "git@a.test:o/r.git"), ("alpha-2", "https://a.test/o/r")] {
        let clone = repo.at(&format!("../code/{clone}"));
        clone.git("init -q");
        clone.git(&format!("remote add origin {url}"));
    }
    let outcome = repo.learnings("");
    let counts = ["projects_scanned", "learnings_total", "duplicate_records"];
    assert_eq!(counts.map(|key| &outcome[key]), [1, 3, 3]);
    assert_eq!(new_projects(&outcome), [""; 0]);
}

#[test]
fn roots_narrow_the_search_and_dependencies_are_skipped() {
    let repo = recurring();
    repo.write(
        "../code/alpha/node_modules/x/.review-squad/x/learnings.jsonl",
        record(NULL).to_string(),
    );
    assert_eq!(repo.learnings("")["projects_scanned"], 2);
    assert_eq!(repo.learnings("../code/alpha ../code/alpha/.")["learnings_total"], 2);
    assert!(repo.run("learnings .").stdout.starts_with("No project has learnings yet."));
    repo.run("learnings nowhere").assert_refused(&["nowhere"]);
    repo.run("learnings --min-projects 0").assert_refused(&["--min-projects"]);
}
