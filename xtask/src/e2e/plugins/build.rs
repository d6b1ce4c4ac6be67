//! Builds guests, with the user's environment: their dependencies come from the registries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{root, tools};

const TARGET: &str = "wasm32-unknown-unknown";
const COMPONENTIZE_PY: &str = include_str!("../../../../plugins/examples/python/requirements.txt");

/// All crates share their compiled dependencies, wherever their modules go.
pub fn cargo(folder: &Path) -> Result<Command> {
    let (mut cargo, output) = (Command::new(env!("CARGO")), output_folder()?);
    cargo.current_dir(folder).env("CARGO_TERM_QUIET", "true");
    cargo.env("CARGO_BUILD_BUILD_DIR", &output).env("CARGO_TARGET_DIR", &output);
    Ok(cargo)
}

/// The module of the crate in `folder`.
pub fn rust(folder: &Path) -> Result<PathBuf> {
    rust_with(folder, &[])
}

fn rust_with(folder: &Path, options: &[&str]) -> Result<PathBuf> {
    let build = ["build", "--release", "--locked", "--target", TARGET];
    crate::run(cargo(folder)?.args(build).args(options))
        .with_context(|| format!("if `std` is missing, run `rustup target add {TARGET}`"))?;
    let module = package_name(folder)?.replace('-', "_") + ".wasm";
    Ok(output_folder()?.join(TARGET).join("release").join(module))
}

/// The module of `source`, with the locked dependencies of the Extism crate in `model`.
pub fn probe(model: &Path, source: &Path) -> Result<PathBuf> {
    let (folder, name) = (output_folder()?.join("probe"), package_name(model)?);
    fs::create_dir_all(folder.join("src"))?;
    fs::copy(source, folder.join("src/lib.rs"))?;
    for file in ["Cargo.toml", "Cargo.lock"] {
        let text = fs::read_to_string(model.join(file))?;
        // A suffix keeps the package's place in the lockfile's order.
        fs::write(folder.join(file), text.replace(&name, &format!("{name}-probe")))?;
    }
    rust_with(&folder, &["--features", "extism-pdk/http"])
}

/// The component of a reviewer in the Python module `module`, with its WASI imports left in.
pub fn python(folder: &Path, module: &str) -> Result<PathBuf> {
    let program = tools::python_package(COMPONENTIZE_PY.trim())?.join("componentize-py");
    // From a copy, since Python leaves its bytecode beside the source.
    let (copy, file) = (tempfile::tempdir()?, format!("{module}.py"));
    fs::copy(folder.join(&file), copy.path().join(&file))?;
    let component = output_folder()?.join(format!("{module}.wasm"));
    crate::run(
        Command::new(program)
            .current_dir(copy.path())
            .args(["--quiet", "--world", "reviewer", "--wit-path"])
            .arg(root().join("wit"))
            .args(["componentize", module, "--output"])
            .arg(&component),
    )?;
    Ok(component)
}

fn output_folder() -> Result<PathBuf> {
    let folder = tools::folder()?.join("guests");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn package_name(folder: &Path) -> Result<String> {
    let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
    Ok(manifest["package"]["name"].as_str().context("the crate has no name")?.to_owned())
}
