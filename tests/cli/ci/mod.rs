//! A pull request on a fake forge, and the jobs that review it.

#[cfg(unix)]
mod action;
mod budget;
mod faults;
#[cfg(unix)]
mod fixing;
mod posting;
mod queue;
mod steering;
#[cfg(unix)]
mod stranger;

use std::cell::Cell;

use fake_forge::{Comment, FakeForge, Kind, Trigger};

use crate::support::{Repo, Review};

pub const BOTH: [Kind; 2] = [Kind::GitHub, Kind::GitLab];
/// A must-fix on its second line.
pub const SHELL: &str = "import os\nos.system(\"ls \" + input())\n";

pub struct Pull {
    pub forge: FakeForge,
    /// The author's clone, on the branch `topic`.
    pub author: Repo,
    jobs: Cell<u32>,
}

impl Pull {
    pub fn open(kind: Kind, base: &[(&str, &str)], head: &[(&str, &str)]) -> Self {
        Self::open_from(kind, false, base, head)
    }

    pub fn open_from(
        kind: Kind,
        is_fork: bool,
        base: &[(&str, &str)],
        head: &[(&str, &str)],
    ) -> Self {
        let author = Repo::with(&[&[("base.py", "base = 1\n")], base].concat());
        author.git("clone -q --bare . ../forge.git");
        author.git("remote add origin ../forge.git");
        author.git("switch -q -c topic");
        let forge = FakeForge::start(kind, &author.home().join("forge.git"));
        let pull = Self { forge, author, jobs: Cell::new(0) };
        pull.push(head);
        pull.forge.open("main", "topic", "Add the export", "It must skip drafts.", is_fork);
        pull.forge.add_user("maintainer", true);
        pull.forge.add_user("passer-by", false);
        pull
    }

    /// To the branch that the author has checked out.
    pub fn push(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.author.write(name, text).git_args(&["add", "--force", name]);
        }
        self.author.commit("Work").git("push -q origin HEAD");
    }

    pub fn push_to_base(&self, files: &[(&str, &str)]) {
        self.author.git("switch -q main");
        self.push(files);
        self.author.git("switch -q topic");
    }

    /// A fresh checkout with a job's environment, and no git identity.
    pub fn job(&self, trigger: Trigger) -> Repo {
        let folder = format!("../job-{}", self.jobs.replace(self.jobs.get() + 1));
        let (scratch, job) =
            (self.author.at(&folder).path, self.author.at(&format!("{folder}/shop")));
        std::fs::create_dir_all(&job.path).unwrap();
        self.forge.checkout(&job.path);
        let job = job.env("HOME", scratch.to_str().unwrap());
        self.forge
            .job(trigger, &scratch)
            .iter()
            .fold(job, |job, (name, value)| job.env(name, value))
    }

    pub fn review(&self, words: &str) -> Review {
        self.job(Trigger::Push).review(words)
    }

    #[track_caller]
    pub fn summary(&self) -> String {
        let is_summary = |comment: &Comment| comment.body.contains("## squad-host:");
        let own: Vec<Comment> = self.forge.conversation().into_iter().filter(is_summary).collect();
        assert_eq!(own.len(), 1, "there is one summary");
        own[0].body.clone()
    }

    /// The comments that start a thread on a line.
    pub fn threads(&self) -> Vec<Comment> {
        self.forge.inline().into_iter().filter(|comment| comment.reply_to.is_none()).collect()
    }

    /// The subjects of its commits on the forge, newest first.
    pub fn log(&self) -> String {
        self.author.at("../forge.git").git("log --format=%s main..topic")
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "no `{word}` in: {text}"));
}
