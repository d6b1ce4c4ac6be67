//! Fetches what a shallow clone lacks, and pushes.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use base64::Engine;

use super::repository::{Repository, run};
use super::revisions::short;
use crate::change::decode;

/// Each fetch asks for that many more commits. The last is git's own number for all of them.
const DEEPENINGS: [u32; 5] = [32, 128, 1024, 8192, i32::MAX as u32];

pub struct Remote<'a> {
    pub repository: &'a Repository,
    pub name: String,
    pub login: Option<Login<'a>>,
}

/// A token that git sends to one server. It is in no file and on no command line.
#[derive(Clone, Copy)]
pub struct Login<'a> {
    pub server: &'a str,
    pub token: &'a str,
}

impl Repository {
    pub fn has_remote(&self, name: &str) -> bool {
        self.remote_url(name).is_some()
    }

    /// What a remote's name, a URL or a path from the root means anywhere.
    pub fn url_of(&self, remote: &str) -> String {
        let url = self.remote_url(remote).unwrap_or(remote.to_owned());
        let path = Some(self.root.join(&url)).filter(|path| path.is_dir());
        path.map_or(url, |path| path.to_string_lossy().into_owned())
    }

    fn remote_url(&self, name: &str) -> Option<String> {
        self.ask(&["remote", "get-url", "--", name]).ok()?
    }
}

impl<'a> Remote<'a> {
    /// Where `git push` would send the branch that is checked out, and that branch.
    pub fn of_current_branch(repository: &'a Repository) -> Result<(Self, String)> {
        let branch = repository.current_branch()?.context("HEAD is on no branch")?;
        let keys = [
            format!("branch.{branch}.pushRemote"),
            "remote.pushDefault".into(),
            format!("branch.{branch}.remote"),
        ];
        let configured = |key: &String| repository.ask(&["config", "--get", key]).ok()?;
        let name = keys.iter().filter_map(configured).find(|name| name != ".");
        let name = name.unwrap_or("origin".into());
        repository.run(&["remote", "get-url", "--", &name])?;
        Ok((Self { repository, name, login: None }, branch))
    }

    /// Brings both commits, and as much of their history as fixes their merge base.
    pub fn fetch_until_they_meet(&self, base: &str, head: &str) -> Result<()> {
        for commit in [base, head] {
            if self.repository.object_id(commit)?.is_none() {
                self.fetch_tip(commit)?;
            }
        }
        for more in DEEPENINGS {
            if self.have_met(base, head)? {
                return Ok(());
            }
            let deepen = if more == i32::MAX as u32 { "--depth" } else { "--deepen" };
            self.fetch(&[&format!("{deepen}={more}")], &[base, head])?;
        }
        ensure!(
            self.have_met(base, head)?,
            "`{}` does not have the history of {} and {}",
            self.name,
            short(base),
            short(head)
        );
        Ok(())
    }

    /// Nothing if it has no such branch.
    pub fn tip_of(&self, branch: &str) -> Result<Option<String>> {
        let name = format!("refs/heads/{branch}");
        let listed = run(self.command().args(["ls-remote", "--", &self.name, &name]))?;
        let tip = |line: &str| Some(line.strip_suffix(&format!("\t{name}"))?.to_owned());
        Ok(decode(&listed).lines().find_map(tip))
    }

    /// Gives the commit that `name` denotes there.
    pub fn fetch_tip(&self, name: &str) -> Result<String> {
        self.fetch(if self.repository.is_shallow { &["--depth=1"] } else { &[] }, &[name])?;
        let tip = self.repository.ask(&["rev-parse", "--verify", "FETCH_HEAD"])?;
        tip.with_context(|| format!("git fetched nothing for {name}"))
    }

    /// Git refuses this unless it only adds to the branch.
    pub fn push(&self, commit: &str, branch: &str) -> Result<()> {
        let refspec = format!("{commit}:refs/heads/{branch}");
        let options = ["push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", "--"];
        let mut command = self.command();
        // Here git is also the server, which must not be killed while it holds the branch's lock.
        if Path::new(&self.name).is_dir() {
            crate::platform::lead_own_group(&mut command);
        }
        run(command.args(options).args([&self.name, &refspec])).map(drop)
    }

    /// A merge base can be found too early: a better one may lie behind a cut-off commit that only
    /// one side holds.
    fn have_met(&self, base: &str, head: &str) -> Result<bool> {
        let cut = std::fs::read_to_string(self.repository.common_dir.join("shallow"));
        let Ok(cut) = cut else { return Ok(true) };
        let cut: HashSet<&str> = cut.lines().collect();
        let apart = self.repository.run(&["rev-list", &format!("{base}...{head}"), "--"])?;
        Ok(!decode(&apart).lines().any(|commit| cut.contains(commit)))
    }

    fn fetch(&self, options: &[&str], names: &[&str]) -> Result<()> {
        let mut command = self.command();
        command.args(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"]).args(options);
        run(command.args(["--", &self.name]).args(names)).map(drop)
    }

    fn command(&self) -> Command {
        let mut command =
            self.repository.acting(&["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60"]);
        let Some(Login { server, token }) = self.login else { return command };
        let secret = base64::prelude::BASE64_STANDARD.encode(format!("x-access-token:{token}"));
        // The empty value drops a header that the checkout stored, since two are refused.
        let key = format!("http.{}/.extraHeader", server.trim_end_matches('/'));
        let values = [String::new(), format!("Authorization: Basic {secret}")];
        add_settings(&mut command, values.map(|value| (key.clone(), value)));
        command
    }
}

/// For every git that the command starts, after those that our own environment gives.
pub(super) fn add_settings(
    command: &mut Command,
    settings: impl IntoIterator<Item = (String, String)>,
) {
    let given = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
    command.envs(setting_variables(settings, given.unwrap_or(0)));
}

/// The variables that give git these settings, after `given` others.
pub(super) fn setting_variables(
    settings: impl IntoIterator<Item = (String, String)>,
    given: usize,
) -> impl Iterator<Item = (String, String)> {
    settings.into_iter().zip(given..).flat_map(|((key, value), index)| {
        [
            (format!("GIT_CONFIG_KEY_{index}"), key),
            (format!("GIT_CONFIG_VALUE_{index}"), value),
            ("GIT_CONFIG_COUNT".into(), (index + 1).to_string()),
        ]
    })
}
