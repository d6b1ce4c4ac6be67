//! The files that a task may edit.

use std::collections::{HashMap, HashSet};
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

/// The tracked files and their folders, by their names in folded case.
pub(super) struct Spellings(HashMap<String, Vec<String>>);

impl Spellings {
    pub fn of(tracked: &[String]) -> Self {
        let mut spellings: HashMap<String, Vec<String>> = HashMap::new();
        for path in tracked.iter().flat_map(|it| with_folders(it)).collect::<HashSet<_>>() {
            spellings.entry(fold_case(path)).or_default().push(path.into());
        }
        Self(spellings)
    }

    /// In the repository's letter case. A task that lists both spellings means to rename.
    pub fn correct(&self, files: &[String]) -> Vec<String> {
        let listed: HashSet<&String> = files.iter().collect();
        let correct = |path: &String| {
            let known = |start: &str| Some((start.len(), self.0.get(&fold_case(start))?));
            match with_folders(path).filter_map(known).last().map(|(end, all)| (end, &all[..])) {
                Some((end, [only])) => Some(format!("{only}{}", &path[end..])),
                _ => None,
            }
        };
        let choose =
            |path: &String| correct(path).filter(|it| !listed.contains(it)).unwrap_or(path.clone());
        files.iter().map(choose).collect()
    }
}

/// Each folder on the way to it, from the top, and then itself.
fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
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
        let mut claims = with_folders(&folded).filter_map(|start| owners.get(start));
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

#[test]
fn tasks_are_apart_unless_one_covers_a_path_of_another() {
    mangle::check(2000, &["a/b\nsrc/É\x0ca/bc\nA/c/d\x0csrc/e\nb"], |text| {
        let is_plain = |path: &&str| path.split('/').all(|part| !["", ".", ".."].contains(&part));
        let paths = |task: &str| Vec::from_iter(task.lines().filter(is_plain).map(String::from));
        let tasks = mangle::parts::<3>(text).map(paths);
        let folded = |task: usize| Vec::from_iter(tasks[task].iter().map(|it| fold_case(it)));
        let overlaps =
            |a: usize, b: usize| a != b && folded(b).iter().any(|it| covers(&folded(a), it));
        let is_shared = (0..3).any(|a| (0..3).any(|b| overlaps(a, b)));
        assert_eq!(require_apart(&tasks.each_ref().map(|it| ("", &it[..]))).is_err(), is_shared);
    });
}
