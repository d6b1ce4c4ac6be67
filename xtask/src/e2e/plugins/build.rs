//! Builds guests, with the user's environment: their dependencies come from the registries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{root, tools};

const TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
const COMPONENTIZE_PY: &str = include_str!("../../../../plugins/examples/python/requirements.txt");

pub struct Toolchain {
    programs: PathBuf,
    output: PathBuf,
}

impl Toolchain {
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let current = Path::new(env!("CARGO")).ancestors().nth(2);
        let current = current.filter(|folder| folder.join("lib/rustlib").join(TARGET).is_dir());
        let folder = match named.or(current) {
            Some(folder) => std::path::absolute(folder)?,
            None => tools::conda_packages(&CONDA_RUST)?,
        };
        Ok(Self { programs: folder.join("bin"), output: output_folder()? })
    }

    /// All crates share their compiled dependencies, wherever their modules go.
    pub fn cargo(&self, folder: &Path) -> Command {
        let mut cargo = Command::new(self.programs.join("cargo"));
        cargo.current_dir(folder).env("RUSTC", self.programs.join("rustc"));
        cargo.env("CARGO_BUILD_BUILD_DIR", &self.output).env("CARGO_TARGET_DIR", &self.output);
        cargo.env("CARGO_TERM_QUIET", "true");
        cargo
    }

    /// The module of the crate in `folder`.
    pub fn build(&self, folder: &Path) -> Result<PathBuf> {
        self.build_with(folder, &[])
    }

    fn build_with(&self, folder: &Path, options: &[&str]) -> Result<PathBuf> {
        let build = ["build", "--release", "--locked", "--target", TARGET];
        crate::run(self.cargo(folder).args(build).args(options))?;
        let module = package_name(folder)?.replace('-', "_") + ".wasm";
        Ok(self.output.join(TARGET).join("release").join(module))
    }

    /// The module of `source`, with the locked dependencies of the Extism crate in `model`.
    pub fn build_probe(&self, model: &Path, source: &Path) -> Result<PathBuf> {
        let (folder, name) = (self.output.join("probe"), package_name(model)?);
        fs::create_dir_all(folder.join("src"))?;
        fs::copy(source, folder.join("src/lib.rs"))?;
        for file in ["Cargo.toml", "Cargo.lock"] {
            let text = fs::read_to_string(model.join(file))?;
            // A suffix keeps the package's place in the lockfile's order.
            fs::write(folder.join(file), text.replace(&name, &format!("{name}-probe")))?;
        }
        self.build_with(&folder, &["--features", "extism-pdk/http"])
    }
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
