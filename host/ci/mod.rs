//! The review of a pull request in CI: what the job says of it, and what is posted on it.

mod approval;
mod github;
mod gitlab;
mod inline;
mod marker;
mod post;
#[cfg(test)]
mod properties;
mod replies;

use anyhow::{Context, Result, ensure};

pub use github::is_github_actions;
pub use post::Posted;

use crate::forge::Forge;
use crate::git::{CommitFiles, Login, Remote, Repository};
use crate::models::{Access, Chooser};
use crate::review::PullRequestOverturns;
use crate::session::{Session, given, variable};
use crate::settings::Settings;
use crate::state::Dismissals;

pub struct PullRequest {
    /// Such as `pull request 12`.
    pub name: String,
    /// Its title and description.
    pub intent: String,
    /// The tip of the branch that it goes to.
    pub base: String,
    pub head: String,
    pub branch: String,
    pub is_from_fork: bool,
    /// In a merge queue, the pull request's own head. `head` is then the commit that would be merged.
    queued_head: Option<String>,
    /// The job was started by the label that approves the budget.
    is_just_approved: bool,
    platform: &'static Platform,
    /// Where a file's page is, less `/COMMIT/PATH`.
    files_url: String,
    token: Option<JobToken>,
    /// Nothing without a token.
    forge: Option<Box<dyn Forge>>,
}

/// The token of a CI job, and the server that it is for.
pub struct JobToken {
    server: String,
    token: String,
}

impl JobToken {
    pub fn find() -> Option<Self> {
        if is_github_actions() { github::token() } else { gitlab::token() }
    }

    pub fn login(&self) -> Login<'_> {
        Login { server: &self.server, token: &self.token }
    }
}

/// What is said differently for each forge.
struct Platform {
    token_variable: &'static str,
    /// What the token needs in order to post.
    permission: &'static str,
    /// What must follow a label or a reply for it to take effect.
    then: &'static str,
}

/// What people have said on a pull request.
pub struct Heard {
    pub overturns: PullRequestOverturns,
    pub approves_budget: bool,
    pub notices: Vec<String>,
}

/// Whether this job was started for a pull request. It reads nothing but variables.
pub fn is_pull_request_job() -> bool {
    github::is_pull_request_job() || gitlab::is_pull_request_job()
}

impl PullRequest {
    /// The job's pull request, with its history fetched. Its base then steers the session.
    pub fn enter(session: &mut Session) -> Result<Option<Self>> {
        if !is_pull_request_job() {
            return Ok(None);
        }
        let repository = session.workspace.repository()?;
        let found = if gitlab::is_pull_request_job() {
            Some(gitlab::pull_request(repository)?)
        } else {
            github::pull_request(repository)?
        };
        let Some(own) = found else { return Ok(None) };
        repository.disable_hooks();
        own.remote(repository).fetch_until_they_meet(&own.base, &own.head).context(
            "cannot fetch the history of the pull request from `origin`. Give the job a token, or have it clone the whole history",
        )?;
        session.steer_from(&own.base)?;
        Ok(Some(own))
    }

    pub fn remote<'a>(&'a self, repository: &'a Repository) -> Remote<'a> {
        let login = self.token.as_ref().map(JobToken::login);
        Remote { repository, name: "origin".into(), login }
    }

    /// Its job then only judges: it posts and fixes nothing.
    pub fn is_queued(&self) -> bool {
        self.queued_head.is_some()
    }

    fn own_head(&self) -> &str {
        self.queued_head.as_ref().unwrap_or(&self.head)
    }

    /// Before anything is paid for. A fork's job may well have no token, and then does not post.
    pub fn require_token(&self) -> Result<()> {
        let Platform { token_variable, permission, .. } = self.platform;
        ensure!(
            self.forge.is_some() || self.is_from_fork || self.is_queued(),
            "`--post` needs a token in {token_variable}, with {permission}"
        );
        Ok(())
    }

    /// Takes out what would run a fork's code, or needs a key that its job lacks. Gives notices.
    pub fn confine(&self, settings: &mut Settings) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        if !self.is_from_fork {
            return Ok(notices);
        }
        if std::mem::take(&mut settings.linters).values().any(|linter| linter.enabled) {
            notices.push("linters do not run on a fork's code".into());
        }
        let lacks_key = |provider| {
            Access::to(provider, settings, &variable).is_ok_and(|it| it.missing_key().is_some())
        };
        if settings.names_models() && Chooser::new(settings)?.providers.into_iter().all(lacks_key) {
            (settings.providers, settings.model) = (Vec::new(), None);
            notices.push(
                "this is the offline review only, as the job of a fork gets no model key".into(),
            );
        }
        Ok(notices)
    }

    /// If the comments cannot be read, the findings stand and the budget holds.
    pub fn listen(&self, session: &Session, is_by_commit: bool) -> Heard {
        let committed = Dismissals::load(&CommitFiles::new(&session.workspace, &self.head));
        let overturns = PullRequestOverturns {
            replies: Dismissals::default(),
            is_from_fork: self.is_from_fork,
            is_by_commit,
            committed,
        };
        let notices = Vec::new();
        let mut heard = Heard { overturns, approves_budget: self.is_just_approved, notices };
        let Some(forge) = self.forge.as_deref() else { return heard };
        let mut read = || -> Result<()> {
            let comments = forge.comments()?;
            heard.overturns.replies = replies::overturns(forge, &comments, &mut heard.notices);
            heard.approves_budget |= approval::is_given(forge, &comments, self.own_head())?;
            Ok(())
        };
        if let Err(error) = read() {
            heard.notices.push(format!("replies and labels could not be read: {error:#}"));
        }
        heard
    }

    pub fn how_to_approve(&self) -> String {
        format!(
            "To approve that for commit {:.10}, add the label `{}`{}",
            self.own_head(),
            approval::LABEL,
            self.platform.then
        )
    }
}

fn required(name: &str) -> Result<String> {
    given(name).with_context(|| format!("this job has no {name}"))
}

/// It is about to be given to git.
fn commit_id(text: &str) -> Result<String> {
    let is_id = matches!(text.len(), 40 | 64) && text.bytes().all(|it| it.is_ascii_hexdigit());
    ensure!(is_id, "the job names `{text:.64}` as a commit of the pull request");
    Ok(text.to_lowercase())
}
