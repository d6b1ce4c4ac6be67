//! Scripts for the fake model, and a repository that is pointed at it.

use std::collections::BTreeSet;

use fake_model::{Answer, Call, FakeModel};
use serde_json::{Value, json};

use crate::support::{Repo, Review};

pub const CALC: &str = "def cost(xs):\n    return sum(xs) + len(xs)\n\ndef rest(xs):\n    xs = xs[1:]\n    return sum(xs) + len(xs)\n";
pub const SUM: &str = "return sum(xs) + len(xs)";

pub fn calc() -> Repo {
    let repo = Repo::new();
    repo.write("calc.py", CALC);
    repo
}

/// A must-fix `logic-error`.
pub fn finding(file: &str, line: u32, quote: &str) -> Value {
    json!({"file": file, "line": line, "quote": quote, "class": "logic-error", "severity": "must-fix", "title": "Wrong total", "detail": "It is off for an empty list."})
}

/// `value` with these keys replaced.
pub fn with(mut value: Value, keys: Value) -> Value {
    value.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    value
}

/// The agent raises these, whatever it is shown.
pub fn says(call: &Call, agent: &str, findings: &[Value]) -> Option<Answer> {
    (call.agent == agent).then(|| Answer::Json(json!({"findings": findings, "needs": [], "verdict": "CHALLENGE", "summary": "Not all there."})))
}

/// The agent raises those whose quote it is shown.
pub fn sees(call: &Call, agent: &str, findings: &[Value]) -> Option<Answer> {
    let shown: Vec<Value> = findings
        .iter()
        .filter(|finding| call.text.contains(finding["quote"].as_str().unwrap()))
        .cloned()
        .collect();
    says(call, agent, &shown)
}

/// Nando gives each finding the keys that `rule` returns.
pub fn rules(call: &Call, rule: impl Fn(&Value) -> Value) -> Option<Answer> {
    let ruling = |finding: &Value| {
        with(
            json!({"id": finding["id"], "severity": finding["severity"], "reason": "Never empty."}),
            rule(finding),
        )
    };
    (call.agent == "nando-review").then(|| Answer::Json(json!({"summary": "Checked.", "rulings": call.to_rule_on().iter().map(ruling).collect::<Vec<_>>()})))
}

pub fn overturns(call: &Call) -> Option<Answer> {
    rules(call, |_| json!({"ruling": "overturn"}))
}

pub fn status(status: u16, headers: &[(&str, &str)]) -> Option<Answer> {
    let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Some(Answer::Raw {
        status,
        headers,
        body: json!({"error": {"message": "trouble"}}).to_string(),
    })
}

pub fn quiet() -> FakeModel {
    FakeModel::start(|_| None)
}

pub fn agents(calls: &[Call]) -> BTreeSet<&str> {
    calls.iter().map(|call| call.agent.as_str()).collect()
}

/// All the text that one agent was sent; with `""`, that anyone was.
pub fn sent(model: &FakeModel, agent: &str) -> String {
    model
        .calls()
        .iter()
        .filter(|call| call.agent.starts_with(agent))
        .map(|call| call.text.as_str())
        .collect()
}

impl Repo {
    pub fn using(&self, model: &FakeModel) -> Self {
        model.env().iter().fold(self.clone(), |repo, (name, value)| repo.env(name, value))
    }

    /// Through `openai`, unless `words` names a provider.
    pub fn ask(&self, model: &FakeModel, words: &str) -> Review {
        let provider = if words.contains("--provider") { "" } else { "--provider openai" };
        self.using(model).review(&format!("{provider} {words}"))
    }

    /// A file of the project's state, or nothing.
    pub fn state(&self, name: &str) -> String {
        std::fs::read_to_string(self.path.join(".review-squad/shop").join(name)).unwrap_or_default()
    }

    /// The details of the events of that name.
    pub fn events(&self, name: &str) -> Vec<Value> {
        let log = self.state("squad-metrics.jsonl");
        let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.filter(|event| event["event"] == name).map(|event| event["detail"].clone()).collect()
    }
}
