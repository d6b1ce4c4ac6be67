//! How the time grows with ten times the files, lines or findings.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::measure::Bench;
use super::print_header;

const HARMLESS: &str = "def total_N(items, rate):\n    prices = [item.price * N for item in items]\n    return sum(prices) * rate\n\n";
const FAULTY: &str = "def check_N(value):\n    assert (value, 'N')\n";

pub fn run(bench: &Bench) -> Result<()> {
    print_header(&["Ten times the", "From", "Before", "After", "Growth"]);
    for (what, from, function, [small, large]) in [
        ("files", "1,000 files of 40 lines", HARMLESS, [(1_000, 10), (10_000, 10)]),
        ("lines", "one file of 10,000 lines", HARMLESS, [(1, 2_500), (1, 25_000)]),
        ("findings", "2,000 in one file", FAULTY, [(1, 2_000), (1, 20_000)]),
    ] {
        let (small, large) =
            (repository(bench, what, function, small)?, repository(bench, what, function, large)?);
        let review = [&bench.binary, "review", "--json"];
        let times = bench.medians_ms(&[(&small, &review), (&large, &review)])?;
        println!(
            "| {what} | {from} | {:.0} ms | {:.0} ms | {:.1}× |",
            times[0],
            times[1],
            times[1] / times[0]
        );
    }
    Ok(())
}

/// A repository of untracked Python files.
fn repository(
    bench: &Bench,
    name: &str,
    function: &str,
    (files, functions): (usize, usize),
) -> Result<PathBuf> {
    let folder = bench.scratch().join(format!("{name}-{files}-{functions}"));
    for file in 0..files {
        let package = folder.join(format!("package{}", file / 50));
        fs::create_dir_all(&package)?;
        let code: String = (0..functions)
            .map(|number| function.replace('N', &(file + number).to_string()))
            .collect();
        fs::write(package.join(format!("module{file}.py")), code)?;
    }
    bench.output(&folder, &["git", "init"])?;
    Ok(folder)
}
