//! How the time of `learnings` grows with ten times the learnings.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Value, json};

use super::measure::Bench;
use super::print_header;

const PROJECTS: usize = 40;
/// A `@` is an identifier. Each `a|b` is a choice, so that one subject has many wordings.
const SUBJECTS: [&str; 16] = [
    "@ can|may return null|undefined|nil and the caller|handler never checks|guards it",
    "The enum|schema|union of @ diverges|differs from the migration|contract, and a cast hides it",
    "@ is a stub|placeholder|TODO although the spec|plan lists it as done|shipped",
    "Timestamps|Dates in @ use|keep|assume the local|server timezone instead of UTC",
    "@ builds its SQL query|statement by concatenation|interpolation, which allows injection",
    "Retries|Attempts of @ have no backoff|jitter and hammer|flood the upstream|gateway",
    "The cache|memo of @ is never invalidated|evicted, so stale prices|permissions are served",
    "@ runs one query|fetch for each row|record in a loop instead of a batch|join",
    "The icon button|link of @ has no accessible|aria label for screen readers",
    "A race between two workers|threads in @ loses an update, as no lock|transaction is held",
    "@ logs|prints the access|bearer token in plain text",
    "The listener|subscription|timer of @ leaks when the component unmounts|closes",
    "Money|Totals in @ are floats|doubles, so rounding loses cents",
    "@ has no pagination|limit and loads the whole table|collection into memory",
    "The webhook signature|HMAC is not verified|checked before @ parses the payload",
    "The tests of @ are flaky because they sleep|wait and depend on the clock|order",
];
const NOUNS: &str = "account address audit avatar badge banner basket booking bucket budget \
    calendar campaign carrier catalog channel comment contact coupon courier device digest discount \
    draft feed gallery invite ledger licence locale manifest member meter offer parcel payout \
    playlist policy quota receipt refund region roster sensor shipment slot snapshot survey tariff \
    tenant ticket topic upload vendor voucher wallet warehouse widget";
const VERBS: &str = "apply archive assign cancel compute expire load merge notify parse publish \
    refresh render resolve restore schedule submit sync validate";
const FILLERS: &str = "the of a is when in after without and for";
const SYLLABLES: &str = "ba co den fi gor ha jun ki lo mar nu pel qui ros sta tu ver wo xen yo";

pub fn run(bench: &Bench) -> Result<()> {
    let folders = [projects(bench, 5_000)?, projects(bench, 50_000)?];
    let command = [&bench.binary, "learnings", ".", "--dry-run", "--json"];
    let times = bench.medians_ms(&[(&folders[0], &command), (&folders[1], &command)])?;
    print_header(&["Learnings", "Candidates", "Time", "Growth", "Peak memory"]);
    for (folder, time) in folders.iter().zip(&times) {
        let outcome: Value = serde_json::from_str(&bench.output(folder, &command)?)?;
        let candidates = outcome["candidates"].as_array().map_or(0, Vec::len);
        let peak = bench.peak_mib(folder, &command).map_or("?".into(), |it| format!("{it} MiB"));
        let (total, growth) = (&outcome["learnings_total"], time / times[0]);
        println!("| {total} | {candidates} | {time:.0} ms | {growth:.1}× | {peak} |");
    }
    Ok(())
}

fn projects(bench: &Bench, learnings: usize) -> Result<PathBuf> {
    let folder = bench.scratch().join(format!("learnings-{learnings}"));
    let mut random = Rng::with_seed(1);
    for project in 0..PROJECTS {
        let state = folder.join(format!("project{project}/.review-squad/project{project}"));
        fs::create_dir_all(&state)?;
        let log: String = (0..learnings / PROJECTS).map(|_| record(&mut random) + "\n").collect();
        fs::write(state.join("learnings.jsonl"), log)?;
    }
    Ok(folder)
}

/// Half are about a common subject. The others are one-offs, whose vocabulary grows with their number.
fn record(random: &mut Rng) -> String {
    let noun = pick(random, NOUNS, ' ');
    let name = format!("{}{}{}", pick(random, VERBS, ' '), noun[..1].to_uppercase(), &noun[1..]);
    let first = if random.bool() {
        let words = SUBJECTS[random.usize(..SUBJECTS.len())].split(' ');
        words.map(|word| pick(random, word, '|').replace('@', &name)).collect::<Vec<_>>().join(" ")
    } else {
        format!("{name} {}", remark(random))
    };
    let text = if random.bool() { format!("{first}. {}.", remark(random)) } else { first };
    let record = json!({
        "date": format!("2026-{:02}-{:02}", random.u8(1..=12), random.u8(1..=28)),
        "source": pick(random, "jared father-christmas stevey pm-cory", ' '),
        "type": pick(random, "quality security efficiency ux", ' '),
        "learning": text,
        "files": [format!("src/{noun}/{name}.ts")],
        "severity": pick(random, "high medium low", ' '),
    });
    record.to_string()
}

fn remark(random: &mut Rng) -> String {
    let words = (0..random.usize(8..20)).map(|_| match random.u8(..6) {
        0 | 1 => pick(random, FILLERS, ' ').to_owned(),
        2 => pick(random, NOUNS, ' ').to_owned(),
        3 => pick(random, VERBS, ' ').to_owned(),
        _ => (0..random.usize(2..=4)).map(|_| pick(random, SYLLABLES, ' ')).collect(),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn pick<'a>(random: &mut Rng, choices: &'a str, between: char) -> &'a str {
    random.choice(choices.split(between).collect::<Vec<_>>()).expect("a split is never empty")
}
