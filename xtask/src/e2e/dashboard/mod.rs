//! Runs `main.ts`, which opens the served and the exported dashboard in Chromium.

use std::path::Path;

use anyhow::Result;

use super::editors::stage::Stage;
use crate::tools;

pub fn run(binary: &Path) -> Result<()> {
    let browser = tools::browser()?;
    tools::npm_packages(&crate::root().join("editors/vscode"))?;

    let stage = Stage::new("dashboard", binary)?;
    let script = crate::root().join("xtask/src/e2e/dashboard/main.ts");
    stage.perform(stage.command("node").arg(script).env("E2E_BROWSER", browser))
}
