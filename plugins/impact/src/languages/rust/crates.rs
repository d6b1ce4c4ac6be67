//! Finds the file of a module by Cargo's conventions.

use memchr::memmem::find_iter;
use squad_sdk::paths::{file_name, stem_and_extension};
use squad_sdk::reviewer::repo::{self, Side};

use crate::languages::Known;
use crate::text::{holds, is_among, line_before};
use crate::{cargo, files, toml};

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
        .is_some_and(|text| has_path_attribute(&text) || holds(&text, &format!("mod {name} {{")))
    {
        return None;
    }
    let holds_its_folder = is_root(module) || file_name(module) == "mod.rs";
    let folder =
        if holds_its_folder { files::folder(module) } else { module.strip_suffix(".rs")? };
    let found = known.choose(
        [format!("{name}.rs"), format!("{name}/mod.rs")].map(|file| files::join(folder, &file)),
    )?;
    (!files::exists(&found)
        || declares(module, name)
        || is_root(module) && is_target_folder(folder))
    .then_some(found)
}

/// A module that becomes a folder is still the same module.
pub fn keeps_its_name(old: &str, new: Option<&str>) -> bool {
    new.is_some_and(|new| new.replace("/mod.rs", ".rs") == old.replace("/mod.rs", ".rs"))
}

/// A file that no `mod` declares can hold anything.
pub fn is_compiled(path: &str) -> bool {
    is_root(path) || parent(path).is_some()
}

/// Each file in such a folder is a crate.
fn is_target_folder(folder: &str) -> bool {
    is_among(file_name(folder), "tests examples benches")
        && files::exists(&files::join(files::folder(folder), "Cargo.toml"))
        || folder.ends_with("src/bin")
}

fn is_root(path: &str) -> bool {
    let (folder, name) = (files::folder(path), file_name(path));
    is_among(name, "lib.rs main.rs")
        || name == "build.rs" && files::exists(&files::join(folder, "Cargo.toml"))
        || is_target_folder(folder)
}

fn has_path_attribute(text: &str) -> bool {
    find_iter(text.as_bytes(), "path = \"").any(|at| {
        // A long `cfg_attr` wraps.
        let before = line_before(text, at).trim_start();
        before.is_empty() || before.starts_with("#[")
    })
}

fn declares(module: &str, name: &str) -> bool {
    let text = repo::read(module, Side::New).unwrap_or_default();
    find_iter(text.as_bytes(), &format!("mod {name};"))
        .any(|at| !line_before(&text, at).contains("//"))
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

/// The root of a library in the repository that a file knows by this name.
fn library(from: &str, name: &str, known: &Known) -> Option<String> {
    let (own_folder, own_manifest) = files::nearest(from, "Cargo.toml")?;
    let entries = toml::entries(&own_manifest);
    let is_name = |written: &str| written.replace('-', "_") == name;
    let wanted: Vec<_> = cargo::dependencies(&entries).filter(|one| is_name(one.name)).collect();
    let folder = match wanted.iter().find_map(|one| one.string("path")) {
        Some(path) => files::join(own_folder, path),
        None if wanted.is_empty() => own_folder.to_owned(),
        None if wanted.iter().any(|one| one.is_inherited()) => {
            files::nearest(known.0, "Cargo.toml")?.0.to_owned()
        }
        // It asks for a published version.
        None => return None,
    };
    let manifest = repo::read(&files::join(&folder, "Cargo.toml"), Side::New)?;
    let entries = toml::entries(&manifest);
    let value = |table, key| toml::string(&entries, table, key);
    let is_meant = is_name(value("lib", "name").or(value("package", "name"))?);
    is_meant.then(|| files::join(&folder, value("lib", "path").unwrap_or("src/lib.rs")))
}
