//! Text that an outsider writes, pasted into a script.

use std::collections::BTreeMap;

use super::expression::{self, Reference};
use super::outline::Node;
use crate::by_line::Hit;

/// How the names of an event's free text end.
const FREE_TEXT: [&str; 15] = [
    ".title",
    ".body",
    ".message",
    ".page_name",
    ".display_title",
    ".head_branch",
    ".head.ref",
    ".head.label",
    ".head.repo.default_branch",
    ".head.repo.description",
    ".head_repository.description",
    ".author.name",
    ".author.email",
    ".committer.name",
    ".committer.email",
];

/// Only people with write access fill these in.
const TRUSTED: [&str; 4] = ["inputs.", "release.", "client_payload.", "milestone."];

/// Whole records that hold free text.
const RECORDS: [&str; 7] =
    ["issue", "pull_request", "comment", "review", "discussion", "head_commit", "commits"];

/// For each variable of an `env`, whether it holds an outsider's text.
type Variables<'a> = BTreeMap<&'a str, bool>;

pub fn find<'a>(root: Node<'_, 'a>, hits: &mut Vec<Hit<'a>>) {
    let of_workflow = variables(root);
    for job in super::jobs(root) {
        let of_job = variables(job);
        for step in job.each("steps") {
            let scopes = [&variables(step), &of_job, &of_workflow];
            let is_tainted = |reference: &Reference| match reference.path.strip_prefix("env.") {
                Some(name) => scopes.iter().find_map(|scope| scope.get(name)) == Some(&true),
                None => is_from_outsider(reference.path),
            };
            let is_javascript = step.text("uses").starts_with("actions/github-script@");
            let script = match step.get("with") {
                Some(inputs) if is_javascript => inputs.text("script"),
                _ => step.text("run"),
            };
            // JSON is a safe literal in JavaScript, but not in a shell.
            let is_code = |reference: &Reference| {
                reference.is_pasted && !(is_javascript && reference.is_json)
            };
            let pasted = expression::all(script).filter(|expression| {
                expression::references(expression).iter().any(|it| is_code(it) && is_tainted(it))
            });
            hits.extend(pasted.map(|expression| ("workflow-script-injection", expression)));
        }
    }
}

fn variables<'a>(scope: Node<'_, 'a>) -> Variables<'a> {
    let is_tainted = |value| {
        let mut references = expression::all(value).flat_map(expression::references);
        references.any(|reference| reference.is_pasted && is_from_outsider(reference.path))
    };
    scope.each("env").map(|variable| (variable.key(), is_tainted(variable.value()))).collect()
}

fn is_from_outsider(path: &str) -> bool {
    let Some(field) = path.strip_prefix("github.event.") else {
        return matches!(path, "github.head_ref" | "github.event" | "github");
    };
    RECORDS.contains(&field)
        || FREE_TEXT.iter().any(|ending| field.ends_with(ending))
            && !TRUSTED.iter().any(|part| field.contains(part))
}
