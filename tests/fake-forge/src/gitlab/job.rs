//! What GitLab gives a job in a detached merge request pipeline.

use super::{PROJECT_ID, shapes};
use crate::forge::{FIRST_ID, Forge, READ_ONLY_TOKEN};
use crate::{AUTHOR, NUMBER, REPOSITORY};

const DESCRIPTION_LIMIT: usize = 2700;

pub fn clone_url(forge: &Forge) -> String {
    forge.git_url().replace("://", &format!("://gitlab-ci-token:{READ_ONLY_TOKEN}@"))
}

pub fn variables(forge: &Forge, labels: &[String]) -> Vec<(&'static str, String)> {
    let (pull, version) = (forge.pull(), forge.version());
    let description: String = pull.description.chars().take(DESCRIPTION_LIMIT).collect();
    let mut variables = vec![
        ("CI", "true".into()),
        ("CI_API_V4_URL", forge.api_url()),
        ("CI_COMMIT_SHA", version.head.clone()),
        ("CI_JOB_TOKEN", READ_ONLY_TOKEN.into()),
        ("CI_JOB_URL", format!("{}/{REPOSITORY}/-/jobs/1", forge.url)),
        (
            "CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED",
            (description != pull.description).to_string(),
        ),
        ("CI_MERGE_REQUEST_DESCRIPTION", description),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", version.merge_base.clone()),
        ("CI_MERGE_REQUEST_EVENT_TYPE", "detached".into()),
        ("CI_MERGE_REQUEST_ID", FIRST_ID.to_string()),
        ("CI_MERGE_REQUEST_IID", NUMBER.to_string()),
        ("CI_MERGE_REQUEST_PROJECT_ID", PROJECT_ID.to_string()),
        ("CI_MERGE_REQUEST_PROJECT_PATH", REPOSITORY.into()),
        ("CI_MERGE_REQUEST_PROJECT_URL", format!("{}/{REPOSITORY}", forge.url)),
        ("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", pull.head_branch.clone()),
        ("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", String::new()),
        ("CI_MERGE_REQUEST_SOURCE_PROJECT_ID", shapes::source_project_id(forge).to_string()),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", pull.base_branch.clone()),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", String::new()),
        ("CI_MERGE_REQUEST_TITLE", pull.title.clone()),
        ("CI_PIPELINE_SOURCE", "merge_request_event".into()),
        ("CI_PROJECT_ID", PROJECT_ID.to_string()),
        ("CI_PROJECT_PATH", REPOSITORY.into()),
        ("CI_PROJECT_URL", format!("{}/{REPOSITORY}", forge.url)),
        ("CI_REPOSITORY_URL", clone_url(forge)),
        ("CI_SERVER_URL", forge.url.clone()),
        ("GITLAB_CI", "true".into()),
        ("GITLAB_USER_LOGIN", AUTHOR.into()),
    ];
    variables.extend((!labels.is_empty()).then(|| ("CI_MERGE_REQUEST_LABELS", labels.join(","))));
    variables.extend((!pull.is_fork).then(|| ("GITLAB_TOKEN", forge.token())));
    variables
}
