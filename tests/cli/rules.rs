//! Each rule against its own examples, and the checks that are not YAML.

use std::fs;

use serde_json::Value;

use crate::support::{PROJECT, Repo, code, list, text};

pub fn all_rules() -> Vec<Value> {
    let children = |folder| fs::read_dir(folder).unwrap().map(|child| child.unwrap().path());
    let mut files: Vec<_> = children(format!("{PROJECT}/plugins/rules/packs").into())
        .flat_map(children)
        .collect::<Vec<std::path::PathBuf>>();
    files.sort();
    files
        .iter()
        .map(|file| ast_grep_config::from_str(&fs::read_to_string(file).unwrap()).unwrap())
        .collect()
}

/// Writes each example under each extension of its rule's pack, as `ID/N.EXTENSION`.
fn write_examples(repo: &Repo, kind: &str) -> Vec<String> {
    let mut names = Vec::new();
    for rule in all_rules() {
        let extensions: &[&str] = match text(&rule["language"]) {
            "javascript" => &["js", "ts", "tsx"],
            "python" => &["py"],
            "rust" => &["rs"],
            other => &[other],
        };
        let examples = list(&rule["metadata"][kind]);
        assert!(!examples.is_empty(), "{} has no {kind} example", rule["id"]);
        for (number, example) in examples.iter().enumerate() {
            for extension in extensions {
                names.push(format!("{}/{number}.{extension}", text(&rule["id"])));
                repo.write(names.last().unwrap(), text(example));
            }
        }
    }
    names.sort();
    names
}

#[test]
fn each_bad_example_gets_one_finding_and_its_fix_settles_it() {
    let repo = Repo::new();
    let names = write_examples(&repo, "bad");
    let review = repo.review("");
    let mut flagged: Vec<&str> =
        review.findings().iter().map(|finding| text(&finding["file"])).collect();
    flagged.sort_unstable();
    assert_eq!(flagged, names);

    repo.commit("Examples");
    let classes = fs::read_to_string(format!("{PROJECT}/docs/classes.md")).unwrap();
    for finding in review.findings() {
        let file = text(&finding["file"]);
        assert_eq!(file.split('/').next(), finding["rule"].as_str());
        assert!(
            classes.contains(&format!("| `{}` |", text(&finding["class"]))),
            "{file} has an unlisted class"
        );
        let Some(fix) = finding["fix"].as_str() else { continue };
        let source = fs::read_to_string(repo.path.join(file)).unwrap();
        let mut lines: Vec<&str> = source.lines().collect();
        let line = |key: &str| finding[key].as_u64().unwrap() as usize;
        lines.splice(line("line") - 1..line("end_line"), [fix]);
        repo.write(file, lines.join("\n"));
    }
    assert_eq!(repo.review("HEAD").outcome(), ("APPROVE", 0));
}

#[test]
fn good_examples_get_none() {
    let repo = Repo::new();
    let names = write_examples(&repo, "good");
    let review = repo.review("");
    assert_eq!(review.places(), [""; 0]);
    assert_eq!(review.reviewed(), names);
}

#[test]
fn code_under_review_cannot_silence_a_rule_but_tests_may_bend_some() {
    let query = "# ast-grep-ignore\ndb.execute(f\"SELECT * FROM a WHERE b = '{c}'\")\n";
    assert_eq!(
        Repo::new().write("a.py", query).write("tests/a.py", query).review("").places(),
        ["a.py:2"]
    );
}

#[test]
fn only_a_new_syntax_error_is_reported() {
    let whole = "fn a() {\n    b(1);\n}\n\nfn c() {}\n";
    let repo = Repo::with(&[
        ("brace.rs", whole),
        ("semicolon.c", "int a;\nint b;\n"),
        ("broken.py", "def (\n"),
    ]);
    repo.write("brace.rs", whole.replacen("}\n", "", 1)).write("semicolon.c", "int a;\nint b\n");
    let review =
        repo.write("broken.py", "def (\na = 1\n").write("template.py", "{% if %}\n").review("");
    assert_eq!(review.outcome(), ("CONDITIONAL_APPROVE", 0));
    let files: Vec<&str> = review.findings().iter().map(|finding| text(&finding["file"])).collect();
    assert_eq!(files, ["brace.rs", "semicolon.c"]);
    assert_eq!(review.places()[1], "semicolon.c:2");
}

#[test]
fn a_conflict_is_said_once() {
    let conflict = format!(
        "{} HEAD\na = 1\n{}\na = 2\n{} topic\n",
        "<".repeat(7),
        "=".repeat(7),
        ">".repeat(7)
    );
    let review = Repo::new()
        .write("base.py", code("a", 2) + &conflict)
        .write("yarn.lock", &conflict)
        .review("");
    assert_eq!(
        (review.outcome(), review.places()),
        (("BLOCK", 1), vec!["base.py:3".to_owned(), "yarn.lock:1".to_owned()])
    );
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = format!("a = {}1{};\ndebugger;\n", "[".repeat(10_000), "]".repeat(10_000));
    assert_eq!(Repo::new().write("a.js", nested).review("").places(), ["a.js:2"]);
}
