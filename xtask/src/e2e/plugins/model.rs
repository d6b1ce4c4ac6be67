//! A model server on loopback that takes and gives plain text, as no built-in adapter does.

use std::sync::{Arc, Mutex};

use fake_http::{Listener, Request, Response};
use serde_json::{Value, json};

pub struct PlainModel {
    listener: Listener,
    prompts: Arc<Mutex<String>>,
}

impl PlainModel {
    pub const KEY: &str = "dummy-plugin";
    pub const REFUSAL: &str = "Who are you?";

    /// Each specialist reports `finding`. The server lasts as long as this process.
    pub fn start(finding: Value) -> Self {
        let model = Self { listener: Listener::on_loopback(), prompts: Arc::default() };
        let prompts = model.prompts.clone();
        model.listener.serve(move |request, _| {
            let prompt = String::from_utf8_lossy(&request.body);
            prompts.lock().expect("nothing panics with it").push_str(&prompt);
            let (status, body) = answer(request, &finding);
            Some(Response::new(status, "text/plain", body))
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.listener.address)
    }

    pub fn has_read(&self, text: &str) -> bool {
        self.prompts.lock().expect("nothing panics with it").contains(text)
    }
}

fn answer(request: &Request, finding: &Value) -> (u16, String) {
    if request.method != "POST" || request.path != "/complete" {
        (404, String::new())
    } else if request.header("authorization") != Some(&format!("Bearer {}", PlainModel::KEY)) {
        (401, PlainModel::REFUSAL.to_owned())
    } else if request.header("x-squad-agent").is_some_and(|agent| agent.starts_with("nando")) {
        (200, json!({"summary": "Checked.", "rulings": [], "systemic": []}).to_string())
    } else {
        (200, json!({"findings": [finding], "needs": []}).to_string())
    }
}
