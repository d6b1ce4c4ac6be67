//! Each rule against its own examples, and what the plugin decides around the rules.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{PROJECT, Repo, Review, code, list, text};

/// Each with the name of its pack.
pub fn all_rules() -> Vec<(String, Value)> {
    let children = |folder| fs::read_dir(folder).unwrap().map(|child| child.unwrap().path());
    let mut files: Vec<PathBuf> =
        children(format!("{PROJECT}/plugins/rules/packs").into()).flat_map(children).collect();
    files.sort();
    let read = |file: &PathBuf| {
        let rule: Value = ast_grep_config::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        assert_eq!(file.file_stem().unwrap(), text(&rule["id"]));
        (file.parent().unwrap().file_name().unwrap().to_string_lossy().into_owned(), rule)
    };
    files.iter().map(read).collect()
}

/// The files that a pack runs on, with `*` for a folder.
fn file_names(pack: &str) -> Vec<String> {
    let extensions = match pack {
        "workflow" => return vec![".github/workflows/*/a.yml".into()],
        "migration" => return vec!["*/migrations/a.sql".into()],
        "dockerfile" => return vec!["*/Dockerfile".into()],
        "any" | "python" => "py",
        "bash" => "sh",
        "c" => "c cpp h",
        "csharp" => "cs",
        "javascript" => "js ts tsx",
        "jsx" => "jsx tsx",
        "ruby" => "rb",
        "rust" => "rs",
        other => other,
    };
    extensions.split(' ').map(|extension| format!("*/a.{extension}")).collect()
}

/// A change that writes every example of this kind, and the sorted file and rule of each.
fn examples(kind: &str) -> (Repo, Vec<(String, String)>) {
    let mut files = Vec::new();
    for (pack, rule) in all_rules() {
        let id = text(&rule["id"]);
        for (number, example) in list(&rule["metadata"][kind]).iter().enumerate() {
            for name in file_names(&pack) {
                let path = name.replace('*', &format!("{id}/{number}"));
                files.push((path, id.to_owned(), text(example).to_owned()));
            }
        }
    }
    files.sort();
    // The files exist beforehand, so that an example that does not parse is a finding.
    let repo = Repo::with(&files.iter().map(|(path, ..)| (path.as_str(), "")).collect::<Vec<_>>());
    files.iter().for_each(|(path, _, example)| _ = repo.write(path, example));
    (repo, files.into_iter().map(|(path, id, _)| (path, id)).collect())
}

fn findings_of_rules(review: &Review) -> Vec<&Value> {
    assert_eq!(list(&review.json["errors"]), [""; 0]);
    review.findings().into_iter().filter(|finding| finding["raised_by"] == "rules").collect()
}

/// The sorted file and rule of each finding.
fn flagged(review: &Review) -> Vec<(String, String)> {
    let pair = |finding: &Value| (text(&finding["file"]).into(), text(&finding["rule"]).into());
    let mut pairs: Vec<_> = findings_of_rules(review).into_iter().map(pair).collect();
    pairs.sort();
    pairs
}

/// Writes the same text to each file, and gives those that are flagged.
fn flagged_among(paths: &[&str], content: &str) -> Vec<String> {
    let repo = Repo::new();
    paths.iter().for_each(|path| _ = repo.write(path, content));
    flagged(&repo.review("")).into_iter().map(|(file, _)| file).collect()
}

#[test]
fn each_bad_example_gets_one_finding_and_its_fix_settles_it() {
    let (repo, expected) = examples("bad");
    let review = repo.review("");
    let found = flagged(&review);
    let missed: Vec<_> = expected.iter().filter(|pair| !found.contains(pair)).collect();
    assert!(missed.is_empty(), "not flagged: {missed:#?}");
    let is_extra = |pair: &&_| {
        !expected.contains(pair) || found.windows(2).any(|two| two[0] == **pair && two[1] == **pair)
    };
    let extra: Vec<_> = found.iter().filter(is_extra).collect();
    assert!(extra.is_empty(), "also flagged: {extra:#?}");

    repo.commit("Examples");
    let classes = fs::read_to_string(format!("{PROJECT}/docs/classes.md")).unwrap();
    for finding in findings_of_rules(&review) {
        let file = text(&finding["file"]);
        assert!(
            classes.contains(&format!("| `{}` |", text(&finding["class"]))),
            "{file} has an unlisted class"
        );
        let Some(fix) = finding["fix"].as_str() else { continue };
        let source = fs::read_to_string(repo.path.join(file)).unwrap();
        let mut lines: Vec<&str> = source.lines().collect();
        let line = |key: &str| finding[key].as_u64().unwrap() as usize;
        lines.splice(line("line") - 1..line("end_line"), [fix]);
        repo.write(file, lines.join("\n") + "\n");
    }
    assert_eq!(flagged(&repo.review("HEAD")), []);
}

#[test]
fn good_examples_get_none() {
    let (repo, examples) = examples("good");
    let review = repo.review("");
    assert_eq!(flagged(&review), []);
    assert_eq!(review.reviewed(), examples.iter().map(|(path, _)| path).collect::<Vec<_>>());
}

#[test]
fn tests_are_known_inside_a_file() {
    let rust = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { dbg!(1); }\n    fn b() { dbg!(2); }\n}\n\
                #[cfg(not(test))]\nfn c() { dbg!(3); }\n#[tokio::test]\nasync fn d() { dbg!(4); }\n";
    let vitest = "if (import.meta.vitest) {\n  eval(req.body);\n}\neval(req.body);\n";
    let go = "package a\n\nimport \"testing\"\n\nvar a = tls.Config{InsecureSkipVerify: true}\n";
    let repo = Repo::new();
    repo.write("a.rs", rust).write("b.rs", "#![cfg(test)]\nfn a() { dbg!(1); }\n");
    assert_eq!(
        repo.write("a.ts", vitest).write("a.go", go).review("").places(),
        ["a.ts:4", "a.rs:8"]
    );
}

#[test]
fn scripts_may_paste_their_own_values() {
    let paths = ["release.py", "scripts/release.py"];
    assert_eq!(flagged_among(&paths, "os.system(f'git tag {version}')\n"), ["release.py"]);
}

#[test]
fn a_rule_that_searches_the_file_sits_out_only_a_huge_change() {
    let call = "async def save(): ...\nsave()\n";
    let filler = code("a", 10_000);
    let repo = Repo::with(&[("old.py", &filler)]);
    repo.write("old.py", filler.clone() + call).write("new.py", filler + call + "breakpoint()\n");
    let review = repo.review("");
    assert_eq!(review.places(), ["new.py:10003", "old.py:10002", "new.py:1"]);
    assert!(text(&review.findings()[2]["detail"]).contains("did not run on this file: python-"));
}

#[test]
fn only_migrations_that_go_forward_are_read() {
    let forward = ["db/V2__tidy.sql", "migrations/2_shut_down_shop.sql", "migrations/3/up.sql"];
    let others = ["db/U2__tidy.sql", "migrations/2.down.sql", "migrations/3/down.sql", "reset.sql"];
    assert_eq!(flagged_among(&[&forward[..], &others].concat(), "DROP TABLE shop;\n"), forward);
}

#[test]
fn the_path_or_the_first_migration_tells_the_database() {
    let repo = Repo::with(&[
        ("a/migrations/1/up.sql", "CREATE TABLE t (id integer PRIMARY KEY AUTOINCREMENT);\n"),
        ("b/migrations/1.sql", "CREATE TABLE t (id bigserial);\n"),
    ]);
    for path in ["a/migrations/2/up.sql", "b/migrations/2.sql", "c/migrations/2.mysql.sql"] {
        repo.write(path, "CREATE INDEX i ON t (id);\n");
    }
    assert_eq!(repo.review("").places(), ["b/migrations/2.sql:1"]);
}

#[test]
fn a_line_rule_points_at_its_line_and_only_if_that_changed() {
    let path = ".github/workflows/a.yml";
    let before = "jobs:\n  a:\n    steps:\n      - run: |\n          echo ${{ github.head_ref }}\n";
    let repo = Repo::with(&[(path, before)]);
    repo.write(path, format!("{before}          echo ${{{{ github.event.issue.body }}}}\n"));
    assert_eq!(repo.review("").places(), [format!("{path}:6")]);
}

#[test]
fn line_rules_read_files_that_are_cut_anywhere() {
    let repo = Repo::new();
    let by_line = ["workflow", "migration", "dockerfile"];
    for (pack, rule) in all_rules().iter().filter(|(pack, _)| by_line.contains(&pack.as_str())) {
        let cuts = list(&rule["metadata"]["bad"]).iter().map(text).map(|example| {
            let cuts = example.char_indices().flat_map(|(at, _)| [&example[..at], &example[at..]]);
            cuts.collect::<Vec<_>>().join("\n")
        });
        let path = file_names(pack)[0].replace('*', text(&rule["id"]));
        repo.write(path, cuts.collect::<String>());
    }
    assert!(!flagged(&repo.review("")).is_empty());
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
fn valid_code_that_a_grammar_rejects_is_no_syntax_error() {
    let repo = Repo::with(&[("A.cs", "class A {}\n"), ("a.tsx", "let a;\n"), ("b.ts", "let b;\n")]);
    repo.write("b.ts", "export type * from './a';\n");
    let split =
        "class A {\n#if SPAN\n  void F(Span a)\n#else\n  void F(int[] a)\n#endif\n  {}\n}\n";
    let styled = "const A = styled(B)<{ $size: number }>`\n  top: 0;\n`;\n";
    assert_eq!(flagged(&repo.write("A.cs", split).write("a.tsx", styled).review("")), []);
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

#[test]
fn code_nested_too_deep_for_a_rule_is_refused() {
    let nested = format!("a = {}b{};\n", "eval(".repeat(10_000), ")".repeat(10_000));
    let review = Repo::new().write("a.js", nested).review("");
    review.assert_incomplete(&["a.js", "thousands deep", "`ignore`"]);
}

#[test]
fn one_long_line_is_as_huge_a_change_as_many_short_ones() {
    let review = Repo::new().write("a.js", "eval(a);".repeat(25_000)).review("");
    assert!(text(&review.findings()[0]["detail"]).contains("did not run on this file"));
}

#[test]
fn an_edit_at_the_end_of_a_long_chain_is_reviewed() {
    let chain = |last| "if (a) b(); else\n".repeat(1100) + last;
    let repo = Repo::with(&[("a.js", &chain("c();\n"))]);
    assert_eq!(repo.write("a.js", chain("debugger;\n")).review("").places(), ["a.js:1101"]);
}

#[test]
fn a_long_run_of_python_comments_hides_no_code() {
    let comments =
        "# total = sum(item.price for item in cart if item.is_in_stock)\n\n".repeat(10_000);
    let text = format!("def f():\n    x = 1\n{comments}    breakpoint()\n");
    assert_eq!(Repo::new().write("a.py", text).review("").places(), ["a.py:20003"]);
}
