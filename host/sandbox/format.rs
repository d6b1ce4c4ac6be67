//! Tells what a `.wasm` file is, and explains why it does not fit.

use anyhow::{Context, Result, bail};
use memchr::memmem;
use wasmtime::component::Component;

use crate::settings::Role;

/// That of the package in `wit/`.
const VERSION: &str = "0.1.0";
const INTERFACES: [(&str, Role); 5] = [
    ("classify", Role::Classifier),
    ("plan", Role::Chunker),
    ("review", Role::Reviewer),
    ("adapt", Role::Adapter),
    ("compare", Role::Drift),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Component,
    Extism,
    /// A core module, as `cargo build` leaves it.
    Unwrapped,
}

impl Format {
    pub fn of(wasm: &[u8]) -> Result<Self> {
        match wasm {
            [0, b'a', b's', b'm', 1, 0, 0, 0, ..]
                if memmem::find(wasm, b"extism:host/env").is_some() =>
            {
                Ok(Self::Extism)
            }
            [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => Ok(Self::Unwrapped),
            [0, b'a', b's', b'm', ..] => Ok(Self::Component),
            _ => bail!("it is not WebAssembly"),
        }
    }
}

/// Makes a component of a module that was built with wit-bindgen.
pub fn wrap(module: &[u8]) -> Result<Vec<u8>> {
    let wrapped = wit_component::ComponentEncoder::default()
        .validate(true)
        .module(module)
        .and_then(|it| it.encode());
    wrapped.context("it is a core module that cannot be made a component. Build it for wasm32-unknown-unknown, with wit-bindgen")
}

/// The role that a component was built for.
pub(super) fn role_of(component: &Component) -> Result<Role> {
    let kind = component.component_type();
    let mut ours = kind.exports(component.engine()).filter_map(|(name, _)| {
        let (interface, version) = name.strip_prefix("squad:plugin/")?.split_once('@')?;
        Some((INTERFACES.iter().find(|(known, _)| *known == interface)?.1, version))
    });
    let (role, version) = ours.next().context("it exports no interface of `squad:plugin`")?;
    let series = |version: &str| version.rsplit_once('.').map(|(series, _)| series.to_owned());
    if series(version) != series(VERSION) {
        bail!(
            "it was built for version {version} of the plugin interface, and this squad-host has {VERSION}. \
             Build it again with the `wit` folder that `squad-host plugin new` writes"
        );
    }
    Ok(role)
}

#[test]
fn the_version_is_that_of_the_interface() {
    assert!(
        include_str!("../../wit/types.wit")
            .starts_with(&format!("package squad:plugin@{VERSION};"))
    );
}
