//! The paths after `--`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use globset::Glob;

use super::Workspace;
use super::entry::Entry;
use super::workspace::absolute;
use crate::disk;

/// Which entries lie in one of `paths`, each a file, a folder or a glob as seen from `folder`.
/// This comes after git has paired renames, so a file that was moved in is not taken for new.
pub(super) fn selected(
    entries: &[Entry],
    paths: &[PathBuf],
    folder: &Path,
    workspace: &Workspace,
) -> Result<Vec<bool>> {
    let mut selected = vec![paths.is_empty(); entries.len()];
    for typed in paths {
        let place = absolute(folder, typed);
        let relative = workspace.relative(&place);
        let wanted = disk::report_name(
            &relative
                .with_context(|| format!("`{}` is outside the repository", typed.display()))?,
        );
        let exists = place.symlink_metadata().is_ok();
        let is_glob = !exists && wanted.contains(['*', '?', '[']);
        let glob =
            is_glob.then(|| Glob::new(&wanted).ok()).flatten().map(|glob| glob.compile_matcher());
        let holds = |path: &str| {
            Path::new(path).starts_with(&wanted)
                || glob.as_ref().is_some_and(|glob| glob.is_match(path))
        };

        let mut matched = false;
        for (entry, selected) in entries.iter().zip(&mut selected) {
            if entry.paths().any(holds) {
                (matched, *selected) = (true, true);
            }
        }
        // A misspelt path would otherwise pass as a clean review.
        let is_in_bare_repository =
            workspace.repository().is_ok_and(|repository| !repository.has_working_tree);
        if !(matched || exists || is_glob || is_in_bare_repository) {
            bail!("`{}` is neither in the change nor on disk. Check the spelling", typed.display());
        }
    }
    Ok(selected)
}
