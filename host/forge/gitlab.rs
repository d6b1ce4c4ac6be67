//! A merge request on GitLab.

use std::collections::HashMap;

use anyhow::{Result, bail};
use reqwest::{Method, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Api;
use super::{Author, Comment, Current, Failure, FileDiff, Forge, LineComment};

/// The least role that can push.
const DEVELOPER: u64 = 30;

pub struct GitLab {
    api: Api,
    project: String,
    number: String,
}

#[derive(Deserialize)]
struct MergeRequest {
    sha: String,
    labels: Vec<String>,
}

#[derive(Deserialize)]
struct Discussion {
    id: String,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Note {
    id: u64,
    author: User,
    body: String,
    #[serde(default)]
    system: bool,
    #[serde(default)]
    position: Value,
}

#[derive(Deserialize)]
struct User {
    id: u64,
    username: String,
}

#[derive(Deserialize)]
struct Diff {
    old_path: String,
    new_path: String,
    diff: Option<String>,
}

#[derive(Deserialize)]
struct Version {
    base_commit_sha: String,
    start_commit_sha: String,
    head_commit_sha: String,
}

impl GitLab {
    pub fn new(api_url: &str, token: &str, project: &str, number: u64) -> Result<Self> {
        let api = Api::new(api_url, &[("private-token", token)])?;
        Ok(Self { api, project: project.into(), number: number.to_string() })
    }

    pub fn description(&self) -> Result<String> {
        let request: Value = self.api.get(self.url(&[]))?;
        Ok(request["description"].as_str().unwrap_or_default().into())
    }

    fn url(&self, path: &[&str]) -> Url {
        self.api.url(&[&["projects", &self.project, "merge_requests", &self.number], path].concat())
    }

    fn write(&self, method: Method, path: &[&str], body: Value) -> Result<()> {
        self.api.write(method, self.url(path), Some(body)).map(drop)
    }
}

impl Forge for GitLab {
    fn current(&self) -> Result<Current> {
        let MergeRequest { sha, labels } = self.api.get(self.url(&[]))?;
        Ok(Current { head: sha, labels })
    }

    fn comments(&self) -> Result<Vec<Comment>> {
        let own: User = self.api.get(self.api.url(&["user"]))?;
        let mut comments = Vec::new();
        for Discussion { id: thread, notes } in self.api.list(self.url(&["discussions"]))? {
            comments.extend(notes.into_iter().filter(|note| !note.system).map(|note| Comment {
                id: note.id,
                thread: thread.clone(),
                is_own: note.author.id == own.id,
                author: Author { id: note.author.id, name: note.author.username },
                body: note.body.replace("\r\n", "\n"),
                path: note.position["new_path"].as_str().map(Into::into),
            }));
        }
        Ok(comments)
    }

    fn can_write(&self, author: &Author) -> Result<bool> {
        let member = ["projects", &self.project, "members", "all", &author.id.to_string()];
        match self.api.get::<Value>(self.api.url(&member)) {
            Ok(member) => Ok(member["access_level"].as_u64() >= Some(DEVELOPER)),
            Err(error) if Failure::of(&error) == Some(Failure::NotFound) => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn diffs(&self) -> Result<HashMap<String, FileDiff>> {
        let diffs: Vec<Diff> = self.api.list(self.url(&["diffs"]))?;
        let diff = |Diff { old_path, new_path, diff }| {
            (new_path, FileDiff::parse(&old_path, &diff.unwrap_or_default()))
        };
        Ok(diffs.into_iter().map(diff).collect())
    }

    fn say(&self, body: &str) -> Result<()> {
        self.write(Method::POST, &["notes"], json!({"body": body}))
    }

    fn comments_at_once(&self) -> usize {
        1
    }

    fn comment_on_lines(&self, head: &str, comments: &[&LineComment]) -> Result<()> {
        let versions: Vec<Version> = self.api.get(self.url(&["versions"]))?;
        let Some(version) = versions.iter().find(|version| version.head_commit_sha == head) else {
            bail!("GitLab has no diff for {head:.10} yet");
        };
        comments.iter().try_for_each(|LineComment { path, diff, first_line, body, .. }| {
            let mut position = json!({
                "position_type": "text",
                "base_sha": version.base_commit_sha,
                "start_sha": version.start_commit_sha,
                "head_sha": head,
                "old_path": diff.old_path,
                "new_path": path,
                "new_line": first_line,
            });
            if let Some(old_line) = diff.old_line(*first_line) {
                position["old_line"] = old_line.into();
            }
            self.write(Method::POST, &["discussions"], json!({"body": body, "position": position}))
        })
    }

    fn suggestion_tag(&self, lines: u32) -> String {
        format!("suggestion:-0+{}", lines - 1)
    }

    fn edit(&self, comment: &Comment, body: &str) -> Result<()> {
        let path = ["discussions", &comment.thread, "notes", &comment.id.to_string()];
        let path = if comment.path.is_some() { &path[..] } else { &path[2..] };
        self.write(Method::PUT, path, json!({"body": body}))
    }

    fn set_resolved(&self, threads: &[(&Comment, bool)]) -> Result<()> {
        threads.iter().try_for_each(|(comment, resolved)| {
            self.write(
                Method::PUT,
                &["discussions", &comment.thread],
                json!({"resolved": resolved}),
            )
        })
    }

    fn remove_label(&self, label: &str) -> Result<()> {
        self.write(Method::PUT, &[], json!({"remove_labels": label}))
    }
}
