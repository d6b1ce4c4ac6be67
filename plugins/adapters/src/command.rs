//! Any program that reads a prompt and prints a reply.

use squad_sdk::adapter::{FailureKind, ProgramOutput, ProgramRun, Prompt, Reply};

use crate::{failure, program, prompt};

pub fn encode(prompt: &Prompt) -> ProgramRun {
    let stdin = prompt::whole_with_schema(prompt);
    ProgramRun { arguments: Vec::new(), stdin, files: Vec::new() }
}

pub fn decode(output: &ProgramOutput) -> Reply {
    let outcome = if program::succeeded(output) {
        Ok(output.stdout.clone())
    } else {
        let log = failure::tail(&output.stderr);
        Err(failure::quoting(FailureKind::Unavailable, &program::how_it_ended(output), &log))
    };
    Reply { usage: None, outcome }
}
