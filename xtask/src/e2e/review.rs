//! The outcome of a review, and what checks ask of it.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub struct Review {
    pub exit_code: Option<i32>,
    pub document: Value,
}

impl Review {
    pub fn from(command: &mut Command) -> Result<Self> {
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        let document = serde_json::from_slice(&output.stdout).with_context(|| {
            format!("there is no verdict document: {}", String::from_utf8_lossy(&output.stderr))
        })?;
        Ok(Self { exit_code: output.status.code(), document })
    }

    /// Those that were not overturned.
    pub fn findings(&self) -> impl Iterator<Item = &Value> {
        let tiers = self.document["findings"].as_object().into_iter().flatten();
        tiers.filter_map(|(_, tier)| tier.as_array()).flatten()
    }

    pub fn expect(&self, what: &str, holds: bool) -> Result<()> {
        let Self { exit_code, document } = self;
        ensure!(holds, "expected {what}, but got exit code {exit_code:?} and {document:#}");
        Ok(())
    }

    /// The review finished, with one finding for each of `wanted` that has at least those fields.
    pub fn expect_findings(&self, wanted: &[Value]) -> Result<()> {
        self.expect("no errors", self.document["errors"] == json!([]))?;
        let fits = |(found, wanted): (&Value, &Value)| {
            wanted.as_object().into_iter().flatten().all(|(key, value)| found[key] == *value)
        };
        let holds =
            self.findings().count() == wanted.len() && self.findings().zip(wanted).all(fits);
        self.expect(&format!("the findings {:#}", json!(wanted)), holds)
    }

    /// The review is incomplete, and one error holds all of these phrases.
    pub fn expect_aborted(&self, phrases: &[&str]) -> Result<()> {
        self.expect("ABORTED", self.document["verdict"] == "ABORTED" && self.exit_code == Some(2))?;
        let errors = self.document["errors"].as_array().into_iter().flatten();
        let explains = |error: &str| phrases.iter().all(|phrase| error.contains(phrase));
        self.expect(
            &format!("an error with {phrases:?}"),
            errors.filter_map(Value::as_str).any(explains),
        )
    }
}
