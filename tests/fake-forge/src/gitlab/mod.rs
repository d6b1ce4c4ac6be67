//! GitLab's permissions and routes.

pub mod job;
mod position;
mod quick_actions;
mod shapes;

use fake_http::Request;
use serde_json::{Value, json};

use crate::REPOSITORY;
use crate::call::{Call, Outcome, Refusal, created, ok, require, text};
use crate::forge::{Forge, Note, Place, READ_ONLY_TOKEN, Role};

const PROJECT_ID: u64 = 42;

pub fn respond(forge: &mut Forge, request: &Request) -> Outcome {
    let bearer = || request.header("authorization")?.strip_prefix("Bearer ");
    let token = request.header("private-token").or_else(bearer);
    if token == Some(READ_ONLY_TOKEN) || request.header("job-token").is_some() {
        return Err(Refusal::new(401, "401 Unauthorized"));
    }
    let call = Call::new(forge, request, token)?;
    let says_json =
        request.header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
    require(request.body.is_empty() || says_json, 415, "a JSON body must say so")?;
    let segments = call.segments(forge)?;
    let is_project = |id: &str| id == PROJECT_ID.to_string() || id == REPOSITORY;
    match (call.method(), &segments.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
        ("GET", ["user"]) => ok(shapes::user(forge, &call.user.login)),
        (_, ["projects", id, "members" | "merge_requests", ..]) if !is_project(id) => {
            Err(Refusal::not_found())
        }
        ("GET", ["projects", _, "members", "all", id]) => member(forge, id),
        (_, ["projects", _, "merge_requests", iid, ..]) if !forge.is_pull(iid) => {
            Err(Refusal::not_found())
        }
        (_, ["projects", _, "merge_requests", _, rest @ ..]) => route(forge, &call, rest),
        _ => Err(Refusal::unknown_route()),
    }
}

fn route(forge: &mut Forge, call: &Call, path: &[&str]) -> Outcome {
    match (call.method(), path) {
        ("GET", []) => ok(shapes::merge_request(forge)),
        ("PUT", []) => {
            let names = parameter(call, "remove_labels")?;
            forge.labels.retain(|label| !names.split(',').any(|name| name.trim() == label));
            ok(shapes::merge_request(forge))
        }
        ("GET", ["versions"]) => {
            call.page(forge, forge.versions.iter().enumerate().rev().map(shapes::version))
        }
        ("GET", ["diffs"]) => {
            call.page(forge, forge.repository.files(forge.version()).iter().map(shapes::file))
        }
        ("GET", ["discussions"]) => {
            let discussions =
                forge.thread_starts().map(|note| shapes::discussion(forge, note.thread()));
            call.page(forge, [shapes::system_discussion(forge)].into_iter().chain(discussions))
        }
        ("POST", ["discussions"]) => {
            let body = body(call)?;
            let place = match &call.body["position"] {
                Value::Null => Place::Thread,
                given => Place::Line(Box::new(position::anchor(forge, given)?)),
            };
            let note = forge.post(&call.user.login, &body, place);
            created(shapes::discussion(forge, note.thread()))
        }
        ("PUT", ["discussions", id]) => resolve(forge, call, id),
        ("PUT", ["discussions", discussion, "notes", id]) => {
            edit(forge, call, id, |note| shapes::discussion_id(note.thread()) == *discussion)
        }
        ("POST", ["notes"]) => {
            let note = forge.post(&call.user.login, &body(call)?, Place::Conversation);
            created(shapes::note(forge, &note))
        }
        ("PUT", ["notes", id]) => edit(forge, call, id, |_| true),
        _ => Err(Refusal::unknown_route()),
    }
}

fn member(forge: &Forge, id: &str) -> Outcome {
    let user =
        forge.users.iter().find(|user| user.id.to_string() == id && user.role != Role::Stranger);
    let user = user.ok_or_else(Refusal::not_found)?;
    let mut shape = shapes::user(forge, &user.login);
    shape["access_level"] = json!(if user.role == Role::Writer { 30 } else { 20 });
    ok(shape)
}

fn edit(forge: &mut Forge, call: &Call, id: &str, reaches: impl Fn(&Note) -> bool) -> Outcome {
    let note = call.edit(forge, id, &body(call)?, reaches)?;
    ok(shapes::note(forge, &note))
}

fn resolve(forge: &mut Forge, call: &Call, id: &str) -> Outcome {
    let start = forge.thread_starts().find(|note| shapes::discussion_id(note.thread()) == id);
    let start = start.ok_or_else(Refusal::not_found)?;
    require(!shapes::is_individual(forge, start), 403, "a plain note cannot be resolved")?;
    let (thread, resolved) = (start.thread(), parameter(call, "resolved")?.parse());
    forge.resolve(thread, resolved.map_err(|_| Refusal::broken_rule(400, "resolved is invalid"))?);
    ok(shapes::discussion(forge, thread))
}

/// From the body or the query.
fn parameter(call: &Call, name: &str) -> Outcome<String> {
    let value = match &call.body[name] {
        Value::Null => call.query(name),
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => {
            Some(items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(","))
        }
        other => Some(other.to_string()),
    };
    value.ok_or_else(|| Refusal::broken_rule(400, &format!("{name} is missing")))
}

/// As GitLab stores it: with no carriage returns, and no space at the end.
fn body(call: &Call) -> Outcome<String> {
    let body = text(&call.body, "body", 1_000_000, 400)?.trim_end().replace('\r', "");
    match quick_actions::find(&body) {
        Some(line) => Err(Refusal::broken_rule(400, &format!("`{line}` is a quick action"))),
        None => Ok(body),
    }
}
