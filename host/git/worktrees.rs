//! Linked worktrees, and picking their commits. Nothing here forces or rewrites.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::remote::{add_settings, setting_variables};
use super::repository::{LOCATING_VARIABLES, Repository, feed, fields, run};
use crate::change::decode;
use crate::disk;

const UNDER_WAY: [&str; 6] =
    ["CHERRY_PICK_HEAD", "MERGE_HEAD", "REVERT_HEAD", "rebase-apply", "rebase-merge", "sequencer"];
/// Git cannot reach this, and names it when it says so.
const NOWHERE: &str = "tasks-do-not-push://";
/// Few enough for the shortest command line, which is that of Windows.
const PATHS_AT_ONCE: usize = 100;

impl Repository {
    /// Two letters of status, a space and a path, for each file that is not as HEAD has it.
    pub fn changes(&self) -> Result<Vec<String>> {
        self.status("--ignored=no")
    }

    /// In the same form, each file or folder that a pattern has git ignore.
    pub fn ignored(&self) -> Result<Vec<String>> {
        let mut listed = self.status("--ignored=matching")?;
        let is_empty =
            |path| self.root.join(path).read_dir().is_ok_and(|mut it| it.next().is_none());
        listed.retain(|it| it.strip_prefix("!! ").is_some_and(|path| !is_empty(path.to_owned())));
        Ok(listed)
    }

    fn status(&self, ignored: &str) -> Result<Vec<String>> {
        self.require_working_tree()?;
        let options = ["-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
        let listed = self.run(&[&["status", "--porcelain", ignored][..], &options].concat())?;
        Ok(fields(&listed).map(|change| decode(change).into_owned()).collect())
    }

    /// Those of `paths` that are there, and that git ignores as a whole.
    pub fn ignored_among<'a>(&self, paths: &'a [String]) -> Result<Vec<&'a String>> {
        let options = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let listed = names(&self.run(&[&["ls-files"][..], &options].concat())?);
        let ignored: BTreeSet<&Path> = listed.iter().map(Path::new).collect();
        let is_ignored =
            |path: &&String| Path::new(path).ancestors().any(|it| ignored.contains(it));
        let is_there = |path: &&String| self.root.join(path).symlink_metadata().is_ok();
        Ok(paths.iter().filter(is_ignored).filter(is_there).collect())
    }

    /// The untracked files that writing `paths` would replace. Git spares none that it ignores.
    pub fn untracked_in_the_way(&self, paths: &[String]) -> Result<Vec<String>> {
        let is_folder = |path: &str| Some(self.root.join(path).symlink_metadata().ok()?.is_dir());
        let taken = paths.iter().filter_map(|path| {
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            let place = folders.find(|it| is_folder(it) != Some(true)).unwrap_or(path);
            is_folder(place).map(|_| place)
        });
        let mut listed = Vec::new();
        for some in Vec::from_iter(taken).chunks(PATHS_AT_ONCE) {
            listed.extend(self.run(&[&["ls-files", "-z", "--others", "--"], some].concat())?);
        }
        Ok(names(&listed))
    }

    /// By `git worktree lock`.
    pub fn is_locked(&self) -> bool {
        self.git_dir.join("locked").exists()
    }

    /// It asks a new git, as Ctrl-C ends the one that stays to read objects.
    pub fn branch_tip(&self, branch: &str) -> Result<Option<String>> {
        self.ask(&["rev-parse", "--verify", "--quiet", &format!("refs/heads/{branch}")])
    }

    pub fn is_detached(&self) -> Result<bool> {
        Ok(self.current_branch()?.is_none())
    }

    pub fn is_mid_operation(&self) -> bool {
        UNDER_WAY.iter().any(|name| self.git_dir.join(name).exists())
    }

    pub fn has_branches_below(&self, prefix: &str) -> Result<bool> {
        Ok(self.ask(&["for-each-ref", "--count=1", &format!("refs/heads/{prefix}")])?.is_some())
    }

    /// On a new branch, or with none detached.
    pub fn add_worktree(&self, folder: &Path, branch: Option<&str>, commit: &str) -> Result<()> {
        let mut command = self.about_worktrees(&["add", "--quiet"]);
        match branch {
            Some(branch) => command.args(["--no-track", "-b", branch]),
            None => command.arg("--detach"),
        };
        run(command.arg(folder).arg(commit)).map(drop)
    }

    /// With all that is in it, which the caller has found to be nobody's work.
    pub fn delete_worktree(&self, folder: &Path) -> Result<()> {
        std::fs::remove_dir_all(folder).context("it cannot be deleted")?;
        run(self.about_worktrees(&["remove"]).arg(folder)).map(drop)
    }

    /// Only while it is still at `tip`.
    pub fn delete_branch(&self, branch: &str, tip: &str) -> Result<()> {
        self.run(&["update-ref", "-d", &format!("refs/heads/{branch}"), tip]).map(drop)
    }

    pub fn switch_to_new(&self, branch: &str, commit: &str) -> Result<()> {
        let switch = ["switch", "--quiet", "--no-track", "--no-overwrite-ignore", "--create"];
        match run(self.acting(&switch).args([branch, commit])) {
            // The exit code may be that of a hook, which runs after the switch.
            Err(error) if self.current_branch()?.as_deref() != Some(branch) => Err(error),
            _ => Ok(()),
        }
    }

    /// Each path that any of them changes, even if a later one changes it back.
    pub fn touched_by<'a>(&self, commits: impl Iterator<Item = &'a str>) -> Result<Vec<String>> {
        let options = [
            "--stdin",
            "--no-commit-id",
            "--name-only",
            "--no-renames",
            "--ignore-submodules=none",
        ];
        let mut command = self.command(&[&["diff-tree", "-r", "-z"][..], &options].concat());
        let commits: String = commits.flat_map(|commit| [commit, "\n"]).collect();
        Ok(names(&feed(&mut command, commits.as_bytes())?))
    }

    /// All of them or none. Gives the paths that conflict.
    pub fn cherry_pick(&self, commits: &[&str]) -> Result<Vec<String>> {
        let mut command = self.committing();
        // With other settings, git would settle some conflicts by itself.
        command.args(["-c", "rerere.enabled=false", "-c", "merge.directoryRenames=conflict"]);
        command.args(["-c", "commit.cleanup=verbatim"]);
        command.args(["cherry-pick", "--keep-redundant-commits", "--allow-empty-message"]);
        let Err(error) = run(command.args(commits)) else { return Ok(Vec::new()) };
        let unmerged = self.run(&["diff-files", "-z", "--name-only", "--diff-filter=U"]);
        if self.is_mid_operation() {
            run(&mut self.acting(&["cherry-pick", "--abort"]))?;
        }
        let paths = names(&unmerged?);
        ensure!(!paths.is_empty(), error);
        Ok(paths)
    }

    /// For a program that works in another worktree: git there finds that one, and cannot push to
    /// this repository's remotes.
    pub fn shield_from(&self, command: &mut Command) {
        LOCATING_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        add_settings(command, self.push_bars());
    }

    /// The same, for a program whose environment starts empty.
    pub fn shielding_variables(&self) -> Vec<(String, String)> {
        setting_variables(self.push_bars(), 0).collect()
    }

    fn push_bars(&self) -> Vec<(String, String)> {
        let listed =
            self.run(&["config", "-z", "--get-regexp", r"^remote\..*url$"]).unwrap_or_default();
        let rewrites = fields(&listed).map(decode).filter_map(|setting| {
            let (key, url) = setting.split_once('\n')?;
            let rule = if key.ends_with(".url") { "pushInsteadOf" } else { "insteadOf" };
            Some((format!("url.{NOWHERE}.{rule}"), url.to_owned()))
        });
        rewrites.collect()
    }

    /// The variables that name our index and tree would be taken for the new worktree's.
    fn about_worktrees(&self, args: &[&str]) -> Command {
        let mut command = self.acting(&["worktree"]);
        command.args(args).env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        command
    }
}

fn names(listed: &[u8]) -> Vec<String> {
    let names = fields(listed).map(|path| disk::report_name(&disk::path_from_bytes(path)));
    Vec::from_iter(names.collect::<BTreeSet<_>>())
}
