//! What becomes of a sloppy model's quotes and fixes.

use fake_model::FakeModel;
use serde_json::{Value, json};

use crate::script::{finding, rules, says, with};
use crate::support::{Repo, Review, leak, token};

fn review(repo: &Repo, words: &str, raised: &[Value]) -> Review {
    let raised = raised.to_vec();
    repo.ask(&FakeModel::start(move |call| says(call, "father-christmas-review", &raised)), words)
}

#[test]
fn two_bugs_in_one_statement_are_two_findings() {
    let repo = Repo::new();
    let code = "module.exports = {\n  price: (a) => a.net - a.tax,\n  age: (u) => u.born - now(),\n  note: 'A table that is too long for one line of any formatter',\n};\n";
    repo.write("a.js", code).commit("Export");
    let raised = [finding("a.js", 2, "a.net - a.tax"), finding("a.js", 3, "u.born - now()")];
    for words in ["HEAD~..HEAD", "--incremental HEAD~..HEAD"] {
        assert_eq!(review(&repo, words, &raised).places(), ["a.js:2", "a.js:3"]);
    }
    repo.run("overturn a.js:2 --reason fine");
    assert_eq!(review(&repo, "HEAD~..HEAD", &raised).places(), ["a.js:3"]);
}

#[test]
fn a_second_bug_in_a_call_is_named_with_the_first_and_outlives_it() {
    let repo = Repo::new();
    repo.write("a.py", "pay(\n    net - tax,\n    born - now,\n)\n");
    let second = with(finding("a.py", 3, "born - now"), json!({"title": "Negative age"}));
    let raised = [finding("a.py", 2, "net - tax"), second];
    let detail = review(&repo, "", &raised).findings()[0]["detail"].to_string();
    assert!(detail.contains("Also on line 3: Negative age"), "{detail}");
    let ruling =
        |it: &Value| json!({"ruling": if it["line"] == 2 { "overturn" } else { "uphold" }});
    let model = FakeModel::start(move |call| {
        says(call, "father-christmas-review", &raised).or(rules(call, ruling))
    });
    assert_eq!(repo.ask(&model, "--no-cache").places(), ["a.py:3"]);
}

#[test]
fn invented_code_is_not_grounded_by_a_message_or_a_mask() {
    let repo = Repo::new();
    let code = format!("x = 1\nconnect_to_server(\"{}\")\n", token(1));
    repo.write("a.py", code).commit("Fix the crash when user is None");
    let raised = [
        finding("a.py", 1, "user is None"),
        finding("a.py", 2, "connect_to_server(\"****\"); evil()"),
    ];
    let review = review(&repo, "HEAD~..HEAD", &raised);
    assert_eq!(review.findings().len(), 1);
    assert_eq!(review.json["overturned_findings"][1]["by"], "grounding");
}

#[test]
fn a_quote_may_end_amid_a_masked_character() {
    let repo = Repo::new();
    repo.write("a.py", ["URL = \"postgres://admin", "Kraß7xQ9zLp@db.acme.io/x\"\n"].join(":"));
    let raised = [finding("a.py", 1, "postgres://admin:****")];
    assert_eq!(review(&repo, "", &raised).places(), ["a.py:1", "a.py:1"]);
}

#[test]
fn a_file_is_known_by_its_masked_name() {
    let (repo, name) = (Repo::new(), format!("dump-{}.py", token(1)));
    repo.write(&name, "x = 1\n").write("b.py", leak(2));
    let raised = [finding(&format!("dump-{}.py", "*".repeat(40)), 1, "x = 1")];
    assert!(review(&repo, "", &raised).places().contains(&format!("{name}:1")));
}

#[test]
fn a_fix_with_the_gutter_or_a_fence_is_dropped() {
    let repo = Repo::new();
    repo.write("a.sql", "select 1;\n");
    for (fix, kept) in [
        ("1+|select 2;", false),
        ("2 |select 2;", false),
        ("```sql\nselect 2;\n```", false),
        ("select 2;", true),
        ("200 | 204", true),
    ] {
        let raised = [with(finding("a.sql", 1, "select 1;"), json!({"fix": fix}))];
        let review = review(&repo, "--mode full --no-cache", &raised);
        assert_eq!(review.findings()[0]["fix"].is_string(), kept, "{fix}");
    }
}

#[test]
fn other_lines_of_a_statement_are_named_by_whichever_finding_stands_for_it() {
    let repo = Repo::new();
    repo.write(
        "a.py",
        "import requests\nrequests.get(\n    url,\n    key,\n    verify=False,\n)\n",
    );
    let offline = repo.review("").findings()[0]["class"].clone();
    for class in [offline, json!("logic-error")] {
        let at = |line, quote, severity| {
            [with(finding("a.py", line, quote), json!({"class": class, "severity": severity}))]
        };
        let (first, last) = (at(3, "url,", "nit"), at(4, "key,", "blocker"));
        let model = FakeModel::start(move |call| {
            says(call, "jared-review", &first).or(says(call, "emily-review", &last))
        });
        let review = repo.ask(&model, "--mode full --no-cache");
        let findings = review.findings();
        let detail = findings.iter().find(|it| it["class"] == class).unwrap()["detail"].to_string();
        assert_eq!(detail.matches("Also on line 3").count(), 1, "{detail}");
    }
}
