use serde_json::json;

use crate::support::Repo;

#[test]
fn globs_hold_with_backslashes_and_curly_quotes() {
    let rule = "id: old\nlanguage: python\nfiles:\n  - “src\\*.py”\nrule:\n  pattern: old()\n";
    let repo = Repo::with(&[(".squad/rules/old.yml", rule)]);
    repo.settings(&json!({"ignore": [".\\src\\gen\\", "\\[id\\].py"]}));
    for path in ["src/a.py", "src/gen/b.py", "src/[id].py", "c.py"] {
        repo.write(path, "old()\n");
    }
    let review = repo.review("HEAD");
    assert_eq!(review.places(), ["src/a.py:1"]);
    assert_eq!(review.reviewed(), ["c.py", "src/a.py"]);
}
