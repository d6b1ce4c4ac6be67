//! A task's final message.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Status;
use crate::models::{read_json, schema};

const BLOCKER_KINDS: [&str; 4] = ["missing-dep", "conflict", "spec-unclear", "validation-failed"];

pub(super) struct Message {
    pub status: Status,
    pub summary: String,
    pub blockers: Vec<Blocker>,
}

#[derive(Clone, Serialize)]
pub struct Commit {
    pub sha: String,
    pub subject: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Blocker {
    pub kind: String,
    pub detail: String,
}

#[derive(Deserialize)]
struct Written {
    status: String,
    summary: Option<String>,
    /// Only whether there are any matters. Git says which.
    commits: Option<Vec<Value>>,
    blockers: Option<Vec<Blocker>>,
}

impl Message {
    /// An error completes a sentence about the message.
    pub fn read(text: &str) -> Result<Self, String> {
        let Written { status, summary, commits, blockers } =
            read_json(text, "status").map_err(|problem| format!("is missing: {problem}"))?;
        let (has_commits, blockers) =
            (!commits.unwrap_or_default().is_empty(), blockers.unwrap_or_default());
        let status = match status.trim().to_lowercase().as_str() {
            "done" if !has_commits => return Err("says done, and lists no commit".into()),
            "done" if !blockers.is_empty() => return Err("says done, and lists a blocker".into()),
            "blocked" if blockers.is_empty() => {
                return Err("says blocked, and lists no blocker".into());
            }
            "done" => Status::Done,
            "blocked" => Status::Blocked,
            "failed" => Status::Failed,
            _ => return Err("has no status of done, blocked or failed".into()),
        };
        Ok(Self { status, summary: summary.unwrap_or_default(), blockers })
    }

    pub fn schema() -> String {
        let (text, list) = (schema::text(), |fields| schema::list(schema::object(fields)));
        let fields = json!({
            "status": schema::one_of(&["done", "blocked", "failed"]),
            "summary": text,
            "commits": list(json!({"sha": text, "subject": text})),
            "blockers": list(json!({"kind": schema::one_of(&BLOCKER_KINDS), "detail": text})),
        });
        schema::object(fields).to_string()
    }
}
