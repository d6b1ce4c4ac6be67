mod decoding;
mod programs;
mod properties;
mod requests;
mod round_trips;

use squad_adapters::Adapters;
use squad_sdk::adapter::{
    Adapter, Effort, FailureKind, HttpRequest, HttpResponse, Prompt, Reply, Request, Response,
    Target,
};

const SCHEMA: &str = r#"{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}"#;

/// An unlisted model, on a server that is not the maker's.
fn target(provider: &str, model: &str) -> Target {
    let (provider, model) = (provider.to_owned(), Some(model.to_owned()));
    Target { provider, model, is_maker: false, is_listed: false, estimated_tokens: 10 }
}

fn at_maker(provider: &str, model: &str) -> Target {
    Target { is_maker: true, is_listed: true, ..target(provider, model) }
}

fn prompt() -> Prompt {
    Prompt {
        work: None,
        system: "Rules".to_owned(),
        shared: "Diff".to_owned(),
        task: "Task".to_owned(),
        is_shared_again: true,
        schema: Some(SCHEMA.to_owned()),
        max_output_tokens: 900,
        effort: Some(Effort::Low),
    }
}

/// One with nothing that is optional.
fn bare_prompt() -> Prompt {
    let (system, shared) = (String::new(), " \n".to_owned());
    Prompt { system, shared, is_shared_again: false, schema: None, effort: None, ..prompt() }
}

fn http_request(target: Target, prompt: Prompt) -> HttpRequest {
    match Adapters::encode(target, prompt).unwrap() {
        Request::Http(request) => request,
        Request::Program(run) => panic!("expected HTTP, not {run:?}"),
    }
}

fn decode(target: Target, status: u16, body: &str) -> Reply {
    let response = HttpResponse { status, headers: Vec::new(), body: body.to_owned() };
    Adapters::decode(target, Response::Http(response)).unwrap()
}

fn outcome(reply: &Reply) -> Result<&str, FailureKind> {
    reply.outcome.as_deref().map_err(|failure| failure.kind)
}

/// Input, cache reads, cache writes and output.
fn tokens(reply: &Reply) -> [u64; 4] {
    let usage = reply.usage.unwrap();
    [usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens]
}
