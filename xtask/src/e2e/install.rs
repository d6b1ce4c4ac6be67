//! Installs tools and files under `target/e2e/` on first use. Only these steps get the user's
//! environment, for its proxies and certificates.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::target_folder;

pub fn folder() -> Result<PathBuf> {
    let folder = target_folder().join("e2e");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The `program` on PATH, or else the one in conda-forge's `package`.
pub fn tool(program: &str, package: &str) -> Result<PathBuf> {
    if let Some(path) = on_path(program) {
        return Ok(path);
    }
    let prefix = conda_package(package).with_context(|| format!("`{program}` is not on PATH"))?;
    Ok(prefix.join("bin").join(program))
}

/// The folder that holds conda-forge's `package`, written `NAME=VERSION`.
pub fn conda_package(package: &str) -> Result<PathBuf> {
    let prefix = folder()?.join(package.replace('=', "-"));
    // The program alone may be what an interrupted installation left.
    let finished = prefix.join(".installed");
    if !finished.exists() {
        let micromamba = on_path("micromamba")
            .with_context(|| format!("put `micromamba` on PATH to install {package}"))?;
        eprintln!("installing {package} in {}", prefix.display());
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        crate::run(
            Command::new(micromamba)
                .args(["create", "--yes", "--quiet", "--override-channels"])
                .args(["--channel", "conda-forge", package, "--prefix"])
                .arg(&prefix),
        )?;
        fs::write(finished, "")?;
    }
    Ok(prefix)
}

/// Fills the project's `node_modules`, unless that is newer than its lockfile.
pub fn npm_packages(project: &Path) -> Result<()> {
    let modified = |file| project.join(file).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        crate::run(Command::new("npm").current_dir(project).args(["ci", "--ignore-scripts"]))?;
    }
    Ok(())
}

pub fn download(url: &str, sha256: &str) -> Result<Vec<u8>> {
    eprintln!("downloading {url}");
    let output = Command::new("curl").args(["-fsSL", url]).output().context("cannot start curl")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "cannot download {url}: {}", complaint.trim());
    let found = format!("{:x}", Sha256::digest(&output.stdout));
    ensure!(found == sha256, "{url} has changed: its SHA-256 is {found}, not {sha256}");
    Ok(output.stdout)
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(program));
    std::path::absolute(candidates.find(|file| file.is_file())?).ok()
}
