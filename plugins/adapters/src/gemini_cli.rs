//! `gemini -p`.

use serde_json::Value;
use squad_sdk::adapter::{Failure, FailureKind, ProgramOutput, ProgramRun, Prompt, Reply, Target};

use crate::json::{self, Loose};
use crate::{errors, program, prompt, usage};

const ARGUMENTS: [&str; 5] = [
    // It needs a value, which is added to stdin.
    "-p",
    "Follow the instructions above.",
    "--output-format=json",
    // Not `plan`, which approves everything once the model leaves the plan.
    "--approval-mode=default",
    "--extensions=none",
];

const POLICY_FILE: &str = "tools.toml";
const DENY_ALL: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 998\n";
/// Claude Code's name for a tool, and Gemini's. Any other name is taken as Gemini's own.
const TOOLS: [(&str, &[&str]); 8] = [
    ("Read", &["read_file", "read_many_files"]),
    ("Grep", &["grep_search"]),
    ("Glob", &["glob", "list_directory"]),
    ("Edit", &["replace"]),
    ("Write", &["write_file"]),
    ("Bash", &["run_shell_command"]),
    ("WebFetch", &["web_fetch"]),
    ("WebSearch", &["google_web_search"]),
];
const COUNTS: [&str; 4] = ["prompt", "cached", "candidates", "thoughts"];

pub fn encode(target: &Target, prompt: &Prompt) -> ProgramRun {
    let mut run = program::run(&ARGUMENTS, target, prompt::whole_with_schema(prompt));
    // Only an empty folder may be trusted unasked.
    run.arguments.extend(prompt.work.is_none().then(|| "--skip-trust".into()));
    let allowed = prompt.work.iter().flat_map(|work| &work.tools).map(|tool| allowing(tool));
    let file = program::file(
        &mut run,
        prompt,
        POLICY_FILE,
        [DENY_ALL.into()].into_iter().chain(allowed).collect(),
    );
    // A machine that has system policies ignores the first flag.
    run.arguments.extend(["--admin-policy", "--policy"].map(|flag| format!("{flag}={file}")));
    run
}

/// A scope that a policy cannot express allows nothing.
fn allowing(tool: &str) -> String {
    let (name, scope) = program::tool_and_scope(tool);
    let condition = match scope.map(|scope| scope.trim_end_matches(['*', ':', ' '])) {
        None | Some("") => String::new(),
        Some(start) if name == "Bash" => format!("commandPrefix = {}\n", Value::from(start)),
        Some(_) => return String::new(),
    };
    let own = [name];
    let names = TOOLS.iter().find(|(known, _)| *known == name).map_or(&own[..], |(_, names)| names);
    let rule = |name: &&str| {
        format!(
            "\n[[rule]]\ntoolName = {}\n{condition}decision = \"allow\"\npriority = 999\n",
            Value::from(*name)
        )
    };
    names.iter().map(rule).collect()
}

pub fn decode(output: &ProgramOutput) -> Reply {
    let is_report = |value: &Value| value["response"].is_string() || errors::find(value).is_some();
    let report_in = |text| json::among_lines(text).into_iter().rfind(is_report);
    let report =
        report_in(&output.stdout).or_else(|| report_in(&output.stderr)).unwrap_or_default();
    let models: Vec<_> =
        report["stats"]["models"].members().map(|model| &model["tokens"]).collect();
    let usage = (!models.is_empty()).then(|| usage::from_gemini(usage::totals(&models, COUNTS)));
    let outcome = match (errors::find(&report), report["response"].as_str()) {
        (Some(error), _) => {
            let status = error["code"].as_u64().filter(|&code| code >= 400);
            Err(program::reported(status, error["message"].text()))
        }
        (None, Some(text)) if program::succeeded(output) => Ok(text.to_owned()),
        (None, _) => Err(program::unanswered(output)),
    };
    Reply { usage, outcome: outcome.map_err(|failure| by_exit_code(output, failure)) }
}

fn by_exit_code(output: &ProgramOutput, failure: Failure) -> Failure {
    let kind = match output.exit_code {
        Some(41) => FailureKind::Unauthorized,
        // Bad input, bad settings, or a folder that it does not trust.
        Some(42 | 52 | 55) => FailureKind::Rejected,
        // It ran out of turns.
        Some(53) => FailureKind::Unreadable,
        _ => failure.kind,
    };
    Failure { kind, ..failure }
}
