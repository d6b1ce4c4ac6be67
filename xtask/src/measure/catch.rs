//! Breaks used functions in real repositories, and counts the breaks that a review finds.

use std::fs;

use anyhow::Result;
use clap::Args;
use sha2::{Digest, Sha256};

use super::functions::{self, Function};
use super::{ScratchClone, Subjects};
use crate::e2e::scratch::Scratch;

const KINDS: [&str; 4] =
    ["Functions renamed", "Functions re-signed", "Methods renamed", "Methods re-signed"];

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subjects: Subjects,

    /// How many functions to break in all
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,

    /// Another seed chooses other functions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let scratch = Scratch::new()?;
    let mut clones = Vec::new();
    for clone in arguments.subjects.clones(&scratch)? {
        let mut functions = functions::used_in(&clone)?;
        functions.sort_by_cached_key(|function| {
            Sha256::digest(format!("{} {}", arguments.seed, function.name))
        });
        clones.push((clone, functions));
    }

    // In turns, so that a repository with few functions leaves its share to the others.
    let turns =
        (0..arguments.count).flat_map(|turn| (0..clones.len()).map(move |clone| (turn, clone)));
    let chosen = turns.filter(|&(turn, clone)| turn < clones[clone].1.len()).take(arguments.count);
    let (mut tallies, mut misses) = (vec![[(0, 0); KINDS.len()]; clones.len() + 1], Vec::new());
    for (turn, number) in chosen {
        let (clone, functions) = &clones[number];
        let repository = &clone.name;
        let function = &functions[turn];
        let new_parameter = function.new_parameter.filter(|_| turn % 2 == 1);
        let insertion = new_parameter.unwrap_or((function.name_end, "Renamed"));
        let is_found = is_caught(clone, function, insertion)?;
        let kind = 2 * usize::from(function.is_method) + usize::from(new_parameter.is_some());
        for row in [number, clones.len()] {
            let (found, total) = &mut tallies[row][kind];
            (*found, *total) = (*found + usize::from(is_found), *total + 1);
        }
        if !is_found {
            let Function { name, path, caller, .. } = function;
            misses.push(format!(
                "- {repository}, {}: `{name}` of {path}, called in {caller}",
                KINDS[kind].to_lowercase()
            ));
        }
    }

    println!("| Repository | {} | All |\n|{}", KINDS.join(" | "), "---|".repeat(KINDS.len() + 2));
    for (name, tally) in
        clones.iter().map(|(clone, _)| clone.name.as_str()).chain(["**All**"]).zip(tallies)
    {
        let all = tally.iter().fold((0, 0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
        let cells: Vec<_> =
            tally.iter().chain([&all]).map(|(found, total)| format!("{found}/{total}")).collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
    println!("\nMissed:\n\n{}", misses.join("\n"));
    Ok(())
}

fn is_caught(
    clone: &ScratchClone,
    function: &Function,
    (at, inserted): (usize, &str),
) -> Result<bool> {
    let path = clone.folder.join(&function.path);
    let text = fs::read_to_string(&path)?;
    fs::write(&path, [&text[..at], inserted, &text[at..]].concat())?;
    let report = clone.review(&["HEAD"])?.document;
    fs::write(&path, text)?;
    let mut findings = report["findings"]["must_fix"].as_array().into_iter().flatten();
    Ok(findings.any(|finding| {
        finding["class"] == "breaking-change"
            && finding["title"].to_string().contains(&function.name)
    }))
}
