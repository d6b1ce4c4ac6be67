//! `codex exec`.

use squad_sdk::adapter::{ProgramOutput, ProgramRun, Prompt, Reply, Target};

use crate::json::{self, Loose};
use crate::{program, prompt, usage};

const ARGUMENTS: [&str; 4] = ["exec", "--json", "--ephemeral", "--ignore-user-config"];
const NO_WEB: &str = "--config=web_search=\"disabled\"";
/// No one switch removes all tools. These remove the shell and the web.
const WITH_NO_TOOLS: [&str; 5] = [
    "--sandbox=read-only",
    "--skip-git-repo-check",
    "--disable=shell_tool",
    "--disable=unified_exec",
    NO_WEB,
];

const SCHEMA_FILE: &str = "schema.json";
const COUNTS: [&str; 4] =
    ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"];

pub fn encode(target: &Target, prompt: &Prompt) -> ProgramRun {
    let mut run = program::run(&ARGUMENTS, target, prompt::whole(prompt));
    match &prompt.work {
        None => run.arguments.extend(WITH_NO_TOOLS.map(String::from)),
        Some(work) => {
            let writable = serde_json::json!([work.git_folder]);
            run.arguments.push("--sandbox=workspace-write".into());
            run.arguments
                .push(format!("--config=sandbox_workspace_write.writable_roots={writable}"));
            run.arguments
                .extend((!work.tools.iter().any(|it| it == "WebSearch")).then(|| NO_WEB.into()));
        }
    }
    if let Some(effort) = prompt::effort(prompt) {
        run.arguments.push(format!("--config=model_reasoning_effort=\"{effort}\""));
    }
    if let Some(schema) = &prompt.schema {
        let file = program::file(&mut run, prompt, SCHEMA_FILE, schema.clone());
        run.arguments.push(format!("--output-schema={file}"));
    }
    run.arguments.push("-".to_owned());
    run
}

pub fn decode(output: &ProgramOutput) -> Reply {
    let events = json::among_lines(&output.stdout);
    let last = |kind: &str| events.iter().rfind(|event| event["type"] == kind);
    // An `error` before a completed turn was only a notice of a retry.
    let Some(turn) = last("turn.completed") else {
        let failure = match last("turn.failed").map(|turn| &turn["error"]).or(last("error")) {
            Some(error) => program::reported(None, error["message"].text()),
            None => program::unanswered(output),
        };
        return Reply { usage: None, outcome: Err(failure) };
    };
    let answer = events.iter().rfind(|event| {
        event["type"] == "item.completed" && event["item"]["type"] == "agent_message"
    });
    let counts = turn.get("usage").filter(|counts| counts.is_object());
    Reply {
        usage: counts.map(|counts| usage::from_inclusive(usage::totals(&[counts], COUNTS))),
        outcome: Ok(answer.map_or("", |event| event["item"]["text"].text()).to_owned()),
    }
}
