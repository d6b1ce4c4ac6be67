//! How the commands that read the event logs grow with ten times the events.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use serde_json::json;

use super::measure::Bench;
use super::print_header;

const PROJECTS: usize = 20;
const REVIEWERS: [&str; 5] = ["jared", "father-christmas", "stevey", "pm-cory", "rules"];
const VERDICTS: [&str; 3] = ["APPROVE", "REVISE", "CONDITIONAL_APPROVE"];
const SECONDS_COVERED: u64 = 365 * 86_400;

pub fn run(bench: &Bench) -> Result<()> {
    let (small, large) = (projects(bench, 100_000)?, projects(bench, 1_000_000)?);
    print_header(&["Command", "100,000 events", "1,000,000 events", "Growth", "Peak memory"]);
    for command in [&["metrics"][..], &["report"], &["dashboard", "--export", "page.html"]] {
        let words = [&[bench.binary.as_str()], command, &[".", "--period", "all"]].concat();
        let times = bench.medians_ms(&[(&small, &words), (&large, &words)])?;
        let peak =
            bench.peak_mib(&large, &words).map_or("unknown".into(), |it| format!("{it} MiB"));
        let growth = times[1] / times[0];
        println!(
            "| `{}` | {:.0} ms | {:.0} ms | {growth:.1}× | {peak} |",
            command[0], times[0], times[1]
        );
    }
    Ok(())
}

/// A year of reviews that each raise two findings, of which one is overturned.
fn projects(bench: &Bench, events: usize) -> Result<PathBuf> {
    let root = bench.scratch().join(format!("events-{events}"));
    let (now, reviews) = (UNIX_EPOCH.elapsed()?.as_secs(), events / PROJECTS / 5);
    for project in (0..PROJECTS).map(|number| format!("project{number}")) {
        let folder = root.join(&project).join(".review-squad").join(&project);
        fs::create_dir_all(&folder)?;
        let mut log = BufWriter::new(File::create(folder.join("squad-metrics.jsonl"))?);
        for review in 0..reviews {
            let second = now - SECONDS_COVERED + SECONDS_COVERED * review as u64 / reviews as u64;
            let ts = jiff::Timestamp::from_second(second as i64)?.to_string();
            let finding = |credit: &str, number: usize| {
                json!({
                    credit: REVIEWERS[number % REVIEWERS.len()], "finding_class": format!("class-{}", number % 37),
                    "fingerprint": format!("{number:032x}"), "file": format!("src/module{}.py", number % 500),
                    "finding": "The total is computed before the discount is applied",
                })
            };
            for (event, detail) in [
                ("command-invoked", json!({"routing_mode": "full-mode", "file_count": 4})),
                ("finding-raised", finding("reviewer", 2 * review)),
                ("finding-raised", finding("reviewer", 2 * review + 1)),
                ("finding-overturned", finding("overturned_reviewer", 2 * review)),
                (
                    "verdict",
                    json!({"reviewer": "nando", "verdict": VERDICTS[review % 3], "cost_usd": 0.21}),
                ),
            ] {
                let line = json!({"ts": ts, "project": project, "event": event, "command": "/review", "detail": detail});
                writeln!(log, "{line}")?;
            }
        }
        log.flush()?;
    }
    Ok(root)
}
