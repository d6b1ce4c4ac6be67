//! Runs real linters as reviewers, through their presets and as custom commands.

mod samples;

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::project::Project;
use super::step;
use crate::tools;
use samples::Sample;

const ESLINT: &str = "eslint@10.17.0";
const RUFF: &str = "ruff==0.17.9";
pub const SHELLCHECK: &str = "shellcheck=0.11.0";

type Check = fn(&Project, &Sample) -> Result<()>;

const CHECKS: [(&str, Check); 4] = [
    ("only the changed line is flagged, until it is overturned", flags_the_change),
    ("a clean change is approved", approves),
    ("a broken configuration aborts", aborts_over_configuration),
    ("code that it cannot read aborts", aborts_over_code),
];

pub fn run(binary: &Path) -> Result<()> {
    let search_path = tools::path_with([
        // The clippy of the toolchain that built this. Rustup finds none from a scratch home.
        Path::new(env!("CARGO")).parent().context("cargo is in a folder")?.to_owned(),
        tools::npm_package(ESLINT)?.join(".bin"),
        tools::python_package(RUFF)?,
        tools::conda_packages(&[SHELLCHECK])?.join("bin"),
    ])?;
    for sample in samples::all() {
        for (claim, check) in CHECKS {
            step(&format!("{} on {}: {claim}", sample.name, sample.file), || {
                check(&project(binary, &sample, &search_path)?, &sample)
            })?;
        }
    }
    Ok(())
}

/// Its committed code already has a mistake, which no review may report.
fn project(binary: &Path, sample: &Sample, search_path: &OsString) -> Result<Project> {
    let settings = json!({"linters": {sample.name: sample.setting}}).to_string();
    let own = [(".review-squad/config.json", settings.as_str()), (sample.file, sample.committed)];
    let mut project =
        Project::new(binary, &[&own, sample.other_files].concat())?.with_shared_cache()?;
    project.variables.push(("PATH", search_path.clone()));
    project.ask(&["trust"])?;
    Ok(project)
}

fn append(project: &Project, sample: &Sample, line: &str) -> Result<()> {
    project.write(sample.file, &format!("{}{line}\n", sample.committed))
}

fn flags_the_change(project: &Project, sample: &Sample) -> Result<()> {
    let Sample { name, file, mistake, flagged, .. } = sample;
    append(project, sample, mistake)?;
    let line = sample.committed.lines().count() + 1;
    let (before, _) = mistake.split_once(flagged).context("the mistake lacks what is flagged")?;
    let column = before.chars().count() + 1;
    project.review(&[])?.expect_findings(&[json!({
        "raised_by": name,
        "rule": sample.rule,
        "severity": sample.severity,
        "file": file,
        "line": line,
        "end_line": line,
        "column": column,
        "end_column": column + flagged.chars().count(),
    })])?;

    project.ask(&["overturn", &format!("{file}:{line}"), "--reason", "It is meant."])?;
    let review = project.review(&[])?;
    review.expect_findings(&[])?;
    let overturned = &review.document["overturned_findings"][0];
    review.expect("the overturn", overturned["reviewer"] == *name && overturned["by"] == "user")
}

fn approves(project: &Project, sample: &Sample) -> Result<()> {
    append(project, sample, sample.clean)?;
    let review = project.review(&[])?;
    review.expect_findings(&[])?;
    let mut reviewers = review.document["offline_reviewers"].as_array().into_iter().flatten();
    review.expect("the linter to have run", reviewers.any(|name| name == sample.name))?;
    review.expect("APPROVE", review.document["verdict"] == "APPROVE" && review.exit_code == Some(0))
}

fn aborts_over_configuration(project: &Project, sample: &Sample) -> Result<()> {
    let (file, text) = sample.broken_configuration;
    project.write(file, text)?;
    project.commit()?;
    append(project, sample, sample.clean)?;
    project.review(&[])?.expect_aborted(&[&format!("linter `{}`", sample.name), sample.complaint])
}

/// The fault is on an untouched line, so the linter's only word of it is out of scope.
fn aborts_over_code(project: &Project, sample: &Sample) -> Result<()> {
    let broken = format!("{}\n{}", sample.unreadable, sample.committed);
    project.write(sample.file, &broken)?;
    project.commit()?;
    project.write(sample.file, &format!("{broken}{}\n", sample.mistake))?;
    let place = format!("{}:1", sample.file.rsplit('/').next().unwrap_or_default());
    let review = project.review(&[])?;
    review.expect_aborted(&[&format!("linter `{}` did not finish", sample.name), &place])
}
