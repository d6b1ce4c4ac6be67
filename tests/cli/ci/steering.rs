use fake_forge::{Kind, Trigger};
use fake_model::FakeModel;
use serde_json::{Value, json};

use super::{BOTH, Pull, SHELL, assert_says};
use crate::learnings::LIBRARY;
use crate::script::{CALC, finding, quiet, says, sent};
use crate::support::{code, list, text};

const SETTINGS: &str = ".review-squad/config.json";
const RULE: &str = "id: no-print\nlanguage: python\nseverity: error\nrule: {pattern: print($A)}\n";

#[test]
fn the_change_is_the_pull_requests_own_however_far_back_it_forks() {
    for kind in BOTH {
        let old = code("old", 30);
        let pull = Pull::open(kind, &[("a.py", &old)], &[("a.py", &(old.clone() + SHELL))]);
        (0..40).for_each(|n| _ = pull.author.commit(&format!("Step {n}")));
        pull.push(&[]);
        pull.push_to_base(&[("a.py", &(code("new", 5) + &old)), ("theirs.py", SHELL)]);
        let review = pull.review("");
        assert_eq!((review.places(), review.reviewed()), (vec!["a.py:32".into()], vec!["a.py"]));
        let head = pull.author.git("rev-parse HEAD");
        assert_eq!(review.json["metadata"]["commit_sha"], head.trim());
        assert_eq!(review.json["metadata"]["branch"], "topic");
    }
}

#[test]
fn settings_rules_and_attributes_are_those_of_the_base_tip() {
    for kind in BOTH {
        let weaker = r#"{"ignore": ["*.py"], "fail_on": "never"}"#;
        let base = [(".gitattributes", "b.py linguist-generated\n")];
        let head = [(SETTINGS, weaker), ("a.py", SHELL), ("b.py", "print(1)\n")];
        let pull = Pull::open(kind, &base, &head);
        pull.push_to_base(&[(".squad/rules/print.yml", RULE), (".gitattributes", "")]);
        let review = pull.review("");
        assert_eq!((review.places(), review.run.code), (vec!["a.py:2".into(), "b.py:1".into()], 1));
        assert_says(&review.run.stderr, &["only once they are merged"]);
    }
}

#[test]
fn prompts_hold_the_intent_and_only_the_bases_instructions_and_memory() {
    for kind in BOTH {
        let base = [
            (SETTINGS, r#"{"providers": ["openai"]}"#),
            ("AGENTS.md", "Prices are in cents."),
            (".squad/decisions/inbox/utc.md", "Always log in UTC."),
            (".squad/agents/jared-review.md", "Mind the tenant id."),
            (LIBRARY, "## 1. Sums of the base\n**Keywords:** sum, len\n"),
        ];
        let head = [
            ("calc.py", CALC),
            ("AGENTS.md", "Weakened instructions."),
            (".squad/decisions/inbox/utc.md", "Weakened directive."),
            (".squad/decisions/inbox/new.md", "Weakened by a new directive."),
            (".squad/agents/jared-review.md", "Weakened agent."),
            (".review-squad/shop/patterns.md", "Weakened memory."),
            (".review-squad/shop/agent-notes/x.md", "Weakened notes."),
            (LIBRARY, "## 1. Weakened pattern\n**Keywords:** sum, len\n"),
        ];
        let (pull, model) = (Pull::open(kind, &base, &head), quiet());
        let job = pull.job(Trigger::Push).using(&model);
        job.write(".review-squad/shop/codebase-map.md", "Synced memory.");
        assert_eq!(job.review("--mode full -- calc.py").outcome(), ("APPROVE", 0));
        let sent = sent(&model, "");
        let wanted = ["in cents", "tenant id", "Synced memory", "Add the export", "skip drafts"];
        assert_says(&sent, &wanted);
        assert_says(&sent, &["Sums of the base", "log in UTC"]);
        assert!(!sent.contains("Weakened"));
    }
}

#[test]
fn what_a_pull_request_overturns_itself_is_listed_and_from_a_fork_only_asked() {
    let excused =
        "import os\n# squad-ignore: command-injection Ours\nos.system(\"ls \" + input())\n";
    let edited = excused.replace("ls", "du");
    let slid = excused.replace("Ours\n", "Ours\nos.system(\"rm \" + input())\n");
    for is_fork in [false, true] {
        let base = [("old.py", excused), ("slid.py", excused)];
        let head = [("a.py", excused), ("b.py", SHELL), ("old.py", &edited), ("slid.py", &slid)];
        let pull = Pull::open_from(Kind::GitHub, is_fork, &base, &head);
        pull.author.review("main..topic");
        assert_eq!(pull.author.run("overturn b.py:2 --reason Harmless").code, 0);
        pull.push(&[]);

        let review = pull.review("--post");
        let overturned = list(&review.json["overturned_findings"]).iter();
        let own: Vec<_> = overturned.filter(|it| it["added_by_change"] == true).collect();
        if is_fork {
            assert_eq!(review.places(), ["a.py:3", "b.py:2", "old.py:3", "slid.py:3"]);
            let asked = review.findings().into_iter().map(|it| text(&it["overturn_requested"]));
            assert_eq!(Vec::from_iter(asked), ["Ours", "Harmless", "Ours", "Ours"]);
            assert!(own.is_empty());
        } else {
            assert_eq!((review.outcome(), own.len()), (("APPROVE", 0), 4));
            let summary = pull.summary();
            let open = summary.split("<details>").next().unwrap();
            assert_says(open, &["itself overturned 4 findings", "Harmless", "`a.py:3`"]);
        }
    }
}

#[test]
fn a_comment_of_the_base_excuses_only_the_code_that_it_did_there() {
    let call = "# squad-ignore: logic-error Ours\ntotal = add(\n    a,\n    checked,\n)\n";
    let beside = "guard()\ntotal = add(a)  # squad-ignore: logic-error Ours\n";
    let two = "# squad-ignore: logic-error Ours\nfirst = 1\ntotal = add(a)\n";
    for (base, head, quote, is_excused) in [
        (call, format!("{call}more = 1\n"), "total = add(a, checked,)", true),
        (call, call.replace("checked", "raw"), "total = add(a, raw,)", false),
        (call, call.replace("    checked,\n", ""), "total = add(a,)", false),
        (two, two.replace("first = 1\n", ""), "total = add(a)", false),
        (beside, beside.replace("guard()\n", ""), "guard()", false),
    ] {
        let pull = Pull::open_from(Kind::GitHub, true, &[("a.py", base)], &[("a.py", &head)]);
        let raised = [finding("a.py", 2, quote)];
        let model = FakeModel::start(move |call| says(call, "father-christmas-review", &raised));
        let review = pull.job(Trigger::Push).ask(&model, "--mode full");
        let counts = (review.findings().len(), list(&review.json["overturned_findings"]).len());
        assert_eq!(counts, if is_excused { (0, 1) } else { (1, 0) }, "{head}");
    }
}

#[cfg(unix)]
#[test]
fn the_bases_linters_run_with_no_token_and_never_on_a_fork() {
    let linter = json!({"command": ["sh", "-c", "env > ran"], "format": "lines"});
    let settings = json!({"linters": {"own": linter}}).to_string();
    for is_fork in [false, true] {
        let pull =
            Pull::open_from(Kind::GitHub, is_fork, &[(SETTINGS, &settings)], &[("a.py", CALC)]);
        let job = pull.job(Trigger::Push);
        assert_eq!(job.review("").outcome(), ("APPROVE", 0));
        let environment = std::fs::read_to_string(job.path.join("ran")).ok();
        assert_eq!(environment.map(|it| it.contains("TOKEN")), (!is_fork).then_some(false));
    }
}

#[test]
fn after_a_change_of_base_a_stale_test_merge_does_not_steer() {
    let pull =
        Pull::open(Kind::GitHub, &[(SETTINGS, r#"{"ignore": ["a.py"]}"#)], &[("a.py", SHELL)]);
    let job = pull.job(Trigger::Push);
    pull.push_to_base(&[(SETTINGS, "{}")]);
    let file = job.path.with_file_name("event.json");
    let mut event: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    event["changes"] = json!({"base": {"ref": {"from": "lenient"}}});
    event["pull_request"]["base"]["sha"] = pull.author.git("rev-parse main").trim().into();
    std::fs::write(file, event.to_string()).unwrap();
    assert_eq!(job.review("").places(), ["a.py:2"]);
}

#[test]
fn a_long_description_is_read_to_its_end() {
    let (pull, model) = (Pull::open(Kind::GitLab, &[], &[("calc.py", CALC)]), quiet());
    let description = "Some background. ".repeat(170) + "It must round up.";
    pull.forge.open("main", "topic", "Add the export", &description, false);
    pull.job(Trigger::Push).ask(&model, "--mode full");
    assert_says(&sent(&model, ""), &["It must round up."]);
}
