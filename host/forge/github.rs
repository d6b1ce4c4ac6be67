//! A pull request on GitHub, Enterprise Server included.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use reqwest::{Method, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{Api, parse_url};
use super::{Author, Comment, Current, Failure, FileDiff, Forge, LineComment};
use crate::wording::count;

const ACTIONS_BOT: &str = "github-actions";
const COMMENTS_A_REVIEW: usize = 50;
const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $cursor) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } } } } } }";

pub struct GitHub {
    api: Api,
    graphql: Url,
    owner: String,
    name: String,
    number: u64,
    own_login: OnceLock<String>,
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

#[derive(Default, Deserialize)]
#[serde(default)]
struct User {
    id: u64,
    login: String,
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
        let Some((owner, name)) = repository.split_once('/') else {
            bail!("`{repository}` is not a repository's OWNER/NAME");
        };
        let headers = [
            ("authorization", &*format!("Bearer {token}")),
            ("accept", "application/vnd.github+json"),
            ("x-github-api-version", "2022-11-28"),
        ];
        let beside = format!("{}/graphql", api_url.trim_end_matches('/').trim_end_matches("/v3"));
        Ok(Self {
            api: Api::new(api_url, &headers)?,
            graphql: parse_url(graphql_url.unwrap_or(&beside))?,
            owner: owner.into(),
            name: name.into(),
            number,
            own_login: OnceLock::new(),
        })
    }

    /// In the shape of an event's `pull_request`.
    pub fn pull_request(&self) -> Result<Value> {
        self.api.get(self.below("pulls", &[]))
    }

    fn url(&self, path: &[&str]) -> Url {
        self.api.url(&[&["repos", &self.owner, &self.name], path].concat())
    }

    /// `kind` is `pulls` or `issues`.
    fn below(&self, kind: &str, path: &[&str]) -> Url {
        self.url(&[&[kind, &self.number.to_string()], path].concat())
    }

    fn own_login(&self) -> Result<&str> {
        if let Some(known) = self.own_login.get() {
            return Ok(known);
        }
        let login = match self.api.get::<User>(self.api.url(&["user"])) {
            Ok(user) => user.login,
            // The token of an app, Actions among them, belongs to no user.
            Err(error) if Failure::of(&error) == Some(Failure::Forbidden) => {
                let viewer =
                    self.query("query { viewer { login } }", json!({})).unwrap_or_default();
                let app = viewer["viewer"]["login"].as_str().unwrap_or(ACTIONS_BOT);
                format!("{}[bot]", app.trim_end_matches("[bot]"))
            }
            Err(error) => return Err(error),
        };
        Ok(self.own_login.get_or_init(|| login))
    }

    fn query(&self, query: &str, variables: Value) -> Result<Value> {
        let body = json!({"query": query, "variables": variables});
        let mut answer = self.api.write(Method::POST, self.graphql.clone(), Some(body))?;
        match answer["errors"][0]["message"].as_str() {
            Some(message) => bail!("GitHub says: {message}"),
            None => Ok(answer.get_mut("data").map(Value::take).unwrap_or_default()),
        }
    }

    /// By the id of its first comment, each thread's id and whether it is resolved.
    fn threads(&self) -> Result<HashMap<String, (Value, bool)>> {
        let (mut threads, mut cursor) = (HashMap::new(), Value::Null);
        loop {
            let Self { owner, name, number, .. } = self;
            let variables =
                json!({"owner": owner, "name": name, "number": number, "cursor": cursor});
            let answer = self.query(THREADS, variables)?;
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
        let mut posted: Vec<Posted> = self.api.list(self.below("issues", &["comments"]))?;
        posted.extend(self.api.list(self.below("pulls", &["comments"]))?);
        let own_login = if posted.is_empty() { "" } else { self.own_login()? };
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
        match self.api.get::<Value>(self.url(&["collaborators", &author.name, "permission"])) {
            Ok(access) => Ok(matches!(access["permission"].as_str(), Some("admin" | "write"))),
            Err(error) if Failure::of(&error) == Some(Failure::NotFound) => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn diffs(&self) -> Result<HashMap<String, FileDiff>> {
        let files: Vec<File> = self.api.list(self.below("pulls", &["files"]))?;
        let diff = |File { filename, patch }| {
            let diff = FileDiff::parse(&filename, &patch.unwrap_or_default());
            (filename, diff)
        };
        Ok(files.into_iter().map(diff).collect())
    }

    fn say(&self, body: &str) -> Result<()> {
        let url = self.below("issues", &["comments"]);
        self.api.write(Method::POST, url, Some(json!({"body": body}))).map(drop)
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
        self.api.write(Method::POST, self.below("pulls", &["reviews"]), Some(review)).map(drop)
    }

    fn suggestion_tag(&self, _: u32) -> String {
        "suggestion".into()
    }

    fn edit(&self, comment: &Comment, body: &str) -> Result<()> {
        let kind = if comment.path.is_some() { "pulls" } else { "issues" };
        let url = self.url(&[kind, "comments", &comment.id.to_string()]);
        self.api.write(Method::PATCH, url, Some(json!({"body": body}))).map(drop)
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
            self.query(&mutation, json!({"id": id}))?;
        }
        Ok(())
    }

    fn remove_label(&self, label: &str) -> Result<()> {
        match self.api.write(Method::DELETE, self.below("issues", &["labels", label]), None) {
            Err(error) if Failure::of(&error) != Some(Failure::NotFound) => Err(error),
            _ => Ok(()),
        }
    }
}
