//! Runs a program of the repository, with no credentials and a deadline.

use std::path::Path;
use std::time::Duration;

use tokio::process::Command;

use crate::models::Cancel;
use crate::process::{self, Output, SHELL};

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
    variables: &[(String, String)],
    timeout: Duration,
    setting: &str,
    cancel: &Cancel,
) -> Result<Output, String> {
    command.env_clear().env("NO_COLOR", "1").envs(variables.iter().cloned());
    command.envs(VARIABLES.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?))));
    process::run_to_end(command, "", OUTPUT_BYTES, timeout, cancel.cancelled())
        .map_err(|ended| ended.words(setting))
}

/// Runs a validation command. Gives how it failed, if it did, to complete a sentence about it.
pub fn validate(
    line: &str,
    folder: &Path,
    variables: &[(String, String)],
    timeout: Duration,
    cancel: &Cancel,
) -> Option<String> {
    let mut command = Command::new(SHELL[0]);
    command.args([SHELL[1], line]).current_dir(folder);
    match run(command, variables, timeout, "`validate_timeout_seconds`", cancel) {
        Ok(output) => (output.exit_code != Some(0)).then(|| complaint(&output)),
        Err(failure) => Some(failure),
    }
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
