//! The JSON of GitLab's answers.

use serde_json::{Value, json};

use super::PROJECT_ID;
use crate::diff::File;
use crate::forge::{Comment, FIRST_ID, Forge, Note, Place, Version};
use crate::{AUTHOR, NUMBER, REPOSITORY};

pub fn user(forge: &Forge, login: &str) -> Value {
    json!({ "id": forge.known_user(login).id, "username": login })
}

pub fn source_project_id(forge: &Forge) -> u64 {
    PROJECT_ID + u64::from(forge.pull().is_fork)
}

pub fn merge_request(forge: &Forge) -> Value {
    let pull = forge.pull();
    json!({
        "id": FIRST_ID,
        "iid": NUMBER,
        "project_id": PROJECT_ID,
        "source_project_id": source_project_id(forge),
        "target_project_id": PROJECT_ID,
        "state": "opened",
        "draft": false,
        "title": pull.title,
        "description": pull.description,
        "author": user(forge, AUTHOR),
        "source_branch": pull.head_branch,
        "target_branch": pull.base_branch,
        "labels": forge.labels,
        "sha": forge.version().head,
        "diff_refs": diff_refs(forge.version()),
        "web_url": format!("{}/{REPOSITORY}/-/merge_requests/{NUMBER}", forge.url),
    })
}

fn diff_refs(Version { merge_base, base_tip, head }: &Version) -> Value {
    json!({ "base_sha": merge_base, "start_sha": base_tip, "head_sha": head })
}

pub fn version((index, version): (usize, &Version)) -> Value {
    json!({
        "id": index + 1,
        "base_commit_sha": version.merge_base,
        "start_commit_sha": version.base_tip,
        "head_commit_sha": version.head,
    })
}

pub fn file(file: &File) -> Value {
    json!({
        "old_path": file.old_path,
        "new_path": file.path,
        "diff": if file.patch.is_empty() { String::new() } else { format!("{}\n", file.patch) },
        "new_file": file.status == 'A',
        "renamed_file": file.status == 'R',
        "deleted_file": file.status == 'D',
    })
}

pub fn discussion_id(thread: u64) -> String {
    format!("{thread:d>40x}")
}

/// A plain note becomes a thread when someone replies.
pub fn is_individual(forge: &Forge, note: &Note) -> bool {
    matches!(note.place, Place::Conversation) && forge.thread(note.thread()).count() == 1
}

pub fn discussion(forge: &Forge, thread: u64) -> Value {
    json!({
        "id": discussion_id(thread),
        "individual_note": forge.thread(thread).all(|note| is_individual(forge, note)),
        "notes": forge.thread(thread).map(|member| note(forge, member)).collect::<Value>(),
    })
}

pub fn system_discussion(forge: &Forge) -> Value {
    let note = json!({
        "id": FIRST_ID,
        "type": null,
        "body": "changed the description",
        "author": user(forge, AUTHOR),
        "system": true,
        "resolvable": false,
    });
    json!({ "id": discussion_id(FIRST_ID), "individual_note": true, "notes": [note] })
}

pub fn note(forge: &Forge, note: &Note) -> Value {
    let Comment { id, author, body, is_resolved, .. } = &note.comment;
    let is_resolvable = !is_individual(forge, note);
    let mut shape = json!({
        "id": id,
        "type": is_resolvable.then_some("DiscussionNote"),
        "body": body,
        "author": user(forge, author),
        "system": false,
        "resolvable": is_resolvable,
    });
    if is_resolvable {
        shape["resolved"] = json!(is_resolved);
    }
    if let Some(anchor) = note.anchor() {
        let mut position = diff_refs(&anchor.version);
        position["position_type"] = json!("text");
        position["old_path"] = json!(anchor.old_path);
        position["new_path"] = json!(anchor.path);
        position["old_line"] = json!(anchor.old_line);
        position["new_line"] = json!(anchor.new_line);
        shape["type"] = json!("DiffNote");
        shape["position"] = position;
    }
    shape
}
