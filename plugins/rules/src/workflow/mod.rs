//! The rules for GitHub workflows and composite actions.

mod expression;
mod injection;
mod outline;

use std::collections::BTreeSet;

use squad_sdk::paths;

use crate::by_line::Hit;
use outline::{Node, Outline, unquoted};

/// Commands that run what a checkout holds.
const BUILDERS: &str = "bash bazel bun bundle cargo cmake composer docker dotnet go gradle make \
    mvn node npm npx pip pnpm poetry pre-commit pytest python python3 rake sh tox uv yarn";

pub fn is_one(path: &str) -> bool {
    let (stem, extension) = paths::stem_and_extension(path);
    matches!(extension.as_str(), "yml" | "yaml")
        && (path.starts_with(".github/workflows/") || stem == "action")
}

pub fn find(text: &str) -> Vec<Hit<'_>> {
    let outline = Outline::of(text);
    let root = outline.root();
    let mut hits = Vec::new();
    injection::find(root, &mut hits);
    let is_privileged =
        root.get("on").is_some_and(|on| on.names().any(|name| name == "pull_request_target"));
    for job in jobs(root) {
        if is_privileged {
            hits.extend(untrusted_checkout(job).map(|at| ("workflow-untrusted-checkout", at)));
        }
        let conditions = job.each("steps").chain([job]).filter_map(|owner| owner.get("if"));
        let constant = conditions.map(Node::value).filter(|condition| is_always_true(condition));
        hits.extend(constant.map(|at| ("workflow-condition-always-true", at)));
        let undefined = undefined_references(job).into_iter();
        hits.extend(undefined.map(|at| ("workflow-undefined-reference", at)));
    }
    hits
}

/// A composite action's `runs` is its only job.
fn jobs<'o, 'a>(root: Node<'o, 'a>) -> impl Iterator<Item = Node<'o, 'a>> {
    root.each("jobs").chain(root.get("runs"))
}

/// The `ref` with which a job fetches a pull request's code, if it then runs that code.
fn untrusted_checkout<'a>(job: Node<'_, 'a>) -> Option<&'a str> {
    let is_guarded = |owner: Node| {
        let guards = ["label", "head.repo", "author_association", "actor", "user.login", "merged"];
        guards.iter().any(|guard| owner.text("if").contains(guard))
    };
    // A maintainer approves an environment, and an earlier job may check who is asking.
    let waits_for_approval = job.get("environment").is_some()
        || job.get("needs").is_some_and(|needs| {
            let checks = ["auth", "approv", "permission", "member"];
            needs.names().any(|name| checks.iter().any(|check| name.contains(check)))
        });
    if waits_for_approval || is_guarded(job) {
        return None;
    }
    let mut steps = job.each("steps");
    let head = steps.find_map(|step| {
        let inputs =
            step.get("with").filter(|_| step.text("uses").starts_with("actions/checkout@"))?;
        let names = ["pull_request.head.", "github.head_ref", "refs/pull/", "merge_commit_sha"];
        let is_head = names.iter().any(|name| inputs.text("ref").contains(name));
        // In a folder of its own, it is usually data for the base's scripts.
        (is_head && inputs.get("path").is_none() && !is_guarded(step)).then(|| inputs.text("ref"))
    })?;
    let runs_code = |step: Node| {
        let mut commands = step.text("run").split(['\n', '&', ';', '|']);
        step.text("uses").starts_with("./")
            || commands.any(|command| {
                let program = command.split_whitespace().next().unwrap_or_default();
                program.starts_with("./") || BUILDERS.split(' ').any(|name| name == program)
            })
    };
    steps.any(runs_code).then_some(head)
}

/// An operator outside the braces makes the whole condition a string.
fn is_always_true(condition: &str) -> bool {
    let mut rest = unquoted(condition);
    let mut outside = String::new();
    for expression in expression::all(rest) {
        let (before, after) = rest.split_once(expression).unwrap_or_default();
        outside += before;
        rest = after;
    }
    condition.contains("${{") && {
        outside += rest;
        outside.starts_with('!') || ["&&", "||", "==", "!="].iter().any(|it| outside.contains(it))
    }
}

/// Each `steps.ID` or `needs.ID` that names no step of the job, or no job that it needs.
fn undefined_references<'a>(job: Node<'_, 'a>) -> Vec<&'a str> {
    // An alias or a flow collection may define them out of sight.
    let is_opaque = |node: Node| node.value().starts_with(['*', '{']) || node.key() == "<<";
    if job.children().chain(job.each("steps")).any(is_opaque) || !job.text("steps").is_empty() {
        return Vec::new();
    }
    let steps = job.subtree().filter(|node| node.key() == "id");
    let steps = steps.map(|id| ("steps", unquoted(id.value())));
    let needs = job.get("needs").into_iter().flat_map(Node::names).map(|name| ("needs", name));
    let defined: BTreeSet<_> =
        steps.chain(needs).map(|(context, id)| (context, id.to_ascii_lowercase())).collect();

    let expressions = job.subtree().flat_map(|node| {
        let is_bare = node.key() == "if" && !node.value().contains("${{");
        expression::all(node.value()).chain(is_bare.then(|| unquoted(node.value())))
    });
    let paths = expressions.flat_map(expression::references).map(|reference| reference.path);
    let is_undefined = |path: &&str| match path.split('.').collect::<Vec<_>>()[..] {
        [context @ ("steps" | "needs"), id, _, ..] if id != "*" => {
            !defined.contains(&(context, id.to_ascii_lowercase()))
        }
        _ => false,
    };
    paths.filter(is_undefined).collect()
}
