//! Paths, and questions about the files of the repository.

use squad_sdk::reviewer::repo::{self, Side};

/// Without its last segment. Empty for the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that hold a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |at| (!at.is_empty()).then(|| folder(at)))
}

/// With `.` and `..` resolved. A path that leaves the repository keeps its leading `..`.
pub fn join(folder: &str, relative: &str) -> String {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// The rest of a path that is in or below a folder.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn exists(path: &str) -> bool {
    repo::paths(path, path).iter().any(|found| found == path)
}

/// The folder and the text of the closest file of that name above a path.
pub fn nearest<'a>(path: &'a str, name: &str) -> Option<(&'a str, String)> {
    ancestors(path).find_map(|folder| {
        let path = join(folder, name);
        Some((folder, exists(&path).then(|| repo::read(&path, Side::New))??))
    })
}

/// Compares the sides, because a narrowed review does not list the whole change.
pub fn differs(path: &str) -> bool {
    repo::read(path, Side::Old) != repo::read(path, Side::New)
}

pub fn search(word: &str, endings: &[&str]) -> Vec<String> {
    repo::search(word, &endings.iter().map(|&ending| ending.to_owned()).collect::<Vec<_>>())
}
