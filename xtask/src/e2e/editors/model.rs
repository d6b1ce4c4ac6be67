//! The fake model's part. A script steers and watches it through files in the scratch home: every
//! call is a line of `calls.jsonl`, and none is answered while `hang` exists.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use fake_model::{Answer, Call, FakeModel};
use serde_json::{Value, json};

const MISTAKE: &str = "if amount > order.total:";

pub fn start(home: &Path) -> FakeModel {
    let home = home.to_owned();
    FakeModel::start(move |call| {
        let hangs = home.join("hang").exists();
        record(call, &home.join("calls.jsonl"));
        if hangs {
            return Some(Answer::Hang);
        }
        Some(Answer::Billed { reply: reply(call)?, input_tokens: 4000, output_tokens: 400 })
    })
}

fn record(call: &Call, log: &Path) {
    let line = json!({"agent": call.agent, "key": call.header("x-api-key")});
    let file = OpenOptions::new().create(true).append(true).open(log);
    // One write, so that the lines of concurrent calls stay whole.
    file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
        .expect("the scratch home is writable");
}

fn reply(call: &Call) -> Option<Value> {
    match call.agent.as_str() {
        "father-christmas-review" if call.text.contains(MISTAKE) => {
            Some(json!({"findings": [finding()], "needs": []}))
        }
        "nando-review" => {
            let rulings: Vec<Value> = call.to_rule_on().iter().map(uphold).collect();
            Some(json!({"summary": "Refunds can exceed the payment.", "rulings": rulings}))
        }
        _ => None,
    }
}

fn finding() -> Value {
    json!({
        "file": "refunds.py",
        "line": 22,
        "quote": MISTAKE,
        "class": "logic-error",
        "severity": "must-fix",
        "title": "Repeated refunds can exceed the payment",
        "detail": "The limit ignores earlier refunds, so two refunds of 60 both pass on an order of 100.",
        "fix": "    if amount > refundable(order):",
    })
}

fn uphold(finding: &Value) -> Value {
    json!({
        "id": finding["id"],
        "ruling": "uphold",
        "severity": finding["severity"],
        "reason": "Nothing lowers `order.total` after a refund.",
    })
}
