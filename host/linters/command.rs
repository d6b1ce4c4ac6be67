//! Runs one linter, with no credentials and a deadline, and has its output read.

use std::path::Path;

use super::claims::in_repository;
use super::{Linter, Linters, Target};
use crate::process::{self, Fault, Output};
use crate::sandbox::Diagnostic;

const FILES: &str = "{files}";
const OUTPUT_BYTES: usize = 32 << 20;
/// Windows allows 32,767 characters on a command line.
const NAME_BYTES_A_RUN: usize = 24_000;
const COMPLAINT_CHARS: usize = 400;
/// All that a linter sees of the environment: where its tools are, and nothing that opens a door.
const VARIABLES: &str = "PATH PATHEXT HOME USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT TMPDIR TEMP TMP \
    LANG LC_ALL LC_CTYPE XDG_CACHE_HOME XDG_CONFIG_HOME CARGO_HOME CARGO_TARGET_DIR RUSTFLAGS RUSTUP_HOME \
    RUSTUP_TOOLCHAIN VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYENV_ROOT NODE_PATH GOPATH GOROOT JAVA_HOME \
    GEM_HOME GEM_PATH DOTNET_ROOT PKG_CONFIG_PATH CC CXX";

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
    command.args(arguments).current_dir(&folder).env_clear().env("NO_COLOR", "1");
    command.envs(VARIABLES.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?))));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime.map_err(|error| format!("cannot be run: {error}"))?.block_on(async {
        tokio::select! {
            outcome = process::run(command, "", OUTPUT_BYTES) => Ok(outcome),
            () = all.cancel.cancelled() => Err("was interrupted".to_owned()),
            () = tokio::time::sleep(linter.timeout) => Err(format!(
                "did not finish in {} s (its `timeout_seconds` sets this)",
                linter.timeout.as_secs_f64()
            )),
        }
    });
    outcome?.map_err(|fault| match fault {
        Fault::CannotStart(error) => {
            format!("cannot start `{program}`: {error}. Is it installed and on PATH?")
        }
        Fault::CannotRead(error) => format!("cannot be heard: {error}"),
        Fault::PrintsTooMuch => format!("printed over {} MiB", OUTPUT_BYTES >> 20),
    })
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
    let crash = || {
        let how = exit_code.map_or("was killed".into(), |code| format!("exited with {code}"));
        let said = Some(stderr.trim()).filter(|said| !said.is_empty()).unwrap_or(stdout.trim());
        // The end holds the cause. Whole lines, so that a secret is not cut past recognition.
        let mut room = COMPLAINT_CHARS;
        let fits = |line: &&str| room.checked_sub(line.len()).map(|left| room = left).is_some();
        // Node.js and Java print their stack frames after it.
        let is_frame =
            |line: &&str| line.starts_with([' ', '\t']) && line.trim().starts_with("at ");
        let lines = said.lines().rev().filter(|line| !is_frame(line));
        let mut lines: Vec<&str> = lines.map(str::trim).take_while(fits).collect();
        lines.reverse();
        lines.retain(|line| !line.is_empty());
        format!("{how}: {}", lines.join(" ")).trim_end_matches([':', ' ']).to_owned()
    };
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
