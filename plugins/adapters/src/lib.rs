//! The built-in adapters, with a module for each provider's protocol.

mod anthropic;
mod claude_cli;
mod codex_cli;
mod command;
mod errors;
mod events;
mod failure;
mod gemini;
mod gemini_cli;
mod http;
mod json;
mod openai;
mod program;
mod prompt;
mod truncation;
mod usage;

use squad_sdk::adapter::{Adapter, Prompt, Reply, Request, Response, Target};

pub struct Adapters;

squad_sdk::adapter!(Adapters);

impl Adapter for Adapters {
    fn encode(target: Target, prompt: Prompt) -> Result<Request, String> {
        match target.provider.as_str() {
            "anthropic" => anthropic::encode(&target, &prompt).map(Request::Http),
            "openai" => openai::encode(&target, &prompt).map(Request::Http),
            "gemini" => gemini::encode(&target, &prompt).map(Request::Http),
            "claude-cli" => claude_cli::encode(&target, &prompt).map(Request::Program),
            "codex-cli" => Ok(Request::Program(codex_cli::encode(&target, &prompt))),
            "gemini-cli" => Ok(Request::Program(gemini_cli::encode(&target, &prompt))),
            "command" => Ok(Request::Program(command::encode(&prompt))),
            other => Err(format!("no built-in adapter speaks to `{other}`")),
        }
    }

    fn decode(target: Target, response: Response) -> Result<Reply, String> {
        use Response::{Http, Program};
        let reply = match (target.provider.as_str(), &response) {
            ("anthropic", Http(answer)) => {
                truncation::check(&target, http::decode(answer, anthropic::read))
            }
            ("openai", Http(answer)) => {
                truncation::check(&target, http::decode(answer, openai::read))
            }
            ("gemini", Http(answer)) => http::decode(answer, gemini::read),
            ("claude-cli", Program(output)) => claude_cli::decode(output),
            ("codex-cli", Program(output)) => codex_cli::decode(output),
            ("gemini-cli", Program(output)) => gemini_cli::decode(output),
            ("command", Program(output)) => command::decode(output),
            (other, _) => {
                return Err(format!("no built-in adapter reads this response from `{other}`"));
            }
        };
        Ok(Reply { usage: reply.usage, outcome: reply.outcome.and_then(failure::unless_blank) })
    }
}
