//! Which repository on which GitHub gets the issues, and the token that is meant for that host.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::Url;

use crate::forge::Issues;
use crate::git::{Remote, Repository};
use crate::process;
use crate::session::{Session, given};

const GITHUB: &str = "github.com";
const TOKENS: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE_TOKENS: [&str; 2] = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const GH_TIME: Duration = Duration::from_secs(10);
const GH_BYTES: usize = 1 << 20;

#[derive(Debug, PartialEq)]
pub(super) struct Destination {
    /// With its port, if it has one.
    host: String,
    api_url: String,
    /// `OWNER/NAME`.
    pub repository: String,
    /// The variables whose token is meant for that host.
    token_variables: Vec<&'static str>,
}

impl Destination {
    pub fn find(session: &Session) -> Result<Self> {
        let remote = session.workspace.repository().ok().and_then(remote_url);
        Self::choose(remote.as_deref(), &given).context(
            "no git remote names a repository on GitHub. Add `origin`, or set GITHUB_REPOSITORY to OWNER/NAME",
        )
    }

    fn choose(remote: Option<&str>, given: &dyn Fn(&str) -> Option<String>) -> Option<Self> {
        let server = given("GITHUB_SERVER_URL").unwrap_or(format!("https://{GITHUB}"));
        let server = web_address(&server)?;
        let named = given("GITHUB_REPOSITORY");
        // A job may have checked out another repository than its own.
        let remote = remote.and_then(web_address).and_then(|url| Some((name_in(&url)?, url)));
        let remote = remote.filter(|(_, url)| named.is_none() || host_of(url) == host_of(&server));
        let (repository, url) = remote.or(named.map(|name| (name, server.clone())))?;

        let host = host_of(&url);
        let is_server = host == host_of(&server);
        let is_named = given("GH_HOST").is_some_and(|named| named.eq_ignore_ascii_case(&host));
        let is_cloud = host == GITHUB || host.ends_with(".ghe.com");
        let mut token_variables = Vec::new();
        if !is_cloud && (is_server || is_named) {
            token_variables.extend(ENTERPRISE_TOKENS);
        }
        if is_server || is_cloud && is_named {
            token_variables.extend(TOKENS);
        }
        // A token crosses no network in the clear, whatever the remote does.
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let scheme = if is_local { url.scheme() } else { "https" };
        let api_url = match given("GITHUB_API_URL") {
            Some(api_url) if is_server => api_url,
            _ if is_cloud => format!("https://api.{host}"),
            _ => format!("{scheme}://{host}/api/v3"),
        };
        Some(Self { host, api_url, repository, token_variables })
    }

    pub fn connect(&self) -> Result<Issues> {
        let host = &self.host;
        let token = self.token_variables.iter().find_map(|name| given(name));
        let token = token.or_else(|| token_of_gh(host)).with_context(|| {
            let variable = match self.token_variables.first() {
                Some(name) => name.to_string(),
                None if host.ends_with(".ghe.com") => format!("GH_HOST={host} and {}", TOKENS[0]),
                None => format!("GH_HOST={host} and {}", ENTERPRISE_TOKENS[0]),
            };
            format!("there is no GitHub token for {host}. Set {variable}, or run `gh auth login --hostname {host}`")
        })?;
        Issues::new(&self.api_url, &token, &self.repository)
    }
}

/// `origin` comes first, since the numbers in the files must mean the same on every branch.
fn remote_url(repository: &Repository) -> Option<String> {
    let name = match repository.has_remote("origin") {
        true => "origin".into(),
        false => Remote::of_current_branch(repository).ok()?.0.name,
    };
    Some(repository.url_of(&name))
}

/// The page of a remote that is reached over HTTP or SSH.
fn web_address(remote: &str) -> Option<Url> {
    let url = match remote.split_once(':')? {
        (_, rest) if rest.starts_with("//") => Url::parse(remote).ok()?,
        (host, _) if host.contains(['/', '\\']) || host.len() < 2 => return None,
        (host, path) => Url::parse(&format!("ssh://{host}/{path}")).ok()?,
    };
    if matches!(url.scheme(), "http" | "https") {
        return Some(url);
    }
    Url::parse(&format!("https://{}{}", url.host_str()?, url.path())).ok()
}

fn host_of(url: &Url) -> String {
    match (url.host_str().unwrap_or_default(), url.port()) {
        ("ssh.github.com" | "www.github.com", _) => GITHUB.into(),
        (host, Some(port)) => format!("{host}:{port}"),
        (host, None) => host.into(),
    }
}

fn name_in(url: &Url) -> Option<String> {
    let path = url.path().trim_matches('/');
    let name = path.trim_suffix(".git");
    (name.matches('/').count() == 1).then(|| name.to_owned())
}

fn token_of_gh(host: &str) -> Option<String> {
    let mut command = tokio::process::Command::new("gh");
    command.args(["auth", "token", "--hostname", host]);
    // It would print these for any host that it is asked about.
    for name in TOKENS.into_iter().chain(ENTERPRISE_TOKENS) {
        command.env_remove(name);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
    let run = async { tokio::time::timeout(GH_TIME, process::run(command, "", GH_BYTES)).await };
    let output = runtime.block_on(run).ok()?.ok().filter(|it| it.exit_code == Some(0))?;
    Some(output.stdout.trim().to_owned()).filter(|token| !token.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The API, the repository, and the first variable whose token may go there.
    fn chosen(remote: &str, variables: &[(&str, &str)]) -> String {
        let given = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
        Destination::choose(Some(remote), &given).map_or("none".into(), |it| {
            format!(
                "{} {} {}",
                it.api_url,
                it.repository,
                it.token_variables.first().unwrap_or(&"-")
            )
        })
    }

    #[test]
    fn every_spelling_of_a_remote_names_the_same_repository() {
        for remote in [
            "https://github.com/a/b",
            "https://me:secret@GitHub.com/a/b.git/",
            "git@github.com:a/b.git",
            "ssh://git@ssh.github.com:443/a/b.git",
        ] {
            assert_eq!(chosen(remote, &[]), "https://api.github.com a/b GH_TOKEN", "{remote}");
        }
        for remote in ["../a/b", "file:///a/b", "C:\\a\\b", "https://x.test/group/a/b"] {
            assert_eq!(chosen(remote, &[]), "none", "{remote}");
        }
    }

    #[test]
    fn a_variable_serves_only_the_host_that_it_is_meant_for() {
        let (own, api) = ("http://git.test/a/b", "https://git.test/api/v3 a/b");
        assert_eq!(chosen(own, &[("GITHUB_API_URL", "https://x.test")]), format!("{api} -"));
        assert_eq!(chosen(own, &[("GH_HOST", "git.test")]), format!("{api} GH_ENTERPRISE_TOKEN"));
        assert_eq!(chosen("git@c.ghe.com:a/b", &[]), "https://api.c.ghe.com a/b -");
        let server = ("GITHUB_SERVER_URL", "https://git.test");
        assert_eq!(chosen("git@github.com:a/b", &[server]), "https://api.github.com a/b -");
        let job = [server, ("GITHUB_REPOSITORY", "a/b")];
        assert_eq!(chosen("git@x.test:c/d", &job), format!("{api} GH_ENTERPRISE_TOKEN"));
    }
}
