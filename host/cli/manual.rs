//! `completions` and `man`, which are both made from the definition of the command line.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, terminal};

pub fn completions(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    // Given a name with a hyphen, clap_complete writes a Bash script that completes no flags.
    let name = if shell == Shell::Bash { "squad_host" } else { "squad-host" };
    clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
    terminal::print_verbatim(&String::from_utf8(script)?.replace(name, "squad-host"))?;
    Ok(Exit::Fine)
}

pub fn man_pages(folder: &Path) -> Result<Exit> {
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .with_context(|| format!("cannot write the man pages to {}", folder.display()))?;
    Ok(Exit::Fine)
}
