//! Issues other than the pull request, and the repository's labels.

use fake_http::Response;
use serde_json::{Value, json};

use super::{body, shapes};
use crate::call::{Call, Outcome, Refusal, created, ok, require, text};
use crate::forge::{Comment, FIRST_ID, Forge, Issue, Role, add_once};

const REASONS: [&str; 4] = ["completed", "not_planned", "duplicate", "reopened"];

pub fn list(forge: &Forge, call: &Call) -> Outcome {
    let state = call.query("state").unwrap_or_else(|| "open".to_owned());
    let (labels, creator) = (call.query("labels").unwrap_or_default(), call.query("creator"));
    let has_label = |issue: &Value, name: &str| {
        issue["labels"].as_array().into_iter().flatten().any(|label| label["name"] == name)
    };
    let newest_first = forge.issues.iter().rev().map(|issue| shapes::issue(forge, issue));
    let all = newest_first.chain(forge.pull.as_ref().map(|_| shapes::pull_as_issue(forge)));
    let wanted = all
        .filter(|issue| state == "all" || issue["state"] == state)
        .filter(|issue| creator.as_ref().is_none_or(|login| issue["user"]["login"] == *login))
        .filter(|issue| labels.split_terminator(',').all(|name| has_label(issue, name)));
    call.page(forge, wanted)
}

pub fn create(forge: &mut Forge, call: &Call) -> Outcome {
    text(&call.body, "title", 256, 422)?;
    let number = forge.next_issue_number();
    let author = call.user.login.clone();
    let issue = revised(forge, call, Issue { number, author, is_open: true, ..Issue::default() })?;
    forge.issues.push(issue.clone());
    created(shapes::issue(forge, &issue))
}

pub fn route(forge: &mut Forge, call: &Call, number: &str, rest: &[&str]) -> Outcome {
    let index = forge.issues.iter().position(|issue| issue.number.to_string() == number);
    let index = index.ok_or_else(Refusal::not_found)?;
    let issue = forge.issues[index].clone();
    match (call.method(), rest) {
        ("GET", []) => ok(shapes::issue(forge, &issue)),
        ("PATCH", []) => {
            forge.issues[index] = revised(forge, call, issue)?;
            ok(shapes::issue(forge, &forge.issues[index]))
        }
        ("GET", ["comments"]) => {
            call.page(forge, issue.comments.iter().map(|comment| shapes::comment(forge, comment)))
        }
        ("POST", ["comments"]) => {
            let id = FIRST_ID * issue.number + issue.comments.len() as u64;
            let (author, body) = (call.user.login.clone(), body(&call.body)?.to_owned());
            let comment = Comment { id, author, body, ..Comment::default() };
            forge.issues[index].comments.push(comment.clone());
            created(shapes::comment(forge, &comment))
        }
        _ => Err(Refusal::unknown_route()),
    }
}

fn revised(forge: &mut Forge, call: &Call, mut issue: Issue) -> Outcome<Issue> {
    let fields = &call.body;
    if !fields["title"].is_null() {
        issue.title = text(fields, "title", 256, 422)?.to_owned();
    }
    if !fields["body"].is_null() {
        issue.body = if fields["body"] == "" { "" } else { body(fields)? }.to_owned();
    }
    let reason = fields["state_reason"].as_str();
    require(reason.is_none_or(|reason| REASONS.contains(&reason)), 422, "no such state_reason")?;
    if let Some(state) = fields["state"].as_str() {
        require(matches!(state, "open" | "closed"), 422, "no such state")?;
        if issue.is_open != (state == "open") {
            let usual = if issue.is_open { "completed" } else { "reopened" };
            issue.state_reason = Some(reason.unwrap_or(usual).to_owned());
            issue.is_open = !issue.is_open;
        }
    }
    // Without push access, labels are dropped in silence.
    if let Some(labels) = fields["labels"].as_array().filter(|_| call.user.role == Role::Writer) {
        issue.labels = labels.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        issue.labels.iter().for_each(|name| add_once(&mut forge.repository_labels, name));
    }
    Ok(issue)
}

pub fn create_label(forge: &mut Forge, call: &Call) -> Outcome {
    let name = text(&call.body, "name", 50, 422)?;
    let color = call.body["color"].as_str().unwrap_or("ededed");
    let is_color = color.len() == 6 && color.bytes().all(|digit| digit.is_ascii_hexdigit());
    require(is_color, 422, "a color is six hexadecimal digits")?;
    let description = call.body["description"].as_str().unwrap_or_default();
    require(description.chars().count() <= 100, 422, "description is too long")?;
    if forge
        .repository_labels
        .iter()
        .chain(&forge.labels)
        .any(|label| label.eq_ignore_ascii_case(name))
    {
        let errors = json!([{ "resource": "Label", "code": "already_exists", "field": "name" }]);
        return Err(Response::json(
            422,
            &json!({ "message": "Validation Failed", "errors": errors }),
        )
        .into());
    }
    forge.repository_labels.push(name.to_owned());
    created(json!({ "name": name, "color": color, "description": description }))
}
