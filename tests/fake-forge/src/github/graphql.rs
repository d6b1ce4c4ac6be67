//! The few GraphQL operations on review threads, told apart by the names in them.

use serde_json::{Value, json};

use super::{FORBIDDEN, is_read_only, is_repository};
use crate::call::{Call, Outcome, Refusal, ok, require};
use crate::forge::{Forge, Note};

pub fn respond(forge: &mut Forge, call: &Call) -> Outcome {
    let query = call.body["query"].as_str().unwrap_or_default();
    let mut words = query.split(|letter: char| !letter.is_alphanumeric());
    if let Some(name) =
        words.clone().find(|word| matches!(*word, "resolveReviewThread" | "unresolveReviewThread"))
    {
        return resolve(forge, call, name);
    }
    let mut data = json!({});
    if words.any(|word| word == "viewer") {
        data["viewer"] = json!({ "login": call.user.login });
    }
    if query.contains("reviewThreads") {
        let variables = &call.body["variables"];
        let [owner, name] =
            ["owner", "name"].map(|key| variables[key].as_str().unwrap_or_default());
        if !is_repository(owner, name) || !forge.is_pull(&variables["number"].to_string()) {
            return Err(failure("NOT_FOUND", "Could not resolve to a PullRequest"));
        }
        data["repository"] =
            json!({ "pullRequest": { "reviewThreads": threads(forge, call, query)? } });
    }
    require(data != json!({}), 400, "no such GraphQL operation")?;
    ok(json!({ "data": data }))
}

fn threads(forge: &Forge, call: &Call, query: &str) -> Outcome<Value> {
    let size = first(query, "reviewThreads")?.min(forge.page_size);
    let most_comments = if query.contains("comments") { first(query, "comments")? } else { 0 };
    let cursor = call.body["variables"]["cursor"].as_str();
    let mut rest = inline_threads(forge);
    if let Some(cursor) = cursor {
        require(rest.any(|note| thread_id(note) == cursor), 400, "no such cursor")?;
    }
    let page: Vec<_> = rest.by_ref().take(size).collect();
    let nodes = page.iter().map(|start| {
        let comments = forge.thread(start.thread()).take(most_comments);
        let comments: Value = comments.map(|note| json!({ "fullDatabaseId": note.comment.id.to_string() })).collect();
        json!({ "id": thread_id(start), "isResolved": start.comment.is_resolved, "comments": { "nodes": comments } })
    });
    let end_cursor = page.last().copied().map(thread_id);
    Ok(json!({
        "nodes": nodes.collect::<Value>(),
        "pageInfo": { "hasNextPage": rest.next().is_some(), "endCursor": end_cursor },
    }))
}

/// The `first` argument of a connection, which GitHub requires.
fn first(query: &str, connection: &str) -> Outcome<usize> {
    let arguments = query.split_once(connection).and_then(|(_, rest)| rest.split('{').next());
    let value = arguments
        .and_then(|text| text.split_once("first:")?.1.trim().split([',', ' ', ')']).next());
    let size = value.and_then(|value| value.parse().ok()).filter(|size| (1..=100).contains(size));
    size.ok_or_else(|| {
        Refusal::broken_rule(400, &format!("{connection} needs `first`, from 1 to 100"))
    })
}

fn resolve(forge: &mut Forge, call: &Call, mutation: &str) -> Outcome {
    if is_read_only(forge, call) {
        return Err(failure("FORBIDDEN", FORBIDDEN));
    }
    let id = &call.body["variables"]["id"];
    let thread = inline_threads(forge).find(|note| *id == thread_id(note)).map(Note::thread);
    let thread = thread.ok_or_else(|| failure("NOT_FOUND", "Could not resolve to a node"))?;
    let is_resolved = mutation == "resolveReviewThread";
    forge.resolve(thread, is_resolved);
    forge.writes.push("POST /graphql".to_owned());
    ok(json!({ "data": { mutation: { "thread": { "id": id, "isResolved": is_resolved } } } }))
}

fn inline_threads(forge: &Forge) -> impl Iterator<Item = &Note> {
    forge.thread_starts().filter(|note| note.anchor().is_some())
}

fn thread_id(note: &Note) -> String {
    format!("PRRT_{:x}", note.thread())
}

fn failure(kind: &str, message: &str) -> Refusal {
    let body = json!({ "data": null, "errors": [{ "type": kind, "message": message }] });
    fake_http::Response::json(200, &body).into()
}
