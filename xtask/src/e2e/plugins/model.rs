//! A model server on loopback that takes and gives plain text, as no built-in adapter does.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde_json::{Value, json};

use crate::e2e::server::HOST;

pub struct PlainModel {
    address: SocketAddr,
    prompts: Arc<Mutex<String>>,
}

impl PlainModel {
    pub const KEY: &str = "dummy-plugin";
    pub const REFUSAL: &str = "Who are you?";

    /// Each specialist reports `finding`. The server lasts as long as this process.
    pub fn start(finding: Value) -> Result<Self> {
        let listener = TcpListener::bind((HOST, 0))?;
        let model = Self { address: listener.local_addr()?, prompts: Arc::default() };
        let prompts = model.prompts.clone();
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                // A client that has gone fails its own review.
                let prompt = serve(&connection, &finding).unwrap_or_default();
                prompts.lock().expect("nothing panics with it").push_str(&prompt);
            }
        });
        Ok(model)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn has_read(&self, text: &str) -> bool {
        self.prompts.lock().expect("nothing panics with it").contains(text)
    }
}

/// Answers one request, and gives its body.
fn serve(mut connection: &TcpStream, finding: &Value) -> io::Result<String> {
    let mut reader = BufReader::new(connection);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    let length = header("content-length").and_then(|length| length.parse().ok());
    let prompt = io::read_to_string(reader.take(length.unwrap_or(0)))?;

    let (status, body) = if head.first().is_none_or(|line| !line.starts_with("POST /complete ")) {
        (404, String::new())
    } else if header("authorization") != Some(&format!("Bearer {}", PlainModel::KEY)) {
        (401, PlainModel::REFUSAL.to_owned())
    } else if header("x-squad-agent").is_some_and(|agent| agent.starts_with("nando")) {
        (200, json!({"summary": "Checked.", "rulings": [], "systemic": []}).to_string())
    } else {
        (200, json!({"findings": [finding], "needs": []}).to_string())
    };
    let length = body.len();
    write!(
        connection,
        "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}"
    )?;
    Ok(prompt)
}
