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
    // A hook may name every file of the change, so each name is looked up and not compared with all.
    let mut by_path: Vec<(&Path, usize)> = (entries.iter().zip(0..).filter(|_| !paths.is_empty()))
        .flat_map(|(entry, index)| entry.paths().map(move |path| (Path::new(path), index)))
        .collect();
    by_path.sort_unstable();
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
        let first = by_path.partition_point(|(path, _)| *path < Path::new(&wanted));
        let below = by_path[first..].iter().take_while(|(path, _)| path.starts_with(&wanted));
        let by_glob =
            glob.iter().flat_map(|glob| by_path.iter().filter(|(path, _)| glob.is_match(path)));

        let mut matched = false;
        for (_, index) in below.chain(by_glob) {
            (matched, selected[*index]) = (true, true);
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
