//! Other definitions that could take the place of the changed one.

use squad_sdk::reviewer::repo;

use super::Target;
use super::lineage::Lineage;
use super::screen::ends_with_keyword;
use super::workspace::{Source, Workspace};
use crate::files;
use crate::languages::Linking;
use crate::model::ANY_TYPE;
use crate::text::{has_word, is_among, is_code, occurrences};

/// Beyond this many files to parse, a question is answered with doubt.
pub const MOST_FILES: usize = 30;
/// Methods of standard libraries and of widespread ones, in lower case and without `_`.
const COMMON_METHODS: &str = include_str!("common_methods.txt");

pub fn is_common(method: &str) -> bool {
    is_among(&method.replace('_', "").to_lowercase(), COMMON_METHODS)
}

/// Whether the definition moved, has a variant for another platform, or may be inherited.
pub fn is_replaced(workspace: &Workspace, target: &Target) -> bool {
    let old = &target.change.old;
    let language = workspace.language;
    let is_foreign = || {
        let found = files::search(&old.name, language.foreign_endings);
        found.iter().any(|path| {
            repo::changed(path).is_some() || files::folder(path) == files::folder(target.path)
        })
    };
    if target.change.is_removal() && !language.foreign_endings.is_empty() && is_foreign() {
        return true;
    }
    let shares_names = matches!(language.linking, Linking::Namespaces(_));
    let Some(owner) = old.owners.last() else {
        return shares_names && has_twin(workspace, target);
    };
    let may_fall_back = target.change.is_removal() || language.has_overloads;
    let is_inherited = || {
        let line =
            Lineage::of(workspace, workspace.outlined(target.path).as_deref(), owner, &old.name);
        // In Go, the methods of an embedded type can be in any file of its package.
        let may_be_promoted = || {
            target.path.ends_with(".go")
                && !line.ancestors.is_empty()
                && !is_only_member(workspace, target)
        };
        line.is_open || line.inherits_member || may_be_promoted()
    };
    target.change.is_removal()
        && language.assigns_methods
        && is_assigned(&workspace.text(target.path), &old.name)
        || has_twin(workspace, target)
        || may_fall_back && is_inherited()
}

/// As in `self.name = ...`, which can stand in for a method.
fn is_assigned(text: &str, name: &str) -> bool {
    occurrences(text, name).any(|at| {
        let after = &text[at + name.len()..];
        text[..at].ends_with('.') && (after.starts_with(" = ") || after.starts_with(": "))
    })
}

/// The same name in the same namespace or type, in another file.
fn has_twin(workspace: &Workspace, target: &Target) -> bool {
    let old = &target.change.old;
    let may_come_from_trait = (target.change.is_removal() || workspace.language.has_overloads)
        && !old.owners.is_empty()
        && !is_common(&old.name);
    let is_twin = |source: &Source| {
        source.outline.namespace == target.old.outline.namespace
            && source.outline.definitions.iter().any(|other| {
                other.name == old.name
                    && (other.owners == old.owners
                        || may_come_from_trait && other.owners == [ANY_TYPE])
            })
    };
    let mut paths = workspace.holding(&old.name).to_vec();
    if target.path.ends_with(".go") {
        // A package is its folder, and its generated files count though no search finds them.
        let folder = files::folder(target.path);
        paths = repo::paths(folder, ".go");
        paths.retain(|path| files::folder(path) == folder);
    } else {
        let extends =
            |line: &str| is_code(line) && (has_word(line, "trait") || line.contains("(this "));
        paths.retain(|path| {
            old.owners.iter().all(|owner| workspace.holds(path, owner))
                || may_come_from_trait && workspace.text(path).lines().any(extends)
        });
    }
    paths.retain(|path| path != target.path);
    any_definer(workspace, &paths, &old.name, is_twin)
}

/// Whether another file defines that name, in whichever namespace.
pub fn has_namesake(workspace: &Workspace, target: &Target, name: &str) -> bool {
    let mut paths = workspace.holding(name).to_vec();
    paths.retain(|path| path != target.path);
    any_definer(workspace, &paths, name, |source| {
        source.outline.definitions.iter().any(|other| other.name == name)
    })
}

fn any_definer(
    workspace: &Workspace,
    paths: &[String],
    name: &str,
    test: impl Fn(&Source) -> bool,
) -> bool {
    let definers = paths.iter().filter(|path| may_define(workspace, path, name));
    definers.enumerate().any(|(count, path)| {
        count >= MOST_FILES
            || workspace
                .outlined(path)
                .is_none_or(|source| test(&source) || is_garbled(&source, name))
    })
}

/// A definition may hide in code that the grammar does not know.
fn is_garbled(source: &Source, name: &str) -> bool {
    source.tree.has_error()
        && source.tree.root().named(name).any(|node| node.enclosing("ERROR").is_some())
}

fn may_define(workspace: &Workspace, path: &str, name: &str) -> bool {
    let text = workspace.text(path);
    let is_listed = |line: &str| path.ends_with(".go") && line.trim_start().starts_with(name);
    let mut lines = text.lines().filter(|line| has_word(line, name) && is_code(line));
    lines.any(|line| (workspace.language.may_define)(line) || is_listed(line))
}

/// Whether no other member in the repository has the changed one's name.
pub fn is_only_member(workspace: &Workspace, target: &Target) -> bool {
    let name = &target.change.old.name;
    let may_declare = |path: &&String| {
        let text = workspace.text(path);
        let is_no_call = |line: &str| {
            occurrences(line, name).any(|at| {
                !line[..at].ends_with(['.', '>', ':']) || !line[at + name.len()..].starts_with('(')
            })
        };
        text.lines().any(|line| is_no_call(line) && is_code(line))
    };
    let declares = |path: &String| {
        workspace.whole(path).is_none_or(|source| {
            let own = target.change.new.as_ref().filter(|_| path == target.path);
            let declared = source
                .tree
                .root()
                .named(name)
                .filter(|node| (workspace.language.declares_member)(*node));
            declared.count() > own.map_or(0, |own| own.signatures.len())
        })
    };
    let paths = workspace.holding(name);
    !has_plain_namesake(workspace, target)
        && !paths
            .iter()
            .filter(may_declare)
            .enumerate()
            .any(|(count, path)| count >= MOST_FILES || declares(path))
}

/// Whether the text of another file shows a method of the same name.
pub fn has_plain_namesake(workspace: &Workspace, target: &Target) -> bool {
    let name = &target.change.old.name;
    let is_plainly_defined = |path: &String| {
        let text = workspace.text(path);
        let defines = |line: &str| {
            line.starts_with([' ', '\t'])
                && occurrences(line, name).any(|at| ends_with_keyword(&line[..at]))
                && is_code(line)
        };
        path != target.path && text.lines().any(defines)
    };
    workspace.holding(name).iter().any(is_plainly_defined)
}
