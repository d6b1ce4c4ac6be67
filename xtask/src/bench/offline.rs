//! The offline review of a range, beside gitleaks and ast-grep with the same rules.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::Bench;
use super::{Checkout, print_header};
use crate::{files_below, root};

pub fn run(bench: &Bench, checkouts: &[Checkout]) -> Result<()> {
    for peer in ["gitleaks", "ast-grep"] {
        ensure!(bench.has(peer), "put `{peer}` on PATH");
    }
    let config = write_ast_grep_project(bench)?;
    print_header(&[
        "Range",
        "Files",
        "`git diff`",
        "gitleaks",
        "ast-grep",
        "squad-host",
        "Ratio",
        "First run",
        "Peak memory",
    ]);
    for Checkout { name, folder, range } in checkouts {
        let listed = bench
            .output(folder, &["git", "diff", "-z", "--name-only", "--diff-filter=d", range])?;
        let files: Vec<&str> = listed.split_terminator('\0').collect();
        let ast_grep =
            [&["ast-grep", "scan", "--config", &config, "--json=stream"], &files[..]].concat();
        let squad = [&bench.binary, "review", "--json", range];

        bench.forget_caches();
        let cold = bench.once_ms(folder, &squad)?;
        let times = bench.medians_ms(&[
            (folder, &["git", "diff", range]),
            (folder, &["gitleaks", "git", "--no-banner", "--log-opts", range, "."]),
            (folder, &ast_grep),
            (folder, &squad),
        ])?;
        let cells: String = times.iter().map(|time| format!(" {time:.0} ms |")).collect();
        let ratio = times[3] / (times[1] + times[2]);
        let memory =
            bench.peak_mib(folder, &squad).map_or("?".into(), |peak| format!("{peak} MiB"));
        println!("| {name} | {} |{cells} {ratio:.2} | {cold:.0} ms | {memory} |", files.len());
    }
    Ok(())
}

/// Our own rules, less their examples. ast-grep needs a copy of a rule for each grammar.
pub(super) fn write_ast_grep_project(bench: &Bench) -> Result<String> {
    let rules = bench.scratch().join("rules");
    fs::create_dir_all(&rules)?;
    for file in files_below(&root().join("plugins/rules/packs"))? {
        let text = fs::read_to_string(&file)?;
        let rule = text.split("\n  bad:").next().unwrap_or_default();
        let pack = file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let grammars = match &*pack {
            // These are matched in Rust.
            _ if !rule.contains("\nrule:") => vec![],
            "c" => vec!["c", "cpp"],
            "javascript" => vec!["javascript", "typescript", "tsx"],
            "jsx" => vec!["javascript", "tsx"],
            other => vec![other],
        };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        for grammar in grammars {
            let copy = rule
                .replacen(&format!("language: {pack}"), &format!("language: {grammar}"), 1)
                .replacen("id: ", &format!("id: {grammar}-"), 1);
            fs::write(rules.join(format!("{grammar}-{name}")), copy)?;
        }
    }
    let config = bench.scratch().join("sgconfig.yml");
    fs::write(&config, "ruleDirs: [rules]\n")?;
    Ok(config.to_string_lossy().into_owned())
}
