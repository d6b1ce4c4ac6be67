//! A plan as it is written, and as it runs once nothing in it is refused.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::paths;
use crate::agents::{Agent, Profiles};
use crate::git::Workspace;
use crate::session::{Session, given};
use crate::settings::Settings;
use crate::wording::some_of;

pub(super) const FORK_VARIABLE: &str = "CLAUDE_CODE_FORK_SUBAGENT";
/// They all run at once.
const MOST_TASKS: usize = 64;
const ORDERING_KEYS: [&str; 5] = ["after", "dependencies", "dependsOn", "depends_on", "needs"];

pub struct Plan {
    pub goal: Option<String>,
    pub tasks: Vec<Task>,
    pub notices: Vec<String>,
}

/// What the checkpoint shows of it is all that decides how it runs.
#[derive(Serialize)]
pub struct Task {
    pub title: String,
    pub files: Vec<String>,
    pub tools: Vec<String>,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub profile: Option<String>,
    pub validate: Option<String>,
    #[serde(skip)]
    pub agent: Agent,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Fork,
    Named,
}

#[derive(Deserialize)]
#[serde(expecting = "a task with a `title` and `files`")]
struct Written {
    title: String,
    files: Vec<String>,
    #[serde(default)]
    tools: Vec<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    profile: Option<String>,
    validate: Option<String>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

pub(super) fn allows_forks() -> bool {
    given(FORK_VARIABLE).as_deref() == Some("1")
}

impl Plan {
    /// `tasks` is the plan's list. Every refusal is here, before anything is created.
    pub fn check(
        goal: Option<String>,
        tasks: Value,
        session: &Session,
        settings: &Settings,
    ) -> Result<Self> {
        let Value::Array(tasks) = tasks else { bail!("a plan is a list of tasks") };
        ensure!(tasks.len() >= 2, "a plan needs at least 2 tasks. With fewer, do it directly");
        ensure!(
            tasks.len() <= MOST_TASKS,
            "the plan has more than the limit of {MOST_TASKS} tasks"
        );
        let (profiles, mut notices) = (session.profiles()?, Vec::new());
        let mut task = |(task, number): (Value, usize)| {
            let written: Written = serde_path_to_error::deserialize(task).map_err(|error| {
                anyhow!("task {number}: {}", error.to_string().trim_start_matches(".: "))
            })?;
            notices.extend(
                written.other.keys().map(|key| format!("task {number}: `{key}` has no effect")),
            );
            Task::check(written, &profiles, &session.workspace, settings)
                .with_context(|| format!("task {number}"))
        };
        let mut tasks: Vec<Task> =
            tasks.into_iter().zip(1..).map(&mut task).collect::<Result<_>>()?;
        paths::require_apart(&Vec::from_iter(tasks.iter().map(|it| (&*it.title, &*it.files))))?;
        let spellings = paths::Spellings::of(&session.workspace.repository()?.tracked()?);
        tasks.iter_mut().for_each(|task| task.files = spellings.correct(&task.files));
        Ok(Self { goal, tasks, notices })
    }
}

impl Task {
    fn check(
        written: Written,
        profiles: &Profiles,
        workspace: &Workspace,
        settings: &Settings,
    ) -> Result<Self> {
        let Written { title, files, tools, kind, profile, validate, other } = written;
        let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        ensure!(!title.trim().is_empty(), "its `title` is empty");
        ensure!(!files.is_empty(), "it has no `files`");
        if let Some(key) = ORDERING_KEYS.iter().find(|key| other.contains_key(**key)) {
            bail!("it has `{key}`, but all tasks run at once. Dispatch again for what must follow");
        }
        let normalise = |path: &String| {
            paths::normalise(path, workspace).map_err(|problem| anyhow!("`{path}` {problem}"))
        };
        let files = files.iter().map(normalise).collect::<Result<_>>()?;
        let tools: Vec<String> = tools.iter().map(|tool| tool.trim().to_owned()).collect();
        // A runner takes them as one list.
        let is_odd = |tool: &&String| {
            !tool.starts_with(char::is_alphabetic)
                || tool.contains(|c: char| c == ',' || c.is_control())
                || tool.eq_ignore_ascii_case("default")
        };
        if let Some(tool) = tools.iter().find(is_odd) {
            bail!("`{tool}` is not the name of one tool");
        }

        let profile = filled(profile);
        let kind = match (kind.map(|kind| kind.trim().to_lowercase()).as_deref(), &profile) {
            (Some("fork"), _) => Kind::Fork,
            (Some("named") | None, Some(_)) => Kind::Named,
            (Some("named") | None, None) => bail!("it needs a `profile`, or the `type` `fork`"),
            (Some(other), _) => bail!("its `type` is `fork` or `named`, not `{other}`"),
        };
        ensure!(kind != Kind::Fork || allows_forks(), "a fork task needs {FORK_VARIABLE}=1");
        let agent = match &profile {
            Some(name) => profiles.get(name.trim())?.with_context(|| {
                format!(
                    "the profile `{name}` is unknown. There are {}",
                    some_of(&profiles.names(), 20)
                )
            })?,
            None => Agent::fork(),
        };
        let validate = filled(validate).or(settings.validate.clone());
        Ok(Self { title, files, tools, kind, profile, validate, agent })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_that_is_accepted_stays_in_the_repository_and_names_single_tools() {
        let sample = r#"{"title": "A", "type": "Named", "profile": "jared-implement",
"files": ["./src\\a.py", "b/../c/", "git/.d"], "tools": [" Bash(git:*)"], "validate": " "}"#;
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::around(&folder.path().canonicalize().unwrap()).unwrap();
        let profiles = Profiles::find(&workspace.root, None).unwrap();
        let check = |text: &str| {
            Task::check(serde_json::from_str(text)?, &profiles, &workspace, &Settings::default())
        };
        assert_eq!(check(sample).unwrap().files, ["src/a.py", "c", "git/.d"]);
        mangle::check(1500, &[sample], |text| {
            let Ok(task) = check(text) else { return };
            let mut parts = task.files.iter().flat_map(|path| path.split('/'));
            assert!(parts.all(|part| !["", ".", "..", ".git"].contains(&&*part.to_lowercase())));
            assert!(task.tools.iter().all(|tool| !tool.starts_with('-') && !tool.contains(',')));
        });
    }
}
