//! Answers requests, and keeps the record.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::UNIX_EPOCH;

use fake_http::{Listener, Request, Response, header};

use crate::protocol::{self, Completion, Protocol};
use crate::{Answer, Call, openai, rules};

const DEFAULT_OUTPUT_TOKENS: u64 = 20;

type Script = Box<dyn Fn(&Call) -> Option<Answer> + Send + Sync>;

pub struct Server {
    pub listener: Listener,
    pub base_path: String,
    script: Script,
    is_strict: bool,
    record: Mutex<Record>,
}

#[derive(Default)]
pub struct Record {
    pub calls: Vec<Call>,
    pub problems: Vec<String>,
    pub most_at_once: usize,
    waiting: usize,
}

impl Server {
    pub fn start(script: Script, is_strict: bool) -> Arc<Self> {
        let listener = Listener::on_loopback();
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let base_path = format!("/{}-{now}", process::id());
        let server =
            Arc::new(Self { listener, base_path, script, is_strict, record: Mutex::default() });
        let answerer = Arc::clone(&server);
        server.listener.serve(move |request, hang| {
            answerer.counted(|| answerer.respond(request).ok_or_else(hang).ok())
        });
        server
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().expect("nothing panics while it holds the record")
    }

    /// The count falls before the answer is sent, or the client's next call could overlap it.
    fn counted<T>(&self, work: impl FnOnce() -> T) -> T {
        let mut record = self.record();
        record.waiting += 1;
        record.most_at_once = record.most_at_once.max(record.waiting);
        drop(record);
        let result = work();
        self.record().waiting -= 1;
        result
    }

    /// Nothing if the script asks to hang.
    fn respond(&self, request: &Request) -> Option<Response> {
        let Some(protocol) = self.route(request) else {
            return Some(Response::new(404, "text/plain", "404 page not found"));
        };
        let call = Call::new(protocol.name, request);
        self.record().calls.push(call.clone());
        if let Some(rejection) = self.enforce(protocol, &call) {
            return Some(rejection);
        }
        let Ok(answer) = catch_unwind(AssertUnwindSafe(|| (self.script)(&call))) else {
            return Some(self.object(protocol, &call, 400, "the script panicked"));
        };
        let is_streamed = call.body["stream"] == true || request.path.contains(":stream");
        let answer = answer.unwrap_or_else(|| Answer::Json(call.quiet_reply()));
        render(protocol, &call, answer, is_streamed)
    }

    fn route(&self, Request { method, path, headers, .. }: &Request) -> Option<&'static Protocol> {
        let protocol = protocol::ALL.into_iter().find(|protocol| (protocol.serves)(path));
        if !self.is_strict {
            return (method == "POST").then(|| protocol.unwrap_or(&openai::PROTOCOL));
        }
        // A straggler that was meant for an earlier server on this port is no fault of this test.
        let is_direct = header(headers, "host") == Some(&self.listener.address.to_string());
        if is_direct && !path.starts_with(&self.base_path) {
            return None;
        }
        let protocol = protocol.filter(|_| method == "POST");
        if protocol.is_none() {
            self.record().problems.push(format!("no provider serves {method} {path}"));
        }
        protocol
    }

    fn enforce(&self, protocol: &Protocol, call: &Call) -> Option<Response> {
        if !self.is_strict {
            return None;
        }
        if rules::keys(call).is_empty() {
            return Some(protocol.reject(401, "an API key is required"));
        }
        let (status, rule) = match rules::check_key(protocol, call) {
            Err(rule) => (401, rule),
            Ok(()) => (400, rules::check_request(protocol, call).err()?),
        };
        Some(self.object(protocol, call, status, &rule))
    }

    fn object(&self, protocol: &Protocol, call: &Call, status: u16, problem: &str) -> Response {
        let Call { provider, model, agent, .. } = call;
        self.record().problems.push(format!("{provider} {model} for `{agent}`: {problem}"));
        protocol.reject(status, problem)
    }
}

fn render(protocol: &Protocol, call: &Call, answer: Answer, is_streamed: bool) -> Option<Response> {
    let usual = (call.text.len() as u64 / 3, DEFAULT_OUTPUT_TOKENS);
    let (text, stop_reason, (input_tokens, output_tokens)) = match answer {
        Answer::Json(reply) => (reply.to_string(), protocol.finished, usual),
        Answer::Text(text) => (text, protocol.finished, usual),
        Answer::CutOff(text) => (text, protocol.cut_off, usual),
        Answer::Billed { reply, input_tokens, output_tokens } => {
            (reply.to_string(), protocol.finished, (input_tokens, output_tokens))
        }
        Answer::Raw { status, headers, body } => {
            return Some(Response { status, headers, body: body.into() });
        }
        Answer::Hang => return None,
    };
    let (model, text) = (&call.model, &text);
    let streams_usage = call.body["stream_options"]["include_usage"] == true;
    let completion =
        Completion { model, text, stop_reason, input_tokens, output_tokens, streams_usage };
    Some(protocol.complete(&completion, is_streamed))
}
