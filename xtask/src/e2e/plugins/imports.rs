//! The JSON form of a reviewer's imports, as the Extism probe sees it.

use anyhow::Result;
use serde_json::json;

use crate::e2e::project::Project;

/// The probe reads its orders here, and the ending gives the file a grammar.
const FILE: &str = "orders.py";

pub fn check(project: &Project) -> Result<()> {
    let rule = "{id: word, language: python, rule: {pattern: call}}";
    let calls = [
        ("repo.read", json!([FILE, "Old"]), "null"),
        ("repo.changed", json!([FILE]), r#"{"path":"orders.py","old_path":null,"status":"Added""#),
        ("repo.paths", json!(["", ".py"]), r#"["orders.py"]"#),
        ("repo.search", json!(["call", [".py"]]), r#"["orders.py"]"#),
        ("syntax.language", json!([]), r#""python""#),
        ("syntax.match_rules", json!([[rule]]), r#"{"Ok":[{"id":"word""#),
        ("syntax.match_rules", json!([["id: word"]]), r#"{"Err":""#),
        ("syntax.team_rules", json!([]), "[]"),
        (
            "syntax.parse",
            json!([FILE, "New", ["module"]]),
            r#"{"kinds":[0],"fields":[0],"starts":[0]"#,
        ),
        ("syntax.first_error", json!(["Old"]), "null"),
    ];
    let review = |function, arguments| {
        let call = json!({"function": function, "arguments": arguments});
        project.write(FILE, &format!("call\n{call}\n"))?;
        project.review(&[])
    };
    for (function, arguments, start) in calls {
        let review = review(function, arguments)?;
        let mut titles = review.findings().filter_map(|finding| finding["title"].as_str());
        let is_answered = titles.any(|title| title.starts_with(&format!("Saw: {start}")));
        review.expect(&format!("{function} to answer {start}"), is_answered)?;
    }
    review("repo.write", json!([]))?.expect_aborted(&["plugin `own`", "no import `repo.write`"])
}
