//! Definitions that a change removed or re-signed while code still relies on them.

mod callers;
mod compare;
mod headers;
mod lineage;
mod members;
mod modules;
mod namespaces;
mod report;
mod rivals;
mod screen;
mod workspace;

use squad_sdk::paths::{folders, stem_and_extension};
use squad_sdk::reviewer::Finding;
use squad_sdk::reviewer::repo::{self, Side};
use squad_sdk::{ChangedFile, Status};

use self::compare::Change;
use self::workspace::{Source, Workspace};
use crate::edit::Edit;
use crate::files;
use crate::languages::{Language, Linking};
use crate::model::Outline;
use crate::rules::not_reviewed;
use crate::text::has_word;

/// Each name costs a search of the repository.
const MOST_NAMES: usize = 60;
/// By then the author has got the message.
const MOST_FINDINGS: usize = 10;

/// A changed definition, and the file that it was in.
struct Target<'a> {
    change: Change,
    path: &'a str,
    old: &'a Source,
}

/// Whether a file left its path, and imports may no longer find it.
pub fn has_left(file: &ChangedFile, language: &Language) -> bool {
    let old = file.old_path.as_ref().unwrap_or(&file.path);
    let new = (file.status != Status::Deleted).then_some(file.path.as_str());
    new != Some(old)
        && match &language.linking {
            Linking::Modules(modules) => !(modules.keeps_its_name)(old, new),
            Linking::Namespaces(_) => true,
        }
}

pub fn find(edit: &Edit, language: &'static Language) -> Vec<Finding> {
    let has_left = has_left(&edit.file, language);
    if !has_left && (edit.file.status == Status::Deleted || !headers::are_touched(edit, language)) {
        return Vec::new();
    }
    let is_script = edit.old_path().ends_with(".js") && !edit.old.all.contains("export");
    if is_script && edit.file.hunks.is_empty() && !edit.old.all.contains("prototype") {
        return Vec::new();
    }
    let Some(old) = Source::outlined(language, edit.old_path(), Side::Old, edit.old.all.clone())
    else {
        return vec![not_reviewed("The old version is too large to tell what it defined")];
    };
    let workspace = Workspace::new(language);
    let targets = targets(edit, &old, &workspace, has_left);
    let broken = targets.iter().take(MOST_NAMES).filter_map(|target| {
        let callers = callers::find(&workspace, target);
        (!callers.is_empty()).then(|| report::finding(edit, target, callers))
    });
    broken.take(MOST_FINDINGS).collect()
}

fn targets<'a>(
    edit: &'a Edit,
    old: &'a Source,
    workspace: &Workspace,
    has_left: bool,
) -> Vec<Target<'a>> {
    let at = |path: &'a str, changes: Vec<Change>| {
        changes.into_iter().map(move |change| Target { change, path, old })
    };
    let is_deleted = edit.file.status == Status::Deleted;
    // Only a namespace or another grammar can give the same text another outline.
    let is_as_it_was = edit.file.hunks.is_empty()
        && matches!(workspace.language.linking, Linking::Modules(_))
        && stem_and_extension(edit.old_path()).1 == stem_and_extension(&edit.file.path).1;
    let new = (!is_deleted && !is_as_it_was).then(|| workspace.outlined(&edit.file.path)).flatten();
    let keeps_its_names = matches!(workspace.language.linking, Linking::Namespaces(_))
        && new.as_ref().is_some_and(|new| new.outline.namespace == old.outline.namespace);
    let mut targets = Vec::new();
    if has_left
        && !keeps_its_names
        && old.outline.definitions.iter().any(|definition| !definition.is_silent)
        && !may_be_generated_now(edit.old_path())
        && !may_be_installed_now(edit.old_path())
    {
        targets.extend(at(edit.old_path(), compare::outlines(&old.outline, &Outline::default())));
    }
    if let Some(new) = new.filter(|new| new.outline.namespace == old.outline.namespace) {
        targets.extend(at(&edit.file.path, compare::sources(old, &new)));
    }
    targets
}

/// A copy of a library can give way to the library itself, under the same name.
fn may_be_installed_now(path: &str) -> bool {
    const MANIFESTS: [&str; 7] = [
        "requirements.txt",
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "pom.xml",
        "build.gradle",
        "composer.json",
    ];
    let names: Vec<_> = folders(path).chain([stem_and_extension(path).0]).collect();
    let manifests =
        files::ancestors(path).flat_map(|folder| MANIFESTS.map(|name| files::join(folder, name)));
    manifests.filter(|manifest| files::exists(manifest)).any(|manifest| {
        let [old, new] =
            [Side::Old, Side::New].map(|side| repo::read(&manifest, side).unwrap_or_default());
        names.iter().any(|name| has_word(&new, name) && !has_word(&old, name))
    })
}

/// A file that leaves git for `.gitignore`, or for a template, is still there after a build.
fn may_be_generated_now(path: &str) -> bool {
    files::ancestors(path).any(|folder| files::differs(&files::join(folder, ".gitignore")))
        || !repo::paths(&format!("{path}."), "").is_empty()
}
