//! Packages the extension, installs it in code-server, and runs `editors/vscode/e2e/main.ts`.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::stage::Stage;
use crate::e2e::server::{HOST, Server};
use crate::{output_of, tools};

/// Never the one on PATH, because the script knows this version's markup.
const PACKAGE: &str = "code-server=4.114.0";

pub fn run(binary: &Path) -> Result<()> {
    let browser = tools::browser()?;
    let prefix = tools::conda_packages(&[PACKAGE])?;
    let extension = crate::root().join("editors/vscode");
    tools::npm_packages(&extension)?;

    let stage = Stage::new("vscode", binary)?;
    let words = ["run", "--no-update-notifier", "package"];
    output_of(stage.command("npm").current_dir(&extension).args(words))?;
    stage.write("data/User/settings.json", &user_settings())?;
    let vsix = extension.join("squad-host.vsix");
    output_of(code_server(&stage, &prefix).arg("--install-extension").arg(vsix))?;

    let server = Server::start("/healthz", |port| {
        let mut command = code_server(&stage, &prefix);
        command.args(["--bind-addr", &format!("{HOST}:{port}")]);
        command.args(["--auth", "none", "--disable-proxy"]);
        command
    })?;
    let mut script = stage.command("node");
    script.arg(extension.join("e2e/main.ts"));
    script.env("E2E_URL", server.url()).env("E2E_BROWSER", browser);
    stage
        .perform(&mut script)
        .inspect_err(|_| eprintln!("code-server's log ends:\n{}\n", server.end_of_log()))
}

fn code_server(stage: &Stage, prefix: &Path) -> Command {
    // Its own launcher would take whichever Node.js is on PATH.
    let mut command = stage.command(prefix.join("bin/node"));
    command.arg(prefix.join("share/code-server/out/node/entry.js"));
    command.arg("--user-data-dir").arg(stage.home().join("data"));
    command.arg("--extensions-dir").arg(stage.home().join("extensions"));
    command.args(["--disable-telemetry", "--disable-update-check"]);
    // Or else it asks a public gallery for updates.
    command.env("EXTENSIONS_GALLERY", "{}");
    command
}

/// They keep the editor off the network, and its own pop-ups and edits out of the way.
fn user_settings() -> String {
    let settings = json!({
        "chat.disableAIFeatures": true,
        "editor.fontSize": 15,
        "editor.hover.above": false,
        "editor.minimap.enabled": false,
        "editor.quickSuggestions": {"other": "off"},
        "extensions.autoCheckUpdates": false,
        "extensions.autoUpdate": false,
        "extensions.ignoreRecommendations": true,
        "files.autoSave": "off",
        "git.enabled": false,
        "json.schemaDownload.enable": false,
        "remote.autoForwardPorts": false,
        "security.workspace.trust.startupPrompt": "never",
        "telemetry.telemetryLevel": "off",
        "window.title": "${rootName}",
        "workbench.colorTheme": "Dark Modern",
        "workbench.editor.useModal": "off",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "workbench.startupEditor": "none",
    });
    settings.to_string()
}
