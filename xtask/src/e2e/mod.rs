//! Runs the binary against the real programs that the tests only imitate.

mod editors;
mod install;
mod llama;
pub mod scratch;
mod server;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use crate::{root, target_folder};

#[derive(Args)]
pub struct Arguments {
    /// Run only this area [default: all]
    area: Option<Area>,

    /// Test this binary, instead of building the release one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Area {
    /// A review through llama-server, over both of its protocols
    Llama,
    /// The plugin in Neovim
    Neovim,
    /// The extension in VS Code, served to Chromium by code-server
    Vscode,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let binary = match &arguments.binary {
        Some(path) => {
            path.canonicalize().with_context(|| format!("there is no {}", path.display()))?
        }
        None => build_release()?,
    };
    let wanted = |area| arguments.area.is_none_or(|only| only == area);
    if wanted(Area::Llama) {
        llama::run(&binary)?;
    }
    if wanted(Area::Neovim) {
        editors::neovim::run(&binary)?;
    }
    if wanted(Area::Vscode) {
        editors::vscode::run(&binary)?;
    }
    Ok(())
}

fn build_release() -> Result<PathBuf> {
    let build = ["build", "--release", "--locked"];
    crate::run(Command::new(env!("CARGO")).current_dir(root()).args(build))?;
    Ok(target_folder().join("release/squad-host"))
}
