//! `squad-host learnings`, and the pattern library.

mod library;
mod prompts;
mod reading;
mod subjects;

use serde_json::{Value, json};

use crate::support::{Repo, list, text};

pub const LIBRARY: &str = "squad-patterns/recurring-blockers.md";
const LOG: &str = "squad-patterns/.learnings-log.jsonl";
const NULL: &str = "The lookup can be null";
const HEAD: &str = "## 1. Null safety\n\n**Pattern:** A value is assumed to be present.\n\n";

fn record(learning: &str) -> Value {
    json!({"date": "2026-03-04", "source": "jared", "type": "quality", "learning": learning, "severity": "high"})
}

impl Repo {
    /// Gives a project beside this folder that log.
    fn logged(&self, project: &str, log: &str) -> &Self {
        self.write(format!("../code/{project}/.review-squad/{project}/learnings.jsonl"), log)
    }

    fn learnt(&self, project: &str, learnings: &[&str]) -> &Self {
        let lines = learnings.iter().map(|learning| format!("{}\n", record(learning)));
        self.logged(project, &lines.collect::<String>())
    }

    fn learnings(&self, words: &str) -> Value {
        let run = self.run(&format!("learnings --json {words}"));
        assert_eq!(run.code, 0, "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    pub fn bytes_of(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path.join(name)).unwrap()
    }

    pub fn text_of(&self, name: &str) -> String {
        String::from_utf8(self.bytes_of(name)).unwrap()
    }
}

/// Null safety recurs in `alpha` and `beta`.
fn recurring() -> Repo {
    let repo = Repo::folder();
    repo.learnt("alpha", &[NULL, NULL]).learnt("beta", &[NULL]);
    repo
}

fn new_projects(outcome: &Value) -> Vec<&str> {
    let updates = list(&outcome["known_pattern_updates"]).iter();
    updates.flat_map(|update| list(&update["new_projects"])).map(text).collect()
}
