//! What each plugin in `plugins/examples/` must find, and leave alone.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::with_plugin;
use crate::e2e::project::Project;

pub fn rust(binary: &Path, module: &Path) -> Result<()> {
    let project = with_plugin(binary, module, &[])?;
    let committed = "[old](gone.md)\n";
    project.write("docs/guide.md", committed)?;
    project.write("src/setup.txt", "Run it.\n")?;
    project.commit()?;
    let sound = "[a](../src/setup.txt#top) [b](../src/) [c](https://example.com) `[d](e.md)`";
    project.write("docs/guide.md", &format!("{committed}{sound}\n📖 [setup](../src/setup)\n"))?;
    project.review(&[])?.expect_findings(&[json!({
        "raised_by": "own",
        "title": "This links to src/setup, which does not exist",
        "line": 3,
        "column": 11,
        "end_column": 23,
    })])?;
    expect_rule(&project, "dead-link")
}

pub fn python(binary: &Path, component: &Path) -> Result<()> {
    let project = with_plugin(binary, component, &[])?;
    project.write("limits.json", "{\n  \"retries\": 3,\n  \"sign\": \"€\"\n}\n")?;
    project.write("shop.toml", "name = \"shop\"\n")?;
    project.write("tsconfig.json", "// Strict.\n{}\n")?;
    project.commit()?;
    project.write("limits.json", "{\n  \"retries\": 4\n  \"sign\": \"€\"\n}\n")?;
    project.write("shop.toml", "name = \"shop\"\nname = \"store\"\n")?;
    project.write("tsconfig.json", "// Lax.\n{}\n")?;
    project.review(&[])?.expect_findings(&[
        json!({"raised_by": "own", "file": "limits.json", "line": 3, "end_column": 14}),
        json!({"raised_by": "own", "file": "shop.toml", "line": 2, "severity": "must-fix"}),
    ])?;
    expect_rule(&project, "broken-data-file")
}

pub fn extism(binary: &Path, module: &Path) -> Result<()> {
    let project = with_plugin(binary, module, &["--role", "reviewer"])?;
    project
        .write("app.js", "export const all = ['🔌', process.env.PORT, process.env.REGION];\n")?;
    project.review(&[])?.expect_findings(&[])?;
    project.write(".env.example", "# PORT=8080\n")?;
    project.review(&[])?.expect_findings(&[json!({
        "raised_by": "own",
        "title": "REGION is missing from .env.example",
        "column": 56,
        "end_column": 62,
    })])?;
    // It does not export `rules`, which must not spoil the list.
    expect_rule(&project, "github-token")
}

pub fn needs_feature(binary: &Path, module: &Path) -> Result<()> {
    let project = Project::new(binary, &[])?;
    let output =
        project.squad_host(&["plugin", "add", "--role", "reviewer"]).arg(module).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(!output.status.success(), "`--binary` must be one without the feature `extism`");
    let is_explained =
        complaint.contains("cargo install") && complaint.contains("--features extism");
    ensure!(is_explained, "there is no install command in: {complaint}");
    ensure!(!project.folder.join(".squad").exists(), "the plugin was added all the same");
    Ok(())
}

fn expect_rule(project: &Project, id: &str) -> Result<()> {
    let listed = project.ask(&["rules"])?;
    ensure!(listed.contains(id), "`{id}` is not among the rules:\n{listed}");
    Ok(())
}
