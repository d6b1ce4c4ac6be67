//! Rosters, grounding, merging and rulings.

use fake_model::{Answer, FakeModel};
use serde_json::{Value, json};

use crate::script::{CALC, SUM, agents, calc, finding, quiet, rules, says, sees, sent, with};
use crate::support::{Repo, code, list, text};

const THIN: &str = "father-christmas-review jared-review";
const FULL: &str =
    "emily-review father-christmas-review jared-review pm-cory-review stevey-boy-choi-review";

fn jared_says(findings: Vec<Value>) -> FakeModel {
    FakeModel::start(move |call| says(call, "jared-review", &findings))
}

#[test]
fn each_mode_has_its_roster_and_all_share_one_block() {
    for (mode, roster) in [
        ("skip", String::new()),
        ("thin", THIN.into()),
        ("full", FULL.into()),
        ("deep", format!("jared-audit {FULL}")),
    ] {
        let model = quiet();
        assert_eq!(calc().ask(&model, &format!("--mode {mode}")).run.code, 0);
        let calls = model.calls();
        assert_eq!(
            (agents(&calls), calls.len()),
            (roster.split_whitespace().collect(), roster.split_whitespace().count())
        );
        let mut blocks: Vec<_> = calls
            .iter()
            .filter_map(|call| call.text.split_once("</shared-files>"))
            .map(|(start, _)| start)
            .collect();
        blocks.dedup();
        assert_eq!(blocks.len(), usize::from(mode != "skip"));
    }
}

#[test]
fn the_audit_reads_only_the_high_risk_files() {
    let model = quiet();
    let review = calc().write("auth.py", "allowed = True\n").ask(&model, "");
    assert!(
        sent(&model, "jared-audit").contains("allowed = True")
            && !sent(&model, "jared-audit").contains(SUM)
    );
    assert!(review.run.stderr.contains("🔧 Jared (gpt-6.2-sol) — reviewing the uncommitted work"));
}

#[test]
fn the_quote_decides_the_place() {
    let quoted =
        |class: &str, file, line, quote| with(finding(file, line, quote), json!({"class": class}));
    let model = jared_says(vec![
        quoted("second-copy", "calc.py", 9, SUM),
        quoted("folded", "./calc.py", 40, "def  cost( xs ):\n\n return sum(xs)"),
        quoted("gutter", "b/calc.py", 0, "4+|def rest(xs):\n5+|    xs = xs[1:]"),
        quoted("invented", "calc.py", 1, "launch_rockets(now)"),
        quoted("blank", "calc.py", 1, " "),
        quoted("outside", "../.gitconfig", 1, "[user]"),
    ]);
    let review = calc().ask(&model, "");
    let places: Vec<Value> = review
        .findings()
        .iter()
        .map(|finding| json!([finding["class"], finding["line"], finding["end_line"]]))
        .collect();
    assert_eq!(json!(places), json!([["folded", 1, 2], ["gutter", 4, 5], ["second-copy", 6, 6]]));
    let overturned: Vec<_> = list(&review.json["overturned_findings"])
        .iter()
        .map(|each| (text(&each["class"]), text(&each["by"])))
        .collect();
    assert_eq!(
        overturned,
        [("invented", "grounding"), ("blank", "grounding"), ("outside", "grounding")]
    );
}

#[test]
fn removed_and_unchanged_code() {
    let repo = Repo::with(&[
        ("pay.py", "def pay(user):\n    check(user)\n    send(user)\n"),
        ("gone.py", "def gone():\n    pass\n"),
        ("cart.py", "old_bug()\npay(None)\n"),
    ]);
    repo.write("pay.py", "def pay(user):\n    send(user)\n").remove("gone.py");
    let model = jared_says(vec![
        with(finding("pay.py", 2, "check(user)"), json!({"fix": "anything"})),
        finding("gone.py", 1, "def gone():"),
        with(finding("cart.py", 1, "old_bug()"), json!({"caused_by": "send(user)"})),
        with(finding("cart.py", 2, "pay(None)"), json!({"caused_by": "check(user)"})),
    ]);
    let review = repo.ask(&model, "");
    assert_eq!(review.places(), ["cart.py:2", "gone.py:null", "pay.py:2", "cart.py:1"]);
    assert_eq!(review.findings()[3]["severity"], "boyscout");
    assert!(review.findings()[2]["fix"].is_null());
    assert!(sent(&model, "nando").contains("2 |pay(None)"));
}

#[test]
fn one_problem_is_said_once_and_nando_never_hears_an_offline_one() {
    let bug = "assert (1, 'a')";
    let model = FakeModel::start(move |call| {
        let jareds = [
            with(
                finding("calc.py", 2, "sum(xs)"),
                json!({"severity": "BLOCKER", "fix": "    return 0\n"}),
            ),
            finding("calc.py", 7, bug),
        ];
        says(call, "jared-review", &jareds).or(says(
            call,
            "father-christmas-review",
            &[finding("calc.py", 2, SUM)],
        ))
    });
    let review = calc().write("calc.py", format!("{CALC}{bug}\n")).ask(&model, "");
    let [merged, offline] = review.findings()[..] else { panic!("{}", review.run.stdout) };
    assert_eq!(
        json!([merged["severity"], merged["raised_by"], merged["also_raised_by"], merged["fix"]]),
        json!(["blocker", "jared", ["father-christmas"], "    return 0"])
    );
    assert_eq!(offline["raised_by"], "rules");
    assert!(sent(&model, "jared").contains("logic-error at calc.py:7"));
    assert_eq!(
        model
            .calls()
            .iter()
            .filter(|call| call.agent == "nando-review")
            .map(|call| call.to_rule_on().len())
            .collect::<Vec<_>>(),
        [1]
    );
}

#[test]
fn nandos_rulings() {
    let verdict = |severity: &'static str, ruling: Value| {
        let model = FakeModel::start(move |call| {
            says(
                call,
                "jared-review",
                &[with(finding("calc.py", 2, SUM), json!({"severity": severity}))],
            )
            .or_else(|| rules(call, |_| ruling.clone()))
        });
        calc().ask(&model, "").outcome().0.to_owned()
    };
    assert_eq!(verdict("must-fix", json!({"ruling": "overturn"})), "APPROVE");
    assert_eq!(verdict("blocker", json!({"ruling": "Overturn"})), "CONDITIONAL_APPROVE");
    assert_eq!(
        verdict("blocker", json!({"ruling": "uphold", "severity": "nit"})),
        "CONDITIONAL_APPROVE"
    );
    assert_eq!(verdict("nit", json!({"ruling": "uphold", "severity": "blocker"})), "BLOCK");
    assert_eq!(
        verdict("must-fix", json!({"ruling": "duplicate"})),
        "REVISE",
        "a duplicate of nothing stands"
    );
    assert_eq!(
        verdict("must-fix", json!({"ruling": "overturn", "id": "F9"})),
        "REVISE",
        "one left out stands"
    );
    assert_eq!(verdict("must-fix", json!({"ruling": "shrug"})), "ABORTED");
}

#[test]
fn a_duplicate_joins_the_finding_that_stands() {
    let model = FakeModel::start(|call| {
        says(call, "father-christmas-review", &[finding("calc.py", 2, SUM)])
            .or(says(call, "jared-review", &[with(finding("calc.py", 1, "def cost"), json!({"class": "design"}))]))
            .or_else(|| rules(call, |finding| json!({"ruling": if finding["class"] == "design" { "duplicate" } else { "uphold" }})))
    });
    let repo = calc();
    let review = repo.ask(&model, "");
    assert_eq!(
        (review.places(), &review.findings()[0]["also_raised_by"]),
        (vec!["calc.py:2".to_owned()], &json!(["jared"]))
    );
    assert_eq!(review.json["nando"], json!({"verdict": "REVISE", "summary": "Checked."}));
    repo.run("overturn M1 --reason Intended");
    assert_eq!(repo.ask(&model, "").outcome(), ("APPROVE", 0), "the copy does not come back");
}

#[test]
fn a_class_in_three_chunks_blocks_if_it_is_must_fix_or_systemic() {
    let repo = Repo::new();
    (0..36).for_each(|file| {
        _ = repo.write(format!("d{}/m{}.py", file % 3, file / 3), code(&format!("v{file}"), 2))
    });
    for (chunks, severity, systemic, verdict) in [
        (3, "must-fix", "", "BLOCK"),
        (2, "must-fix", "logic-error", "REVISE"),
        (3, "nit", "logic-error", "BLOCK"),
        (3, "nit", "other", "APPROVE"),
    ] {
        let found: Vec<Value> = (0..chunks)
            .map(|d| {
                with(
                    finding(&format!("d{d}/m0.py"), 1, &format!("v{d}_0 = 0")),
                    json!({"severity": severity}),
                )
            })
            .collect();
        let nando = Answer::Json(json!({"summary": "", "rulings": [], "systemic": [systemic]}));
        let model = FakeModel::start(move |call| {
            sees(call, "jared-review", &found)
                .or((call.agent == "nando-review").then(|| nando.clone()))
        });
        let review = repo.ask(&model, "");
        assert_eq!(review.outcome().0, verdict, "{chunks} {severity} {systemic}");
        assert_eq!(
            repo.ask(&model, "--sequential --no-cache").json["findings"],
            review.json["findings"]
        );
    }
}

#[test]
fn emily_challenges_only_through_grounded_findings() {
    let review = |quote: &'static str| {
        let model = FakeModel::start(move |call| {
            says(
                call,
                "emily-review",
                &[with(finding("", 0, quote), json!({"class": "unimplemented"}))],
            )
        });
        calc()
            .write("../plan.md", "# Plan\r\n\r\nRefunds must be\r\nlogged.\r\n")
            .ask(&model, "--mode full --intent ../plan.md")
    };
    let missing = review("Refunds must be logged.");
    assert_eq!((missing.outcome(), missing.places()), (("REVISE", 1), vec![":null".to_owned()]));
    let invented = review("Orders must be signed.");
    assert_eq!(
        (invented.outcome(), &invented.json["emily"]["verdict"]),
        (("APPROVE", 0), &json!("CHALLENGE"))
    );
}

#[test]
fn commit_by_commit_the_weakest_verdict_wins() {
    let repo = calc();
    repo.commit("Add costs")
        .remove("calc.py")
        .write("later.py", code("later", 3))
        .commit("Replace them");
    let model = FakeModel::start(|call| {
        sees(call, "jared-review", &[finding("calc.py", 1, "def cost(xs):")])
            .filter(|_| !call.text.contains("later_0"))
    });
    let review = repo.ask(&model, "--incremental HEAD~2..HEAD --mode full");
    let commits: Vec<Value> = list(&review.json["commits"])
        .iter()
        .map(|commit| json!([commit["subject"], commit["verdict"]]))
        .collect();
    assert_eq!(
        (review.outcome(), json!(commits)),
        (("REVISE", 1), json!([["Add costs", "REVISE"], ["Replace them", "APPROVE"]]))
    );
    assert_eq!(
        (review.reviewed(), &review.findings()[0]["commit"]),
        (vec!["calc.py", "later.py"], &review.json["commits"][0]["sha"])
    );
    assert!(
        sent(&model, "pm-cory").contains("<prior-findings>\n- logic-error in calc.py: Wrong total")
    );
    assert!(sent(&model, "emily").contains("later_0") && !sent(&model, "emily").contains(SUM));

    (0..9).for_each(|_| _ = repo.commit("Nothing"));
    model.take_calls();
    assert_eq!(repo.ask(&model, "--incremental HEAD~11..HEAD").json["reason"], "too-many-commits");
    assert_eq!(model.calls().len(), 0);
    assert_eq!(list(&repo.review("--incremental HEAD~11..HEAD --yes").json["commits"]).len(), 11);
    repo.run("review --incremental").assert_refused(&["range of commits"]);
}

#[test]
fn a_merge_answers_only_for_what_it_adds_itself() {
    let repo = Repo::new();
    repo.git("switch -qc topic");
    repo.write("mine.py", "mine = 1\n").commit("Mine").git("switch -q main");
    repo.write("theirs.py", "breakpoint()\n").commit("Theirs").git("switch -q topic");
    repo.git("merge -q --no-commit main");
    let review =
        repo.write("evil.py", "breakpoint()\n").commit("Merge").review("--incremental main..topic");
    assert_eq!(
        (review.places(), &review.json["commits"][1]["verdict"]),
        (vec!["evil.py:1".to_owned()], &json!("REVISE"))
    );
}

#[test]
fn a_team_overrides_and_adds_agents() {
    let custom = "\u{feff}---\r\nname: dba\r\nmodes: Thin, full\r\npaths: ['*.py']\r\nmodel: fast\r\n---\r\nMind the indexes.\r\n";
    let files = [
        (".squad/agents/database.md", custom),
        (".squad/agents/jared-review.md", "Our own Jared."),
        (".squad/agents/idle.md", "No modes."),
    ];
    let repo = Repo::with(&files);
    let model = FakeModel::start(|call| says(call, "database", &[finding("calc.py", 2, SUM)]));
    let review = repo.write("calc.py", CALC).write("a.js", "let elsewhere;\n").ask(&model, "");
    assert_eq!(review.findings()[0]["raised_by"], "dba");
    assert!(
        sent(&model, "database").contains("Mind the indexes.")
            && !sent(&model, "database").contains("let elsewhere")
    );
    assert!(
        model.calls().iter().any(|call| call.agent == "database" && call.model == "gpt-6-luna")
    );
    assert!(
        sent(&model, "jared").contains("Our own Jared.")
            && review.run.stderr.contains("idle.md declares no `modes`")
    );

    repo.write(".squad/agents/idle.md", "---\nmodes: [thick]\n---\nText")
        .run("review --provider command")
        .assert_refused(&["idle.md", "`thick`"]);
}

#[test]
fn a_finding_that_recurs_in_a_later_commit_counts_at_its_worst() {
    let repo = calc();
    repo.commit("Add").write("calc.py", format!("{CALC}cost(None)\n")).commit("Call");
    let review = |ruling: &'static str| {
        let model = FakeModel::start(move |call| {
            let severity = if call.text.contains("cost(None)") { "blocker" } else { "nit" };
            let keys = json!({"severity": severity, "caused_by": "cost(None)"});
            says(call, "jared-review", &[with(finding("calc.py", 2, SUM), keys)])
                .or_else(|| rules(call, |_| json!({"ruling": ruling})))
        });
        repo.ask(&model, "--incremental HEAD~2..HEAD")
    };
    let upheld = review("uphold");
    assert_eq!((upheld.outcome(), upheld.places().len()), (("BLOCK", 1), 1));
    assert_eq!(review("overturn").outcome(), ("CONDITIONAL_APPROVE", 0));
}

#[test]
fn a_quote_is_whole_words_and_a_mask_excuses_no_invention() {
    let model = jared_says(vec![
        finding("calc.py", 5, "s = xs[1"),
        finding("calc.py", 1, "def cost(xs****; os.system(xs)"),
    ]);
    let review = calc().ask(&model, "");
    assert_eq!(
        (review.outcome(), list(&review.json["overturned_findings"]).len()),
        (("APPROVE", 0), 2)
    );
}

#[test]
fn no_ruling_on_one_finding_loses_another() {
    let far_apart = FakeModel::start(|call| {
        let found = [
            with(finding("a.py", 1, "v_0 = 0"), json!({"severity": "nit"})),
            with(finding("a.py", 40, "v_39 = 39"), json!({"severity": "blocker"})),
        ];
        says(call, "jared-review", &found).or_else(|| rules(call, |finding| json!({"ruling": if finding["line"] == 1 { "uphold" } else { "duplicate" }})))
    });
    assert_eq!(
        Repo::new().write("a.py", code("v", 40)).ask(&far_apart, "").places(),
        ["a.py:40", "a.py:1"]
    );

    let overlapping = FakeModel::start(|call| {
        says(call, "father-christmas-review", &[finding("calc.py", 2, SUM)])
            .or(says(call, "jared-review", &[with(finding("calc.py", 1, &format!("def cost(xs):\n{SUM}")), json!({"severity": "blocker"}))]))
            .or_else(|| rules(call, |finding| json!({"ruling": if finding["line"] == 1 { "overturn" } else { "uphold" }})))
    });
    assert_eq!(calc().ask(&overlapping, "").places(), ["calc.py:2"]);
}

#[test]
fn emilys_findings_outrank_a_nit_and_outlive_a_reworded_commit() {
    let model = FakeModel::start(|call| {
        let hers = [
            with(finding("calc.py", 2, SUM), json!({"severity": "blocker"})),
            finding("", 0, "Add refunds"),
        ];
        says(call, "emily-review", &hers).filter(|_| call.text.contains("+|def cost")).or(says(
            call,
            "jared-review",
            &[with(finding("calc.py", 2, SUM), json!({"severity": "nit"}))],
        ))
    });
    let repo = calc();
    repo.commit("Add refunds");
    for message in ["Add refunds", "Add refunds."] {
        repo.git_args(&["commit", "-q", "--amend", "-m", message]);
        let review = repo.ask(&model, "--commit HEAD --mode full");
        assert_eq!(
            (review.outcome(), review.places()),
            (("BLOCK", 1), vec!["calc.py:2".to_owned(), ":null".to_owned()])
        );
    }
}

#[test]
fn a_file_that_no_agent_covers_is_named() {
    let repo = Repo::with(&[
        (".squad/agents/father-christmas-review.md", "---\npaths: '*.go'\n---\nText"),
        (".squad/agents/jared-review.md", "---\nmodes: deep\n---\nText"),
    ]);
    assert!(repo.write("calc.py", CALC).ask(&quiet(), "").run.stderr.contains("cover calc.py"));
}

#[test]
fn emily_displaces_only_a_finding_on_the_same_code_and_only_if_hers_stands() {
    let blocker =
        |file, line, quote: &str| with(finding(file, line, quote), json!({"severity": "blocker"}));
    let elsewhere = FakeModel::start(move |call| {
        says(call, "jared-review", &[finding("calc.py", 2, SUM)]).or(says(
            call,
            "emily-review",
            &[blocker("b.py", 2, "b_1 = 1")],
        ))
    });
    let review = calc().write("b.py", code("b", 2)).ask(&elsewhere, "--mode full");
    assert_eq!(review.places(), ["b.py:2", "calc.py:2"]);

    let like_a_fallen_one = FakeModel::start(move |call| {
        let ruling = |finding: &Value| json!({"ruling": if finding["line"] == 1 { "overturn" } else { "uphold" }});
        says(call, "father-christmas-review", &[finding("calc.py", 2, SUM)])
            .or(says(
                call,
                "jared-review",
                &[blocker("calc.py", 1, &format!("def cost(xs):\n{SUM}"))],
            ))
            .or(says(call, "emily-review", &[blocker("calc.py", 2, SUM)]))
            .or_else(|| rules(call, ruling))
    });
    assert_eq!(calc().ask(&like_a_fallen_one, "--mode full").places(), ["calc.py:2"]);
}

#[test]
fn a_promise_is_whole_words_and_said_once_whichever_file_is_blamed() {
    let model = FakeModel::start(|call| {
        says(
            call,
            "jared-review",
            &[finding("calc.py", 0, "Log refunds"), finding("calc.py", 3, "pass")],
        )
        .or(says(call, "father-christmas-review", &[finding("", 0, "Log refunds")]))
    });
    let review = calc().commit("Log refunds and bypass the cache").ask(&model, "--commit HEAD");
    let [promise] = review.findings()[..] else { panic!("{:?}", review.places()) };
    assert_eq!(promise["also_raised_by"], json!(["jared"]));
    assert_eq!(review.json["overturned_findings"][0]["by"], "grounding");
}

#[test]
fn a_caller_that_was_only_renamed_can_be_quoted() {
    let repo = Repo::with(&[("pay.py", "def pay():\n    pass\n"), ("cart.py", "pay()\n")]);
    repo.write("pay.py", "def pay():\n    raise Closed\n").git("mv cart.py basket.py");
    let model = jared_says(vec![with(
        finding("basket.py", 1, "pay()"),
        json!({"caused_by": "raise Closed"}),
    )]);
    let review = repo.ask(&model, "");
    assert_eq!(
        (review.outcome(), review.places()),
        (("REVISE", 1), vec!["basket.py:1".to_owned()])
    );
}

#[test]
fn a_duplicate_on_changed_code_outlives_its_twin_on_unchanged_code() {
    let repo = Repo::with(&[("calc.py", &CALC.replacen(SUM, "return 0", 1))]);
    let model = FakeModel::start(|call| {
        let ruling = |finding: &Value| json!({"ruling": if finding["line"] == 1 { "uphold" } else { "duplicate" }});
        says(call, "father-christmas-review", &[finding("calc.py", 1, "def cost(xs):")])
            .or(says(call, "jared-review", &[finding("calc.py", 2, SUM)]))
            .or_else(|| rules(call, ruling))
    });
    let review = repo.write("calc.py", CALC).ask(&model, "");
    assert_eq!((review.outcome(), review.places()), (("REVISE", 1), vec!["calc.py:2".to_owned()]));
}

#[test]
fn nandos_requests_fit_the_limit_and_the_servers_window() {
    let wordy = |line: u32| {
        let found = finding("a.py", line + 1, &format!("v_{line} = {line}"));
        with(found, json!({"detail": "It is off. ".repeat(150)}))
    };
    let found: Vec<Value> = (0..20).map(wordy).collect();
    let repo = Repo::new();
    repo.write("a.py", code("v", 20));

    let model = jared_says(found.clone());
    let review = repo.env("SQUAD_MAX_REQUEST_TOKENS", "8000").ask(&model, "");
    assert_eq!((review.outcome(), review.places().len()), (("REVISE", 1), 20));
    assert!(model.calls().iter().all(|call| call.text.len() <= 3 * 8000));

    let ollama = FakeModel::start(move |call| {
        let cut =
            Answer::Billed { reply: json!({"rulings": []}), input_tokens: 2050, output_tokens: 5 };
        says(call, "jared-review", &found).or((call.text.len() > 30_000).then_some(cut))
    });
    assert_eq!(repo.ask(&ollama, "--model llama3").outcome(), ("REVISE", 1));
}
