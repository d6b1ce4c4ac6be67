//! A model that says far too much.

use fake_model::{Answer, FakeModel};
use serde_json::json;

use crate::script::{SUM, calc, finding, rules, says, with};
use crate::support::text;

const REVIEWER: &str = "father-christmas-review";

#[test]
fn long_words_are_cut_and_a_long_fix_is_left_out_whole() {
    let long = "word ".repeat(20_000);
    let fix = format!("    return 0\n{}", "    pass\n".repeat(2000));
    let keys = json!({"title": long, "detail": long, "class": long, "fix": fix});
    let raised = [with(finding("calc.py", 2, SUM), keys), finding(&long, 1, &long)];
    let model = FakeModel::start(move |call| {
        let summary = json!({"verdict": "CONFIRM", "summary": long, "findings": null});
        says(call, REVIEWER, &raised)
            .or_else(|| rules(call, |_| json!({"ruling": "uphold", "reason": long})))
            .or_else(|| call.agent.starts_with("emily").then_some(Answer::Json(summary)))
    });
    let repo = calc();
    let review = repo.ask(&model, "--mode full --fix --yes");
    let [found] = review.findings()[..] else { panic!("{}", review.run.stderr) };
    assert!(text(&found["title"]).ends_with('…') && text(&found["upheld_because"]).ends_with('…'));
    assert!(found["fix"].is_null() && text(&found["detail"]).ends_with("and is left out."));
    assert_eq!(std::fs::read_to_string(repo.path.join("calc.py")).unwrap(), crate::script::CALC);
    let stored = repo.state("squad-metrics.jsonl") + &repo.state("learnings.jsonl");
    assert!(review.run.stdout.len() + stored.len() < 100_000);
}

#[test]
fn a_reply_past_the_limits_is_refused() {
    for (mib, words) in [(2, "text is over the limit of 1 MiB"), (8, "over the limit of 7 MiB")] {
        let raised = [with(finding("calc.py", 2, SUM), json!({"detail": "a".repeat(mib << 20)}))];
        let body = json!({"choices": [{"finish_reason": "stop", "message": {"content": json!({"findings": raised}).to_string()}}]}).to_string();
        let model = FakeModel::start(move |call| {
            let answer = || Answer::Raw { status: 200, headers: Vec::new(), body: body.clone() };
            (call.agent == REVIEWER).then(answer)
        });
        calc().ask(&model, "--mode thin --max-cost 100").assert_incomplete(&[words]);
    }
}

#[cfg(unix)]
#[test]
fn an_endless_program_is_stopped() {
    let review = calc().env("SQUAD_COMMAND", "yes").review("--provider command --mode thin");
    review.assert_incomplete(&["over the limit of 7 MiB"]);
}
