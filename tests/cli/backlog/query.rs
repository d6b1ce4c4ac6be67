use serde_json::json;

use super::FILE;
use crate::support::Repo;

const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

#[test]
fn rows_are_objects_with_every_column() {
    let repo = Repo::with(&[(FILE, &("- [x] a|b\n".to_owned() + &"- [ ] Twin\n".repeat(10_000)))]);
    let sql = "SELECT status, count(DISTINCT id) AS n, file, 0.5 AS n FROM backlog GROUP BY 1;";
    assert_eq!(
        repo.backlog(&["query", sql]),
        json!([{"status": "done", "n": 1, "file": null, "n:4": 0.5},
            {"status": "open", "n": 10_000, "file": null, "n:4": 0.5}])
    );
    let table = repo.run("backlog query SELECT(title)FROM[backlog]WHERE(position=1)").stdout;
    assert!(table.ends_with("| title |\n|---|\n| a\\|b |\n"), "{table}");
}

#[test]
fn a_query_only_reads_and_comes_to_an_end() {
    let repo = Repo::with(&[(FILE, "- [ ] One\n")]);
    for (sql, words) in [
        ("DELETE FROM backlog RETURNING id", "only read"),
        ("CREATE TEMP TABLE t (a)", "only read"),
        ("ATTACH 'other.db' AS other", "only read"),
        ("VACUUM INTO 'copy.db'", "only read"),
        ("PRAGMA temp_store = FILE", "only read"),
        ("SELECT load_extension('none')", "not authorized"),
        ("SELECT 1; SELECT 2", "one statement"),
        (" ", "empty"),
        ("SELECT name FROM backlog", "no such column"),
        ("SELECT zeroblob(1e9)", "too big"),
        (&format!("{ENDLESS} SELECT i FROM n"), "100000 rows"),
        (&format!("{ENDLESS} SELECT count(*) FROM n"), "5 seconds"),
    ] {
        repo.try_backlog(&["query", sql]).assert_refused(&[words]);
    }
    assert_eq!(repo.git("status --porcelain --ignored"), "");
}
