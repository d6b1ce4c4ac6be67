//! From an edit and a save to the new diagnostic, beside `ast-grep lsp` with the same rules.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lsp_client::Client;
use serde_json::{Value, json};

use super::measure::{Bench, warm_percentile};
use super::offline::write_ast_grep_project;
use super::{Checkout, print_header};

/// A file of a checkout, how its top-level items start, and a line that a rule flags there.
const FILES: [[&str; 4]; 5] = [
    ["flask", "tests/test_basic.py", "def ", "breakpoint()"],
    ["flask", "src/flask/views.py", "class ", "breakpoint()"],
    ["express", "test/app.router.js", "  describe(", "debugger;"],
    [
        "trpc",
        "packages/server/src/unstable-core-do-not-import/http/resolveResponse.ts",
        "function ",
        "debugger;",
    ],
    [
        "ripgrep",
        "crates/core/flags/defs.rs",
        "impl ",
        "async fn f(d: D) { std::thread::sleep(d); }",
    ],
];
const SAVES_A_RUN: usize = 10;
/// Between saves, so that what a server does afterwards is not taken for the other's work.
const PAUSE: Duration = Duration::from_millis(150);

struct Server {
    client: Client,
    uri: String,
    sync: Value,
    times: Vec<f64>,
}

pub fn run(bench: &Bench, checkouts: &[Checkout]) -> Result<()> {
    ensure!(bench.has("ast-grep"), "put `ast-grep` on PATH");
    let config = write_ast_grep_project(bench)?;
    print_header(&[
        "File",
        "Lines",
        "ast-grep median, p95",
        "squad-host median, p95",
        "Ratios",
        "Memory of each",
    ]);
    for [name, file, item, flagged] in FILES {
        let folder = &checkouts.iter().find(|it| it.name == name).context("no checkout")?.folder;
        let text =
            fs::read_to_string(folder.join(file)).with_context(|| format!("cannot read {file}"))?;
        let commands = [&["ast-grep", "lsp", "--config", &config][..], &[&bench.binary, "lsp"]];
        let mut servers =
            commands.map(|words| Server::open(bench, words, &folder.join(file), &text));

        // Before each top-level item in turn, so that no one place decides.
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let starts_item = |at: &usize| lines[at - 1] == "\n" && lines[*at].starts_with(item);
        let places: Vec<usize> = (1..lines.len()).filter(starts_item).collect();
        ensure!(places.len() > 1, "{file} has too few items");
        let mut previous = None;
        for (version, &line) in (1..=bench.runs * SAVES_A_RUN + 1).zip(places.iter().cycle()) {
            let edited = [&lines[..line].concat(), flagged, "\n", &lines[line..].concat()].concat();
            let removal = previous.replace(line).map(|old| change(old, old + 1, ""));
            let changes = Vec::from_iter(removal.into_iter().chain([change(
                line,
                line,
                &format!("{flagged}\n"),
            )]));
            for server in &mut servers {
                server.save(version, &changes, &edited, line);
                server.client.listen(PAUSE);
            }
        }

        let [theirs, ours] = servers.each_mut().map(Server::median_and_p95);
        let memory = servers.map(|server| server.client.memory_kib("VmHWM").unwrap_or(0) / 1024);
        println!(
            "| {name} `{}` | {} | {:.1}, {:.1} ms | {:.1}, {:.1} ms | {:.2}, {:.2} | {}, {} MiB |",
            file.rsplit('/').next().unwrap_or(file),
            lines.len(),
            theirs.0,
            theirs.1,
            ours.0,
            ours.1,
            ours.0 / theirs.0,
            ours.1 / theirs.1,
            memory[0],
            memory[1]
        );
    }
    Ok(())
}

fn change(from_line: usize, to_line: usize, text: &str) -> Value {
    let at = |line| json!({"line": line, "character": 0});
    json!({"range": {"start": at(from_line), "end": at(to_line)}, "text": text})
}

impl Server {
    fn open(bench: &Bench, words: &[&str], file: &Path, text: &str) -> Self {
        let (root, uri) =
            (format!("file://{}", bench.scratch().display()), format!("file://{}", file.display()));
        let initialize = json!({"rootUri": root, "capabilities": {}});
        let mut client = Client::start(bench.command(bench.scratch(), words), initialize);
        client.listen(Duration::from_secs(1));
        let document = json!({"uri": uri, "languageId": "", "version": 0, "text": text});
        client.notify("textDocument/didOpen", json!({"textDocument": document}));
        client.until(&uri, |_| true);
        let sync = client.server["capabilities"]["textDocumentSync"].clone();
        Self { client, uri, sync, times: Vec::new() }
    }

    /// Sends what the server asked for: the changes or the whole text, and the text on saving.
    fn save(&mut self, version: usize, changes: &[Value], text: &str, line: usize) {
        let is_incremental = self.sync == 2 || self.sync["change"] == 2;
        let changes = if is_incremental { json!(changes) } else { json!([{"text": text}]) };
        let edit = json!({"textDocument": {"uri": self.uri, "version": version}, "contentChanges": changes});
        let text = (self.sync["save"]["includeText"] == true).then_some(text);
        let save = json!({"textDocument": {"uri": self.uri}, "text": text});

        let started = Instant::now();
        self.client.notify("textDocument/didChange", edit);
        self.client.notify("textDocument/didSave", save);
        self.client
            .until(&self.uri, |all| all.iter().any(|one| one["range"]["start"]["line"] == line));
        self.times.push(started.elapsed().as_secs_f64() * 1000.0);
        self.client.heard.clear();
    }

    fn median_and_p95(&mut self) -> (f64, f64) {
        (warm_percentile(&mut self.times, 50), warm_percentile(&mut self.times, 95))
    }
}
