//! A GitHub or a GitLab on loopback, with one pull request over a real bare repository. It holds
//! each request to that service's rules.

mod call;
mod diff;
mod faults;
mod forge;
mod github;
mod gitlab;
mod repository;
mod server;
mod smart_http;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

use fake_http::Listener;
pub use faults::Fault;
pub use forge::{Comment, Issue};
use forge::{Forge, Place, Pull, Role};
use repository::Repository;

pub const REPOSITORY: &str = "acme/shop";
/// The pull request's number, or the merge request's IID.
pub const NUMBER: u64 = 7;
/// Who opens the pull request. They can write unless it is from a fork.
pub const AUTHOR: &str = "author";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    GitHub,
    GitHubEnterprise,
    GitLab,
}

/// What starts a job. It changes nothing on the forge: add the label or the comment first.
#[derive(Clone, Copy, Debug)]
pub enum Trigger<'a> {
    Push,
    Labeled(&'a str),
    /// The latest inline comment.
    Reply,
    /// The latest comment in the conversation.
    Comment,
    /// It enters GitHub's merge queue.
    Queued,
}

/// It stops when dropped, and then panics if a request broke a rule that no correct client breaks.
pub struct FakeForge {
    listener: Listener,
    forge: Arc<Mutex<Forge>>,
}

impl FakeForge {
    pub fn start(kind: Kind, bare_repo: &Path) -> Self {
        let listener = Listener::on_loopback();
        let url = format!("http://{}", listener.address);
        let forge = Arc::new(Mutex::new(Forge::new(kind, url, Repository::at(bare_repo))));
        let served = Arc::clone(&forge);
        listener.serve(move |request, _| server::respond(&mut lock(&served), request));
        Self { listener, forge }
    }

    fn forge(&self) -> MutexGuard<'_, Forge> {
        lock(&self.forge)
    }

    pub fn url(&self) -> String {
        self.forge().url.clone()
    }

    pub fn api_url(&self) -> String {
        self.forge().api_url()
    }

    pub fn git_url(&self) -> String {
        self.forge().git_url()
    }

    /// What a job gets, unless it runs for a fork.
    pub fn token(&self) -> String {
        self.forge().token()
    }

    /// A fork's branch is in the same repository, but hidden from clients.
    pub fn open(
        &self,
        base_branch: &str,
        head_branch: &str,
        title: &str,
        description: &str,
        is_fork: bool,
    ) {
        let [base_branch, head_branch, title, description] =
            [base_branch, head_branch, title, description].map(str::to_owned);
        let mut forge = self.forge();
        forge.set_role(AUTHOR, if is_fork { Role::Stranger } else { Role::Writer });
        forge.pull = Some(Pull { base_branch, head_branch, title, description, is_fork });
        forge.notice_pushes();
    }

    /// The environment of a CI job for the current head. On GitLab every trigger gives a pipeline.
    pub fn job(&self, trigger: Trigger, scratch_folder: &Path) -> Vec<(String, String)> {
        let mut forge = self.forge();
        forge.notice_pushes();
        let mut labels = forge.labels.clone();
        if let Trigger::Labeled(name) = trigger {
            forge::add_once(&mut labels, name);
        }
        let variables = match forge.kind {
            Kind::GitLab => gitlab::job::variables(&forge, &labels),
            _ => github::job::variables(&forge, trigger, &labels, scratch_folder),
        };
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// A shallow, detached clone, as the runner makes it.
    pub fn checkout(&self, folder: &Path) {
        let mut forge = self.forge();
        forge.notice_pushes();
        let (commit, origin) = match forge.kind {
            Kind::GitLab => (forge.version().head.clone(), gitlab::job::clone_url(&forge)),
            _ => (github::job::test_merge(&forge), forge.git_url()),
        };
        forge.repository.check_out(&commit, &origin, folder);
    }

    /// Makes a member. Anyone else who speaks is a stranger.
    pub fn add_user(&self, login: &str, can_write: bool) {
        self.forge().set_role(login, if can_write { Role::Writer } else { Role::Reader });
    }

    /// From now on the token is this user's. A new user can write.
    pub fn use_personal_token(&self, login: &str) {
        let mut forge = self.forge();
        if forge.user(login).is_none() {
            forge.set_role(login, Role::Writer);
        }
        forge.token_owner = login.to_owned();
    }

    pub fn say(&self, login: &str, body: &str) -> u64 {
        self.forge().post(login, body, Place::Conversation).comment.id
    }

    /// GitHub's conversation has no threads, so a reply there is one more comment.
    pub fn reply(&self, login: &str, comment_id: u64, body: &str) -> u64 {
        self.forge().reply(login, comment_id, body)
    }

    pub fn comment_on_line(&self, login: &str, path: &str, line: u64, body: &str) -> u64 {
        let mut forge = self.forge();
        forge.notice_pushes();
        let anchor = forge.anchor_at(path, line).expect("the line is in the diff");
        forge.post(login, body, Place::Line(Box::new(anchor))).comment.id
    }

    pub fn add_label(&self, name: &str) {
        forge::add_once(&mut self.forge().labels, name);
    }

    pub fn labels(&self) -> Vec<String> {
        self.forge().labels.clone()
    }

    pub fn conversation(&self) -> Vec<Comment> {
        self.comments(|place| matches!(place, Place::Conversation | Place::Thread))
    }

    /// With replies, and with lines as they were when posted.
    pub fn inline(&self) -> Vec<Comment> {
        self.comments(|place| matches!(place, Place::Line(_)))
    }

    /// The bodies of GitHub's reviews.
    pub fn reviews(&self) -> Vec<Comment> {
        self.comments(|place| matches!(place, Place::Review))
    }

    fn comments(&self, is_wanted: fn(&Place) -> bool) -> Vec<Comment> {
        let forge = self.forge();
        let wanted = forge.notes.iter().filter(|note| is_wanted(&note.place));
        wanted.map(|note| note.comment.clone()).collect()
    }

    /// As a person would in a browser, where a template can add labels for anyone.
    pub fn open_issue(&self, login: &str, body: &str, labels: &[&str]) -> u64 {
        let mut forge = self.forge();
        if forge.user(login).is_none() {
            forge.set_role(login, Role::Stranger);
        }
        let (number, author) = (forge.next_issue_number(), login.to_owned());
        let (title, body) = (format!("From {login}"), body.to_owned());
        let labels = labels.iter().map(|&label| label.to_owned()).collect();
        forge.issues.push(Issue {
            number,
            author,
            title,
            body,
            labels,
            is_open: true,
            ..Issue::default()
        });
        number
    }

    pub fn issues(&self) -> Vec<Issue> {
        self.forge().issues.clone()
    }

    /// `METHOD path` of each accepted write since the last call, without the API's prefix.
    pub fn take_writes(&self) -> Vec<String> {
        mem::take(&mut self.forge().writes)
    }

    pub fn set_page_size(&self, size: usize) {
        self.forge().page_size = size;
    }

    /// Each fault strikes one API request, in the order given.
    pub fn fail_next(&self, method: &str, path_suffix: &str, fault: Fault) {
        self.forge().faults.push((method.to_owned(), path_suffix.to_owned(), fault));
    }

    /// The rules broken so far, which then no longer cause a panic.
    pub fn take_problems(&self) -> Vec<String> {
        mem::take(&mut self.forge().problems)
    }
}

fn lock(forge: &Mutex<Forge>) -> MutexGuard<'_, Forge> {
    forge.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for FakeForge {
    fn drop(&mut self) {
        self.listener.stop();
        let problems = self.take_problems().join("\n");
        assert!(problems.is_empty() || thread::panicking(), "the fake forge objects:\n{problems}");
    }
}
