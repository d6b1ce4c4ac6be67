//! `report` and `metrics`.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{Repo, leak, list, text};

const LOG: &str = ".review-squad/shop/squad-metrics.jsonl";

fn ago(days: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap()
        - SignedDuration::from_hours(24 * days)
}

fn event(days_ago: i64, name: &str, detail: Value) -> String {
    let ts = ago(days_ago).to_string();
    json!({"ts": ts, "project": "shop", "event": name, "command": "/review", "detail": detail})
        .to_string()
        + "\n"
}

fn raised(days_ago: i64, fingerprint: &str) -> String {
    event(
        days_ago,
        "finding-raised",
        json!({"reviewer": "jared", "finding_class": "xss", "fingerprint": fingerprint}),
    )
}

fn ruled(days_ago: i64, name: &str, by: &str, fingerprint: &str) -> String {
    let detail = json!({"overturned_reviewer": "jared", "finding_class": "xss", "by": by, "fingerprint": fingerprint});
    event(days_ago, &format!("finding-{name}"), detail)
}

fn verdict(verdict: &str, cost: Value) -> String {
    event(1, "verdict", json!({"reviewer": "nando", "verdict": verdict, "cost_usd": cost}))
}

fn report(repo: &Repo, words: &str) -> Value {
    repo.run(&format!("report --json {words}")).into_review().json
}

#[test]
fn each_finding_counts_once_at_its_latest_ruling() {
    let repo = Repo::new();
    let lines = [
        ["a", "b", "c", "d", "e", "f"].map(|print| raised(5, print)).concat(),
        ruled(4, "overturned", "nando", "a") + &ruled(3, "overturned", "user", "a"),
        ruled(4, "overturned", "user", "b"),
        // A merged log is not in order.
        ruled(2, "reinstated", "user", "c") + &ruled(3, "overturned", "user", "c"),
        raised(50, "old") + &ruled(45, "overturned", "user", "old"),
    ];
    repo.write(LOG, lines.concat());
    let first = report(&repo, "");
    let record = &first["false_positives"][0];
    let figures =
        ["count", "raised", "upheld", "overturned_by_people", "flagged"].map(|key| &record[key]);
    assert_eq!(json!(figures), json!([2, 6, 4, 2, false]));
    assert_eq!((&first["priorities"], &first["trend"]), (&json!([]), &Value::Null));

    let teammates = json!({"reviewer": "jared", "class": "xss", "date": ago(1).to_string()});
    repo.write(".squad/overturned/d.json", teammates.to_string());
    let second = report(&repo, "");
    assert_eq!(
        (&second["false_positives"][0]["rate"], &second["trend"]["changes"]["overturned"]),
        (&json!(0.5), &json!(1.0))
    );
    let priority = text(&second["priorities"][0]);
    assert!(priority.starts_with("jared was overturned on xss 3 of 6 times"), "{priority}");

    let command = priority.split('`').nth(1).unwrap().strip_prefix("squad-host ").unwrap();
    assert_eq!(repo.run(command).code, 0);
    assert!(
        text(&report(&repo, "")["priorities"][0])
            .contains("Say in `.squad/agents/jared-review.md`")
    );
    assert!(repo.run("report").stdout.contains("| Trend since "));

    let quarter = report(&repo, "--period quarter");
    assert_eq!(
        (&quarter["false_positives"][0]["count"], &quarter["trend"]),
        (&json!(4), &Value::Null)
    );
}

#[test]
fn review_squads_logs_are_read_as_they_are() {
    let repo = Repo::new();
    let day = ago(2).strftime("%B %d, %Y").to_string();
    let overturn = json!({"ts": day, "project": "blog", "event": "finding-overturned", "new": 1,
        "detail": {"overturned_reviewer": "Stevey", "finding_class": "Contrast"}});
    let lines = [
        format!("\u{feff}{overturn}\r\n{overturn}\r\n\r\n{{\"ts\": \"20\r\n"),
        verdict("CONDITIONAL APPROVE", Value::Null),
        event(1, "verdict", json!({"reviewer": "emily", "verdict": "CONFIRM"})),
        json!({"ts": "01/02/2027", "event": "verdict"}).to_string(),
    ];
    repo.write("../.claude/projects/-home-blog/memory/squad-metrics.jsonl", lines.concat());
    let report = report(&repo, "--no-drift");
    assert_eq!(report["verdicts"], json!({"CONDITIONAL_APPROVE": 1}));
    let record = &report["false_positives"][0];
    assert_eq!(
        json!([record["reviewer"], record["count"], record["rate"]]),
        json!(["stevey", 2, null])
    );
    assert_eq!(json!([report["unreadable_records"], report["undated_records"]]), json!([1, 1]));
    assert!(report["activity"]["cost_usd"].is_null() && report["drift"].is_null());
    assert!(report["activity"]["projects"]["blog"].is_object());
    assert!(repo.run("metrics").stdout.contains("Could not read 1 record"));
}

#[test]
fn a_reviewed_repository_is_known_and_a_clones_copies_count_once() {
    let repo = Repo::new();
    repo.write("a.py", leak(1)).review("");
    let log = std::fs::read_to_string(repo.path.join(LOG)).unwrap();
    let elsewhere = repo.at("../elsewhere");
    elsewhere.write(format!("shop/{LOG}"), log + &verdict("APPROVE", json!(0.25)));
    elsewhere.write(format!("node_modules/x/{LOG}"), verdict("REVISE", json!(9)));

    let total = |words: &str| {
        elsewhere.run(&format!("metrics --json {words}")).into_review().json["total"].clone()
    };
    assert_eq!(total("")["verdicts"], json!({"BLOCK": 1}));
    let both = total("..");
    assert_eq!(
        json!([both["verdicts"], both["cost_usd"], both["raised"]]),
        json!([{"APPROVE": 1, "BLOCK": 1}, 0.25, 1])
    );
    elsewhere.run("report nowhere").assert_refused(&["cannot search nowhere"]);
}

#[test]
fn priorities_follow_from_the_data() {
    let repo = Repo::new();
    let round =
        event(1, "auto-fix-round", json!({"undone": 4})) + &event(1, "auto-fix-applied", json!({}));
    repo.write(
        LOG,
        round + &verdict("APPROVE", json!(0)) + &verdict("ABORTED", json!(0)).repeat(4),
    );
    repo.write(
        "squad-patterns/.learnings-log.jsonl",
        json!({"ts": ago(61).to_string()}).to_string(),
    );
    repo.write(".squad/agents/jared-review.md", "Be brief.\n");
    let report = report(&repo, "");
    let fixes = &report["auto_fix"];
    assert_eq!(json!([fixes["success_rate"], fixes["rounds_passing"]]), json!([0.2, 1]));
    let priorities: Vec<&str> = list(&report["priorities"]).iter().map(text).collect();
    let subjects = [
        "4 of the 5 reviews of shop",
        "missing in jared-review",
        "4 of 5 automatic",
        "61 days ago",
    ];
    assert_eq!(priorities.len(), subjects.len(), "{priorities:?}");
    priorities.iter().zip(subjects).for_each(|(it, subject)| assert!(it.contains(subject), "{it}"));
}

#[test]
fn no_data_is_not_zero() {
    let page = Repo::new().run("report").stdout;
    assert!(page.starts_with("There is no data for the last 30 days."), "{page}");
    for signal in ["Reviews", "Cost", "Findings overturned", "Auto-fix"] {
        assert!(page.contains(&format!("| {signal} | no data |")), "{page}");
    }
}

#[test]
fn a_name_in_a_log_stays_in_its_cell() {
    let repo = Repo::new();
    let detail = json!({"overturned_reviewer": "`a|b`\n<img>\u{1b}[2J", "finding_class": "@all|x"});
    let page = repo.write(LOG, event(1, "finding-overturned", detail)).run("report").stdout;
    let row = page.lines().last().unwrap();
    assert_eq!(row.replace("\\|", "").matches('|').count(), 7, "{row}");
    assert!(!row.contains("<img>") && !row.contains('\u{1b}'), "{row}");
}
