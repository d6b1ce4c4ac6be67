//! A team's own rules, its grades, and its `squad-ignore` comments.

use serde_json::json;

use crate::support::{Repo, leak, list, text, token};

const RULE: &str = "id: no-old\nlanguage: typescript\nseverity: error\nmessage: Use fresh\nnote: It is slow.\nrule:\n  pattern: old()\n";

#[test]
fn a_teams_rules_run_where_they_say_however_the_file_is_saved() {
    let two = format!(
        "# Ours\n---\n{RULE}ignores: [legacy/**]\n---\n{}",
        RULE.replace("old", "older").replace("error", "off")
    );
    for saved in [two.clone(), format!("\u{feff}{}", two.replace('\n', "\r\n"))] {
        let repo = Repo::with(&[
            (".squad/rules/web/Old.YAML", &saved),
            (".squad/rules/README.md", "Hello"),
        ]);
        for name in ["a.ts", "b.tsx", "c.js", "legacy/d.ts"] {
            repo.write(name, "old();\nolder();\n");
        }
        assert_eq!(repo.review("").places(), ["a.ts:1", "b.tsx:1"]);
    }
}

#[test]
fn a_bad_rule_names_its_file_and_line() {
    for (wrong, line, word) in [
        (RULE.replace("pattern: old()", "kind: no_such"), 14, "no_such"),
        (RULE.replace("error", "grave"), 11, "grave"),
        (RULE.replace("typescript", "kotlin"), 10, "no grammar"),
        (RULE.replace("It is slow.", "a: b: c"), 13, ""),
        (RULE.replace("no-old", "first"), 9, "another rule"),
    ] {
        let repo = Repo::with(&[(
            ".squad/rules/a.yml",
            &format!("{}---\n{wrong}", RULE.replace("no-old", "first")),
        )]);
        repo.run("review").assert_refused(&[&format!(".squad/rules/a.yml:{line}: "), word]);
    }
}

#[test]
fn the_last_grade_that_applies_decides_and_a_secret_stays_masked() {
    let repo = Repo::new();
    repo.settings(&json!({"rules": [
        {"match": ["Debug-Leftover"], "severity": "blocker"},
        {"match": ["python-breakpoint", "secrets", "no-such-rule"], "paths": ["tools/"], "severity": "off"},
        {"match": ["rules"], "paths": ["tools/b.py"], "severity": "nit"},
    ]}));
    let line = format!("breakpoint(); {}", leak(1));
    let review = repo
        .write("a.py", "breakpoint()\n")
        .write("tools/a.py", &line)
        .write("tools/b.py", &line)
        .review("");
    let graded: Vec<_> =
        review.findings().iter().map(|it| (text(&it["file"]), text(&it["severity"]))).collect();
    assert_eq!(graded, [("a.py", "blocker"), ("tools/b.py", "nit")]);
    assert!(review.run.stderr.contains("names no-such-rule,"), "{}", review.run.stderr);
    assert!(!repo.run("review").stdout.contains(&token(1)));
}

#[test]
fn a_comment_is_an_overturn_by_the_user() {
    let repo = Repo::new();
    let python = format!(
        "breakpoint()  # noqa squad-ignore: debug-leftover On purpose, see {}\n\
         # SQUAD-IGNORE: xss, python-breakpoint -- Two, at once\n# squad-ignore: other\nbreakpoint()\n\
         breakpoint()  # squad-ignore: xss The wrong class\n\
         x = 1  # squad-ignore: debug-leftover For its own line\nbreakpoint()\n\
         breakpoint(); s = '# squad-ignore: debug-leftover not a comment'\n",
        token(1)
    );
    repo.write("a.py", python).write("b.js", "/* squad-ignore: debug-leftover */\r\ndebugger;\r\n");
    let review = repo.review("");
    assert_eq!(review.places(), ["a.py:1", "a.py:5", "a.py:7", "a.py:8"]);
    let reasons: Vec<_> = list(&review.json["overturned_findings"])
        .iter()
        .map(|it| (text(&it["by"]), text(&it["reason"])))
        .collect();
    let masked = format!("On purpose, see {}", "*".repeat(40));
    assert_eq!(
        reasons,
        [("user", &*masked), ("user", "Two, at once"), ("user", "No reason was given")]
    );
    repo.review("");
    assert_eq!(repo.events("finding-overturned").len(), 3);
    repo.run("reinstate b.js:2").assert_refused(&["squad-ignore"]);
}

#[test]
fn the_rules_command_lists_and_explains() {
    let repo = Repo::with(&[(".squad/rules/old.yml", RULE)]);
    repo.settings(
        &json!({"rules": [{"match": ["debug-leftover"], "paths": ["tools/"], "severity": "off"}]}),
    );
    let all = repo.run("rules --json").into_review().json;
    for id in ["github-token", "conflict-marker", "java-string-identity", "no-old"] {
        assert_eq!(list(&all).iter().filter(|rule| rule["id"] == id).count(), 1, "{id}");
    }
    assert!(
        list(&repo.run("rules go --json").into_review().json)
            .iter()
            .all(|rule| rule["language"] == "go")
    );
    let page = repo.run("rules Python-Breakpoint").stdout;
    assert!(
        ["Flagged:\n\n```", "Not flagged:", "off in tools/"]
            .iter()
            .all(|words| page.contains(words)),
        "{page}"
    );
    assert!(
        repo.run("rules no-old")
            .stdout
            .contains("It is slow.\n\nIt is in `.squad/rules/old.yml:1`")
    );
    repo.run("rules python-brakepoint").assert_refused(&["Did you mean `python-breakpoint`"]);
}
