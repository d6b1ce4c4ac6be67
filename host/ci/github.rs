//! The pull request of a GitHub Actions job.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{JobToken, Platform, PullRequest, approval, commit_id, given, required};
use crate::change::decode;
use crate::disk;
use crate::forge::GitHub;
use crate::git::Repository;

const EVENT_BYTES: usize = 64 << 20;
const GITHUB: Platform = Platform {
    token_variable: "GITHUB_TOKEN",
    permission: "the permission `pull-requests: write`",
    then: "",
};

pub fn is_github_actions() -> bool {
    given("GITHUB_ACTIONS").is_some()
}

pub(super) fn is_pull_request_job() -> bool {
    let is_ours = |event: String| {
        event.starts_with("pull_request") || matches!(&*event, "issue_comment" | "merge_group")
    };
    is_github_actions() && given("GITHUB_EVENT_NAME").is_some_and(is_ours)
}

/// Nothing for a comment on an issue.
pub(super) fn pull_request(repository: &Repository) -> Result<Option<PullRequest>> {
    let event = event().context("cannot read the event in GITHUB_EVENT_PATH")?;
    let subject = if event["issue"]["pull_request"].is_object() { "issue" } else { "pull_request" };
    let group = Some(&event["merge_group"]).filter(|group| group.is_object());
    let number = event[subject]["number"].as_u64().or(event["number"].as_u64());
    let Some(number) = number.or_else(|| queued_number(group?)) else {
        anyhow::ensure!(event["issue"].is_object(), "the job's event names no pull request");
        return Ok(None);
    };
    let name = required("GITHUB_REPOSITORY")?;
    let token = token();
    let connect = |JobToken { token, .. }: &JobToken| {
        let (api, graphql) = (required("GITHUB_API_URL")?, given("GITHUB_GRAPHQL_URL"));
        GitHub::new(&api, graphql.as_deref(), token, &name, number)
    };
    let forge = token.as_ref().map(connect).transpose()?;
    let pull = match &forge {
        _ if event["pull_request"].is_object() => &event["pull_request"],
        Some(forge) => &forge.pull_request()?,
        None => anyhow::bail!("a job that a comment or a merge queue starts needs GITHUB_TOKEN"),
    };

    let own_head = commit_id(&text(&pull["head"]["sha"]))?;
    let (base, head, queued_head) = match group {
        Some(group) => {
            let commit = |key: &str| commit_id(&text(&group[key]));
            (commit("base_sha")?, commit("head_sha")?, Some(own_head))
        }
        None => (base_of(pull, &own_head, &event, repository)?, own_head, None),
    };
    Ok(Some(PullRequest {
        name: format!("pull request {number}"),
        intent: format!("{}\n\n{}", text(&pull["title"]), text(&pull["body"])),
        branch: text(&pull["head"]["ref"]),
        // GitHub gives Dependabot's jobs no more than a fork's.
        is_from_fork: !text(&pull["head"]["repo"]["full_name"]).eq_ignore_ascii_case(&name)
            || given("GITHUB_ACTOR").as_deref() == Some("dependabot[bot]"),
        is_just_approved: event["action"] == "labeled"
            && approval::is_label(&text(&event["label"]["name"])),
        platform: &GITHUB,
        files_url: format!("{}/{name}/blob", server()),
        forge: forge.map(|forge| Box::new(forge) as _),
        base,
        head,
        queued_head,
        token,
    }))
}

/// The event's base can be older than what the branch has merged. The test merge's cannot, but just
/// after a change of base it may still be the merge into the old one.
fn base_of(pull: &Value, head: &str, event: &Value, repository: &Repository) -> Result<String> {
    let test_merge = given("GITHUB_SHA").filter(|_| event["changes"]["base"].is_null());
    let test_merge = test_merge.map(|merge| repository.first_two_parents(&merge));
    match test_merge.transpose()?.as_deref() {
        Some([base, merged]) if merged == head => Ok(base.clone()),
        _ => commit_id(&text(&pull["base"]["sha"])),
    }
}

/// Only the group's branch names its pull request: `gh-readonly-queue/BASE/pr-NUMBER-COMMIT`.
fn queued_number(group: &Value) -> Option<u64> {
    let name = group["head_ref"].as_str()?.rsplit('/').next()?;
    name.strip_prefix("pr-")?.split('-').next()?.parse().ok()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(super) fn token() -> Option<JobToken> {
    let token = given(GITHUB.token_variable).or_else(|| given("GH_TOKEN"))?;
    Some(JobToken { server: server(), token })
}

fn server() -> String {
    given("GITHUB_SERVER_URL").unwrap_or("https://github.com".into())
}

fn event() -> Result<Value> {
    let bytes = disk::read_own(Path::new(&required("GITHUB_EVENT_PATH")?), EVENT_BYTES)?;
    Ok(serde_json::from_str(&decode(&bytes.context("there is no such file")?))?)
}
