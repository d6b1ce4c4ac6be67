//! Installs squad-host in each way that the manual gives, outside the checkout, and reviews with it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::project::Project;
use super::scratch::Scratch;
use super::step;
use crate::{dist, output_of, root, target_folder};

const PACKAGE: &str = concat!("squad-host-", env!("CARGO_PKG_VERSION"));
const IN_ARCHIVE: [&str; 9] = [
    "CHANGELOG.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "completions/_squad-host",
    "editors/claude-code/.claude-plugin/marketplace.json",
    "editors/claude-code/squad-lsp/.lsp.json",
    "man/man1/squad-host.1",
    "squad-host.vsix",
];

#[derive(Args)]
#[group(id = "install")]
pub struct Options {
    /// For install: build with the dev profile, which is quicker
    #[arg(long)]
    dev: bool,
}

pub fn run(binary: &Path, options: &Options) -> Result<()> {
    step("the archive holds a binary that reviews", || from_archive(binary))?;
    step("`cargo install --git` gives one", || {
        let source = format!("file://{}", root().display());
        install_and_review(&["--git", &source, "squad-host"], Scratch::new()?.path(), options)
    })?;
    step("the packaged crate gives one", || from_crate(options))
}

fn from_archive(binary: &Path) -> Result<()> {
    let home = Scratch::new()?;
    let archive = dist::pack(binary, None, home.path())?;
    let checksum = archive.with_added_extension("sha256");
    output_of(home.command(home.path(), "sha256sum").arg("--check").arg(checksum))?;
    crate::run(home.command(home.path(), "tar").arg("-xzf").arg(archive))?;
    let folder = home.path().join(dist::name());
    for file in IN_ARCHIVE {
        ensure!(folder.join(file).metadata().is_ok_and(|it| it.len() > 0), "{file} is missing");
    }
    review_with(&folder.join("squad-host"))
}

fn from_crate(options: &Options) -> Result<()> {
    let home = Scratch::new()?;
    // Installing it verifies it, and reuses the built dependencies.
    let package = ["package", "--locked", "--no-verify", "--allow-dirty", "--target-dir"];
    output_of(Command::new(env!("CARGO")).current_dir(root()).args(package).arg(home.path()))?;
    crate::run(
        home.command(home.path(), "tar").args(["-xzf", &format!("package/{PACKAGE}.crate")]),
    )?;
    install_and_review(&["--path", PACKAGE], home.path(), options)
}

fn install_and_review(source: &[&str], folder: &Path, options: &Options) -> Result<()> {
    // Only the dependencies are to be reused. Cargo would take the checkout's build for this one.
    let profile = if options.dev { "dev" } else { "release" };
    let clean = ["clean", "--quiet", "--package", "squad-host", "--profile", profile];
    crate::run(Command::new(env!("CARGO")).current_dir(root()).args(clean))?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).args(["install", "--locked", "--color", "never"]).args(source);
    cargo.args(options.dev.then_some("--debug")).env("CARGO_INCREMENTAL", "0");
    let output =
        cargo.arg("--root").arg(folder).arg("--target-dir").arg(target_folder()).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{said}");
    ensure!(said.contains("Compiling squad-host "), "an earlier build was installed:\n{said}");
    review_with(&folder.join("bin/squad-host"))
}

fn review_with(binary: &Path) -> Result<()> {
    let project = Project::new(binary, &[])?;
    project
        .write("orders.py", &fs::read_to_string(root().join("tests/samples/shop/orders.py"))?)?;
    let review = project.review(&[])?;
    review.expect("exit code 1", review.exit_code == Some(1))?;
    review.expect_findings(&[json!({"line": 4}), json!({"line": 10})])
}
