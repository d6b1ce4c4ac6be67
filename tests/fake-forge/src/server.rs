//! Sends a request to git or to an API, and records the rules that it broke.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::SystemTime;

use fake_http::{Request, Response};

use crate::call::{Outcome, Refusal, message};
use crate::forge::Forge;
use crate::{Kind, REPOSITORY, faults, github, gitlab, smart_http};

pub fn respond(forge: &mut Forge, request: &Request) -> Option<Response> {
    // Ports come round again, and only a fake model's paths start with a digit.
    if request.path.trim_start_matches('/').starts_with(|first: char| first.is_ascii_digit()) {
        return Some(message(404, "Not Found"));
    }
    catch_unwind(AssertUnwindSafe(|| dispatch(forge, request))).unwrap_or_else(|_| {
        Some(settle(forge, request, Err(Refusal::broken_rule(500, "the fake panicked"))))
    })
}

fn dispatch(forge: &mut Forge, request: &Request) -> Option<Response> {
    forge.notice_pushes();
    if let Some(path) = request.path.strip_prefix(&format!("/{REPOSITORY}.git")) {
        return Some(smart_http::respond(forge, request, path));
    }
    if SystemTime::now() < forge.limited_until {
        let refusal = Refusal::broken_rule(429, "the rate limit's wait is not over");
        return Some(settle(forge, request, Err(refusal)));
    }
    faults::around(forge, request, |forge| {
        let outcome = match forge.kind {
            Kind::GitLab => gitlab::respond(forge, request),
            _ => github::respond(forge, request),
        };
        settle(forge, request, outcome)
    })
}

fn settle(forge: &mut Forge, Request { method, path, .. }: &Request, outcome: Outcome) -> Response {
    match outcome {
        Ok(response) => {
            // A GraphQL request is a POST even when it only reads, so it records its own writes.
            if method != "GET" && path != forge.graphql_path() {
                forge.writes.push(format!("{method} {}", &path[forge.api_prefix().len()..]));
            }
            response
        }
        Err(Refusal { response, rule }) => {
            forge.problems.extend(rule.map(|rule| format!("{method} {path}: {rule}")));
            response
        }
    }
}
