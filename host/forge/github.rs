//! A pull request on GitHub, Enterprise Server included.

use std::collections::HashMap;

use anyhow::Result;
use reqwest::{Method, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::github_repository::{GitHubRepository, User};
use super::{Author, Comment, Current, Failure, FileDiff, Forge, LineComment};
use crate::wording::count;

const COMMENTS_A_REVIEW: usize = 50;
const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $cursor) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } } } } } }";

pub struct GitHub {
    repository: GitHubRepository,
    number: u64,
}

#[derive(Deserialize)]
struct Posted {
    id: u64,
    /// Null for an account that was deleted.
    user: Option<User>,
    body: Option<String>,
    path: Option<String>,
    in_reply_to_id: Option<u64>,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    patch: Option<String>,
}

impl GitHub {
    /// `repository` is `OWNER/NAME`.
    pub fn new(
        api_url: &str,
        graphql_url: Option<&str>,
        token: &str,
        repository: &str,
        number: u64,
    ) -> Result<Self> {
        Ok(Self {
            repository: GitHubRepository::new(api_url, graphql_url, token, repository)?,
            number,
        })
    }

    /// In the shape of an event's `pull_request`.
    pub fn pull_request(&self) -> Result<Value> {
        self.repository.api.get(self.below("pulls", &[]))
    }

    /// `kind` is `pulls` or `issues`.
    fn below(&self, kind: &str, path: &[&str]) -> Url {
        self.repository.url(&[&[kind, &self.number.to_string()], path].concat())
    }

    /// By the id of its first comment, each thread's id and whether it is resolved.
    fn threads(&self) -> Result<HashMap<String, (Value, bool)>> {
        let (mut threads, mut cursor) = (HashMap::new(), Value::Null);
        loop {
            let Self { repository: GitHubRepository { owner, name, .. }, number } = self;
            let variables =
                json!({"owner": owner, "name": name, "number": number, "cursor": cursor});
            let answer = self.repository.query(THREADS, variables)?;
            let page = &answer["repository"]["pullRequest"]["reviewThreads"];
            let known = threads.len();
            for thread in page["nodes"].as_array().into_iter().flatten() {
                let first = thread["comments"]["nodes"][0]["fullDatabaseId"].to_string();
                let state = (thread["id"].clone(), thread["isResolved"] == true);
                threads.insert(first.trim_matches('"').to_owned(), state);
            }
            if page["pageInfo"]["hasNextPage"] != true || threads.len() == known {
                return Ok(threads);
            }
            cursor = page["pageInfo"]["endCursor"].clone();
        }
    }
}

impl Forge for GitHub {
    fn current(&self) -> Result<Current> {
        let pull = self.pull_request()?;
        let labels = pull["labels"].as_array().into_iter().flatten();
        Ok(Current {
            head: pull["head"]["sha"].as_str().unwrap_or_default().into(),
            labels: labels.filter_map(|label| label["name"].as_str().map(Into::into)).collect(),
        })
    }

    fn comments(&self) -> Result<Vec<Comment>> {
        let mut posted: Vec<Posted> =
            self.repository.api.list(self.below("issues", &["comments"]))?;
        posted.extend(self.repository.api.list(self.below("pulls", &["comments"]))?);
        let own_login = if posted.is_empty() { "" } else { self.repository.own_login()? };
        let comment = |Posted { id, user, body, path, in_reply_to_id }| {
            let User { id: user_id, login } = user.unwrap_or_default();
            let kind = if path.is_some() { "pulls" } else { "issues" };
            Comment {
                id,
                thread: format!("{kind} {}", in_reply_to_id.unwrap_or(id)),
                is_own: login == own_login,
                author: Author { id: user_id, name: login },
                body: body.unwrap_or_default().replace("\r\n", "\n"),
                path,
            }
        };
        Ok(posted.into_iter().map(comment).collect())
    }

    fn can_write(&self, author: &Author) -> Result<bool> {
        self.repository.can_write(&author.name)
    }

    fn diffs(&self) -> Result<HashMap<String, FileDiff>> {
        let files: Vec<File> = self.repository.api.list(self.below("pulls", &["files"]))?;
        let diff = |File { filename, patch }| {
            let diff = FileDiff::parse(&filename, &patch.unwrap_or_default());
            (filename, diff)
        };
        Ok(files.into_iter().map(diff).collect())
    }

    fn say(&self, body: &str) -> Result<()> {
        let url = self.below("issues", &["comments"]);
        self.repository.api.write(Method::POST, url, Some(json!({"body": body}))).map(drop)
    }

    fn comments_at_once(&self) -> usize {
        COMMENTS_A_REVIEW
    }

    fn comment_on_lines(&self, head: &str, comments: &[&LineComment]) -> Result<()> {
        let comment = |LineComment { path, first_line, last_line, body, .. }: &LineComment| {
            let mut comment =
                json!({"path": path, "body": body, "line": last_line, "side": "RIGHT"});
            if first_line != last_line {
                (comment["start_line"], comment["start_side"]) =
                    (json!(first_line), json!("RIGHT"));
            }
            comment
        };
        // A verdict would outlive the code that it was about, and a bot may not approve.
        let review = json!({
            "commit_id": head,
            "event": "COMMENT",
            "body": format!("squad-host has {}.", count(comments.len(), "new finding")),
            "comments": comments.iter().copied().map(comment).collect::<Vec<_>>(),
        });
        self.repository
            .api
            .write(Method::POST, self.below("pulls", &["reviews"]), Some(review))
            .map(drop)
    }

    fn suggestion_tag(&self, _: u32) -> String {
        "suggestion".into()
    }

    fn edit(&self, comment: &Comment, body: &str) -> Result<()> {
        let kind = if comment.path.is_some() { "pulls" } else { "issues" };
        let url = self.repository.url(&[kind, "comments", &comment.id.to_string()]);
        self.repository.api.write(Method::PATCH, url, Some(json!({"body": body}))).map(drop)
    }

    fn set_resolved(&self, wanted: &[(&Comment, bool)]) -> Result<()> {
        let threads = self.threads()?;
        for (comment, resolved) in wanted {
            let thread = threads.get(&comment.id.to_string());
            let Some((id, _)) = thread.filter(|(_, is_resolved)| is_resolved != resolved) else {
                continue;
            };
            let verb = if *resolved { "resolve" } else { "unresolve" };
            let mutation = format!(
                "mutation($id: ID!) {{ {verb}ReviewThread(input: {{threadId: $id}}) {{ thread {{ id }} }} }}"
            );
            self.repository.query(&mutation, json!({"id": id}))?;
        }
        Ok(())
    }

    fn remove_label(&self, label: &str) -> Result<()> {
        match self.repository.api.write(
            Method::DELETE,
            self.below("issues", &["labels", label]),
            None,
        ) {
            Err(error) if Failure::of(&error) != Some(Failure::NotFound) => Err(error),
            _ => Ok(()),
        }
    }
}
