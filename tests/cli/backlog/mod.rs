//! The backlog: its file, queries, hints in reviews, and its issues.

mod file;
mod hints;
#[cfg(unix)]
mod push;
mod query;

use serde_json::Value;

use crate::support::{Repo, Run, list, text};

pub const FILE: &str = ".squad/backlog.md";

impl Repo {
    /// `backlog --json` with these arguments, which may hold spaces.
    fn try_backlog(&self, arguments: &[&str]) -> Run {
        let output = self.squad("backlog --json").args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap();
        Run { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn backlog(&self, arguments: &[&str]) -> Value {
        let run = self.try_backlog(arguments);
        assert_eq!((run.code, &*run.stderr), (0, ""), "{}", run.stdout);
        serde_json::from_str(&run.stdout).unwrap()
    }

    fn add_item(&self, title: &str) -> String {
        text(&self.backlog(&["add", "--", title])["id"]).into()
    }

    /// One field of each item.
    fn of_items(&self, key: &str) -> Vec<String> {
        list(&self.backlog(&["list"])).iter().map(|item| text(&item[key]).into()).collect()
    }
}
