//! The issues of a repository on GitHub.

use anyhow::{Context, Result};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Failure;
use super::github_repository::{ACTIONS_BOT, GitHubRepository, User};

pub struct Issues(GitHubRepository);

#[derive(Clone, Deserialize)]
pub struct Issue {
    pub number: u32,
    pub title: String,
    pub body: Option<String>,
    pub state_reason: Option<String>,
    state: String,
    #[serde(default)]
    labels: Vec<Value>,
    /// Null for an account that was deleted.
    user: Option<User>,
    pull_request: Option<Value>,
}

impl Issue {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().filter_map(|label| label["name"].as_str().or(label.as_str()))
    }

    pub fn author(&self) -> &str {
        self.user.as_ref().map_or("", |user| &user.login)
    }
}

impl Issues {
    /// `repository` is `OWNER/NAME`.
    pub fn new(api_url: &str, token: &str, repository: &str) -> Result<Self> {
        GitHubRepository::new(api_url, None, token, repository).map(Self)
    }

    /// For work that nobody should have to wait for.
    pub fn give_up_quickly(&mut self) {
        self.0.api.is_hasty = true;
    }

    pub fn labelled(&self, label: &str) -> Result<Vec<Issue>> {
        self.list(("labels", label))
    }

    /// Those that the token's owner opened.
    pub fn own(&self) -> Result<Vec<Issue>> {
        self.list(("creator", self.0.own_login()?))
    }

    /// Open and closed, without pull requests.
    fn list(&self, filter: (&str, &str)) -> Result<Vec<Issue>> {
        let mut url = self.0.url(&["issues"]);
        url.query_pairs_mut().extend_pairs([("state", "all"), filter]);
        let all: Vec<Issue> = self.0.api.list(url)?;
        Ok(all.into_iter().filter(|issue| issue.pull_request.is_none()).collect())
    }

    /// Nothing for a pull request, or an issue that was deleted or moved.
    pub fn get(&self, number: u32) -> Result<Option<Issue>> {
        match self.0.api.get::<Issue>(self.0.url(&["issues", &number.to_string()])) {
            Ok(issue) => Ok(Some(issue).filter(|issue| issue.pull_request.is_none())),
            Err(error) => match Failure::of(&error) {
                Some(Failure::NotFound | Failure::Refused) => Ok(None),
                _ => Err(error),
            },
        }
    }

    /// Whether it is the token's owner, the repository's own workflows, or someone who can write.
    pub fn is_teammate(&self, login: &str) -> Result<bool> {
        if login.strip_suffix("[bot]") == Some(ACTIONS_BOT) || login == self.0.own_login()? {
            return Ok(true);
        }
        match login {
            "" => Ok(false),
            // Only those who can write may ask.
            _ => self.0.can_write(login).or_else(|error| match Failure::of(&error) {
                Some(Failure::Forbidden) => Ok(false),
                _ => Err(error),
            }),
        }
    }

    /// GitHub makes the labels that are new.
    pub fn create(&self, title: &str, body: &str, labels: &[String]) -> Result<Issue> {
        let fields = json!({"title": title, "body": body, "labels": labels});
        let answer = self.0.api.write(Method::POST, self.0.url(&["issues"]), Some(fields))?;
        serde_json::from_value(answer).context("the answer to a new issue is not what was expected")
    }

    pub fn edit(&self, issue: &Issue, fields: Value) -> Result<()> {
        let url = self.0.url(&["issues", &issue.number.to_string()]);
        self.0.api.write(Method::PATCH, url, Some(fields)).map(drop)
    }

    pub fn close(&self, issue: &Issue, reason: &str) -> Result<()> {
        // A reason counts only when the state changes.
        if !issue.is_open() {
            self.edit(issue, json!({"state": "open"}))?;
        }
        self.edit(issue, json!({"state": "closed", "state_reason": reason}))
    }
}
