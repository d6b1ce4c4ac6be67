//! Runs git on the bare repository, free of the machine's settings.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::diff::{self, File};
use crate::forge::{Anchor, Version};

pub struct Repository {
    pub path: PathBuf,
}

impl Repository {
    pub fn at(path: &Path) -> Self {
        Self { path: path::absolute(path).expect("the repository has a path") }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.path).env_clear().stdin(Stdio::null());
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        // With fixed dates, the same two parents always give the same merge commit.
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Forge");
            command.env(format!("GIT_{role}_EMAIL"), "forge@example.com");
            command.env(format!("GIT_{role}_DATE"), "2024-01-01T00:00:00Z");
        }
        command
    }

    /// The output, without its last line feed.
    pub fn git(&self, args: &[&str]) -> String {
        let output = self.command().args(args).output().expect("git is installed");
        let [text, errors] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success(), "git {args:?}: {text}{errors}");
        text.trim_suffix('\n').to_owned()
    }

    pub fn tips(&self, base_branch: &str, head_branch: &str) -> (String, String) {
        let [base, head] = [base_branch, head_branch].map(|name| format!("refs/heads/{name}"));
        let both = self.git(&["rev-parse", &base, &head]);
        let (base, head) = both.split_once('\n').expect("two names give two lines");
        (base.to_owned(), head.to_owned())
    }

    pub fn files(&self, version: &Version) -> Vec<File> {
        self.compare(&version.merge_base, &version.head, "-U3")
    }

    fn compare(&self, old: &str, new: &str, context: &str) -> Vec<File> {
        let names = self.git(&["diff", "-M", "--name-status", "-z", old, new]);
        diff::parse(&names, &self.git(&["diff", "-M", context, old, new]))
    }

    /// Where a line of the anchor's file is at `head`. Nothing if it has changed since.
    pub fn follow(&self, anchor: &Anchor, line: u64, head: &str) -> Option<u64> {
        if anchor.version.head == head || anchor.new_line.is_none() {
            return Some(line);
        }
        let files = self.compare(&anchor.version.head, head, "-U1000000");
        match files.iter().find(|file| file.old_path == anchor.path) {
            Some(file) => file.lines.iter().find(|found| found.old == Some(line))?.new,
            None => Some(line),
        }
    }

    pub fn check_out(&self, commit: &str, origin: &str, folder: &Path) {
        fs::create_dir_all(folder).expect("the checkout's folder can be made");
        let clone = Self::at(folder);
        clone.git(&["init", "-q"]);
        clone.git(&["remote", "add", "origin", origin]);
        clone.git(&["fetch", "-q", "--no-tags", "--depth=1", &self.path.to_string_lossy(), commit]);
        clone.git(&["checkout", "-q", "--detach", commit]);
    }
}
