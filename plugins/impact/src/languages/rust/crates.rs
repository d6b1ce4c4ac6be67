//! Finds the file of a module by Cargo's conventions.

use squad_sdk::paths::{file_name, stem_and_extension};
use squad_sdk::reviewer::repo::{self, Side};

use crate::languages::Known;
use crate::text::{holds, is_among};
use crate::{files, toml};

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
        .is_some_and(|text| holds(&text, "path = \"") || holds(&text, &format!("mod {name} {{")))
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
    is_among(file_name(path), "lib.rs main.rs build.rs") || is_target_folder(files::folder(path))
}

fn declares(module: &str, name: &str) -> bool {
    repo::read(module, Side::New).is_some_and(|text| holds(&text, &format!("mod {name};")))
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
    let mut wanted = entries.iter().filter(|entry| entry.table.ends_with("dependencies"));
    let dependency = wanted.find(|entry| is_name(entry.key.trim_end_matches(".workspace")));
    let folder = match dependency.map(|entry| (entry, toml::field(&entry.value, "path"))) {
        Some((_, Some(path))) => files::join(own_folder, path),
        Some((entry, None))
            if entry.key.ends_with(".workspace") || entry.value.contains("workspace") =>
        {
            files::nearest(known.0, "Cargo.toml")?.0.to_owned()
        }
        // It asks for a published version.
        Some(_) => return None,
        None => own_folder.to_owned(),
    };
    let manifest = repo::read(&files::join(&folder, "Cargo.toml"), Side::New)?;
    let entries = toml::entries(&manifest);
    let value = |table, key| toml::string(&entries, table, key);
    let is_meant = is_name(value("lib", "name").or(value("package", "name"))?);
    is_meant.then(|| files::join(&folder, value("lib", "path").unwrap_or("src/lib.rs")))
}
