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
    let is_ours = |event: String| event.starts_with("pull_request") || event == "issue_comment";
    is_github_actions() && given("GITHUB_EVENT_NAME").is_some_and(is_ours)
}

/// Nothing for a comment on an issue.
pub(super) fn pull_request(repository: &Repository) -> Result<Option<PullRequest>> {
    let event = event().context("cannot read the event in GITHUB_EVENT_PATH")?;
    let subject = if event["issue"]["pull_request"].is_object() { "issue" } else { "pull_request" };
    let Some(number) = event[subject]["number"].as_u64().or(event["number"].as_u64()) else {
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
    let pull = match (subject, &forge) {
        ("issue", Some(forge)) => &forge.pull_request()?,
        ("issue", None) => anyhow::bail!("a job that a comment starts needs GITHUB_TOKEN"),
        _ => &event["pull_request"],
    };

    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let head = commit_id(&text(&pull["head"]["sha"]))?;
    // The event's base can be older than what the branch has merged. The test merge's cannot,
    // but just after a change of base it may still be the merge into the old one.
    let test_merge = given("GITHUB_SHA").filter(|_| event["changes"]["base"].is_null());
    let test_merge = test_merge.map(|merge| repository.first_two_parents(&merge));
    let base = match test_merge.transpose()?.as_deref() {
        Some([base, merged]) if *merged == head => base.clone(),
        _ => commit_id(&text(&pull["base"]["sha"]))?,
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
        token,
    }))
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
