//! Replays real commits, and lists what the offline reviewers say of them.

use anyhow::Result;
use clap::Args;
use serde_json::Value;

use super::{ScratchClone, Subjects};
use crate::e2e::review::Review;
use crate::e2e::scratch::Scratch;

/// The keys of a report's `findings`, worst first.
const SEVERITIES: [&str; 4] = ["blockers", "must_fix", "recommended", "nits"];

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subjects: Subjects,

    /// How many of the newest commits to replay, not counting merges
    #[arg(long, value_name = "N", default_value_t = 200)]
    commits: usize,
}

#[derive(Default)]
struct Tally {
    commits: usize,
    added_lines: usize,
    findings: [usize; SEVERITIES.len()],
    failed: usize,
    incomplete: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let scratch = Scratch::new()?;
    let clones = arguments.subjects.clones(&scratch)?;
    println!(
        "| Repository | Commits | Added lines | Blockers | Must-fix | Recommended | Nits \
         | Per 1,000 lines | Commits that fail | Incomplete |\n|{}",
        "---|".repeat(10)
    );
    let (mut total, mut remarks) = (Tally::default(), Vec::new());
    for clone in &clones {
        let name = &clone.name;
        let mut tally = Tally::default();
        let newest = format!("--max-count={}", arguments.commits);
        for commit in clone.git(&["rev-list", "--no-merges", &newest, "HEAD"])?.lines() {
            let Review { document: report, exit_code } = clone.review(&["--commit", commit])?;
            let short = &commit[..10];
            // A partial clone lacks some large files. Counting no lines can only raise the rate.
            let added_lines = clone
                .added_lines(commit, list(&report["files_reviewed"]))
                .unwrap_or_else(|error| {
                    let said = error.to_string();
                    let why = said.lines().last().unwrap_or_default();
                    remarks.push(format!("- {name} `{short}` lines not counted: {why}"));
                    0
                });
            tally.count(&report, exit_code, added_lines);
            total.count(&report, exit_code, added_lines);
            remarks.extend(remarks_on(&report).map(|said| format!("- {name} `{short}` {said}")));
        }
        tally.print(name);
    }
    total.print("**All**");
    println!("\n{}", remarks.join("\n"));
    Ok(())
}

impl ScratchClone<'_> {
    /// Only in the files that were reviewed, since lockfiles would flatter the rate.
    fn added_lines(&self, commit: &str, reviewed: &[Value]) -> Result<usize> {
        let listing = self.git(&["show", "--format=", "--numstat", "-z", "-M", commit])?;
        let is_reviewed = |path: &str| reviewed.iter().any(|file| file == path);
        let counts = added_by_file(&listing).into_iter();
        Ok(counts.filter(|(path, _)| is_reviewed(path)).map(|(_, added)| added).sum())
    }
}

/// Reads `--numstat -z`, in which a rename has an empty path and then its old and new ones.
fn added_by_file(listing: &str) -> Vec<(&str, usize)> {
    let mut files = Vec::new();
    let mut records = listing.split('\0');
    while let Some(record) = records.next() {
        let [added, _, path] = record.splitn(3, '\t').collect::<Vec<_>>()[..] else { continue };
        let path = if path.is_empty() { records.nth(1).unwrap_or_default() } else { path };
        // A binary file's count is `-`.
        files.push((path, added.parse().unwrap_or(0)));
    }
    files
}

impl Tally {
    fn count(&mut self, report: &Value, exit_code: Option<i32>, added_lines: usize) {
        self.commits += 1;
        self.added_lines += added_lines;
        for (count, severity) in self.findings.iter_mut().zip(SEVERITIES) {
            *count += list(&report["findings"][severity]).len();
        }
        match exit_code {
            Some(0) => {}
            Some(1) => self.failed += 1,
            _ => self.incomplete += 1,
        }
    }

    fn print(&self, name: &str) {
        let Self { commits, added_lines, findings, failed, incomplete } = self;
        let counts = findings.map(|count| count.to_string()).join(" | ");
        let rate = 1000.0 * findings.iter().sum::<usize>() as f64 / (*added_lines).max(1) as f64;
        println!(
            "| {name} | {commits} | {added_lines} | {counts} | {rate:.2} | {failed} | {incomplete} |"
        );
    }
}

/// One line for each finding and each error.
fn remarks_on(report: &Value) -> impl Iterator<Item = String> {
    let findings = SEVERITIES.iter().flat_map(|severity| list(&report["findings"][severity]));
    let findings = findings.map(|finding| {
        let [severity, reviewer, rule, file, title] =
            ["severity", "raised_by", "rule", "file", "title"].map(|key| text(&finding[key]));
        format!("{severity}, {reviewer}, `{rule}`, `{file}:{}`: {title}", finding["line"])
    });
    findings.chain(list(&report["errors"]).iter().map(|error| format!("error: {}", text(error))))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[test]
fn added_lines_belong_to_the_new_name() {
    let listing = "3\t1\ta.py\0-\t-\tlogo.png\x002\t0\t\0old.py\0new.py\x001\t0\tb\tc.py\0";
    assert_eq!(
        added_by_file(listing),
        [("a.py", 3), ("logo.png", 0), ("new.py", 2), ("b\tc.py", 1)]
    );
}
