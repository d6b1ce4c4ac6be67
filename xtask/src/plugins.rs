//! Builds the committed components, and records what each was built from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Args;
use sha2::{Digest, Sha256};
use wit_component::ComponentEncoder;

use crate::{files_below, root, run, target_folder};

const TARGET: &str = "wasm32-unknown-unknown";
/// Each plugin's folder in `plugins/`, and where its component is committed.
const PLUGINS: [(&str, &str); 5] = [
    ("chunker", "plugins/dist"),
    ("classifier", "plugins/dist"),
    ("rules", "plugins/dist"),
    ("secrets", "plugins/dist"),
    ("misbehave", "tests/fixtures"),
];

#[derive(Args)]
pub struct Arguments {
    /// A Rust installation that has the wasm32-unknown-unknown target, if the default one lacks it
    #[arg(long, value_name = "DIR")]
    toolchain: Option<PathBuf>,
}

pub fn build(arguments: &Arguments) -> Result<()> {
    for (name, folder) in PLUGINS {
        if is_fresh(name, folder)? {
            continue;
        }
        let module = compile(name, arguments.toolchain.as_deref()).with_context(|| {
            format!("cannot build `{name}`. If `std` is missing, run `rustup target add {TARGET}`")
        })?;
        let component = ComponentEncoder::default().validate(true).module(&module)?.encode()?;
        fs::create_dir_all(root().join(folder))?;
        fs::write(root().join(folder).join(format!("{name}.wasm")), &component)?;
        fs::write(stamp_file(name, folder), stamp(name, &component)?)?;
        println!("{folder}/{name}.wasm: {} KB", component.len() / 1000);
    }
    Ok(())
}

fn compile(name: &str, toolchain: Option<&Path>) -> Result<Vec<u8>> {
    let mut cargo =
        Command::new(toolchain.map_or("cargo".into(), |toolchain| toolchain.join("bin/cargo")));
    if let Some(toolchain) = toolchain {
        cargo.env("RUSTC", toolchain.join("bin/rustc"));
    }
    // Paths end up in panic messages, and would make the bytes differ between machines.
    let cargo_home = env::var("CARGO_HOME").context("run this as `cargo xtask plugins`")?;
    cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={cargo_home}=/cargo"));
    cargo.current_dir(root()).args(["rustc", "--locked", "--package", &format!("squad-{name}")]);
    run(cargo.args(["--crate-type", "cdylib", "--profile", "plugin", "--target", TARGET]))?;
    Ok(fs::read(target_folder().join(TARGET).join(format!("plugin/squad_{name}.wasm")))?)
}

fn stamp_file(name: &str, folder: &str) -> PathBuf {
    root().join(folder).join(format!("{name}.sources"))
}

fn is_fresh(name: &str, folder: &str) -> Result<bool> {
    let component = fs::read(root().join(folder).join(format!("{name}.wasm"))).unwrap_or_default();
    Ok(fs::read_to_string(stamp_file(name, folder)).unwrap_or_default() == stamp(name, &component)?)
}

/// A hash of the component and of all that goes into it.
fn stamp(name: &str, component: &[u8]) -> Result<String> {
    let mut hasher = Sha256::new_with_prefix(component);
    let parts = ["Cargo.toml", "build.rs", "src", "packs"];
    let sources = ["sdk", name]
        .into_iter()
        .flat_map(|folder| parts.map(|part| format!("plugins/{folder}/{part}")));
    for source in sources.chain(["wit".to_owned()]) {
        for file in files_below(&root().join(source))? {
            hasher.update(file.strip_prefix(root())?.to_string_lossy().replace('\\', "/"));
            hasher.update(fs::read(file)?);
        }
    }
    hasher.update(read_toml("Cargo.toml")?["profile"]["plugin"].to_string());
    locked_dependencies(name)?.iter().for_each(|dependency| hasher.update(dependency));
    Ok(format!("{:x}\n", hasher.finalize()))
}

/// The locked version of each crate that the plugin or the SDK names. Their own dependencies are
/// left out, since the lockfile mixes in those of features that only the host turns on.
fn locked_dependencies(name: &str) -> Result<BTreeSet<String>> {
    let manifests =
        [read_toml("plugins/sdk/Cargo.toml")?, read_toml(&format!("plugins/{name}/Cargo.toml"))?];
    let is_named =
        |name: &str| manifests.iter().any(|manifest| manifest["dependencies"].get(name).is_some());
    let lockfile = read_toml("Cargo.lock")?;
    let packages = lockfile["package"].as_array().into_iter().flatten();
    let used = packages.filter(|package| package["name"].as_str().is_some_and(is_named));
    Ok(used.map(|package| format!("{} {}", package["name"], package["version"])).collect())
}

fn read_toml(path: &str) -> Result<toml::Table> {
    Ok(fs::read_to_string(root().join(path))?.parse()?)
}

#[test]
fn committed_components_match_their_sources() {
    for (name, folder) in PLUGINS {
        assert!(
            is_fresh(name, folder).unwrap(),
            "{folder}/{name}.wasm is stale. Run `cargo xtask plugins`"
        );
    }
}
