//! Runs the binary against the real programs that the tests only imitate.

mod ci;
mod dashboard;
mod editors;
mod install;
mod linters;
mod llama;
mod plugins;
pub mod project;
pub mod review;
pub mod scratch;
mod server;
mod sync;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct Arguments {
    /// Run only this area [default: all]
    area: Option<Area>,

    /// Test this binary, instead of building the release one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,

    #[command(flatten)]
    install: install::Options,

    #[command(flatten)]
    plugins: plugins::Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Area {
    /// The action, the workflows and the CI scripts, through actionlint and ShellCheck
    Ci,
    /// The served and the exported dashboard in Chromium
    Dashboard,
    /// The archive, `cargo install --git` and the packaged crate, outside the checkout
    Install,
    /// Clippy, ESLint, Ruff and ShellCheck as reviewers
    Linters,
    /// A review through llama-server, over both of its protocols
    Llama,
    /// The plugin in Neovim
    Neovim,
    /// The example plugins, the crates of `plugin new`, and the limits on guests
    Plugins,
    /// Eight writers at once, through git and real S3 and WebDAV servers
    Sync,
    /// The extension in VS Code, served to Chromium by code-server
    Vscode,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let binary = crate::binary(arguments.binary.as_deref())?;
    let wanted = |area| arguments.area.is_none_or(|only| only == area);
    if wanted(Area::Ci) {
        ci::run(&binary)?;
    }
    if wanted(Area::Dashboard) {
        dashboard::run(&binary)?;
    }
    if wanted(Area::Linters) {
        linters::run(&binary)?;
    }
    if wanted(Area::Llama) {
        llama::run(&binary)?;
    }
    if wanted(Area::Neovim) {
        editors::neovim::run(&binary)?;
    }
    if wanted(Area::Sync) {
        sync::run(&binary)?;
    }
    if wanted(Area::Vscode) {
        editors::vscode::run(&binary)?;
    }
    // Last, since their builds may replace the binary.
    if wanted(Area::Install) {
        install::run(&binary, &arguments.install)?;
    }
    if wanted(Area::Plugins) {
        plugins::run(&binary, &arguments.plugins)?;
    }
    Ok(())
}

/// Runs one check, and says how it went.
fn step(claim: &str, check: impl FnOnce() -> Result<()>) -> Result<()> {
    let started = Instant::now();
    check().with_context(|| format!("FAILED {claim}"))?;
    println!("ok {claim} ({} s)", started.elapsed().as_secs());
    Ok(())
}
