//! The failures that a test can ask for.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use fake_http::{Request, Response};

use crate::Kind;
use crate::call::message;
use crate::forge::Forge;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// `retry-after: 1`, with 403 on GitHub and 429 on GitLab.
    RateLimit,
    /// 403 with nothing remaining until the next second. On GitLab it is the same as `RateLimit`.
    PrimaryRateLimit,
    /// The request is not applied.
    Status(u16),
    /// The request is applied, and the answer is 502.
    LandsThenFails,
    /// The request is applied, and the connection is closed with no answer.
    LandsThenHangsUp,
}

/// The answer to a request, which `apply` carries out unless a fault is in the way.
pub fn around(
    forge: &mut Forge,
    request: &Request,
    apply: impl FnOnce(&mut Forge) -> Response,
) -> Option<Response> {
    let due = forge.faults.iter().position(|(method, suffix, _)| {
        *method == request.method && request.path.ends_with(suffix)
    });
    let Some(due) = due else { return Some(apply(forge)) };
    match forge.faults.remove(due).2 {
        Fault::PrimaryRateLimit if forge.kind != Kind::GitLab => Some(exhaust(forge)),
        Fault::RateLimit | Fault::PrimaryRateLimit => Some(throttle(forge)),
        Fault::Status(status) => Some(message(status, "The request failed")),
        Fault::LandsThenFails => {
            apply(forge);
            Some(Response::new(502, "text/html", "<html><h1>Bad Gateway</h1></html>"))
        }
        Fault::LandsThenHangsUp => {
            apply(forge);
            None
        }
    }
}

fn throttle(forge: &mut Forge) -> Response {
    forge.limited_until = SystemTime::now() + Duration::from_secs(1);
    let response = match forge.kind {
        Kind::GitLab => Response::new(429, "text/plain", "Retry later\n"),
        _ => message(403, "You have exceeded a secondary rate limit."),
    };
    response.with_header("retry-after", "1")
}

fn exhaust(forge: &mut Forge) -> Response {
    let reset = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() + 1;
    forge.limited_until = UNIX_EPOCH + Duration::from_secs(reset);
    message(403, "API rate limit exceeded")
        .with_header("x-ratelimit-remaining", "0")
        .with_header("x-ratelimit-reset", &reset.to_string())
}
