//! A scripted model server on loopback. It speaks the protocols of Anthropic, OpenAI and Gemini,
//! and holds each request to that provider's rules.

mod anthropic;
mod call;
mod faults;
mod gemini;
mod openai;
mod protocol;
mod rules;
mod schema;
mod server;

use std::sync::Arc;
use std::{mem, thread};

pub use call::Call;
pub use faults::{Fault, faults};
use serde_json::Value;
use server::Server;

#[derive(Clone, Debug)]
pub enum Answer {
    Json(Value),
    Text(String),
    /// Text that ended at the output limit.
    CutOff(String),
    Billed {
        reply: Value,
        input_tokens: u64,
        output_tokens: u64,
    },
    Raw {
        status: u16,
        headers: Vec<(String, String)>,
        body: String,
    },
    /// Nothing, until the client or the server goes.
    Hang,
}

/// It stops when dropped, and then panics if a request broke a rule or the script panicked.
pub struct FakeModel(Arc<Server>);

impl FakeModel {
    /// When the script gives nothing, the agent finds nothing. The script may sleep, and runs
    /// concurrently. A request with no key gets a 401, but breaks no rule.
    pub fn start(script: impl Fn(&Call) -> Option<Answer> + Send + Sync + 'static) -> Self {
        Self(Server::start(Box::new(script), true))
    }

    /// Enforces nothing, not even a key.
    pub fn lenient(script: impl Fn(&Call) -> Option<Answer> + Send + Sync + 'static) -> Self {
        Self(Server::start(Box::new(script), false))
    }

    /// Its path is unique, since ports come round again.
    pub fn url(&self) -> String {
        format!("http://{}{}", self.0.listener.address, self.0.base_path)
    }

    /// Each provider's base URL and dummy key.
    pub fn env(&self) -> Vec<(String, String)> {
        let variables = protocol::ALL.into_iter().flat_map(|protocol| {
            let url = (protocol.url_variable.to_owned(), self.url() + protocol.url_suffix);
            [url, (protocol.key_variable.to_owned(), protocol.dummy_key())]
        });
        variables.collect()
    }

    /// In order of arrival, with those that were turned away.
    pub fn calls(&self) -> Vec<Call> {
        self.0.record().calls.clone()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        mem::take(&mut self.0.record().calls)
    }

    /// The most calls that have waited for their answers at one time.
    pub fn most_at_once(&self) -> usize {
        self.0.record().most_at_once
    }
}

impl Drop for FakeModel {
    fn drop(&mut self) {
        self.0.listener.stop();
        let problems = self.0.record().problems.join("\n");
        assert!(problems.is_empty() || thread::panicking(), "the fake model objects:\n{problems}");
    }
}
