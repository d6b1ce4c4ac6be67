//! Builds plugins as their authors would, and reviews with them.

mod build;
mod examples;
mod imports;
mod limits;
mod model;
mod roles;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;

use super::project::Project;
use super::step;
use crate::{root, target_folder, tools};

#[derive(Args)]
pub struct Options {
    /// For plugins: a binary with the feature `extism`, instead of building a debug one
    #[arg(long, value_name = "PATH")]
    extism_binary: Option<PathBuf>,
}

/// `binary` lacks the feature `extism`.
pub fn run(binary: &Path, options: &Options) -> Result<()> {
    let example = |name| root().join("plugins/examples").join(name);

    step("the Rust example reviews", || examples::rust(binary, &build::rust(&example("rust"))?))?;
    for (role, check) in roles::CHECKS {
        step(&format!("a new {role} builds and runs as its steps say"), || {
            check(&mut roles::generate(binary, role)?)
        })?;
    }
    step("the Python example reviews", || {
        examples::python(binary, &build::python(&example("python"), "app")?)
    })?;
    let probe = build::python(&guests(), "probe")?;
    limits::check("Python", &with_plugin(binary, &probe, &[])?)?;

    let module = &build::rust(&example("extism"))?;
    step("Extism without the feature is explained", || examples::needs_feature(binary, module))?;
    let binary = &extism_binary(options)?;
    step("the Extism example reviews", || examples::extism(binary, module))?;
    let probe = &build::probe(&example("extism"), &guests().join("probe.rs"))?;
    for (role, check) in roles::CHECKS.into_iter().filter(|(role, _)| *role != "reviewer") {
        step(&format!("an Extism {role} runs"), || {
            check(&mut with_plugin(binary, probe, &["--role", role])?)
        })?;
    }
    let reviewer = || with_plugin(binary, probe, &["--role", "reviewer"]);
    step("Extism reaches each import", || imports::check(&reviewer()?))?;
    let project = &reviewer()?;
    step("Extism cannot use its HTTP client", || limits::has_no_http(project))?;
    limits::check("Extism", project)
}

fn guests() -> PathBuf {
    root().join("xtask/src/e2e/plugins/guests")
}

/// A project that has committed the plugin, under the name `own`.
fn with_plugin(binary: &Path, wasm: &Path, options: &[&str]) -> Result<Project> {
    let project = Project::new(binary, &[])?.with_shared_cache()?;
    let wasm = wasm.to_str().context("the path is not UTF-8")?;
    project.ask(&[&["plugin", "add", wasm, "--name", "own"], options].concat())?;
    project.commit()?;
    Ok(project)
}

fn extism_binary(options: &Options) -> Result<PathBuf> {
    if let Some(named) = &options.extism_binary {
        return crate::binary(Some(named));
    }
    // The whole workspace, so that its debug builds of the dependencies are reused.
    let build = ["build", "--workspace", "--locked", "--features", "squad-host/extism"];
    crate::run(Command::new(env!("CARGO")).current_dir(root()).args(build))?;
    let copy = tools::folder()?.join("squad-host-extism");
    fs::copy(target_folder().join("debug/squad-host"), &copy)?;
    Ok(copy)
}
