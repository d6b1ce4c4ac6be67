//! What either forge knows: its people, its pull request, and what was said there.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::repository::Repository;
use crate::{Fault, Kind, NUMBER, REPOSITORY};

/// A fork's token on GitHub, and the job token on GitLab.
pub const READ_ONLY_TOKEN: &str = "fake-read-only-token";
const TOKEN_PREFIX: &str = "fake-token-";
/// Real ids do not fit in 32 bits.
pub const FIRST_ID: u64 = 5_000_000_000;

pub struct Forge {
    pub kind: Kind,
    pub url: String,
    pub repository: Repository,
    pub pull: Option<Pull>,
    /// Oldest first.
    pub versions: Vec<Version>,
    pub labels: Vec<String>,
    pub notes: Vec<Note>,
    pub issues: Vec<Issue>,
    pub repository_labels: Vec<String>,
    pub users: Vec<User>,
    pub token_owner: String,
    pub page_size: usize,
    pub faults: Vec<(String, String, Fault)>,
    pub limited_until: SystemTime,
    pub writes: Vec<String>,
    pub problems: Vec<String>,
}

pub struct Pull {
    pub base_branch: String,
    pub head_branch: String,
    pub title: String,
    pub description: String,
    pub is_fork: bool,
}

#[derive(Clone, PartialEq)]
pub struct Version {
    pub merge_base: String,
    pub base_tip: String,
    pub head: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Stranger,
    Reader,
    Writer,
}

#[derive(Clone)]
pub struct User {
    pub id: u64,
    pub login: String,
    pub role: Role,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub body: String,
    pub path: Option<String>,
    pub start_line: Option<u64>,
    pub line: Option<u64>,
    /// The first comment of its thread.
    pub reply_to: Option<u64>,
    pub is_resolved: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Issue {
    pub number: u64,
    pub author: String,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub is_open: bool,
    pub state_reason: Option<String>,
    pub comments: Vec<Comment>,
}

#[derive(Clone)]
pub struct Note {
    pub comment: Comment,
    pub place: Place,
}

#[derive(Clone)]
pub enum Place {
    Conversation,
    /// A GitLab discussion that has no position.
    Thread,
    Review,
    Line(Box<Anchor>),
}

#[derive(Clone)]
pub struct Anchor {
    pub version: Version,
    pub old_path: String,
    pub path: String,
    pub start_line: Option<u64>,
    pub old_line: Option<u64>,
    pub new_line: Option<u64>,
}

impl Note {
    pub fn thread(&self) -> u64 {
        self.comment.reply_to.unwrap_or(self.comment.id)
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        if let Place::Line(anchor) = &self.place { Some(anchor) } else { None }
    }
}

impl Forge {
    pub fn new(kind: Kind, url: String, repository: Repository) -> Self {
        let bot = if kind == Kind::GitLab { "project_42_bot" } else { "github-actions[bot]" };
        Self {
            kind,
            url,
            repository,
            pull: None,
            versions: Vec::new(),
            labels: Vec::new(),
            notes: Vec::new(),
            issues: Vec::new(),
            repository_labels: Vec::new(),
            users: vec![User { id: 100, login: bot.to_owned(), role: Role::Writer }],
            token_owner: bot.to_owned(),
            page_size: 100,
            faults: Vec::new(),
            limited_until: UNIX_EPOCH,
            writes: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn api_prefix(&self) -> &'static str {
        match self.kind {
            Kind::GitHub => "",
            Kind::GitHubEnterprise => "/api/v3",
            Kind::GitLab => "/api/v4",
        }
    }

    pub fn graphql_path(&self) -> &'static str {
        if self.kind == Kind::GitHub { "/graphql" } else { "/api/graphql" }
    }

    pub fn api_url(&self) -> String {
        format!("{}{}", self.url, self.api_prefix())
    }

    pub fn git_url(&self) -> String {
        format!("{}/{REPOSITORY}.git", self.url)
    }

    pub fn bot(&self) -> &User {
        &self.users[0]
    }

    pub fn user(&self, login: &str) -> Option<&User> {
        self.users.iter().find(|user| user.login.eq_ignore_ascii_case(login))
    }

    pub fn known_user(&self, login: &str) -> &User {
        self.user(login).expect("everyone who has acted is a user")
    }

    pub fn set_role(&mut self, login: &str, role: Role) {
        let id = self.bot().id + self.users.len() as u64;
        match self.users.iter_mut().find(|user| user.login.eq_ignore_ascii_case(login)) {
            Some(user) => user.role = role,
            None => self.users.push(User { id, login: login.to_owned(), role }),
        }
    }

    pub fn token(&self) -> String {
        format!("{TOKEN_PREFIX}{}", self.known_user(&self.token_owner).id)
    }

    pub fn owner_of(&self, token: &str) -> Option<User> {
        if token == READ_ONLY_TOKEN {
            return Some(User { role: Role::Reader, ..self.bot().clone() });
        }
        let id = token.strip_prefix(TOKEN_PREFIX)?;
        self.users.iter().find(|user| user.id.to_string() == id).cloned()
    }

    pub fn pull(&self) -> &Pull {
        self.pull.as_ref().expect("a pull request is open")
    }

    pub fn next_issue_number(&self) -> u64 {
        NUMBER + 1 + self.issues.len() as u64
    }

    pub fn is_pull(&self, number: &str) -> bool {
        self.pull.is_some() && number == NUMBER.to_string()
    }

    pub fn version(&self) -> &Version {
        self.versions.last().expect("a pull request is open")
    }

    /// Tests push to the repository directly, so every request starts by looking.
    pub fn notice_pushes(&mut self) {
        let Some(Pull { base_branch, head_branch, .. }) = &self.pull else { return };
        let (base_tip, head) = self.repository.tips(base_branch, head_branch);
        if self.versions.last().is_some_and(|last| last.head == head && last.base_tip == base_tip) {
            return;
        }
        let folder = if self.kind == Kind::GitLab { "merge-requests" } else { "pull" };
        self.repository.git(&["update-ref", &format!("refs/{folder}/{NUMBER}/head"), &head]);
        let merge_base = self.repository.git(&["merge-base", &base_tip, &head]);
        self.versions.push(Version { merge_base, base_tip, head });
    }

    pub fn anchor_at(&self, path: &str, new_line: u64) -> Option<Anchor> {
        let files = self.repository.files(self.version());
        let file = files.iter().find(|file| file.path == path)?;
        let line = file.lines.iter().find(|line| line.new == Some(new_line))?;
        Some(file.anchor(self.version(), line, None))
    }

    pub fn post(&mut self, login: &str, body: &str, place: Place) -> Note {
        if self.user(login).is_none() {
            self.set_role(login, Role::Stranger);
        }
        let id = FIRST_ID + 1 + self.notes.len() as u64;
        let mut comment =
            Comment { id, author: login.to_owned(), body: body.to_owned(), ..Comment::default() };
        if let Place::Line(anchor) = &place {
            comment.path = Some(anchor.path.clone());
            comment.start_line = anchor.start_line;
            comment.line = anchor.new_line.or(anchor.old_line);
        }
        let note = Note { comment, place };
        self.notes.push(note.clone());
        note
    }

    pub fn reply(&mut self, login: &str, comment_id: u64, body: &str) -> u64 {
        let parent = self.notes.iter().find(|note| note.comment.id == comment_id);
        let parent = parent.expect("the comment exists").clone();
        let id = self.post(login, body, parent.place.clone()).comment.id;
        if self.kind == Kind::GitLab || parent.anchor().is_some() {
            let reply = &mut self.notes.last_mut().expect("it was just posted").comment;
            reply.reply_to = Some(parent.thread());
            reply.is_resolved = parent.comment.is_resolved;
        }
        id
    }

    pub fn thread(&self, id: u64) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(move |note| note.thread() == id)
    }

    pub fn thread_starts(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| note.comment.reply_to.is_none())
    }

    pub fn resolve(&mut self, thread: u64, is_resolved: bool) {
        for note in self.notes.iter_mut().filter(|note| note.thread() == thread) {
            note.comment.is_resolved = is_resolved;
        }
    }
}

pub fn add_once(labels: &mut Vec<String>, name: &str) {
    if !labels.iter().any(|label| label == name) {
        labels.push(name.to_owned());
    }
}
