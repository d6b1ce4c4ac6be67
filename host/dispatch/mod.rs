//! Fans one big goal out over worktrees, and picks the work that holds up onto one branch.
//! It never pushes, forces, amends or rebases, and keeps no state but git's own.

mod attempt;
mod clean;
mod integrate;
mod message;
mod paths;
mod plan;
mod planner;
mod prompt;
mod runner;
mod verify;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Serialize;

pub use integrate::Conflict;
pub use message::{Blocker, Commit};
pub use plan::{Plan, Task};
pub use planner::Planner;
pub use runner::Runner;

use crate::git::Repository;
use crate::models::Cancel;
use crate::review::Progress;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::Settings;
use crate::wording::some_of;
use crate::{digest, parallel};

pub struct Dispatch<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
    pub plan: &'a Plan,
    pub runner: &'a Runner,
    /// For one attempt at a task.
    pub timeout: Duration,
    pub progress: &'a dyn Progress,
    pub cancel: Cancel,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    /// Null if nothing was integrated.
    pub branch: Option<String>,
    /// The original HEAD.
    pub base: String,
    /// Each planned task's last attempt.
    pub tasks: Vec<Attempt>,
    pub conflict: Option<Conflict>,
    pub notices: Vec<String>,
    /// There is a branch, and nothing stopped the picks.
    #[serde(skip)]
    pub is_ready: bool,
    /// What kept the dispatch itself from its job, as opposed to a task that failed.
    #[serde(skip)]
    pub failure: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Attempt {
    pub title: String,
    pub status: Status,
    pub picked: bool,
    /// Why it is not picked.
    pub reason: Option<String>,
    pub summary: String,
    /// As git has them.
    pub commits: Vec<Commit>,
    pub blockers: Vec<Blocker>,
    pub branch: String,
    pub worktree: String,
    /// The worktree and the branch are still there.
    pub kept: bool,
    /// The caches and the validation's leavings that went with the worktree.
    pub removed: Vec<String>,
    /// The worktree of the attempt that this one retried.
    pub superseded: Option<String>,
    #[serde(skip)]
    is_set_up: bool,
    #[serde(skip)]
    touched: Vec<String>,
    /// What validation added to a worktree that had been clean, as git's status lists it.
    #[serde(skip)]
    leavings: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    Blocked,
    #[default]
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Blocked => "blocked",
            Self::Failed => "failed",
        }
    }
}

/// One dispatch under way.
struct Run<'a> {
    of: &'a Dispatch<'a>,
    repository: &'a Repository,
    base: String,
    /// `squad/<time>`, which starts the name of each branch.
    prefix: String,
    /// It holds the worktrees.
    folder: PathBuf,
    /// Git does not expect two of these at once.
    adding_worktree: std::sync::Mutex<()>,
}

/// The parent must be clean. `plan_file` may lie in it, untracked.
pub fn require_clean(repository: &Repository, plan_file: Option<&Path>) -> Result<String> {
    let mut changes = repository.changes()?;
    changes.retain(|change| {
        change.strip_prefix("?? ").is_none_or(|it| Some(Path::new(it)) != plan_file)
    });
    let paths: Vec<&str> = changes.iter().map(|change| &change[3..]).collect();
    ensure!(
        paths.is_empty(),
        "the working tree is dirty, and the tasks would not see that work. Commit or stash {}",
        some_of(&paths, 5)
    );
    ensure!(
        !repository.is_mid_operation(),
        "a merge, rebase or pick is under way. Finish it first"
    );
    ensure!(
        repository.branch_tip("squad")?.is_none(),
        "git cannot make branches under `squad/` beside the branch `squad`. Rename that one"
    );
    repository.commit("HEAD").context("the tasks need a commit to start from")
}

impl Dispatch<'_> {
    /// `base` is the commit that the plan was approved for.
    pub fn run(&self, base: String) -> Result<Outcome> {
        let repository = self.session.workspace.repository()?;
        let id = self.claim_id(repository)?;
        let run = Run {
            of: self,
            prefix: format!("squad/{id}"),
            folder: self.folder(&id),
            adding_worktree: Default::default(),
            repository,
            base,
        };
        let tasks: Vec<(usize, &Task)> = (1..).zip(&self.plan.tasks).collect();
        self.progress.begin("Running the tasks", tasks.len());
        let attempts =
            parallel::map_on(tasks.len(), &tasks, |(number, task)| run.task(*number, task));
        let outcome = run.integrate(attempts);
        let _ = std::fs::remove_dir(&run.folder);
        Ok(outcome)
    }

    /// Making its folder claims it, so that two runs in one second get different ones.
    fn claim_id(&self, repository: &Repository) -> Result<String> {
        loop {
            let id = Timestamp::now().strftime("%Y%m%dT%H%M%SZ").to_string();
            if !repository.has_branches_below(&format!("squad/{id}"))? {
                let folder = self.folder(&id);
                let cannot = || format!("cannot make {}", folder.display());
                folder.parent().map_or(Ok(()), std::fs::create_dir_all).with_context(cannot)?;
                match std::fs::create_dir(&folder) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    made => return made.map(|()| id).with_context(cannot),
                }
            }
            std::thread::sleep(Duration::from_millis(250));
        }
    }

    /// Work is kept here, so it is no temporary folder if that can be helped.
    fn folder(&self, id: &str) -> PathBuf {
        let root = &self.session.workspace.root;
        let own = self.session.user.as_ref().map(|user| user.data.join("worktrees"));
        let is_outside = |folder: &PathBuf| self.session.workspace.relative(folder).is_none();
        let hash = digest::of(root.as_os_str().as_encoded_bytes());
        let name = format!("{}-{hash:.6}-{id}", self.session.project_name(self.settings));
        own.filter(is_outside).unwrap_or_else(std::env::temp_dir).join(name)
    }
}
