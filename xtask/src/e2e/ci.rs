//! Lints what CI systems run: the action, the workflows, the templates and their scripts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::linters::SHELLCHECK;
use super::project::Project;
use super::scratch::Scratch;
use super::step;
use crate::{files_below, output_of, root, tools};

const ACTIONLINT: &str = "actionlint=1.7.12";
const PLACEHOLDER: &str = "YOUR_ORG/squad-host@main";
/// actionlint knows the inputs only of an action that it finds in the repository.
const LOCAL_ACTION: &str = "./reviewer";

struct Linters {
    actionlint: PathBuf,
    shellcheck: PathBuf,
    /// It holds a copy of the action.
    project: Project,
    home: Scratch,
}

pub fn run(binary: &Path) -> Result<()> {
    let action = read("action.yml")?;
    let linters = Linters {
        actionlint: tools::conda_program("actionlint", ACTIONLINT)?,
        shellcheck: tools::conda_program("shellcheck", SHELLCHECK)?,
        project: Project::new(binary, &[("reviewer/action.yml", &action)])?,
        home: Scratch::new()?,
    };
    step("action.yml passes actionlint", || linters.workflow(&as_workflow(&action)?))?;
    step("a misspelt input does not", || {
        let misspelt =
            read("ci/templates/github-review.yml")?.replace("mode: review", "mood: review");
        let complaint = linters.workflow(&misspelt).err().context("actionlint let it pass")?;
        ensure!(complaint.to_string().contains("\"mood\" is not defined"), complaint);
        Ok(())
    })?;

    let mut files = vec![root().join(".ci/run")];
    for folder in ["ci", ".github/workflows"] {
        files.extend(files_below(&root().join(folder))?);
    }
    for file in files {
        let name = file.strip_prefix(root())?.to_string_lossy();
        step(&format!("{name} passes"), || linters.file(&name, &read(&name)?))?;
    }

    for (forge, file) in
        [("github", ".github/workflows/squad-host.yml"), ("gitlab", ".gitlab/squad-host.yml")]
    {
        for options in ["", "--fix --provider openai,gemini"] {
            let words = format!("init --ci {forge} {options}");
            step(&format!("what `{}` writes passes", words.trim()), || {
                let project = Project::new(binary, &[])?;
                project.ask(&words.split_whitespace().collect::<Vec<_>>())?;
                linters.file(file, &fs::read_to_string(project.folder.join(file))?)
            })?;
        }
    }
    Ok(())
}

impl Linters {
    fn file(&self, name: &str, text: &str) -> Result<()> {
        match name.strip_suffix(".yml") {
            None => self.script(text),
            Some(name) if name.contains("gitlab") => self.gitlab_jobs(text),
            Some(_) => self.workflow(text),
        }
    }

    fn workflow(&self, text: &str) -> Result<()> {
        let file = ".github/workflows/checked.yml";
        self.project.write(file, &text.replace(PLACEHOLDER, LOCAL_ACTION))?;
        let shellcheck = format!("-shellcheck={}", self.shellcheck.display());
        self.lint(&self.actionlint, &[&shellcheck, file])
    }

    fn script(&self, text: &str) -> Result<()> {
        self.project.write("checked.sh", text)?;
        self.lint(&self.shellcheck, &["--shell=bash", "checked.sh"])
    }

    /// Only GitLab itself can check the rest.
    fn gitlab_jobs(&self, text: &str) -> Result<()> {
        let jobs: Map<String, Value> = serde_saphyr::from_str(text)?;
        for lines in jobs.values().filter_map(|job| job["script"].as_array()) {
            let lines: Option<Vec<&str>> = lines.iter().map(Value::as_str).collect();
            self.script(&lines.context("a line of a script is not a string")?.join("\n"))?;
        }
        Ok(())
    }

    fn lint(&self, program: &Path, arguments: &[&str]) -> Result<()> {
        output_of(self.home.command(&self.project.folder, program).args(arguments)).map(drop)
    }
}

/// actionlint reads only workflows, so the action's inputs, steps and outputs are made into one.
fn as_workflow(action: &str) -> Result<String> {
    let action: Value = serde_saphyr::from_str(action)?;
    let each = |key: &str, convert: fn(&Value) -> Value| -> Map<String, Value> {
        let entries = action[key].as_object().into_iter().flatten();
        entries.map(|(name, entry)| (name.clone(), convert(entry))).collect()
    };
    let workflow = json!({
        "on": {"workflow_call": {"inputs": each("inputs", |_| json!({"type": "string"}))}},
        "jobs": {"action": {
            "runs-on": "ubuntu-latest",
            "outputs": each("outputs", |output| output["value"].clone()),
            "steps": action["runs"]["steps"],
        }},
    });
    Ok(format!("{workflow:#}"))
}

fn read(name: &str) -> Result<String> {
    fs::read_to_string(root().join(name)).with_context(|| format!("cannot read {name}"))
}
