//! Runs `main.ts`, which opens the served and the exported dashboard in Chromium.

use std::path::Path;

use anyhow::Result;

use super::editors::stage::Stage;
use crate::tools;

pub fn run(binary: &Path) -> Result<()> {
    let browser = tools::browser()?;
    let extension = crate::root().join("editors/vscode");
    tools::npm_packages(&extension)?;
    let packages = extension.join("node_modules");

    let stage = Stage::new("dashboard", binary)?;
    crate::run(
        stage
            .command(packages.join(".bin/esbuild"))
            .arg(crate::root().join("xtask/src/e2e/dashboard/main.ts"))
            .args(["--bundle", "--platform=node", "--packages=external"])
            .args(["--outfile=main.js", "--log-level=warning"]),
    )?;
    let mut script = stage.command("node");
    stage.perform(script.arg("main.js").env("NODE_PATH", packages).env("E2E_BROWSER", browser))
}
