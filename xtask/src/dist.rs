//! Packs the archive of a release for this machine.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};

use crate::{output_of, root, target_folder, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What git tracks of these goes in as it is.
const SOURCES: [&str; 7] = [
    "CHANGELOG.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "docs",
    "editors/claude-code",
    "editors/neovim",
];
/// Each shell, and the name under which it looks for the script.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "squad-host.bash"),
    ("elvish", "squad-host.elv"),
    ("fish", "squad-host.fish"),
    ("powershell", "_squad-host.ps1"),
    ("zsh", "_squad-host"),
];

#[derive(Args)]
pub struct Arguments {
    /// Pack this binary, instead of building the release one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,

    /// Pack this VS Code extension, instead of building it
    #[arg(long, value_name = "PATH")]
    vsix: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let binary = crate::binary(arguments.binary.as_deref())?;
    let archive = pack(&binary, arguments.vsix.as_deref(), &target_folder().join("dist"))?;
    println!("{}", archive.display());
    Ok(())
}

/// Of the archive, and of the one folder in it.
pub fn name() -> String {
    format!("squad-host-{VERSION}-{ARCH}-{OS}")
}

/// Writes the archive and its checksum in `folder`, and gives the archive's path.
pub fn pack(binary: &Path, vsix: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    let version = output_of(Command::new(binary).arg("--version"))?;
    ensure!(version.trim() == format!("squad-host {VERSION}"), "the binary is not {VERSION}");
    let vsix = vsix.map_or_else(package_extension, |file| Ok(file.to_owned()))?;

    let mut archive =
        Archive(tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default())));
    archive.add(&format!("squad-host{EXE_SUFFIX}"), 0o755, &read(binary)?)?;
    archive.add("squad-host.vsix", 0o644, &read(&vsix)?)?;
    let mut list = Command::new("git");
    let tracked = output_of(list.current_dir(root()).args(["ls-files", "-z"]).args(SOURCES))?;
    for file in tracked.split_terminator('\0') {
        archive.add(file, 0o644, &read(&root().join(file))?)?;
    }
    for (shell, file) in COMPLETIONS {
        let script = output_of(Command::new(binary).args(["completions", shell]))?;
        archive.add(&format!("completions/{file}"), 0o644, script.as_bytes())?;
    }
    let pages = tempfile::tempdir()?;
    crate::run(Command::new(binary).arg("man").arg(pages.path()))?;
    for page in crate::files_below(pages.path())? {
        let file = page.strip_prefix(pages.path())?.display();
        archive.add(&format!("man/man1/{file}"), 0o644, &read(&page)?)?;
    }

    let (bytes, file) = (archive.0.into_inner()?.finish()?, format!("{}.tar.gz", name()));
    fs::create_dir_all(folder)?;
    fs::write(folder.join(&file), &bytes)?;
    let checksum = format!("{}  {file}\n", hex::encode(Sha256::digest(&bytes)));
    fs::write(folder.join(format!("{file}.sha256")), checksum)?;
    Ok(folder.join(file))
}

struct Archive(tar::Builder<GzEncoder<Vec<u8>>>);

impl Archive {
    /// No owner or time of the machine that builds it goes in.
    fn add(&mut self, file: &str, mode: u32, content: &[u8]) -> Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
        Ok(self.0.append_data(&mut header, format!("{}/{file}", name()), content)?)
    }
}

fn package_extension() -> Result<PathBuf> {
    let extension = root().join("editors/vscode");
    tools::npm_packages(&extension)?;
    output_of(Command::new("npm").current_dir(&extension).args(["run", "package"]))?;
    Ok(extension.join("squad-host.vsix"))
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}
