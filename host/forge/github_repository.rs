//! A repository on GitHub, as its pull requests and its issues both need it.

use std::sync::OnceLock;

use anyhow::{Result, bail};
use reqwest::{Method, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Failure;
use super::api::{Api, parse_url};

pub(super) const ACTIONS_BOT: &str = "github-actions";

pub(super) struct GitHubRepository {
    pub api: Api,
    pub owner: String,
    pub name: String,
    graphql: Url,
    own_login: OnceLock<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct User {
    pub id: u64,
    pub login: String,
}

impl GitHubRepository {
    /// `repository` is `OWNER/NAME`.
    pub fn new(
        api_url: &str,
        graphql_url: Option<&str>,
        token: &str,
        repository: &str,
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
            own_login: OnceLock::new(),
        })
    }

    pub fn url(&self, path: &[&str]) -> Url {
        self.api.url(&[&["repos", &self.owner, &self.name], path].concat())
    }

    pub fn own_login(&self) -> Result<&str> {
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

    pub fn query(&self, query: &str, variables: Value) -> Result<Value> {
        let body = json!({"query": query, "variables": variables});
        let mut answer = self.api.write(Method::POST, self.graphql.clone(), Some(body))?;
        match answer["errors"][0]["message"].as_str() {
            Some(message) => bail!("GitHub says: {message}"),
            None => Ok(answer.get_mut("data").map(Value::take).unwrap_or_default()),
        }
    }

    pub fn can_write(&self, login: &str) -> Result<bool> {
        match self.api.get::<Value>(self.url(&["collaborators", login, "permission"])) {
            Ok(access) => Ok(matches!(access["permission"].as_str(), Some("admin" | "write"))),
            Err(error) if Failure::of(&error) == Some(Failure::NotFound) => Ok(false),
            Err(error) => Err(error),
        }
    }
}
