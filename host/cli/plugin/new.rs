use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::checked_name;
use crate::settings::Role;

const MANIFEST: &str = include_str!("template/manifest.toml");
const TARGET: &str = "wasm32-unknown-unknown";
const TYPES: &str = include_str!("../../../wit/types.wit");

#[derive(Args)]
pub struct Arguments {
    /// The folder to create. Its name is the plugin's
    folder: PathBuf,

    /// What it does in a review
    #[arg(long, ignore_case = true, default_value = "reviewer")]
    role: Role,
}

macro_rules! sources {
    ($world:literal) => {
        (
            include_str!(concat!("template/", $world, ".rs")),
            include_str!(concat!("../../../wit/", $world, ".wit")),
        )
    };
}

pub fn run(Arguments { folder, role }: &Arguments) -> Result<(Value, String)> {
    let name = checked_name(&folder.file_name().unwrap_or_default().to_string_lossy())?;
    let is_free = !folder.exists() || folder.read_dir().is_ok_and(|mut all| all.next().is_none());
    ensure!(is_free, "{} is there already. Name a new folder", folder.display());
    let (code, interface) = match role {
        Role::Adapter => sources!("adapter"),
        Role::Chunker => sources!("chunker"),
        Role::Classifier => sources!("classifier"),
        Role::Drift => sources!("drift"),
        Role::Reviewer => sources!("reviewer"),
    };
    let files = [
        ("Cargo.toml", &*MANIFEST.replace("NAME", &name)),
        (".gitignore", "/target\n"),
        ("src/lib.rs", code),
        ("wit/types.wit", TYPES),
        (&format!("wit/{}.wit", role.name()), interface),
    ];
    for (file, text) in files {
        let path = folder.join(file);
        let written = fs::create_dir_all(path.parent().expect("it is in a folder"))
            .and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }

    let target = folder.join("target");
    let module = target.join(format!("{TARGET}/release/{}.wasm", name.replace('-', "_")));
    // Without `--target-dir`, the user's settings for cargo could put the module elsewhere.
    let message = format!(
        "Wrote the {} `{name}` in {}. To build it and add it to this repository:\n\n  \
         rustup target add {TARGET}\n  \
         cargo build --release --target {TARGET} --manifest-path {} --target-dir {}\n  \
         squad-host plugin add {}\n",
        role.name(),
        folder.display(),
        shell_word(&folder.join("Cargo.toml")),
        shell_word(&target),
        shell_word(&module)
    );
    Ok((json!({"name": name, "role": role, "folder": folder, "module": module}), message))
}

/// Double quotes keep a space in every shell, Windows's too.
fn shell_word(path: &Path) -> String {
    let path = path.display().to_string();
    if path.contains([' ', '\'', '&', '(', ')', ';']) { format!("\"{path}\"") } else { path }
}
