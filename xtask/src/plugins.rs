//! Builds the committed components, and records what each was built from.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Args;
use sha2::{Digest, Sha256};
use wit_component::ComponentEncoder;

use crate::{files_below, root, run, target_folder};

const TARGET: &str = "wasm32-unknown-unknown";
const FEATURES: &str = "-Ctarget-feature=+simd128";
const BUILT_IN: [&str; 8] =
    ["adapters", "chunker", "classifier", "drift", "impact", "linters", "rules", "secrets"];
const FIXTURE_WORLDS: [&str; 3] = ["chunker", "classifier", "reviewer"];

struct Component {
    /// Its folder in `plugins/`.
    name: &'static str,
    feature: &'static str,
    /// Where it is committed. Its stamp is beside it.
    file: PathBuf,
}

fn components() -> impl Iterator<Item = Component> {
    let component =
        |name, feature, file: String| Component { name, feature, file: root().join(file) };
    let built_in = BUILT_IN.map(|name| component(name, "", format!("plugins/dist/{name}.wasm")));
    let fixtures = FIXTURE_WORLDS.map(|world| {
        component("misbehave", world, format!("tests/fixtures/misbehaving-{world}.wasm"))
    });
    built_in.into_iter().chain(fixtures)
}

#[derive(Args)]
pub struct Arguments {
    /// Only these plugins [default: all]
    names: Vec<String>,
}

pub fn build(arguments: &Arguments) -> Result<()> {
    for component in components() {
        let names = &arguments.names;
        let is_wanted = names.is_empty() || names.iter().any(|name| name == component.name);
        if !is_wanted || is_fresh(&component)? {
            continue;
        }
        let Component { name, file, .. } = &component;
        let module = compile(&component).with_context(|| {
            format!("cannot build `{name}`. If `std` is missing, run `rustup target add {TARGET}`")
        })?;
        let bytes = ComponentEncoder::default().validate(true).module(&module)?.encode()?;
        fs::write(file, &bytes)?;
        fs::write(file.with_extension("sources"), stamp(name, &bytes)?)?;
        println!("{}: {} KB", file.strip_prefix(root())?.display(), bytes.len() / 1000);
    }
    Ok(())
}

fn compile(Component { name, feature, .. }: &Component) -> Result<Vec<u8>> {
    let mut cargo = Command::new(env!("CARGO"));
    // Paths end up in panic messages, and would make the bytes differ between machines.
    let cargo_home = env::var("CARGO_HOME").context("run this as `cargo xtask plugins`")?;
    let flags = [&format!("--remap-path-prefix={cargo_home}=/cargo"), FEATURES];
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.current_dir(root()).args(["rustc", "--locked", "--package", &format!("squad-{name}")]);
    cargo.args(["--features", feature]);
    run(cargo.args(["--crate-type", "cdylib", "--profile", "plugin", "--target", TARGET]))?;
    Ok(fs::read(target_folder().join(TARGET).join(format!("plugin/squad_{name}.wasm")))?)
}

fn is_fresh(Component { name, file, .. }: &Component) -> Result<bool> {
    let recorded = fs::read_to_string(file.with_extension("sources")).unwrap_or_default();
    Ok(recorded == stamp(name, &fs::read(file).unwrap_or_default())?)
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
    hasher.update(read_toml("Cargo.toml")?["profile"]["plugin"].to_string() + FEATURES);
    locked_dependencies(name)?.iter().for_each(|dependency| hasher.update(dependency));
    Ok(hex::encode(hasher.finalize()) + "\n")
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
    for component in components() {
        let file = component.file.display();
        assert!(is_fresh(&component).unwrap(), "{file} is stale. Run `cargo xtask plugins`");
    }
}
