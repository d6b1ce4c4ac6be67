//! A first `codebase-map.md`, from the repository's packages and the outline of its largest files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::change::{FileKind, Origin, Text, decode};
use crate::output::code_span;
use crate::session::Session;
use crate::settings::Settings;
use crate::syntax::{Language, Outline, Tree};
use crate::wording::{count, some_of};
use crate::{digest, disk, parallel};

pub const MAP_FILE: &str = "codebase-map.md";
const MANIFESTS: &str = "Cargo.toml Gemfile build.gradle build.gradle.kts composer.json go.mod \
    package.json pom.xml pyproject.toml setup.py";
const ASIDE: &str =
    "__tests__ bench benches docs e2e example examples fixtures spec test testdata tests";
/// Every prompt carries the map, so it stays small.
const MOST_PACKAGES: usize = 12;
const MOST_FILES: usize = 24;
const MOST_FOLDERS: usize = 8;
const NAMES_A_FILE: usize = 5;
const FILE_BYTES: usize = 1 << 20;

/// A package's folder, and the size and path of each of its source files, largest first.
type Package<'a> = (&'a str, Vec<(u64, &'a str)>);

/// Nothing if git tracks no source file.
pub fn draft(session: &Session, settings: &Settings) -> Result<Option<String>> {
    let (root, is_ignored) = (&session.workspace.root, settings.ignorer()?);
    let mut tracked = session.workspace.repository()?.tracked()?;
    tracked.retain(|path| !is_ignored(path) && Origin::by_name(path) == Origin::Authored);
    let mut packages = packages(root, &tracked);
    let others = packages.split_off(packages.len().min(MOST_PACKAGES));
    if packages.is_empty() {
        return Ok(None);
    }
    let files_each = MOST_FILES / packages.len();
    let mut sections = parallel::map(&packages, |package| section(root, package, files_each));
    let others: Vec<String> = others.iter().map(|(folder, _)| code_span(folder)).collect();
    sections.extend(
        (!others.is_empty()).then(|| format!("## Smaller packages\n\n{}\n", some_of(&others, 20))),
    );
    let body = format!("# Codebase map\n\n{}", sections.join("\n"));
    Ok(Some(format!("{}\n{body}", heading(&body))))
}

/// Whether it is still as `draft` wrote it, and so holds nobody's work.
pub fn is_draft(text: &str) -> bool {
    text.split_once('\n')
        .is_some_and(|(first, body)| first.starts_with("<!--") && first == heading(body))
}

fn heading(body: &str) -> String {
    let hash = digest::of(body.as_bytes());
    format!(
        "<!-- Draft {hash:.8} by `squad-host init`. Add what each part is for; reviewers read this. -->"
    )
}

/// Largest first. A file belongs to the nearest folder that has a manifest, else to the root.
fn packages<'a>(root: &Path, tracked: &'a [String]) -> Vec<Package<'a>> {
    let split = |path: &'a str| path.rsplit_once('/').unwrap_or(("", path));
    let manifests = tracked.iter().map(|path| split(path));
    let manifests = manifests.filter(|(folder, name)| lists(MANIFESTS, name) && !is_aside(folder));
    let mut packages: BTreeMap<&str, Vec<_>> =
        manifests.map(|(folder, _)| (folder, Vec::new())).collect();
    for path in tracked.iter().filter(|path| FileKind::of(path) == FileKind::Code) {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        let folder = folders.find(|folder| packages.contains_key(folder)).unwrap_or("");
        let size = root.join(path).symlink_metadata().map_or(0, |file| file.len());
        packages.entry(folder).or_default().push((size, path.as_str()));
    }
    let mut packages: Vec<Package> =
        packages.into_iter().filter(|(_, files)| !files.is_empty()).collect();
    packages.iter_mut().for_each(|(_, files)| files.sort_by_key(|(size, _)| Reverse(*size)));
    packages.sort_by_key(|(_, files)| Reverse(files.len()));
    packages
}

fn section(root: &Path, (folder, files): &Package, most_files: usize) -> String {
    let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, path) in files {
        let below = path[folder.len()..].trim_start_matches('/');
        let ends = below.match_indices('/').take(if is_aside(below) { 1 } else { 2 });
        ends.last().inspect(|(end, _)| *folders.entry(&below[..=*end]).or_default() += 1);
    }
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_key(|(_, files)| Reverse(*files));
    let folders: Vec<String> =
        folders.iter().map(|(name, files)| format!("{} {files}", code_span(name))).collect();
    let spread = if folders.is_empty() {
        String::new()
    } else {
        format!(": {}", some_of(&folders, MOST_FOLDERS))
    };

    let central = files.iter().filter(|(_, path)| Language::of(path).is_some() && !is_aside(path));
    let lines = central.take(2 * most_files).filter_map(|(_, path)| outline(root, path));
    let title = if folder.is_empty() { "The root".into() } else { code_span(folder) };
    let lines: String = lines.take(most_files).collect();
    let gap = if lines.is_empty() { "" } else { "\n" };
    format!("## {title}\n\n{}{spread}.\n{gap}{lines}", count(files.len(), "source file"))
}

/// Its longest top-level definitions.
fn outline(root: &Path, path: &str) -> Option<String> {
    let text = Text::new(&decode(&disk::read(root, Path::new(path), FILE_BYTES).ok()??));
    let (mut top, mut end) = (Outline::of(&Tree::of(path, &text)?, &text).definitions, 0);
    top.retain(|it| {
        let is_plain = it.name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
        let is_top = is_plain
            && !["", "tests"].contains(&&*it.name)
            && !it.is_local
            && it.lines.start >= end;
        end = if is_top { it.lines.end } else { end };
        is_top
    });
    top.sort_by_key(|it| Reverse(it.lines.len()));
    let mut names: Vec<String> = Vec::new();
    for name in top.into_iter().take(NAMES_A_FILE).map(|it| code_span(&it.name)) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    (!names.is_empty()).then(|| format!("- {}: {}\n", code_span(path), names.join(", ")))
}

/// Tests, examples and the like.
fn is_aside(path: &str) -> bool {
    path.to_lowercase().split(['/', '.', '_']).any(|word| lists(ASIDE, word))
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
