//! The JSON that GitHub's answers and event payloads share.

use serde_json::{Value, json};

use crate::diff::File;
use crate::forge::{Comment, Forge, Issue, Note, Role};
use crate::{AUTHOR, NUMBER, REPOSITORY};

pub fn user(forge: &Forge, login: &str) -> Value {
    let kind = if login.ends_with("[bot]") { "Bot" } else { "User" };
    json!({ "id": forge.known_user(login).id, "login": login, "type": kind })
}

pub fn labels(names: &[String]) -> Value {
    names.iter().map(|name| json!({ "name": name })).collect()
}

pub fn repository(forge: &Forge, is_fork: bool) -> Value {
    let (id, name) = if is_fork { (43, "author/shop") } else { (42, REPOSITORY) };
    let clone_url = format!("{}/{name}.git", forge.url);
    json!({ "id": id, "full_name": name, "fork": is_fork, "clone_url": clone_url })
}

fn pull_url(forge: &Forge) -> String {
    format!("{}/{REPOSITORY}/pull/{NUMBER}", forge.url)
}

fn null_if_empty(text: &str) -> Value {
    if text.is_empty() { Value::Null } else { text.into() }
}

pub fn pull(forge: &Forge, label_names: &[String]) -> Value {
    let (pull, version) = (forge.pull(), forge.version());
    json!({
        "number": NUMBER,
        "state": "open",
        "draft": false,
        "title": pull.title,
        "body": null_if_empty(&pull.description),
        "html_url": pull_url(forge),
        "user": user(forge, AUTHOR),
        "labels": labels(label_names),
        "head": { "ref": pull.head_branch, "sha": version.head, "repo": repository(forge, pull.is_fork) },
        "base": { "ref": pull.base_branch, "sha": version.base_tip, "repo": repository(forge, false) },
    })
}

pub fn pull_link(forge: &Forge) -> Value {
    let url = format!("{}/repos/{REPOSITORY}/pulls/{NUMBER}", forge.api_url());
    json!({ "url": url, "html_url": pull_url(forge) })
}

pub fn pull_as_issue(forge: &Forge) -> Value {
    let as_issue = Issue {
        number: NUMBER,
        author: AUTHOR.to_owned(),
        title: forge.pull().title.clone(),
        body: forge.pull().description.clone(),
        labels: forge.labels.clone(),
        is_open: true,
        ..Issue::default()
    };
    let mut shape = issue(forge, &as_issue);
    shape["pull_request"] = pull_link(forge);
    shape
}

pub fn issue(forge: &Forge, issue: &Issue) -> Value {
    json!({
        "number": issue.number,
        "title": issue.title,
        "body": null_if_empty(&issue.body),
        "user": user(forge, &issue.author),
        "labels": labels(&issue.labels),
        "state": if issue.is_open { "open" } else { "closed" },
        "state_reason": issue.state_reason,
        "html_url": format!("{}/{REPOSITORY}/issues/{}", forge.url, issue.number),
    })
}

pub fn file(file: &File) -> Value {
    let status = match file.status {
        'A' => "added",
        'D' => "removed",
        'R' => "renamed",
        _ => "modified",
    };
    let mut shape = json!({ "filename": file.path, "status": status });
    if file.old_path != file.path {
        shape["previous_filename"] = json!(file.old_path);
    }
    if !file.patch.is_empty() {
        shape["patch"] = json!(file.patch);
    }
    shape
}

pub fn comment(forge: &Forge, Comment { id, author, body, .. }: &Comment) -> Value {
    let is_member = forge.known_user(author).role != Role::Stranger && !author.ends_with("[bot]");
    json!({
        "id": id,
        "node_id": format!("C_{id}"),
        "body": body,
        "user": user(forge, author),
        "author_association": if is_member { "MEMBER" } else { "NONE" },
        "html_url": format!("{}#issuecomment-{id}", pull_url(forge)),
    })
}

pub fn note(forge: &Forge, note: &Note) -> Value {
    let mut shape = comment(forge, &note.comment);
    let Some(anchor) = note.anchor() else { return shape };
    let Comment { id, line, start_line, reply_to, .. } = note.comment;
    let follow = |line: Option<u64>| forge.repository.follow(anchor, line?, &forge.version().head);
    shape["html_url"] = json!(format!("{}#discussion_r{id}", pull_url(forge)));
    shape["path"] = json!(anchor.path);
    shape["side"] = json!(if anchor.new_line.is_some() { "RIGHT" } else { "LEFT" });
    shape["line"] = json!(follow(line));
    shape["start_line"] = json!(follow(start_line));
    shape["original_line"] = json!(line);
    shape["original_start_line"] = json!(start_line);
    shape["original_commit_id"] = json!(anchor.version.head);
    if let Some(first) = reply_to {
        shape["in_reply_to_id"] = json!(first);
    }
    shape
}
