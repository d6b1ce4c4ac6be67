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

fn dismiss(repo: &Repo, fingerprint: &str) {
    let case = json!({"reviewer": "jared", "class": "xss", "date": ago(1).to_string()[..10]});
    repo.write(format!(".squad/overturned/{fingerprint}.json"), case.to_string());
}

fn without_fingerprint() -> String {
    event(1, "finding-overturned", json!({"overturned_reviewer": "jared", "finding_class": "xss"}))
}

#[test]
fn clones_in_folders_of_other_names_are_one_project() {
    let repo = Repo::new();
    let lines = raised(3, "a") + &ruled(2, "overturned", "nando", "a");
    for name in ["blog", "blog-2", "blog-3"] {
        let clone = repo.at(&format!("../code/{name}"));
        clone.write(format!(".review-squad/{name}/squad-metrics.jsonl"), &lines);
        clone.git("init -q");
        clone.git("remote add origin https://a.test/o/blog");
    }
    let theirs = verdict("REVISE", Value::Null).replace("shop", "blog-2");
    repo.write("../.claude/projects/x/memory/squad-metrics.jsonl", theirs);
    let report = report(&repo, "../code --no-drift");
    let projects = report["activity"]["projects"].as_object().unwrap();
    assert_eq!(Vec::from_iter(projects.keys()), ["blog"]);
    assert_eq!(report["false_positives"][0]["count"], 1);
}

#[test]
fn a_dismissal_counts_once_with_no_log_or_with_several() {
    let repo = Repo::new();
    dismiss(&repo, "a");
    for roots in ["", ".."] {
        let page = repo.run(&format!("report --no-drift {roots}")).stdout;
        assert!(page.contains("| Findings overturned | 1 |"), "{page}");
    }

    repo.write(".review-squad/old/squad-metrics.jsonl", raised(3, "b"));
    repo.write(LOG, raised(3, "a") + &ruled(2, "overturned", "user", "a"));
    dismiss(&repo.at("../copy"), "a");
    let activity = &report(&repo, ".. --no-drift")["activity"];
    assert_eq!([&activity["overturned"], &activity["projects"]["shop"]["overturned"]], [1, 1]);
}

#[test]
fn review_squads_silence_is_neither_a_zero_nor_part_of_a_rate() {
    let repo = Repo::new();
    let both_times = verdict("REVISE", Value::Null).replacen('{', "{\"timestamp\":0,", 1);
    let theirs = both_times + &without_fingerprint().repeat(3);
    repo.write("../.claude/projects/x/memory/squad-metrics.jsonl", theirs);
    let page = repo.run("metrics").stdout;
    assert!(page.contains("| shop | 1 | 1 REVISE | no data | no data | 3 |"), "{page}");

    let lines = ["a", "b", "c", "d"].map(|print| raised(3, print)).concat();
    repo.write(LOG, lines + &ruled(2, "overturned", "nando", "a"));
    let record = &report(&repo, "--no-drift")["false_positives"][0];
    assert_eq!(json!([record["count"], record["rate"], record["sample"]]), json!([4, 0.25, 4]));
}

#[test]
fn a_priority_names_the_prompt_that_raised_the_findings() {
    let repo = Repo::new();
    repo.write("../.claude/agents/jared-review.md", "Be brief.\n");
    let priority = || text(&report(&repo, "--no-drift")["priorities"][0]).to_owned();
    repo.write(LOG, without_fingerprint().repeat(3));
    assert!(priority().contains("`~/.claude/agents/jared-review.md`"));
    repo.write(LOG, ["a", "b", "c"].map(|print| ruled(1, "overturned", "user", print)).concat());
    assert!(priority().contains("`.squad/agents/jared-review.md`"));
}

#[test]
fn enormous_names_and_records_stay_out_of_the_tables() {
    let repo = Repo::new();
    let [long, too_long] = [100_000, 2 << 20].map(|bytes| event(1, &"e".repeat(bytes), json!({})));
    repo.write(LOG, long + &too_long + &verdict("APPROVE", json!(1)));
    let metrics = repo.run("metrics").stdout;
    assert!(metrics.len() < 2000, "{metrics:.2000}");
    assert!(metrics.contains("1 APPROVE"));
}
