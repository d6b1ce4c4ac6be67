//! A review with models, against a fake that takes a second to answer: requests, tokens, how much
//! of the change is sent, and what a second review costs.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fake_model::{Answer, Call, FakeModel};
use serde_json::{Value, json};

use super::measure::Bench;
use super::{Checkout, print_header};

const LATENCY: Duration = Duration::from_secs(1);
/// A commit of ripgrep with 10 files and 419 changed lines.
const TEN_FILES: (&str, &str) = ("ripgrep", "09108b7f~1..09108b7f");
const SOURCE: [&str; 8] = [".php", ".py", ".js", ".ts", ".tsx", ".rs", ".go", ".java"];

struct Run {
    calls: Vec<Call>,
    seconds: f64,
}

pub fn run(bench: &Bench, checkouts: &[Checkout]) -> Result<()> {
    ensure!(bench.has("ocr"), "put open-code-review's `ocr` on PATH");
    print_header(&[
        "Range",
        "Requests",
        "Prompt tokens",
        "Added source lines sent",
        "squad-host",
        "open-code-review",
        "Ratio",
        "With findings",
    ]);
    let ripgrep = checkouts
        .iter()
        .find(|checkout| checkout.name == TEN_FILES.0)
        .context("there is no ripgrep")?;
    let ranges = checkouts
        .iter()
        .map(|checkout| (checkout.name.as_str(), &checkout.folder, checkout.range.as_str()));
    for (name, folder, range) in ranges.chain([("ten files", &ripgrep.folder, TEN_FILES.1)]) {
        // Untimed, so that the plugins are compiled.
        review(bench, folder, &FakeModel::start(|_| None), &[range, "--no-cache"])?;
        let quiet = review(bench, folder, &slow(|_| None), &[range, "--no-cache"])?;
        let busy = review(bench, folder, &slow(flags_each_file), &[range, "--no-cache"])?;
        let peer = open_code_review(bench, folder, range)?;
        let (sent, added) = lines_sent(bench, folder, range, &quiet)?;
        println!(
            "| {name} | {} | {}K | {sent} of {added} | {:.1} s | {:.1} s, {} requests | {:.2} | {} requests, {}K, {:.1} s |",
            quiet.calls.len(),
            quiet.tokens() / 1000,
            quiet.seconds,
            peer.seconds,
            peer.calls.len(),
            quiet.seconds / peer.seconds,
            busy.calls.len(),
            busy.tokens() / 1000,
            busy.seconds,
        );
    }

    print_header(&[
        "Twenty files of",
        "Requests when nothing changed",
        "Prompt bytes after one file changed: median",
        "Worst file",
    ]);
    checkouts.iter().try_for_each(|checkout| second_review(bench, checkout))
}

impl Run {
    fn bytes(&self) -> usize {
        self.calls.iter().map(|call| call.text.len()).sum()
    }

    /// As the product estimates them, which errs on the high side.
    fn tokens(&self) -> usize {
        self.bytes() / 3
    }
}

/// The time that the fake takes to read a request is part of its latency.
fn wait(call: &Call) {
    std::thread::sleep(LATENCY.saturating_sub(call.at.elapsed()));
}

fn slow(script: fn(&Call) -> Option<Answer>) -> FakeModel {
    FakeModel::start(move |call| {
        let answer = script(call);
        wait(call);
        answer
    })
}

/// The costliest case for Nando, who then re-reads every file.
fn flags_each_file(call: &Call) -> Option<Answer> {
    let finding = |block: &str| {
        let (file, _) = block.lines().next()?.rsplit_once(" (")?;
        let (line, quote) = block
            .lines()
            .filter_map(|row| row.split_once("+|"))
            .find(|(_, code)| code.trim().len() > 10)?;
        Some(
            json!({"file": file, "line": line, "quote": quote, "class": file, "severity": "nit", "title": "Made up", "detail": "x ".repeat(150)}),
        )
    };
    let findings: Vec<Value> =
        call.text.split("<changed-file>\n").skip(1).filter_map(finding).collect();
    (call.agent == "father-christmas-review").then(|| Answer::Json(json!({"findings": findings})))
}

fn review(bench: &Bench, folder: &Path, model: &FakeModel, arguments: &[&str]) -> Result<Run> {
    // What earlier runs taught the project would lengthen these prompts.
    let _ = fs::remove_dir_all(folder.join(".review-squad"));
    let mut command = bench.command(
        folder,
        &[&bench.binary, "review", "--json", "--provider", "anthropic", "--max-cost", "100"],
    );
    timed(command.args(arguments).envs(model.env()), model)
}

fn timed(command: &mut std::process::Command, model: &FakeModel) -> Result<Run> {
    let started = Instant::now();
    let output = command.output()?;
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Run { seconds: started.elapsed().as_secs_f64(), calls: model.take_calls() })
}

/// Its model ends each turn by calling a tool, and is first asked to group the files.
fn open_code_review(bench: &Bench, folder: &Path, range: &str) -> Result<Run> {
    let model = FakeModel::lenient(|call| {
        wait(call);
        let done = json!([{"id": "1", "type": "function", "function": {"name": "task_done", "arguments": r#"{"state":"DONE"}"#}}]);
        let message = match call.body["tools"].is_array() {
            true => json!({"role": "assistant", "content": "", "tool_calls": done}),
            false => {
                json!({"role": "assistant", "content": group_by_folder(&call.text).to_string()})
            }
        };
        let body = json!({"id": "1", "object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]});
        Some(Answer::Raw {
            status: 200,
            headers: vec![("content-type".into(), "application/json".into())],
            body: body.to_string(),
        })
    });
    let (from, to) = range.split_once("..").context("a range has two ends")?;
    let mut command = bench.command(folder, &["ocr", "review", "--from", from, "--to", to]);
    command.envs([
        ("OCR_USE_ANTHROPIC", "false"),
        ("OCR_LLM_MODEL", "fake"),
        ("OCR_LLM_TOKEN", "dummy"),
    ]);
    timed(command.env("OCR_LLM_URL", model.url() + "/v1/chat/completions"), &model)
}

/// The prompt lists files as `[3] MODIFIED path (+1/-2)`.
fn group_by_folder(prompt: &str) -> Value {
    let mut groups = std::collections::BTreeMap::<&str, Vec<u32>>::new();
    for (index, rest) in prompt.lines().filter_map(|line| line.strip_prefix('[')?.split_once(']')) {
        let folder = rest
            .split_whitespace()
            .find_map(|word| word.rsplit_once('/').filter(|_| !word.starts_with('(')))
            .unwrap_or_default()
            .0;
        groups.entry(folder).or_default().extend(index.parse::<u32>());
    }
    groups
        .into_iter()
        .map(|(folder, files)| json!({"label": format!("{folder}/"), "files": files}))
        .collect()
}

/// Of the lines that git says were added to source files, how many Jared was shown.
fn lines_sent(bench: &Bench, folder: &Path, range: &str, run: &Run) -> Result<(usize, usize)> {
    let rows = run
        .calls
        .iter()
        .filter(|call| call.agent == "jared-review")
        .flat_map(|call| call.text.lines());
    let shown: HashSet<&str> = rows.filter_map(|row| Some(row.split_once('|')?.1)).collect();
    let (mut sent, mut added, mut is_source) = (0, 0, false);
    for line in bench.output(folder, &["git", "diff", "--unified=0", range])?.lines() {
        if line.starts_with("+++ ") {
            is_source = SOURCE.iter().any(|ending| line.ends_with(ending));
        } else if let Some(code) = line.strip_prefix('+').filter(|_| is_source) {
            added += 1;
            // A very long line is sent in several rows.
            sent += usize::from(shown.contains(&code[..code.floor_char_boundary(1000)]));
        }
    }
    Ok((sent, added))
}

/// Reviews twenty files of the range, then again, and then once more after an edit to each in turn.
fn second_review(bench: &Bench, Checkout { name, folder, range }: &Checkout) -> Result<()> {
    let listed = bench.output(folder, &["git", "diff", "--name-only", "--diff-filter=M", range])?;
    let files: Vec<&str> = listed
        .lines()
        .filter(|file| SOURCE.iter().any(|ending| file.ends_with(ending)))
        .take(20)
        .collect();
    if files.len() < 20 {
        return Ok(());
    }
    let model = FakeModel::start(|_| None);
    let arguments = [&[range.trim_end_matches("..HEAD"), "--"], &files[..]].concat();
    let (first, unchanged) =
        (review(bench, folder, &model, &arguments)?, review(bench, folder, &model, &arguments)?);
    let mut shares = Vec::new();
    for file in &files {
        let text = fs::read_to_string(folder.join(file))?;
        fs::write(folder.join(file), format!("{text}// edited\n"))?;
        shares.push(100 * review(bench, folder, &model, &arguments)?.bytes() / first.bytes());
        fs::write(folder.join(file), text)?;
    }
    shares.sort_unstable();
    println!(
        "| {name} | {} | {}% | {}% |",
        unchanged.calls.len(),
        shares[shares.len() / 2],
        shares[shares.len() - 1]
    );
    Ok(())
}
