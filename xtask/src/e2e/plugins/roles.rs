//! The crates that `plugin new` writes, and what a plugin of each role must do to a review. The
//! Extism probe behaves as those crates do.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::build;
use super::model::PlainModel;
use crate::e2e::project::Project;

type Check = fn(&mut Project) -> Result<()>;

pub const CHECKS: [(&str, Check); 5] = [
    ("reviewer", reviews),
    ("classifier", classifies),
    ("chunker", chunks),
    ("adapter", adapts),
    ("drift", compares),
];

/// Follows the printed steps, and commits what they leave.
pub fn generate(binary: &Path, role: &str) -> Result<Project> {
    let project = Project::new(binary, &[])?.with_shared_cache()?;
    let message = project.ask(&["plugin", "new", &format!("tools/my-{role}"), "--role", role])?;
    for step in message.lines().filter_map(|line| line.strip_prefix("  ")) {
        match &step.split(' ').collect::<Vec<_>>()[..] {
            ["rustup", words @ ..] => crate::run(Command::new("rustup").args(words))?,
            ["cargo", words @ ..] => crate::run(build::cargo(&project.folder)?.args(words))?,
            ["squad-host", words @ ..] => _ = project.ask(words)?,
            _ => bail!("cannot follow the step `{step}`"),
        }
    }
    project.commit()?;
    Ok(project)
}

fn reviews(project: &mut Project) -> Result<()> {
    project.write("cart.py", concat!("TAX = 0  # 🚧 DO NOT", " MERGE\n"))?;
    let finding = json!({"raised_by": "my-reviewer", "line": 1, "column": 14, "end_column": 26});
    project.review(&[])?.expect_findings(&[finding])
}

fn classifies(project: &mut Project) -> Result<()> {
    project.write("billing/notes.md", "Round down.\n")?;
    let review = project.review(&[])?;
    let route = ["routing_mode", "routing_reason"].map(|key| &review.document[key]);
    review.expect("its route", route == ["deep-mode", "billing/notes.md handles money"])
}

fn chunks(project: &mut Project) -> Result<()> {
    for number in 0..11 {
        project.write(&format!("docs/{number}.md"), "Words.\n")?;
        project.write(&format!("src/{number}.py"), "TAX = 0\n")?;
    }
    let review = project.review(&[])?;
    let chunks = review.document["chunking"]["chunks"].as_array().into_iter().flatten();
    let chunks: Vec<_> = chunks.map(|chunk| json!([chunk["label"], chunk["file_count"]])).collect();
    review.expect("its chunks", chunks == [json!(["docs", 11]), json!(["code", 11])])
}

fn compares(project: &mut Project) -> Result<()> {
    project.write("agents/_shared/manners.md", "Be kind.\n")?;
    project.write("agents/dba.md", "Mind your manners.\n")?;
    project.ask(&["drift", "--fix"])?;
    let fixed = std::fs::read_to_string(project.folder.join("agents/dba.md"))?;
    ensure!(fixed == "Mind your manners.\nBe kind.\n", "its edit left: {fixed}");
    Ok(())
}

fn adapts(project: &mut Project) -> Result<()> {
    let code = "TAX = 1 / 0";
    let finding = json!({
        "file": "cart.py", "line": 1, "quote": code, "class": "logic-error",
        "severity": "recommended", "title": "This divides by zero", "detail": "It always fails.",
    });
    let model = PlainModel::start(finding);
    project.variables.push(("SQUAD_PLUGIN_BASE_URL", model.url().into()));
    project.variables.push(("SQUAD_PLUGIN_API_KEY", PlainModel::KEY.into()));
    project.write("cart.py", &format!("{code}\n"))?;
    let options = ["--provider", "plugin", "--model", "plain", "--mode", "thin", "--no-cache"];
    project.review(&options)?.expect_findings(&[json!({"title": "This divides by zero"})])?;
    ensure!(model.has_read(code), "the code did not reach the server");

    project.variables.push(("SQUAD_PLUGIN_API_KEY", "another-key".into()));
    project.review(&options)?.expect_aborted(&[PlainModel::REFUSAL])
}
