//! Runs one linter, with no credentials and a deadline, and has its output read.

use std::path::Path;

use super::claims::in_repository;
use super::{Linter, Linters, Target, confined};
use crate::process::Output;
use crate::sandbox::Diagnostic;

const FILES: &str = "{files}";
/// Windows allows 32,767 characters on a command line.
const NAME_BYTES_A_RUN: usize = 24_000;

/// What it reported, and, completing a sentence about it, why that is not all.
pub(super) fn run(
    all: &Linters,
    linter: &Linter,
    targets: &[Target],
) -> (Vec<Diagnostic>, Option<String>) {
    let mut diagnostics = Vec::new();
    let failure = batches(linter, targets).into_iter().find_map(|arguments| {
        let outcome = execute(all, linter, &arguments);
        outcome.and_then(|output| read(all, linter, &output, &mut diagnostics)).err()
    });
    (diagnostics, failure)
}

/// The arguments of each run.
fn batches(linter: &Linter, targets: &[Target]) -> Vec<Vec<String>> {
    let mut batches = vec![(Vec::new(), 0)];
    for target in targets.iter().filter(|_| linter.command.iter().any(|word| word == FILES)) {
        let path = Path::new(&target.file.path);
        // The `./` keeps a name from being read as an option.
        let name = format!("./{}", path.strip_prefix(&linter.folder).unwrap_or(path).display());
        if batches.last().is_some_and(|(_, bytes)| *bytes > NAME_BYTES_A_RUN) {
            batches.push((Vec::new(), 0));
        }
        let (names, bytes) = batches.last_mut().expect("there is one");
        *bytes += name.len() + 1;
        names.push(name);
    }
    let arguments = |(names, _): (Vec<String>, usize)| {
        let expand = |word: &String| if word == FILES { names.clone() } else { vec![word.clone()] };
        linter.command[1..].iter().flat_map(expand).collect()
    };
    batches.into_iter().map(arguments).collect()
}

fn execute(all: &Linters, linter: &Linter, arguments: &[String]) -> Result<Output, String> {
    let (program, folder) = (&linter.command[0], all.root.join(&linter.folder));
    let path = if program.contains('/') { folder.join(program) } else { program.into() };
    let mut command = tokio::process::Command::new(path);
    command.args(arguments).current_dir(&folder);
    confined::run(command, &[], linter.timeout, "its `timeout_seconds`", &all.cancel)
}

fn read(
    all: &Linters,
    linter: &Linter,
    output: &Output,
    into: &mut Vec<Diagnostic>,
) -> Result<(), String> {
    let Output { exit_code, stdout, stderr } = output;
    // Compilers print their diagnostics on stderr.
    let printed = if linter.format == "lines" { &format!("{stdout}\n{stderr}") } else { stdout };
    let formats = &all.plugins.linter_formats;
    let reading = formats
        .read(&linter.format, printed)
        .map_err(|error| format!("cannot be read: {error:#}"))?;
    let crash = || confined::complaint(output);
    let reading = match reading {
        Err(problem) if *exit_code == Some(0) => {
            return Err(format!("did not print {}: {problem}", linter.format));
        }
        Err(_) => return Err(crash()),
        Ok(reading) => reading,
    };
    // An interpreter that dies exits with 1 too, and its trace can look like a diagnostic.
    let is_linted = |diagnostic: &Diagnostic| {
        let path = in_repository(&diagnostic.path, &all.root.join(&linter.folder), all.root);
        path.is_some_and(|path| linter.paths.holds(&path))
    };
    let has_reported = reading.diagnostics.iter().any(is_linted)
        && !stderr.contains("Traceback (most recent call last)");
    into.extend(reading.diagnostics);
    match (reading.failure, exit_code) {
        (Some(failure), _) => Err(format!("did not finish: {failure}")),
        (None, Some(0)) => Ok(()),
        (None, Some(code)) if has_reported && linter.exit_codes.contains(code) => Ok(()),
        _ => Err(crash()),
    }
}
