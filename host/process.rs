//! Runs another program to its end, and leaves none of its children behind.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::change::decode;
pub use crate::platform::SHELL;
use crate::platform::{self, ProcessGroup};

pub struct Output {
    /// Nothing if a signal ended it.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub enum Fault {
    CannotStart(io::Error),
    CannotRead(io::Error),
    PrintsTooMuch,
}

/// Why a program that was waited for gave no output.
pub enum Ended {
    Interrupted,
    TimedOut(Duration),
    Failed(String),
}

impl Ended {
    /// They complete a sentence about the program. `setting` is what sets its timeout.
    pub fn words(&self, setting: &str) -> String {
        match self {
            Self::Interrupted => "was interrupted".into(),
            Self::TimedOut(after) => {
                format!("did not finish in {} s ({setting} sets this)", after.as_secs_f64())
            }
            Self::Failed(how) => how.clone(),
        }
    }
}

pub fn is_on_path(program: &str) -> bool {
    let holds_it = |folder: std::path::PathBuf| {
        ["", ".exe", ".cmd"]
            .iter()
            .any(|ending| folder.join(format!("{program}{ending}")).is_file())
    };
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(holds_it)
}

/// `run`, for a caller that blocks.
pub fn run_to_end(
    command: Command,
    input: &str,
    limit: usize,
    timeout: Duration,
    cancelled: impl Future<Output = ()>,
) -> Result<Output, Ended> {
    let program = command.as_std().get_program().to_string_lossy().into_owned();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Ended::Failed(format!("cannot be run: {error}")))?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            biased;
            () = cancelled => Err(Ended::Interrupted),
            outcome = run(command, input, limit) => Ok(outcome),
            () = tokio::time::sleep(timeout) => Err(Ended::TimedOut(timeout)),
        }
    });
    outcome?.map_err(|fault| {
        Ended::Failed(match fault {
            Fault::CannotStart(error) => {
                format!("cannot start `{program}`: {error}. Is it installed and on PATH?")
            }
            Fault::CannotRead(error) => format!("cannot be heard: {error}"),
            Fault::PrintsTooMuch => format!("printed over {} MiB", limit >> 20),
        })
    })
}

/// Dropping the future kills the program. `limit` is in bytes, for each stream.
pub async fn run(mut command: Command, input: &str, limit: usize) -> Result<Output, Fault> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    platform::lead_own_group(command.as_std_mut());
    let mut child = command.spawn().map_err(Fault::CannotStart)?;
    let group = child.id().map(ProcessGroup::of);

    let (mut stdin, stdout, stderr) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async move {
        // A program may answer without reading everything.
        let _ = stdin.as_mut().expect("stdin is piped").write_all(input.as_bytes()).await;
        Ok(())
    };
    // What it leaves running would hold the pipes open.
    let exit = async {
        let status = child.wait().await;
        drop(group);
        Ok(status.ok().and_then(|status| status.code()))
    };
    let ((), stdout, stderr, exit_code) =
        tokio::try_join!(feed, read_all(stdout, limit), read_all(stderr, limit), exit)?;
    Ok(Output { exit_code, stdout, stderr })
}

async fn read_all(pipe: Option<impl AsyncRead + Unpin>, limit: usize) -> Result<String, Fault> {
    let (mut bytes, mut pipe) =
        (Vec::new(), pipe.expect("the stream is piped").take(limit as u64 + 1));
    pipe.read_to_end(&mut bytes).await.map_err(Fault::CannotRead)?;
    if bytes.len() > limit { Err(Fault::PrintsTooMuch) } else { Ok(decode(&bytes).into_owned()) }
}
