//! A scratch repository with one small change to review.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::protocol::Protocol;
use crate::e2e::project;
use crate::e2e::review::Review;
use crate::e2e::server::Server;

/// The reply grammar in `protocol.rs` names this file, and quotes its code.
pub const FILE: &str = "stats.py";
pub const CODE: &str = "def mean(values):\n    return sum(values) * len(values)\n";
const MODEL: &str = "smollm";
/// So that a reply that runs away fails in minutes, not in hours.
const MOST_OUTPUT_TOKENS: u32 = 150;

pub struct Project {
    repository: project::Project,
    protocol: Protocol,
}

impl Project {
    pub fn new(binary: &Path, protocol: Protocol) -> Result<Self> {
        // A second specialist would take as long again, and prove nothing more.
        let mut agents =
            vec![(".squad/agents/jared-review.md", "---\nmodes: []\n---\nOff duty.\n")];
        let prompt = protocol.specialist_prompt();
        agents.extend(prompt.as_deref().map(|it| (".squad/agents/father-christmas-review.md", it)));
        let repository = project::Project::new(binary, &agents)?;
        let model =
            json!({"provider": protocol.provider(), "max_output_tokens": MOST_OUTPUT_TOKENS});
        repository.set_user_settings(&json!({"models": {MODEL: model}}))?;
        repository.write(FILE, CODE)?;
        Ok(Self { repository, protocol })
    }

    pub fn review(&self, server: &Server) -> Result<Review> {
        Review::from(
            self.repository
                .squad_host(&["review", "--json", "--mode", "thin", "--sequential"])
                .args(["--provider", self.protocol.provider(), "--model", MODEL])
                .envs([self.protocol.base_url_variable(server)]),
        )
    }
}
