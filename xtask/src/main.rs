//! The project's chores: `cargo xtask --help`.

mod bench;
mod demo;
mod dist;
mod e2e;
mod measure;
mod plugins;
mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Rebuild the committed WASM components whose sources changed
    Plugins(plugins::Arguments),
    /// Time the release binary beside its peers
    Bench(bench::Arguments),
    /// Record the README's animation
    Demo(demo::Arguments),
    /// Pack the archive of a release for this machine
    Dist(dist::Arguments),
    /// Run the binary against real servers, installing them on first use
    E2e(e2e::Arguments),
    /// Replay real commits, and list what the offline reviewers say of them
    Noise(measure::noise::Arguments),
    /// Break used functions in real repositories, and count the breaks that are found
    Catch(measure::catch::Arguments),
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Plugins(arguments) => plugins::build(&arguments),
        Chore::Bench(arguments) => bench::run(&arguments),
        Chore::Demo(arguments) => demo::run(&arguments),
        Chore::Dist(arguments) => dist::run(&arguments),
        Chore::E2e(arguments) => e2e::run(&arguments),
        Chore::Noise(arguments) => measure::noise::run(&arguments),
        Chore::Catch(arguments) => measure::catch::run(&arguments),
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The one that was named, or else a fresh release build.
fn binary(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = named {
        return path.canonicalize().with_context(|| format!("there is no {}", path.display()));
    }
    run(Command::new(env!("CARGO")).current_dir(root()).args(["build", "--release", "--locked"]))?;
    Ok(target_folder().join("release/squad-host").with_extension(std::env::consts::EXE_EXTENSION))
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Its stdout. The rest is shown only if it fails.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let [said, complaint] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.success(), "{command:?} failed:\n{said}{complaint}");
    Ok(said.into_owned())
}

/// Every file at or below `path`, sorted.
fn files_below(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(path.exists().then(|| path.to_owned()).into_iter().collect());
    }
    let mut files = Vec::new();
    for child in path.read_dir()? {
        let child = child?;
        if !child.file_name().to_string_lossy().starts_with('.') {
            files.extend(files_below(&child.path())?);
        }
    }
    files.sort();
    Ok(files)
}
