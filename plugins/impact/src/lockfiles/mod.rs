//! Dependencies that changed in a manifest while its lockfile stayed as it was.

mod ecosystems;
#[cfg(test)]
mod properties;

use std::collections::BTreeMap;

use squad_sdk::Status;
use squad_sdk::paths::{file_name, is_test};
use squad_sdk::reviewer::Finding;
use squad_sdk::reviewer::repo::{self, Side};

use self::ecosystems::{ALL, Ecosystem};
use crate::edit::Edit;
use crate::files;
use crate::rules::STALE_LOCKFILE;
use crate::text::listed;

/// The version that is asked of each package.
type Dependencies = BTreeMap<String, String>;

/// A dependency that was added, removed or asked for in another version.
struct Difference<'a> {
    name: &'a str,
    old: Option<&'a str>,
    new: Option<&'a str>,
}

struct Project<'a> {
    manifest: &'a str,
    lockfile: &'a str,
    /// The way from the lockfile's folder to the manifest's.
    folder: &'a str,
}

fn ecosystem(path: &str) -> Option<&'static Ecosystem> {
    ALL.iter().find(|ecosystem| ecosystem.manifest == file_name(path))
}

pub fn is_manifest(path: &str) -> bool {
    ecosystem(path).is_some()
}

pub fn find(edit: &Edit) -> Option<Finding> {
    let path = &edit.file.path;
    let ecosystem =
        ecosystem(path).filter(|_| edit.file.status == Status::Modified && !is_test(path))?;
    let (old, new) =
        ((ecosystem.dependencies)(&edit.old.all), (ecosystem.dependencies)(&edit.new.all));
    if old == new {
        return None;
    }
    let (root, lockfiles) = files::ancestors(path).find_map(|folder| {
        let present = ecosystem
            .lockfiles
            .iter()
            .map(|name| files::join(folder, name))
            .filter(|path| files::exists(path));
        Some((folder, present.collect::<Vec<_>>())).filter(|(_, found)| !found.is_empty())
    })?;
    if lockfiles.iter().any(|lockfile| files::differs(lockfile)) {
        return None;
    }
    let lockfile = repo::read(&lockfiles[0], Side::New)?;
    let project = Project {
        manifest: &edit.new.all,
        lockfile: &lockfile,
        folder: files::below(root, files::folder(path))?,
    };
    if !project.folder.is_empty() && !(ecosystem.is_member)(&project) {
        return None;
    }
    let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
    let differences = names.map(|name| Difference {
        name,
        old: old.get(name).map(String::as_str),
        new: new.get(name).map(String::as_str),
    });
    // Each costs a pass over the lockfile.
    let differences = differences.filter(|difference| difference.old != difference.new).take(30);
    let stale: Vec<_> = differences
        .filter(|difference| (ecosystem.is_stale)(&project, difference))
        .map(|difference| difference.name)
        .take(5)
        .collect();
    let first = *stale.first()?;
    let hunks = &edit.file.hunks;
    let mut added = hunks.iter().flat_map(|hunk| (hunk.new_start..).zip(edit.added(hunk).lines()));
    let line = added
        .find(|(_, line)| line.contains(first))
        .map(|(number, _)| number)
        .or(hunks.first().map(|hunk| hunk.new_start))?;
    let facts = format!("`{}` does not reflect the change to {}.", lockfiles[0], listed(stale));
    Some(STALE_LOCKFILE.about(&lockfiles[0], edit.span(line), &facts))
}
