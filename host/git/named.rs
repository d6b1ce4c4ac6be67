//! Files, folders and lines that the user named.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::entry::{Entry, Source};
use super::repository::{fields, run};
use super::{NamedPath, Workspace};
use crate::change::limits;
use crate::disk::{self, Found};

/// A file that is named outright is reviewed even if git ignores it; one in a folder is not.
pub(super) fn entries(
    workspace: &Workspace,
    paths: &[NamedPath],
    head: Option<&str>,
) -> Result<Vec<Entry>> {
    let mut selections: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    let mut buffers = BTreeMap::new();
    for named in paths {
        let relative = workspace.relative(&named.absolute);
        let relative = relative
            .with_context(|| format!("{} is outside the repository", named.absolute.display()))?;
        let lines = named
            .lines
            .as_ref()
            .map_or(1..u32::MAX, |lines| *lines.start()..lines.end().saturating_add(1));
        buffers.extend(named.buffer.as_deref().map(|buffer| (relative.clone(), buffer)));
        let files = match disk::find(&workspace.root, &relative) {
            Ok(Found::Folder) => files_below(workspace, &relative)?,
            _ => vec![relative],
        };
        for file in files {
            selections.entry(file).or_default().push(lines.clone());
        }
    }
    let entry = |(relative, selection): (PathBuf, Vec<Range<u32>>)| {
        let path = disk::report_name(&relative);
        // Some lines of a file do not answer for what the rest of it did to the old one.
        let old = head
            .filter(|_| selection.contains(&(1..u32::MAX)))
            .map(|head| Source::InCommit(format!("{head}:{path}")));
        Entry {
            path,
            old_path: None,
            old,
            new: Some(
                buffers
                    .get(&relative)
                    .map_or(Source::Disk(relative.clone()), |buffer| Source::typed(buffer)),
            ),
            selection: Some(selection),
        }
    };
    Ok(selections.into_iter().map(entry).collect())
}

fn files_below(workspace: &Workspace, folder: &Path) -> Result<Vec<PathBuf>> {
    let Ok(repository) = workspace.repository() else { return walk(&workspace.root, folder) };
    repository.require_working_tree()?;
    let mut command =
        repository.command(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]);
    let listed = run(command.arg(Path::new(".").join(folder)))?;
    // The index also holds files that were deleted, or that a sparse checkout leaves out.
    let exists = |file: &PathBuf| workspace.root.join(file).symlink_metadata().is_ok();
    Ok(fields(&listed).map(disk::path_from_bytes).filter(exists).collect())
}

/// Outside git nothing is ignored. A repository on the way is listed, and not entered.
fn walk(root: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    // Far past the limit the change will be refused, whatever `ignore` takes away.
    while let Some(folder) = folders.pop().filter(|_| files.len() <= 10 * limits::FILES) {
        let place = root.join(&folder);
        for child in place.read_dir().with_context(|| format!("cannot list {}", place.display()))? {
            let child = child?;
            let (file_type, relative) = (child.file_type()?, folder.join(child.file_name()));
            if file_type.is_dir() && !child.path().join(".git").exists() {
                folders.push(relative);
            } else if file_type.is_dir() || file_type.is_file() || file_type.is_symlink() {
                files.push(relative);
            }
        }
    }
    Ok(files)
}
