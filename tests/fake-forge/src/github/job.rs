//! What GitHub Actions gives a job.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::shapes;
use crate::forge::{Forge, Note, Place, READ_ONLY_TOKEN, Version};
use crate::{AUTHOR, NUMBER, REPOSITORY, Trigger};

pub fn variables(
    forge: &Forge,
    trigger: Trigger,
    labels: &[String],
    scratch: &Path,
) -> Vec<(&'static str, String)> {
    let (event, mut payload) = event(forge, trigger, labels);
    let actor = payload["comment"]["user"]["login"].as_str().unwrap_or(AUTHOR).to_owned();
    payload["sender"] = shapes::user(forge, &actor);
    payload["repository"] = shapes::repository(forge, false);
    // A comment's workflow runs on the default branch.
    let (commit, reference) = match trigger {
        Trigger::Comment => {
            (forge.version().base_tip.clone(), format!("refs/heads/{}", forge.pull().base_branch))
        }
        Trigger::Queued => (test_merge(forge), queue_ref(forge)),
        _ => (test_merge(forge), merge_ref()),
    };
    let is_read_only = forge.pull().is_fork && !matches!(trigger, Trigger::Queued);
    let write = |name, text: &str| {
        let path = scratch.join(name);
        fs::create_dir_all(scratch)
            .and_then(|()| fs::write(&path, text))
            .expect("the scratch folder is writable");
        path.display().to_string()
    };
    vec![
        ("CI", "true".into()),
        ("GITHUB_ACTIONS", "true".into()),
        ("GITHUB_ACTOR", actor),
        ("GITHUB_API_URL", forge.api_url()),
        ("GITHUB_EVENT_NAME", event.into()),
        ("GITHUB_EVENT_PATH", write("event.json", &payload.to_string())),
        ("GITHUB_GRAPHQL_URL", format!("{}{}", forge.url, forge.graphql_path())),
        ("GITHUB_REF", reference),
        ("GITHUB_REPOSITORY", REPOSITORY.into()),
        ("GITHUB_RUN_ID", "9000000001".into()),
        ("GITHUB_SERVER_URL", forge.url.clone()),
        ("GITHUB_SHA", commit),
        ("GITHUB_STEP_SUMMARY", write("step-summary.md", "")),
        ("GITHUB_TOKEN", if is_read_only { READ_ONLY_TOKEN.into() } else { forge.token() }),
    ]
}

fn event(forge: &Forge, trigger: Trigger, labels: &[String]) -> (&'static str, Value) {
    let pull = shapes::pull(forge, labels);
    let latest = |is_wanted: fn(&&Note) -> bool| {
        forge.notes.iter().rfind(is_wanted).map(|note| shapes::note(forge, note))
    };
    match trigger {
        Trigger::Push => (
            "pull_request",
            json!({ "action": "synchronize", "number": NUMBER, "pull_request": pull }),
        ),
        Trigger::Labeled(name) => (
            "pull_request",
            json!({ "action": "labeled", "number": NUMBER, "label": { "name": name }, "pull_request": pull }),
        ),
        Trigger::Reply => {
            let comment = latest(|note| note.anchor().is_some());
            (
                "pull_request_review_comment",
                json!({ "action": "created", "comment": comment, "pull_request": pull }),
            )
        }
        Trigger::Comment => {
            let comment = latest(|note| matches!(note.place, Place::Conversation));
            let issue = json!({ "number": NUMBER, "pull_request": shapes::pull_link(forge) });
            ("issue_comment", json!({ "action": "created", "comment": comment, "issue": issue }))
        }
        Trigger::Queued => {
            let group = json!({
                "head_sha": test_merge(forge),
                "head_ref": queue_ref(forge),
                "base_sha": forge.version().base_tip,
                "base_ref": format!("refs/heads/{}", forge.pull().base_branch),
            });
            ("merge_group", json!({ "action": "checks_requested", "merge_group": group }))
        }
    }
}

/// It panics on a conflict, for which GitHub starts no run.
pub fn test_merge(forge: &Forge) -> String {
    let (repository, Version { base_tip, head, .. }) = (&forge.repository, forge.version());
    let tree = repository.git(&["merge-tree", "--write-tree", base_tip, head]);
    let subject = format!("Merge {head} into {base_tip}");
    let commit =
        repository.git(&["commit-tree", &tree, "-p", base_tip, "-p", head, "-m", &subject]);
    repository.git(&["update-ref", &merge_ref(), &commit]);
    commit
}

fn queue_ref(forge: &Forge) -> String {
    let (branch, tip) = (&forge.pull().base_branch, &forge.version().base_tip);
    format!("refs/heads/gh-readonly-queue/{branch}/pr-{NUMBER}-{tip}")
}

fn merge_ref() -> String {
    format!("refs/pull/{NUMBER}/merge")
}
