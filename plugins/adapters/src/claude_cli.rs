//! `claude -p`.

use serde_json::Value;
use squad_sdk::adapter::{
    Failure, FailureKind, ProgramOutput, ProgramRun, Prompt, Reply, Target, Usage,
};

use crate::json::{self, Loose};
use crate::{anthropic, failure, program, prompt, usage};

const ARGUMENTS: [&str; 6] = [
    "-p",
    "--output-format=json",
    "--strict-mcp-config",
    "--setting-sources=",
    "--permission-mode=dontAsk",
    "--no-session-persistence",
];
const WITH_NO_TOOLS: [&str; 3] = [
    "--tools=",
    // An `@path` in the code under review would attach that file, with or without tools.
    "--disallowedTools=Read",
    // The default is long, and is about editing files.
    "--system-prompt=Follow the instructions at the start of the message.",
];

const COUNTS: [&str; 4] =
    ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"];

pub fn encode(target: &Target, prompt: &Prompt) -> Result<ProgramRun, String> {
    let mut run = program::run(&ARGUMENTS, target, prompt::whole(prompt));
    match &prompt.work {
        None => run.arguments.extend(WITH_NO_TOOLS.map(String::from)),
        // The first says which tools exist, and the second that they need no approval.
        Some(work) => {
            let mut names: Vec<&str> =
                work.tools.iter().map(|tool| program::tool_and_scope(tool).0).collect();
            names.dedup();
            run.arguments.push(format!("--tools={}", names.join(",")));
            run.arguments.push(format!("--allowedTools={}", work.tools.join(",")));
        }
    }
    run.arguments.extend(prompt::effort(prompt).map(|effort| format!("--effort={effort}")));
    run.arguments.extend(prompt::schema(prompt)?.map(|schema| format!("--json-schema={schema}")));
    Ok(run)
}

pub fn decode(output: &ProgramOutput) -> Reply {
    match json::among_lines(&output.stdout).iter().rfind(|message| message["type"] == "result") {
        Some(result) => Reply { usage: read_usage(result), outcome: outcome(result) },
        None => Reply { usage: None, outcome: Err(program::unanswered(output)) },
    }
}

fn outcome(result: &Value) -> Result<String, Failure> {
    let subtype = result["subtype"].text();
    let has_failed = result["is_error"] == true || subtype.starts_with("error");
    if !has_failed && !result["structured_output"].is_null() {
        return Ok(result["structured_output"].to_string());
    }
    // The program collects structured output through a tool, so that reason explains nothing.
    if result["stop_reason"] != "tool_use" {
        anthropic::ending(result)?;
    }
    if !has_failed {
        return Ok(result["result"].text().to_owned());
    }
    let accounts = result["errors"].items().iter().chain([&result["result"]]);
    let words = prompt::joined(&accounts.map(Loose::text).collect::<Vec<_>>());
    Err(match subtype {
        "error_max_budget_usd" => failure::quoting(FailureKind::NoCredit, subtype, &words),
        "error_max_turns" | "error_max_structured_output_retries" => {
            failure::quoting(FailureKind::Unreadable, subtype, &words)
        }
        _ => program::reported(result["api_error_status"].as_u64(), &words),
    })
}

/// `usage` covers only the main loop, so the counts for each model come first.
fn read_usage(result: &Value) -> Option<Usage> {
    let models: Vec<_> = result["modelUsage"].members().collect();
    let tokens = if models.is_empty() {
        anthropic::updated_usage(None, &result["usage"])?
    } else {
        usage::from_separate(usage::totals(&models, COUNTS))
    };
    Some(Usage { cost_usd: result["total_cost_usd"].as_f64(), ..tokens })
}
