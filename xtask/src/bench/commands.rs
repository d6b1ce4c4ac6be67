//! Every command and the language server's start, in the smallest and the largest checkout.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use lsp_client::Client;
use serde_json::json;

use super::measure::{Bench, warm_percentile};
use super::{Checkout, print_header};

const FLAGGED: (&str, &str) = ("bench_flagged.py", "def total():\n    breakpoint()\n");
/// Commits a line to the file that the prompt lists.
const WORKER: &str = r#"file=$(grep -o 'bench_task_[ab].txt' | head -n 1)
echo line >> "$file" && git add "$file" && git commit -qm "Add a line" &&
echo '{"status": "done", "summary": "", "commits": [{"sha": "'$(git rev-parse HEAD)'", "subject": ""}], "blockers": []}'"#;

pub fn run(bench: &Bench, checkouts: &[Checkout]) -> Result<()> {
    let mut sized = Vec::new();
    for checkout in checkouts {
        sized.push((
            bench.output(&checkout.folder, &["git", "ls-files"])?.lines().count(),
            checkout,
        ));
    }
    sized.sort_by_key(|(files, _)| *files);
    let ends = [sized.first(), sized.last()].map(|end| end.context("no checkout"));
    let (mut header, mut columns) = (vec!["Command".to_owned()], Vec::new());
    for end in ends {
        let (files, checkout) = end?;
        header.push(format!("{}, {files} files: first, warm, peak", checkout.name));
        columns.push(measure(bench, checkout)?);
    }
    print_header(&header.iter().map(String::as_str).collect::<Vec<_>>());
    for ((name, small), (_, large)) in columns[0].iter().zip(&columns[1]) {
        println!("| `{name}` | {small} | {large} |");
    }
    Ok(())
}

/// A name and a cell for each command.
fn measure(bench: &Bench, checkout: &Checkout) -> Result<Vec<(String, String)>> {
    let Checkout { name, folder, range } = checkout;
    let (remote, plan) = (format!("../{name}-memory.git"), "../plan.json");
    let tasks = ["a", "b"].map(|task| {
        json!({"title": task, "files": [format!("bench_task_{task}.txt")], "tools": ["Edit"],
               "type": "named", "profile": "jared-implement"})
    });
    fs::write(folder.join(plan), json!(tasks).to_string())?;
    bench.output(folder, &["git", "config", "user.name", "Bench"])?;
    bench.output(folder, &["git", "config", "user.email", "bench@example.com"])?;
    bench.output(folder, &["git", "init", "--bare", &remote])?;

    let mut rows = cycle(bench, folder, &[("review A..B", &["review", range])])?;
    // These need a clean checkout, and those below leave files in it.
    for command in ["dispatch", "fleet"] {
        let words = [command, "--plan", plan, "--yes", "--run", WORKER];
        rows.extend(cycle(bench, folder, &[(command, &words)])?);
    }
    fs::write(folder.join(FLAGGED.0), FLAGGED.1)?;
    bench.output(folder, &[&bench.binary, "init", "--yes"])?;
    bench.output(folder, &[&bench.binary, "sync", "--init", &remote])?;
    let place = format!("{}:2", FLAGGED.0);
    rows.extend(cycle(
        bench,
        folder,
        &[
            ("review FILE", &["review", FLAGGED.0]),
            ("overturn", &["overturn", &place, "--reason", "It is meant"]),
            ("reinstate", &["reinstate", &place]),
            ("sync", &["sync"]),
            ("backlog add", &["backlog", "add", "Page the export"]),
            ("backlog query", &["backlog", "query", "SELECT count(*) FROM backlog"]),
            ("note", &["note", "Always log in UTC. Later we should add CSV export."]),
            ("init", &["init", "--yes"]),
            ("doctor", &["doctor"]),
            ("trust", &["trust"]),
            ("rules", &["rules"]),
            ("drift", &["drift"]),
            ("plugin list", &["plugin", "list"]),
            ("models", &["models"]),
            ("schema", &["schema", "verdict"]),
        ],
    )?);
    rows.push(("lsp".into(), language_server(bench, folder)?));
    Ok(rows)
}

/// Runs them in turn, so that one can undo another. A first run starts with no cache.
fn cycle(
    bench: &Bench,
    folder: &Path,
    commands: &[(&str, &[&str])],
) -> Result<Vec<(String, String)>> {
    let lines: Vec<Vec<&str>> =
        commands.iter().map(|(_, words)| [&[bench.binary.as_str()], *words].concat()).collect();
    let mut first = Vec::new();
    for words in &lines {
        bench.forget_caches();
        first.push(bench.once_ms(folder, words)?);
    }
    let turns: Vec<(&Path, &[&str])> = lines.iter().map(|words| (folder, &words[..])).collect();
    let warm = bench.medians_ms(&turns)?;
    let row = |(at, (name, _)): (usize, &(&str, _))| {
        (name.to_string(), cell(first[at], warm[at], bench.peak_mib(folder, &lines[at])))
    };
    Ok(commands.iter().enumerate().map(row).collect())
}

/// From starting the process to the first diagnostic of a file that it is asked to open.
fn language_server(bench: &Bench, folder: &Path) -> Result<String> {
    let root = format!("file://{}", folder.display());
    let uri = format!("{root}/{}", FLAGGED.0);
    let (mut times, mut peak) = (Vec::new(), None);
    bench.forget_caches();
    for _ in 0..=bench.runs {
        let started = Instant::now();
        let initialize = json!({"rootUri": root, "capabilities": {}});
        let mut client = Client::start(bench.command(folder, &[&bench.binary, "lsp"]), initialize);
        let document = json!({"uri": uri, "languageId": "", "version": 0, "text": FLAGGED.1});
        client.notify("textDocument/didOpen", json!({"textDocument": document}));
        client.until(&uri, |diagnostics| !diagnostics.is_empty());
        times.push(started.elapsed().as_secs_f64() * 1000.0);
        peak = client.memory_kib("VmHWM").map(|kib| kib / 1024);
    }
    Ok(cell(times[0], warm_percentile(&mut times, 50), peak))
}

fn cell(first_ms: f64, warm_ms: f64, peak_mib: Option<u64>) -> String {
    let peak = peak_mib.map_or("?".into(), |peak| peak.to_string());
    format!("{first_ms:.0} ms, {warm_ms:.0} ms, {peak} MiB")
}
