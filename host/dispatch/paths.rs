//! The files that a task may edit.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::disk::{self, Found};
use crate::git::{Workspace, absolute, fold_case};

/// From the root, with `/`, and no `.` or `..`.
pub(super) fn normalise(written: &str, workspace: &Workspace) -> Result<String> {
    let slashed = written.trim().replace('\\', "/");
    ensure!(!slashed.contains(['*', '?']), "is a pattern. Name a file or a folder");
    ensure!(!slashed.contains(char::is_control), "holds a control character");
    let has_drive = crate::platform::is_foreign_path(&slashed);
    let relative = workspace.relative(&absolute(&workspace.root, Path::new(&slashed)));
    let relative = relative.filter(|_| !has_drive && !slashed.starts_with("~/"));
    let relative = relative.context("is outside the repository")?;
    let path = disk::report_name(&relative);
    ensure!(!path.is_empty(), "is the whole repository, which every other task would share");
    let is_git = |part: &str| part.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git");
    ensure!(!path.split('/').any(is_git), "is in `.git`");
    let folder = relative.parent().unwrap_or(&relative);
    ensure!(
        !matches!(disk::find(&workspace.root, folder), Ok(Found::Symlink)),
        "is behind a symbolic link, and so may be outside the repository"
    );
    Ok(path)
}

/// `tasks` holds each title with its paths. Letter case does not count, as on macOS and Windows.
pub(super) fn require_apart(tasks: &[(&str, &[String])]) -> Result<()> {
    let all = || {
        tasks
            .iter()
            .enumerate()
            .flat_map(|(task, (_, paths))| paths.iter().map(move |it| (task, it)))
    };
    let owners: HashMap<String, (usize, &String)> =
        all().map(|own| (fold_case(own.1), own)).collect();
    for (task, path) in all() {
        let folded = fold_case(path);
        let ends = folded.match_indices('/').map(|(end, _)| end).chain([folded.len()]);
        let mut claims = ends.filter_map(|end| owners.get(&folded[..end]));
        if let Some((other, theirs)) = claims.find(|(other, _)| *other != task) {
            bail!(
                "two tasks share a path: `{path}` of \"{}\" and `{theirs}` of \"{}\"",
                tasks[task].0,
                tasks[*other].0
            );
        }
    }
    Ok(())
}

pub(super) fn covers(allowed: &[String], path: &str) -> bool {
    allowed.iter().any(|own| Path::new(path).starts_with(own))
}
