//! The formats that other tools read.

use std::fs;

use fake_model::FakeModel;
use serde_json::{Value, json};

use crate::script::{SUM, calc, finding, overturns, says, with};
use crate::support::{Repo, leak, list, text};

const FORMATS: [&str; 7] = ["text", "markdown", "json", "sarif", "github", "gitlab", "rdjson"];
const LOUD: &str = "Ask @bob\n::set-output name=a::b ##[add-mask]c \u{1b}[2J \u{9b}2J [d](https://a.test) {0} `##[e]`";

fn document(repo: &Repo, format: &str) -> Value {
    repo.run(&format!("review --format {format}")).into_review().json
}

/// A blocker, and a must-fix with a fix behind characters whose width depends on the unit.
fn two_findings() -> Repo {
    let repo = Repo::new();
    repo.write("a b,é.py", leak(1)).write("b.js", "\nf('é😀'); it.only('a', g);\n");
    repo
}

fn commands(log: &str) -> Vec<&str> {
    log.lines().filter(|line| line.trim_start().starts_with("::")).collect()
}

#[test]
fn sarif_has_what_code_scanning_requires() {
    let repo = two_findings();
    let run = &document(&repo, "sarif")["runs"][0];
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    let [test, secret] = list(&run["tool"]["driver"]["rules"]) else { panic!("{run}") };
    assert_eq!(secret["shortDescription"]["text"], "A credential is written in a file");
    assert_eq!(secret["properties"], json!({"tags": ["security"], "security-severity": "9.5"}));
    assert!(test["properties"]["security-severity"].is_null());
    assert!(text(&test["help"]["text"]).starts_with(text(&test["fullDescription"]["text"])));

    let [leaked, focused] = list(&run["results"]) else { panic!("{run}") };
    assert_eq!((&leaked["ruleId"], &focused["ruleId"]), (&secret["id"], &test["id"]));
    assert_eq!(
        leaked["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%20b%2C%C3%A9.py"
    );
    assert_eq!(
        leaked["partialFingerprints"]["primaryLocationLineHash"],
        repo.review("").findings()[0]["fingerprint"]
    );
    assert_eq!(
        focused["locations"][0]["physicalLocation"]["region"],
        json!({"startLine": 2, "endLine": 2, "startColumn": 11, "endColumn": 18})
    );
    assert_eq!(
        focused["fixes"][0]["artifactChanges"][0]["replacements"],
        json!([{"deletedRegion": {"startLine": 2, "endLine": 2}, "insertedContent": {"text": "f('é😀'); it('a', g);"}}])
    );
}

#[test]
fn sarif_keeps_the_worst_25000_results_and_says_so() {
    let repo = Repo::new();
    (0..51).for_each(|n| _ = repo.write(format!("a{n}.js"), "debugger;\n".repeat(500)));
    let run = &document(repo.write("z.py", leak(1)), "sarif")["runs"][0];
    assert_eq!(list(&run["results"]).len(), 25_000);
    assert_eq!(run["results"][0]["ruleId"], "hardcoded-secret");
    assert!(run["invocations"].to_string().contains("501 findings"), "{}", run["invocations"]);
}

#[test]
fn related_code_is_linked() {
    let caller = "from lib import total\n\ntotal(1)\n";
    let repo = Repo::with(&[("lib.py", "def total(a):\n    return a\n"), ("use.py", caller)]);
    repo.write("lib.py", "def total(a, b):\n    return a + b\n");
    let related = repo.review("").findings()[0]["related"][0].clone();
    let result = &document(&repo, "sarif")["runs"][0]["results"][0];
    let place = &result["relatedLocations"][0]["physicalLocation"];
    assert_eq!(text(&place["artifactLocation"]["uri"]), text(&related["file"]));
    assert!(text(&result["message"]["text"]).contains("[Related 1](1)"));
    let place = &document(&repo, "rdjson")["diagnostics"][0]["related_locations"][0]["location"];
    assert_eq!(place["range"]["start"]["line"], related["line"]);
}

#[test]
fn rdjson_counts_bytes_and_suggests_whole_lines() {
    let focused = &document(&two_findings(), "rdjson")["diagnostics"][1];
    assert_eq!(
        focused["location"],
        json!({"path": "b.js", "range": {"start": {"line": 2, "column": 14}, "end": {"line": 2, "column": 21}}})
    );
    assert_eq!(
        focused["suggestions"],
        json!([{"range": {"start": {"line": 2}, "end": {"line": 2}}, "text": "f('é😀'); it('a', g);"}])
    );
    assert_eq!(
        json!([focused["severity"], focused["code"]["value"]]),
        json!(["ERROR", "focused-test"])
    );
}

#[test]
fn gitlab_gets_each_finding_under_its_own_fingerprint() {
    let report = document(two_findings().write("c.js", "debugger;\ndebugger;\n"), "gitlab");
    let row = |item: &Value| json!([item["severity"], item["check_name"], item["location"]]);
    assert_eq!(
        row(&report[0]),
        json!(["blocker", "hardcoded-secret", {"path": "a b,é.py", "lines": {"begin": 1}}])
    );
    assert_eq!(report[1]["severity"], "major");
    let fingerprints: std::collections::HashSet<_> =
        list(&report).iter().map(|item| text(&item["fingerprint"])).collect();
    assert_eq!(fingerprints.len(), 4);
    assert_eq!(document(&Repo::new(), "gitlab"), json!([]));
}

#[test]
fn an_unfinished_review_looks_clean_in_no_format() {
    let repo = calc();
    let of = |format: &str| document(&repo, &format!("{format} --provider openai"));
    let invocation = &of("sarif")["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(invocation["toolExecutionNotifications"][0]["level"], "error");
    assert!(invocation.to_string().contains("OPENAI_API_KEY"), "{invocation}");
    assert_eq!(of("gitlab")[0]["check_name"], "review-incomplete");
    assert_eq!(of("rdjson")["diagnostics"][0]["code"]["value"], "review-incomplete");
    let run = repo.run("review --format github --provider openai");
    assert!(run.stdout.starts_with("::error title=squad-host::The review did not finish: "));
    assert_eq!(run.code, 2);
}

#[test]
fn missing_work_is_shown_on_a_file_of_the_change() {
    let missing = with(finding("", 0, "Add refunds."), json!({"class": "unimplemented"}));
    let model =
        FakeModel::start(move |call| says(call, "emily-review", std::slice::from_ref(&missing)));
    let repo = calc().using(&model);
    repo.write("../plan.md", "Add refunds.");
    let flags = "--provider openai --mode full --intent ../plan.md";
    let item = &document(&repo, &format!("gitlab {flags}"))[0];
    assert_eq!(item["location"], json!({"path": "calc.py", "lines": {"begin": 1}}));
    assert!(text(&item["description"]).contains("at the stated intent"));
    let result = &document(&repo, &format!("sarif {flags}"))["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], json!({"startLine": 1}));
    let log = repo.run(&format!("review --format github {flags}")).stdout;
    assert!(commands(&log)[0].contains(" title=") && !log.contains("file="), "{log}");
}

#[test]
fn annotations_are_capped_and_the_log_has_the_rest() {
    let repo = two_findings();
    let tests: String = (0..12).map(|n| format!("it.only('{n}', g);\n")).collect();
    let log = repo.write("c.js", tests).run("review --format github").stdout;
    let commands = commands(&log);
    assert!(commands[0].starts_with("::error file=a b%2Cé.py,line=1,endLine=1,col=8,endColumn=48,title=B1 blocker%3A hardcoded-secret::GitHub token in the source%0A%0ARevoke"), "{log}");
    assert_eq!(commands.len(), 11);
    assert!(commands[10].starts_with("::notice title=squad-host::4 findings left off"));
    assert!(log.contains("--> c.js:12:1"));
}

#[test]
fn the_step_summary_is_appended_within_its_limit() {
    let repo = two_findings();
    let file = repo.home().join("summary.md");
    let repo = repo.env("GITHUB_STEP_SUMMARY", file.to_str().unwrap());
    let summary_after = |earlier: &str| {
        fs::write(&file, earlier).unwrap();
        assert_eq!(repo.run("review --format github").code, 1);
        fs::read_to_string(&file).unwrap()
    };
    assert_eq!(summary_after("Earlier"), format!("Earlier\n\n{}", repo.run("review").stdout));
    let cut = summary_after(&"x".repeat((1 << 20) - 400));
    assert!(cut.len() <= 1 << 20 && cut.contains("### B1.") && !cut.contains("### M1."));
    assert!(cut.ends_with("The job's log has all of it.**\n"));

    let run = repo.env("GITHUB_STEP_SUMMARY", "missing/summary.md").run("review --format github");
    assert!(run.code == 1 && run.stderr.contains("cannot write the step summary"));
}

#[test]
fn text_from_code_or_a_model_commands_no_runner_and_no_terminal() {
    let loud =
        with(finding("calc.py", 2, SUM), json!({"title": LOUD, "detail": LOUD, "fix": LOUD}));
    let model =
        FakeModel::start(move |call| says(call, "jared-review", std::slice::from_ref(&loud)));
    let repo = calc().using(&model);
    repo.write("##[group].js", "debugger; // ##[error]\n");
    for format in FORMATS {
        let run = repo.run(&format!("review --provider openai --format {format}"));
        let log = run.stdout + &run.stderr;
        assert!(log.contains("set-output"), "{log}");
        assert!(!log.contains("##[") && !log.contains(['\u{1b}', '\u{9b}']), "{log}");
        assert_eq!(commands(&log).len(), if format == "github" { 2 } else { 0 }, "{log}");
    }
    assert!(repo.review("").reviewed().contains(&"##[group].js"));
    let message = &document(&repo, "sarif --provider openai")["runs"][0]["results"];
    assert!(message.to_string().contains("[d] (https://a.test) {{0}}"), "{message}");

    let refused = repo.squad("review --intent").arg("a\n ::error::b ##[c]").output().unwrap();
    let log = String::from_utf8(refused.stderr).unwrap();
    assert!(log.contains("error::b") && commands(&log).is_empty() && !log.contains("##["), "{log}");
}

#[test]
fn an_overturn_is_recognised_in_our_own_markdown() {
    let titles =
        ["Ask @bob about #12, at https://a.test/a_b", "An odd ` by @a\\_b`c`", "`**a ##[b]`"];
    for title in titles {
        let raised = with(finding("calc.py", 2, SUM), json!({"title": title}));
        let model = FakeModel::start(move |call| {
            says(call, "jared-review", std::slice::from_ref(&raised)).or_else(|| overturns(call))
        });
        let repo = calc().using(&model);
        let page = repo.run("review --provider openai").stdout;
        let counts = repo.feed("overturn --stdin --json", page.as_bytes()).into_review().json;
        assert_eq!(counts, json!({"recorded": 0, "already_known": 1}), "{page}");
    }
}

#[test]
fn a_fix_of_several_lines_has_the_files_line_ends() {
    let raised = [with(finding("a.py", 2, "limit = 9"), json!({"fix": "low = 1\nhigh = 9"}))];
    let model = FakeModel::start(move |call| says(call, "father-christmas-review", &raised));
    for end in ["\n", "\r\n"] {
        let repo = Repo::new().using(&model).env("SQUAD_PROVIDERS", "openai");
        repo.write("a.py", ["import os", "limit = 9", ""].join(end));
        let fix = json!(format!("low = 1{end}high = 9")).to_string();
        for format in ["sarif", "rdjson"] {
            assert!(document(&repo, format).to_string().contains(&fix), "{format} {end:?}");
        }
    }
}

#[test]
fn a_fix_to_a_patch_has_the_line_ends_of_its_base() {
    let raised = [with(finding("a.py", 2, "limit = 9"), json!({"fix": "low = 1\nhigh = 9"}))];
    let model = FakeModel::start(move |call| says(call, "father-christmas-review", &raised));
    let repo = Repo::with(&[("a.py", "import os\r\n")]).using(&model);
    repo.write("../a.patch", repo.write("a.py", "import os\r\nlimit = 9\r\n").git("diff"));
    let run = repo.run("review --provider openai --patch ../a.patch --format rdjson");
    assert!(run.stdout.contains(r"low = 1\r\nhigh = 9"), "{}", run.stdout);
}
