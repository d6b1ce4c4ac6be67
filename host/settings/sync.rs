//! Where a team's memory is shared.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use reqwest::Url;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const DEFAULT_BRANCH: &str = "squad-state";
const FORGES: [&str; 5] =
    ["bitbucket.org", "codeberg.org", "dev.azure.com", "github.com", "gitlab.com"];

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SyncSetting {
    /// A git URL, path or remote's name, `s3://BUCKET/FOLDER`, or the URL of a WebDAV folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// By default, inferred from `remote`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<Strategy>,
    /// For git. By default, `squad-state`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    Git,
    S3,
    Http,
}

impl SyncSetting {
    pub fn strategy_in_effect(&self) -> Strategy {
        let url = self.remote.as_deref().and_then(|remote| Url::parse(remote).ok());
        let is_repository = |url: &Url| {
            url.path().trim_end_matches('/').ends_with(".git")
                || url.host_str().is_some_and(|host| FORGES.contains(&host))
        };
        self.strategy.unwrap_or(match url {
            Some(url) if url.scheme() == "s3" => Strategy::S3,
            Some(url) if url.scheme().starts_with("http") && !is_repository(&url) => Strategy::Http,
            _ => Strategy::Git,
        })
    }

    pub fn branch(&self) -> &str {
        self.branch.as_deref().unwrap_or(DEFAULT_BRANCH)
    }

    /// No message repeats the remote.
    pub fn check(&self) -> Result<()> {
        let remote = self.remote.as_deref().unwrap_or("origin");
        let (scheme, rest) = remote.split_once("://").unwrap_or(("", remote));
        let user = rest.split('/').next().and_then(|host| host.rsplit_once('@')).map(|it| it.0);
        // Over SSH, a user's name is no secret.
        let is_ssh = scheme.is_empty() || scheme.to_lowercase().contains("ssh");
        let has_login = user.is_some_and(|user| !is_ssh || user.contains(':'))
            || !scheme.is_empty()
                && (rest.contains('?') || rest.contains('@') && Url::parse(remote).is_err());
        ensure!(
            !has_login,
            "`sync.remote` may hold a credential, and this setting is committed. Use git's credential \
             helper, the AWS variables or SQUAD_SYNC_TOKEN instead"
        );
        ensure!(
            !remote.trim().is_empty()
                && !remote.starts_with('-')
                && !remote.contains(char::is_control),
            "`sync.remote` must be a URL, a path or the name of a git remote"
        );
        let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
        ensure!(
            self.branch().starts_with(char::is_alphanumeric) && self.branch().chars().all(is_plain),
            "`sync.branch` must be the name of a branch"
        );
        Ok(())
    }
}
