//! An editor with a repository open.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use fake_model::FakeModel;
use lsp_client::Client;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::script::with;
use crate::support::{Repo, list, text};

/// Longer than the server's debounce, and than two of its looks at the disk.
pub const A_WHILE: Duration = Duration::from_millis(2200);

pub struct Editor {
    pub repo: Repo,
    client: Client,
    version: u64,
}

impl Deref for Editor {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

impl Repo {
    pub fn editor(&self) -> Editor {
        self.editor_with(json!({}))
    }

    /// With `openai` named in the editor's settings, beside these.
    pub fn editor_asking(&self, model: &FakeModel, settings: Value) -> Editor {
        let settings = with(json!({"providers": ["openai"]}), settings);
        self.using(model).editor_with(json!({"initializationOptions": {"squad": settings}}))
    }

    /// These keys replace the usual parameters of `initialize`.
    pub fn editor_with(&self, keys: Value) -> Editor {
        let capabilities = json!({
            "workspace": {"workspaceEdit": {"documentChanges": true}},
            "window": {"workDoneProgress": true},
            "textDocument": {"hover": {"contentFormat": ["markdown"]}},
            "experimental": {"squadStatus": true},
        });
        let usual = json!({"rootUri": self.uri(""), "capabilities": capabilities});
        let client = Client::start(self.squad("lsp --stdio"), with(usual, keys));
        Editor { repo: self.clone(), client, version: 0 }
    }

    /// A name that is a URI already stays as it is.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            Url::from_file_path(self.path.join(name)).unwrap().into()
        }
    }
}

impl Editor {
    fn document(&self, name: &str) -> Value {
        json!({"uri": self.repo.uri(name)})
    }

    /// Waits for its first diagnostics.
    pub fn open(&mut self, name: &str) -> Vec<Value> {
        self.open_as(name, &std::fs::read_to_string(self.repo.path.join(name)).unwrap())
    }

    pub fn open_as(&mut self, name: &str, text: &str) -> Vec<Value> {
        let uri = self.repo.uri(name);
        self.shown.remove(&uri);
        let document = json!({"uri": uri, "languageId": "python", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.until(name, |_| true)
    }

    pub fn change(&mut self, name: &str, change: Value) {
        self.version += 1;
        let document = json!({"uri": self.repo.uri(name), "version": self.version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    pub fn edit(&mut self, name: &str, from: (u32, u32), to: (u32, u32), text: &str) {
        self.change(name, json!({"range": span(from, to), "text": text}));
    }

    /// Writes nothing, as the server reads only the buffer.
    pub fn save(&mut self, name: &str) {
        let params = json!({"textDocument": self.document(name)});
        self.notify("textDocument/didSave", params);
    }

    pub fn save_as(&mut self, name: &str, text: &str) {
        self.repo.write(name, text);
        self.change(name, json!({"text": text}));
        self.save(name);
    }

    pub fn close(&mut self, name: &str) {
        let params = json!({"textDocument": self.document(name)});
        self.notify("textDocument/didClose", params);
    }

    #[track_caller]
    pub fn until(&mut self, name: &str, holds: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        self.client.until(&self.repo.uri(name), holds)
    }

    /// Waits for diagnostics with exactly these lines, from 0, and severities.
    #[track_caller]
    pub fn shows(&mut self, name: &str, wanted: &[(u64, u64)]) -> Vec<Value> {
        self.until(name, |all| places(all) == wanted)
    }

    /// The same, and nothing else is shown for a while.
    #[track_caller]
    pub fn keeps_showing(&mut self, name: &str, wanted: &[(u64, u64)]) {
        self.shows(name, wanted);
        self.heard.retain(|message| message["method"] != "textDocument/publishDiagnostics");
        self.listen(A_WHILE);
        self.published(name).iter().for_each(|places| assert_eq!(places, wanted));
    }

    pub fn published(&self, name: &str) -> Vec<Vec<(u64, u64)>> {
        let ours =
            self.heard.iter().filter(|message| message["params"]["uri"] == self.repo.uri(name));
        ours.map(|message| places(list(&message["params"]["diagnostics"]))).collect()
    }

    pub fn actions(&mut self, name: &str, from: (u32, u32), to: (u32, u32)) -> Vec<Value> {
        let params = json!({"textDocument": self.document(name), "range": span(from, to), "context": {"diagnostics": []}});
        list(&self.request("textDocument/codeAction", params)["result"]).to_vec()
    }

    /// The one at the start of the line whose title starts so.
    pub fn action(&mut self, name: &str, line: u32, title: &str) -> Option<Value> {
        let mut all = self.actions(name, (line, 0), (line, 0)).into_iter();
        all.find(|action| text(&action["title"]).starts_with(&format!("Squad: {title}")))
    }

    /// Does not wait. Gives the request's id.
    #[track_caller]
    pub fn begin(&mut self, name: &str, line: u32, title: &str) -> u64 {
        let action = self.action(name, line, title).expect("the action is offered");
        self.ask("workspace/executeCommand", action["command"].clone())
    }

    /// Gives the message that it ends with.
    #[track_caller]
    pub fn act(&mut self, name: &str, line: u32, title: &str) -> String {
        self.begin(name, line, title);
        self.message()
    }

    #[track_caller]
    pub fn message(&mut self) -> String {
        text(&self.next("window/showMessage")["params"]["message"]).to_owned()
    }

    #[track_caller]
    pub fn next(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)
    }

    pub fn hover(&mut self, name: &str, line: u32, character: u32) -> String {
        let params = json!({"textDocument": self.document(name), "position": {"line": line, "character": character}});
        self.request("textDocument/hover", params)["result"]["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .into()
    }

    /// Answers the server meanwhile.
    pub fn until_called(&mut self, model: &FakeModel) {
        for _ in 0..6000 {
            if !model.calls().is_empty() {
                return;
            }
            self.listen(Duration::from_millis(20));
        }
        panic!("no model was called");
    }
}

pub fn span(from: (u32, u32), to: (u32, u32)) -> Value {
    json!({"start": {"line": from.0, "character": from.1}, "end": {"line": to.0, "character": to.1}})
}

/// The line and severity of each diagnostic, sorted.
pub fn places(diagnostics: &[Value]) -> Vec<(u64, u64)> {
    let number = |value: &Value| value.as_u64().unwrap();
    let mut all: Vec<_> = diagnostics
        .iter()
        .map(|it| (number(&it["range"]["start"]["line"]), number(&it["severity"])))
        .collect();
    all.sort_unstable();
    all
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "no `{word}` in: {text}"));
}
