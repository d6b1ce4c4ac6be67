//! A small, blocking LSP client for tests and benchmarks. It panics when the server lets it down.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub process: Child,
    /// The result of `initialize`.
    pub server: Value,
    /// Every message that was read and not taken out of here.
    pub heard: Vec<Value>,
    /// The latest diagnostics, by URI.
    pub shown: HashMap<String, Vec<Value>>,
    /// The methods of the server's requests that are left unanswered. Others get `null`.
    pub holds_back: Vec<&'static str>,
    inbox: Receiver<Value>,
    last_id: u64,
}

impl Client {
    pub fn start(mut command: Command, initialize: Value) -> Self {
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.expect("the server starts");
        let mut output = BufReader::new(process.stdout.take().expect("stdout is piped"));
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(
            move || while read(&mut output).is_some_and(|it| sender.send(it).is_ok()) {},
        );
        let mut client = Self {
            process,
            inbox,
            server: Value::Null,
            heard: Vec::new(),
            shown: HashMap::new(),
            holds_back: Vec::new(),
            last_id: 0,
        };
        client.server = client.request("initialize", initialize)["result"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_text(&message.to_string());
    }

    pub fn send_text(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let input = self.process.stdin.as_mut().expect("stdin is piped");
        input.write_all(frame.as_bytes()).expect("the server reads its input");
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Gives its id, and does not wait.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The whole response.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.response(id)
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.take(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The first such message, heard already or yet to come.
    #[track_caller]
    pub fn take(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.heard.iter().position(&is_it) {
            return self.heard.remove(index);
        }
        self.wait(|client| client.heard.last().is_some_and(&is_it));
        self.heard.pop().expect("it was just heard")
    }

    #[track_caller]
    pub fn until(&mut self, uri: &str, holds: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        self.wait(|client| client.shown.get(uri).is_some_and(|all| holds(all)));
        self.shown[uri].clone()
    }

    #[track_caller]
    pub fn wait(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_done(self) {
            let is_heard = self.hear(deadline);
            let latest = &self.heard[self.heard.len().saturating_sub(5)..];
            assert!(is_heard, "the server ended or fell silent: {}", json!([latest, self.shown]));
        }
    }

    /// Reads for that long.
    pub fn listen(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        while self.hear(deadline) {}
    }

    fn hear(&mut self, deadline: Instant) -> bool {
        let left = deadline.saturating_duration_since(Instant::now());
        let Ok(message) = self.inbox.recv_timeout(left) else { return false };
        match (message["method"].as_str(), &message["params"], message.get("id")) {
            (Some("textDocument/publishDiagnostics"), params, _) => {
                let all = params["diagnostics"].as_array().cloned().unwrap_or_default();
                self.shown.insert(params["uri"].as_str().unwrap_or_default().to_owned(), all);
            }
            (Some(method), _, Some(id)) if !self.holds_back.contains(&method) => {
                self.send(json!({"id": id, "result": null}));
            }
            _ => {}
        }
        self.heard.push(message);
        true
    }

    /// From Linux's `/proc`, a figure such as `VmRSS`.
    pub fn memory_kib(&self, figure: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status
            .lines()
            .find(|line| line.starts_with(figure))?
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let mut length = 0;
    for line in output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        if let Some(value) = line.strip_prefix("Content-Length: ") {
            length = value.parse().ok()?;
        }
    }
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
