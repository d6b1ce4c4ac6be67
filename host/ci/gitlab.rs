//! The merge request of a GitLab CI job.

use anyhow::{Context, Result};

use super::{JobToken, Platform, PullRequest, commit_id, given, required};
use crate::forge::GitLab;
use crate::git::Repository;

const GITLAB: Platform = Platform {
    token_variable: "GITLAB_TOKEN",
    permission: "the scope `api` (CI_JOB_TOKEN cannot post)",
    then: ", and retry the job",
};

pub(super) fn is_pull_request_job() -> bool {
    given("GITLAB_CI").is_some() && given("CI_MERGE_REQUEST_IID").is_some()
}

pub(super) fn pull_request(repository: &Repository) -> Result<PullRequest> {
    let about = |name: &str| given(&format!("CI_MERGE_REQUEST_{name}"));
    let number = required("CI_MERGE_REQUEST_IID")?.parse().context("CI_MERGE_REQUEST_IID")?;
    let project = about("PROJECT_ID").map_or_else(|| required("CI_PROJECT_ID"), Ok)?;
    let token = token();
    let connect = |JobToken { token, .. }: &JobToken| {
        GitLab::new(&required("CI_API_V4_URL")?, token, &project, number)
    };
    let forge = token.as_ref().map(connect).transpose()?;
    // The variable holds only the start of a long description.
    let is_cut = about("DESCRIPTION_IS_TRUNCATED").as_deref() == Some("true");
    let whole = forge.as_ref().filter(|_| is_cut).and_then(|forge| forge.description().ok());
    let description = whole.or_else(|| about("DESCRIPTION"));
    // With merged results, the job's own commit is a test merge.
    let head = about("SOURCE_BRANCH_SHA").map_or_else(|| required("CI_COMMIT_SHA"), Ok)?;
    let mut own = PullRequest {
        name: format!("merge request {number}"),
        intent: [about("TITLE"), description].map(Option::unwrap_or_default).join("\n\n"),
        base: String::new(),
        head: commit_id(&head)?,
        branch: about("SOURCE_BRANCH_NAME").unwrap_or_default(),
        is_from_fork: about("SOURCE_PROJECT_ID").is_some_and(|source| source != project),
        queued_head: None,
        is_just_approved: false,
        platform: &GITLAB,
        files_url: about("PROJECT_URL").map(|url| url + "/-/blob").unwrap_or_default(),
        forge: forge.map(|forge| Box::new(forge) as _),
        token,
    };
    // The author chooses the merge base, and so could choose older and weaker settings.
    let runs_in_target = given("CI_PROJECT_ID").is_none_or(|running| running == project);
    let target_tip = || {
        let branch = about("TARGET_BRANCH_NAME").filter(|_| runs_in_target)?;
        own.remote(repository).fetch_tip(&format!("refs/heads/{branch}")).ok()
    };
    let base = about("TARGET_BRANCH_SHA").or_else(target_tip);
    own.base = commit_id(&base.map_or_else(|| required("CI_MERGE_REQUEST_DIFF_BASE_SHA"), Ok)?)?;
    Ok(own)
}

pub(super) fn token() -> Option<JobToken> {
    let (server, token) = (given("CI_SERVER_URL"), given(GITLAB.token_variable)?);
    Some(JobToken { server: server.unwrap_or("https://gitlab.com".into()), token })
}
