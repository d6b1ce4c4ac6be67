//! Finds the file of a module by Cargo's conventions.

use squad_sdk::paths::{file_name, stem_and_extension};
use squad_sdk::reviewer::repo::{self, Side};

use crate::files;
use crate::languages::Known;
use crate::text::{is_among, unquoted};

pub fn locate(from: &str, source: &str, known: &Known) -> Option<String> {
    match source {
        "self" => Some(from.to_owned()),
        "super" => parent(from),
        "crate" => std::iter::successors(Some(from.to_owned()), |module| parent(module))
            .last()
            .filter(|root| is_root(root)),
        _ => submodule(from, source, known)
            .filter(|_| declares(from, source))
            .or_else(|| library(from, source, known)),
    }
}

pub fn submodule(module: &str, name: &str, known: &Known) -> Option<String> {
    if name == "super" {
        return parent(module);
    }
    // The file of such a module can be anywhere.
    if repo::read(module, Side::New)
        .is_some_and(|text| text.contains("path = \"") || text.contains(&format!("mod {name} {{")))
    {
        return None;
    }
    let holds_its_folder = is_root(module) || file_name(module) == "mod.rs";
    let folder =
        if holds_its_folder { files::folder(module) } else { module.strip_suffix(".rs")? };
    let found = known.choose(
        [format!("{name}.rs"), format!("{name}/mod.rs")].map(|file| files::join(folder, &file)),
    )?;
    // The name of a module that is gone may now be that of an import.
    let is_imported = || {
        repo::read(module, Side::New).is_some_and(|text| {
            text.lines().any(|line| line.contains("use ") && line.ends_with(&format!("{name};")))
        })
    };
    (files::exists(&found) && declares(module, name)
        || is_root(module) && is_target_folder(folder)
        || !files::exists(&found) && !is_imported())
    .then_some(found)
}

/// Each file in such a folder is a crate.
fn is_target_folder(folder: &str) -> bool {
    is_among(file_name(folder), "tests examples benches")
        && files::exists(&files::join(files::folder(folder), "Cargo.toml"))
        || folder.ends_with("src/bin")
}

fn is_root(path: &str) -> bool {
    is_among(file_name(path), "lib.rs main.rs build.rs") || is_target_folder(files::folder(path))
}

fn declares(module: &str, name: &str) -> bool {
    repo::read(module, Side::New).is_some_and(|text| text.contains(&format!("mod {name};")))
}

/// The file that declares a module.
fn parent(module: &str) -> Option<String> {
    if is_root(module) {
        return None;
    }
    let own = if file_name(module) == "mod.rs" { files::folder(module) } else { module };
    let (name, folder) = (stem_and_extension(own).0, files::folder(own));
    let inside = ["mod.rs", "lib.rs", "main.rs"].map(|file| files::join(folder, file));
    let mut candidates = inside.into_iter().chain([format!("{folder}.rs")]);
    candidates.find(|candidate| {
        candidate != module && files::exists(candidate) && declares(candidate, name)
    })
}

/// The root of the changed file's package, if `name` is what other crates call it.
fn library(from: &str, name: &str, known: &Known) -> Option<String> {
    let (folder, manifest) = files::nearest(known.0, "Cargo.toml")?;
    let value = |table: &str, key: &str| {
        let lines = manifest.lines().skip_while(|line| line.trim() != table).skip(1);
        let mut pairs =
            lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
        pairs
            .find(|(found, _)| found.trim() == key)
            .map(|(_, value)| unquoted(value.trim()).to_owned())
    };
    let package = value("[package]", "name")?;
    if value("[lib]", "name").unwrap_or(package.replace('-', "_")) != name {
        return None;
    }
    // Another package may depend on a published version.
    let (own_folder, own_manifest) = files::nearest(from, "Cargo.toml")?;
    let is_local = |line: &str| {
        line.contains(&package)
            && (line.starts_with('[') || line.contains("path") || line.contains("workspace"))
    };
    let root = files::join(folder, &value("[lib]", "path").unwrap_or("src/lib.rs".to_owned()));
    (own_folder == folder || own_manifest.lines().any(is_local)).then_some(root)
}
