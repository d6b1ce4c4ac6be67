//! Takes a review whole, or refuses it whole.

use fake_http::Response;
use serde_json::{Value, json};

use super::{body, is_actions, shapes};
use crate::AUTHOR;
use crate::call::{Call, Outcome, Refusal, ok, require};
use crate::diff::{File, Line};
use crate::forge::{Anchor, Forge, Place, Version};

pub fn create(forge: &mut Forge, call: &Call) -> Outcome {
    let summary = summary(forge, call)?;
    let version = match call.body["commit_id"].as_str() {
        Some(commit) => forge.versions.iter().rfind(|version| version.head == commit),
        None => Some(forge.version()),
    };
    let version = version.ok_or_else(|| refuse("The commitOID is not part of the pull request"))?;
    let files = forge.repository.files(version);
    let comments = call.body["comments"].as_array().into_iter().flatten();
    let placed = comments.map(|comment| Ok((body(comment)?, anchor(version, &files, comment)?)));
    for (text, anchor) in placed.collect::<Outcome<Vec<_>>>()? {
        forge.post(&call.user.login, text, Place::Line(Box::new(anchor)));
    }
    let review = forge.post(&call.user.login, summary, Place::Review);
    ok(shapes::note(forge, &review))
}

fn summary<'a>(forge: &Forge, call: &'a Call) -> Outcome<&'a str> {
    let is_own = call.user.login == AUTHOR;
    match call.body["event"].as_str() {
        Some("APPROVE") if is_actions(forge, call) => {
            Err(refuse("GitHub Actions is not permitted to approve pull requests."))
        }
        Some("APPROVE") if is_own => Err(refuse("Can not approve your own pull request")),
        Some("REQUEST_CHANGES") if is_own => {
            Err(refuse("Can not request changes on your own pull request"))
        }
        Some("APPROVE") if call.body["body"].is_null() => Ok(""),
        Some("APPROVE" | "COMMENT" | "REQUEST_CHANGES") => body(&call.body),
        _ => Err(Refusal::broken_rule(422, "a review with no valid event stays pending")),
    }
}

fn anchor(version: &Version, files: &[File], comment: &Value) -> Outcome<Anchor> {
    let file = files.iter().find(|file| comment["path"] == file.path);
    let file = file.ok_or_else(|| refuse("Path could not be resolved"))?;
    let end = find_line(file, &comment["line"], &comment["side"])?;
    if !comment["start_line"].is_null() {
        let start = find_line(file, &comment["start_line"], &comment["start_side"])?;
        if file.lines[start].hunk != file.lines[end].hunk {
            return Err(refuse(
                "Pull request review thread start line must be part of the same hunk as the line.",
            ));
        }
        if start >= end {
            return Err(refuse("Pull request review thread start line must precede the end line."));
        }
    }
    Ok(file.anchor(version, &file.lines[end], comment["start_line"].as_u64()))
}

/// The index among the lines of the file's hunks.
fn find_line(file: &File, number: &Value, side: &Value) -> Outcome<usize> {
    let is_complete = number.is_u64() && (side == "LEFT" || side == "RIGHT");
    require(is_complete, 422, "each end of an anchor needs a line and a side")?;
    let on_side = |line: &Line| if side == "LEFT" { line.old } else { line.new };
    let index = file.lines.iter().position(|line| on_side(line) == number.as_u64());
    index.ok_or_else(|| refuse("Line could not be resolved"))
}

/// Here, unlike elsewhere, the errors are strings.
fn refuse(reason: &str) -> Refusal {
    Response::json(422, &json!({ "message": "Unprocessable Entity", "errors": [reason] })).into()
}
