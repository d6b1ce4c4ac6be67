//! The state of the working tree, and the few ways in which it is changed.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};

use super::repository::{Repository, feed, fields, run};
use crate::disk;

/// Some of the paths that git tracks, in one letter case, as a file system may ignore case.
pub struct Tracked(HashSet<String>);

impl Tracked {
    /// Also if it lies in a tracked link or submodule.
    pub fn holds(&self, relative: &Path) -> bool {
        relative.ancestors().any(|path| self.0.contains(&fold_case(&disk::report_name(path))))
    }
}

impl Repository {
    /// Whether nothing is staged or edited. With `counts_untracked`, a new file is an edit.
    pub fn is_clean(&self, counts_untracked: bool) -> Result<bool> {
        self.require_working_tree()?;
        let untracked = if counts_untracked { "--untracked-files=normal" } else { "-uno" };
        Ok(self.run(&["status", "--porcelain", "--ignore-submodules=dirty", untracked])?.is_empty())
    }

    /// The paths in the index.
    pub fn tracked(&self) -> Result<Vec<String>> {
        let listed = self.run(&["ls-files", "-z"])?;
        Ok(fields(&listed).map(|path| disk::report_name(&disk::path_from_bytes(path))).collect())
    }

    /// Whether checking that file out of HEAD would give exactly these bytes.
    pub fn can_restore(&self, path: &str, bytes: &[u8]) -> bool {
        self.run(&["cat-file", "--filters", &format!("HEAD:{path}")]).is_ok_and(|it| it == bytes)
    }

    /// `folder` is at the root, and in lower case.
    pub fn tracked_in(&self, folder: &str) -> Result<Tracked> {
        let all = self.tracked()?.into_iter().map(|path| fold_case(&path));
        Ok(Tracked(all.filter(|path| path.starts_with(folder)).collect()))
    }

    pub fn detach_at(&self, commit: &str) -> Result<()> {
        run(&mut self.acting(&["checkout", "--quiet", "--detach", commit, "--"])).map(drop)
    }

    /// Commits these files as they are on disk, and nothing else. Gives the commit.
    pub fn commit_files(&self, paths: &[&str], message: &str) -> Result<String> {
        let mut command = self.committing();
        command.args(["commit", "--quiet", "--cleanup=whitespace", "--message", message]);
        command.args(["--only", "--pathspec-from-file=-", "--pathspec-file-nul"]);
        feed(&mut command, paths.join("\0").as_bytes())?;
        self.ask(&["rev-parse", "HEAD"])?.context("there is no commit")
    }

    pub(super) fn committing(&self) -> Command {
        let mut command = self.acting(&[]);
        // A CI runner has no identity.
        if self.run(&["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]).is_err() {
            command.args(["-c", "user.name=squad-host", "-c", "user.email=squad-host@localhost"]);
        }
        command
    }

    /// From now on no hook runs. A pull request can bring its own, which would see the job's keys.
    pub fn disable_hooks(&self) {
        self.runs_hooks.store(false, Ordering::Relaxed);
    }

    /// For a command that changes something, and so may run the user's hooks.
    pub(super) fn acting(&self, args: &[&str]) -> Command {
        let mut command = self.command(&[]);
        if !self.runs_hooks.load(Ordering::Relaxed) {
            command.args(["-c", "core.hooksPath=/dev/null"]);
        }
        command.args(args);
        command
    }
}

/// Through upper case, so that `ſ` is `s`.
pub fn fold_case(path: &str) -> String {
    path.to_uppercase().to_lowercase()
}
