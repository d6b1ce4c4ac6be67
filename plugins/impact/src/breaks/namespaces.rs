//! Expands a name to its full path, in languages where files add to shared namespaces.

use squad_sdk::paths::words;

use super::Target;
use super::workspace::{Source, Workspace};
use crate::files;
use crate::languages::Namespaces;
use crate::model::Import;
use crate::text::is_among;

pub fn imports(target: &Target, import: &Import, chain: &[String]) -> bool {
    !import.is_glob() && import.path.iter().eq(target.old.outline.namespace.iter().chain(chain))
}

/// Whether a path means the item that `chain` names in the target's namespace.
pub fn denotes(
    workspace: &Workspace,
    namespaces: &Namespaces,
    target: &Target,
    source: &Source,
    path: &[&str],
    chain: &[String],
) -> bool {
    let Some((first, rest)) = path.split_first() else { return false };
    let is_target = |prefix: &[String], path: &[&str]| {
        let full = target.old.outline.namespace.iter().chain(chain).map(String::as_str);
        prefix.iter().map(String::as_str).chain(path.iter().copied()).eq(full)
    };
    let outline = &source.outline;
    let mut explicit = outline.imports.iter().filter(|import| import.local == *first).peekable();
    if explicit.peek().is_some() {
        return explicit.all(|import| is_target(&import.path, rest));
    }
    if let Some(own) = source.type_named(first) {
        return is_target(&[&outline.namespace[..], &own.owners].concat(), path);
    }
    if target.change.is_removal() && is_among(first, workspace.language.builtins) {
        return false;
    }
    let globs = || outline.imports.iter().filter(|import| import.is_glob());
    let depth = outline.namespace.len();
    let mut outer =
        (0..depth).filter(|&depth| namespaces.are_nested || depth == 0 && !rest.is_empty());
    let is_in_own = is_target(&outline.namespace, path);
    let is_reached = is_in_own
        || outer.any(|depth| is_target(&outline.namespace[..depth], path))
        || globs().any(|glob| is_target(&glob.path, path));
    if !is_reached {
        return false;
    }
    // A name that is gone may now come from a wildcard import, as when a library's class takes over.
    let is_gone = target.change.is_removal() && chain.len() > target.change.old.owners.len();
    let has_other_globs = globs().any(|glob| !is_target(&glob.path, path));
    if is_gone && has_other_globs && (words(first).len() < 2 || files::differs(&source.path)) {
        return false;
    }
    let is_implied = rest.is_empty() && (!is_in_own || is_gone && has_other_globs);
    !is_implied || !super::rivals::has_namesake(workspace, target, first)
}
