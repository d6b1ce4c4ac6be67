//! Installs the plugin as its help file says, and runs `editors/neovim/e2e/main.lua`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::stage::Stage;
use crate::tools;

const PACKAGE: &str = "nvim=0.12.2";

pub fn run(binary: &Path) -> Result<()> {
    let nvim = tools::tool("nvim", PACKAGE)?;
    let plugin = crate::root().join("editors/neovim");
    let stage = Stage::new("neovim", binary)?;
    let headless = || {
        let mut command = stage.command(&nvim);
        command.current_dir(&plugin).args(["--clean", "--headless"]);
        command
    };

    stage.link(".local/share/nvim/site/pack/squad/start/squad", &plugin)?;
    crate::run(headless().args(["-c", "helptags doc", "-c", "quit"]))?;
    stage.link(".config/nvim/init.lua", &plugin.join("e2e/init.lua"))?;

    stage.perform(headless().args(["-l", "e2e/main.lua"]))?;
    // A prompt would end a headless Neovim early, and with success.
    ensure!(stage.home().join("finished").exists(), "the script ended before its last step");
    Ok(())
}
