//! GitHub's headers, permissions and routes.

mod graphql;
mod issues;
pub mod job;
mod reviews;
mod shapes;

use fake_http::Request;
use serde_json::{Value, json};

use crate::REPOSITORY;
use crate::call::{Call, Outcome, Refusal, created, ok, require, text};
use crate::forge::{Forge, Note, Place, Role};

const FORBIDDEN: &str = "Resource not accessible by integration";

pub fn respond(forge: &mut Forge, request: &Request) -> Outcome {
    require(request.header("user-agent").is_some(), 403, "a User-Agent is required")?;
    let token = request.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    let call = Call::new(forge, request, token)?;
    if call.method() == "POST" && request.path == forge.graphql_path() {
        return graphql::respond(forge, &call);
    }
    let segments = call.segments(forge)?;
    for (name, value) in
        [("accept", "application/vnd.github+json"), ("x-github-api-version", "2022-11-28")]
    {
        require(request.header(name) == Some(value), 400, &format!("{name} must be {value}"))?;
    }
    if call.method() != "GET" && is_read_only(forge, &call) {
        return Err(Refusal::new(403, FORBIDDEN));
    }
    match (call.method(), &segments.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
        ("GET", ["user"]) if is_actions(forge, &call) => Err(Refusal::new(403, FORBIDDEN)),
        ("GET", ["user"]) => ok(shapes::user(forge, &call.user.login)),
        (_, ["repos", owner, name, rest @ ..]) if is_repository(owner, name) => {
            route(forge, &call, rest)
        }
        (_, ["repos", _, _, ..]) => Err(Refusal::not_found()),
        _ => Err(Refusal::unknown_route()),
    }
}

fn route(forge: &mut Forge, call: &Call, path: &[&str]) -> Outcome {
    let is_inline = |note: &Note| note.anchor().is_some();
    let is_conversation = |note: &Note| matches!(note.place, Place::Conversation);
    match (call.method(), path) {
        ("PATCH", ["pulls", "comments", id]) => {
            let note = call.edit(forge, id, body(&call.body)?, is_inline)?;
            ok(shapes::note(forge, &note))
        }
        ("PATCH", ["issues", "comments", id]) => {
            let note = call.edit(forge, id, body(&call.body)?, is_conversation)?;
            ok(shapes::note(forge, &note))
        }
        (_, ["pulls", number, ..]) if !forge.is_pull(number) => Err(Refusal::not_found()),
        ("GET", ["pulls", _]) => ok(shapes::pull(forge, &forge.labels)),
        ("GET", ["pulls", _, "files"]) => {
            let files = forge.repository.files(forge.version());
            call.page(forge, files.iter().take(3000).map(shapes::file))
        }
        ("GET", ["pulls", _, "comments"]) => list(forge, call, is_inline),
        ("POST", ["pulls", _, "reviews"]) => reviews::create(forge, call),
        ("GET", ["issues"]) => issues::list(forge, call),
        ("POST", ["issues"]) => issues::create(forge, call),
        (_, ["issues", number, rest @ ..]) if !forge.is_pull(number) => {
            issues::route(forge, call, number, rest)
        }
        ("GET", ["issues", _]) => ok(shapes::pull_as_issue(forge)),
        ("GET", ["issues", _, "comments"]) => list(forge, call, is_conversation),
        ("POST", ["issues", _, "comments"]) => {
            let note = forge.post(&call.user.login, body(&call.body)?, Place::Conversation);
            created(shapes::note(forge, &note))
        }
        ("DELETE", ["issues", _, "labels", name]) => remove_label(forge, name),
        ("POST", ["labels"]) => issues::create_label(forge, call),
        ("GET", ["collaborators", login, "permission"]) => {
            let user = forge.user(login).ok_or_else(Refusal::not_found)?;
            let level = if user.role == Role::Writer { "write" } else { "read" };
            ok(
                json!({ "permission": level, "role_name": level, "user": shapes::user(forge, login) }),
            )
        }
        _ => Err(Refusal::unknown_route()),
    }
}

fn list(forge: &Forge, call: &Call, is_wanted: fn(&Note) -> bool) -> Outcome {
    let wanted = forge.notes.iter().filter(|note| is_wanted(note));
    call.page(forge, wanted.map(|note| shapes::note(forge, note)))
}

fn remove_label(forge: &mut Forge, name: &str) -> Outcome {
    let index = forge.labels.iter().position(|label| label.eq_ignore_ascii_case(name));
    forge.labels.remove(index.ok_or_else(|| Refusal::new(404, "Label does not exist"))?);
    ok(shapes::labels(&forge.labels))
}

fn body(holder: &Value) -> Outcome<&str> {
    text(holder, "body", 65_536, 422)
}

fn is_repository(owner: &str, name: &str) -> bool {
    format!("{owner}/{name}").eq_ignore_ascii_case(REPOSITORY)
}

fn is_actions(forge: &Forge, call: &Call) -> bool {
    call.user.id == forge.bot().id
}

fn is_read_only(forge: &Forge, call: &Call) -> bool {
    is_actions(forge, call) && call.user.role != Role::Writer
}
