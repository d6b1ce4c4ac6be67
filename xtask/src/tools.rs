//! Installs tools and files under `target/e2e/` on first use. Only these steps get the user's
//! environment, for its proxies and certificates.

use std::ffi::OsString;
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
    conda_program(program, package).with_context(|| format!("`{program}` is not on PATH"))
}

/// The `program` in conda-forge's `package`, whatever PATH has.
pub fn conda_program(program: &str, package: &str) -> Result<PathBuf> {
    Ok(conda_packages(&[package])?.join("bin").join(program))
}

/// The folder that holds conda-forge's `packages`, each written `NAME=VERSION`.
pub fn conda_packages(packages: &[&str]) -> Result<PathBuf> {
    once(packages[0], |prefix| {
        let micromamba = on_path("micromamba").context("put `micromamba` on PATH")?;
        crate::run(
            Command::new(micromamba)
                .args(["create", "--yes", "--quiet", "--override-channels"])
                .args(["--channel", "conda-forge", "--prefix"])
                .arg(prefix)
                .args(packages),
        )
    })
}

/// The folder that holds the programs of PyPI's `package`, written `NAME==VERSION`.
pub fn python_package(package: &str) -> Result<PathBuf> {
    let prefix = once(package, |prefix| {
        crate::run(Command::new("python3").args(["-m", "venv"]).arg(prefix))?;
        crate::run(Command::new(prefix.join("bin/pip")).args(["install", "--quiet", package]))
    })?;
    Ok(prefix.join("bin"))
}

/// The `node_modules` that holds npm's `package`, written `NAME@VERSION`.
pub fn npm_package(package: &str) -> Result<PathBuf> {
    let prefix = once(package, |prefix| {
        let install = ["install", "--ignore-scripts", "--no-audit", "--no-fund", package];
        crate::run(Command::new("npm").args(install).arg("--prefix").arg(prefix))
    })?;
    Ok(prefix.join("node_modules"))
}

/// The package's folder, which `install` creates unless an earlier run did.
fn once(package: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let prefix = folder()?.join(package.replace("==", "-").replace(['=', '@'], "-"));
    // The program alone may be what an interrupted installation left.
    let finished = prefix.join(".installed");
    if !finished.exists() {
        eprintln!("installing {package} in {}", prefix.display());
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        install(&prefix).with_context(|| format!("cannot install {package}"))?;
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
    let found = hex::encode(Sha256::digest(&output.stdout));
    ensure!(found == sha256, "{url} has changed: its SHA-256 is {found}, not {sha256}");
    Ok(output.stdout)
}

pub fn browser() -> Result<PathBuf> {
    let browser = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path);
    browser.context("put `chromium` on PATH: on Debian, apt-get install chromium")
}

fn on_path(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(program));
    std::path::absolute(candidates.find(|file| file.is_file())?).ok()
}

/// PATH, with these folders first.
pub fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited)))?)
}
