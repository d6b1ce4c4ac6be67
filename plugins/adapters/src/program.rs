//! What the providers that are programs have in common.

use squad_sdk::adapter::{Failure, FailureKind, ProgramOutput, ProgramRun, Prompt, Target};

use crate::{errors, failure};

/// The model is joined to its flag, so that no id can be read as another flag.
pub fn run(arguments: &[&str], target: &Target, stdin: String) -> ProgramRun {
    let model = target.model.iter().map(|model| format!("--model={model}"));
    let arguments = arguments.iter().map(|&argument| argument.to_owned()).chain(model).collect();
    ProgramRun { arguments, stdin, files: Vec::new() }
}

/// Adds a file to the run, and gives the path by which the program finds it.
pub fn file(run: &mut ProgramRun, prompt: &Prompt, name: &str, text: String) -> String {
    run.files.push((name.to_owned(), text));
    prompt.work.as_ref().map_or(name.to_owned(), |work| format!("{}/{name}", work.scratch_folder))
}

/// `Bash` and `git:*`, of `Bash(git:*)`.
pub fn tool_and_scope(tool: &str) -> (&str, Option<&str>) {
    tool.split_once('(')
        .map_or((tool, None), |(name, rest)| (name, Some(rest.trim_end_matches(')'))))
}

pub fn succeeded(output: &ProgramOutput) -> bool {
    output.exit_code == Some(0)
}

pub fn how_it_ended(output: &ProgramOutput) -> String {
    match output.exit_code {
        Some(code) => format!("the program exited with code {code}"),
        None => "a signal ended the program".to_owned(),
    }
}

/// For an error that the program reported in its own format.
pub fn reported(status: Option<u64>, words: &str) -> Failure {
    errors::from_words("the program failed", status, words)
}

/// For a run that printed neither an answer nor an error in its format, as when it cannot start.
pub fn unanswered(output: &ProgramOutput) -> Failure {
    if succeeded(output) {
        let what = "the program's output holds no answer";
        return failure::quoting(FailureKind::Unreadable, what, &output.stdout);
    }
    let log = if output.stderr.trim().is_empty() { &output.stdout } else { &output.stderr };
    errors::from_words(&how_it_ended(output), None, &failure::tail(log))
}
