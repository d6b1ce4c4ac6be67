//! What must hold of a review, whatever the model says.

use anyhow::Result;
use serde_json::{Value, json};

use super::project::{CODE, FILE, Project};
use crate::e2e::review::Review;
use crate::e2e::server::Server;

pub fn finishes_and_is_cached(project: &Project, server: &Server) -> Result<()> {
    let first = project.review(server)?;
    first.expect_finished()?;
    let used_tokens = |reviewer: &Value| {
        let counts = [&reviewer["input_tokens"], &reviewer["output_tokens"]];
        reviewer["cached"] == false && counts.iter().all(|count| count.as_u64() > Some(0))
    };
    first.expect("token usage of each reviewer", first.has_only("reviewers", used_tokens))?;
    first.expect("each finding on a real line", first.findings().all(is_on_a_real_line))?;

    let second = project.review(server)?;
    second.expect_finished()?;
    let is_cached = |reviewer: &Value| reviewer["cached"] == true;
    second.expect("each answer from the cache", second.has_only("reviewers", is_cached))?;
    for key in ["verdict", "findings", "overturned_findings"] {
        let earlier = &first.document[key];
        second.expect(&format!("`{key}` to stay {earlier}"), second.document[key] == *earlier)?;
    }
    Ok(())
}

pub fn aborts_over_prompt_size(project: &Project, server: &Server) -> Result<()> {
    let review = project.review(server)?;
    review.expect("ABORTED", review.document["verdict"] == "ABORTED")?;
    review.expect("exit code 2", review.exit_code == Some(2))?;
    // The server's words, and the remedy that shows that they were understood.
    let phrases = ["exceeds the available context size", "max_request_tokens"];
    let is_about_size = |error: &Value| {
        error.as_str().is_some_and(|error| phrases.iter().all(|phrase| error.contains(phrase)))
    };
    review.expect("errors about the prompt's size", review.has_only("errors", is_about_size))
}

fn is_on_a_real_line(finding: &Value) -> bool {
    let lines = 1..=CODE.lines().count() as u64;
    finding["file"] == FILE && finding["line"].as_u64().is_some_and(|line| lines.contains(&line))
}

impl Review {
    fn expect_finished(&self) -> Result<()> {
        let exit_code = match self.document["verdict"].as_str() {
            Some("APPROVE" | "CONDITIONAL_APPROVE") => 0,
            Some("REVISE" | "BLOCK") => 1,
            _ => return self.expect("a finished review", false),
        };
        self.expect("the verdict's exit code", self.exit_code == Some(exit_code))?;
        self.expect("no errors", self.document["errors"] == json!([]))?;
        self.expect("the file to be reviewed", self.document["files_reviewed"] == json!([FILE]))
    }

    /// An empty list would prove nothing, so it does not count.
    fn has_only(&self, list: &str, is_right: impl Fn(&Value) -> bool) -> bool {
        let items = self.document[list].as_array();
        items.is_some_and(|items| !items.is_empty() && items.iter().all(is_right))
    }
}
