//! Runs a program of the repository, with no credentials and a deadline.

use std::time::Duration;

use tokio::process::Command;

use crate::models::Cancel;
use crate::process::{self, Fault, Output};

const OUTPUT_BYTES: usize = 32 << 20;
const COMPLAINT_CHARS: usize = 400;
/// All that it sees of the environment: where its tools are, and nothing that opens a door.
const VARIABLES: &str = "PATH PATHEXT HOME USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT TMPDIR TEMP TMP \
    LANG LC_ALL LC_CTYPE XDG_CACHE_HOME XDG_CONFIG_HOME CARGO_HOME CARGO_TARGET_DIR RUSTFLAGS RUSTUP_HOME \
    RUSTUP_TOOLCHAIN VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYENV_ROOT NODE_PATH GOPATH GOROOT JAVA_HOME \
    GEM_HOME GEM_PATH DOTNET_ROOT PKG_CONFIG_PATH CC CXX";

/// An error completes a sentence about the program. `setting` is what sets `timeout`.
pub fn run(
    mut command: Command,
    timeout: Duration,
    setting: &str,
    cancel: &Cancel,
) -> Result<Output, String> {
    let program = command.as_std().get_program().to_string_lossy().into_owned();
    command.env_clear().env("NO_COLOR", "1");
    command.envs(VARIABLES.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?))));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime.map_err(|error| format!("cannot be run: {error}"))?.block_on(async {
        tokio::select! {
            outcome = process::run(command, "", OUTPUT_BYTES) => Ok(outcome),
            () = cancel.cancelled() => Err("was interrupted".to_owned()),
            () = tokio::time::sleep(timeout) => {
                Err(format!("did not finish in {} s ({setting} sets this)", timeout.as_secs_f64()))
            }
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

/// How it ended and its last words, to complete a sentence about it.
pub fn complaint(Output { exit_code, stdout, stderr }: &Output) -> String {
    let how = exit_code.map_or("was killed".into(), |code| format!("exited with {code}"));
    let said = Some(stderr.trim()).filter(|said| !said.is_empty()).unwrap_or(stdout.trim());
    // The end holds the cause. Whole lines, so that a secret is not cut past recognition.
    let mut room = COMPLAINT_CHARS;
    let fits = |line: &&str| room.checked_sub(line.len()).map(|left| room = left).is_some();
    // Node.js and Java print their stack frames after it.
    let is_frame = |line: &&str| line.starts_with([' ', '\t']) && line.trim().starts_with("at ");
    let lines = said.lines().rev().filter(|line| !is_frame(line));
    let mut lines: Vec<&str> = lines.map(str::trim).take_while(fits).collect();
    lines.reverse();
    lines.retain(|line| !line.is_empty());
    format!("{how}: {}", lines.join(" ")).trim_end_matches([':', ' ']).to_owned()
}
