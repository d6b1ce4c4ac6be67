//! Splits a large change by workspace package, or else by top folder.

mod balance;
mod manifests;
mod workspace;

use std::collections::{BTreeMap, HashSet};

use squad_sdk::chunker::{self, Chunk, ChunkPlan, Chunker, Split, Strategy};

use balance::Group;
use workspace::Workspace;

const NOTICE_ABOVE_FILES: usize = 20;
const CHUNK_FILES: usize = 30;
const MOST_CHUNKS: usize = 8;

/// Gives the text of a manifest.
pub type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Grouping;

impl Chunker for Grouping {
    fn plan(paths: Vec<String>) -> Result<ChunkPlan, String> {
        Ok(plan(&paths, &chunker::manifests::read))
    }
}

squad_sdk::chunker!(Grouping);

/// The plan does not depend on the order of `paths`.
pub fn plan(paths: &[String], read: Read) -> ChunkPlan {
    let files = paths.len();
    if files <= CHUNK_FILES {
        let notice = format!(
            "{files} files is a large change; above {CHUNK_FILES} it is reviewed in chunks"
        );
        return ChunkPlan { split: None, notice: (files > NOTICE_ABOVE_FILES).then_some(notice) };
    }

    let mut workspace = Workspace::read(read);
    let mut by_package: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut by_segment: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in paths {
        match workspace.package_of(path) {
            Some(package) => by_package.entry(package).or_default().push(path),
            None => by_segment
                .entry(path.split_once('/').map_or("", |(segment, _)| segment))
                .or_default()
                .push(path),
        }
    }
    let strategy = if by_package.is_empty() { Strategy::PathSegment } else { Strategy::Monorepo };
    let labels = package_labels(by_package.keys().copied().collect());
    let packages = labels.into_iter().zip(by_package.into_values());
    let segments = by_segment.into_iter().map(|(segment, files)| {
        (format!("path-{}", if segment.is_empty() { "root" } else { segment }), files)
    });
    let groups = balance::balance(
        packages.chain(segments).map(|(label, files)| Group::new(label, files)).collect(),
    );

    let chunks = into_chunks(groups);
    let mut notice =
        format!("{files} files is a large change, so it is reviewed in {} chunks", chunks.len());
    notice.extend(
        workspace
            .unreadable
            .iter()
            .map(|manifest| format!("; {manifest} cannot be read, so its packages are not used")),
    );
    ChunkPlan { split: Some(Split { strategy, chunks }), notice: Some(notice) }
}

/// `workspace-` and the last folder name, with as many before it as tell the packages apart.
fn package_labels(packages: Vec<&str>) -> Vec<String> {
    let tail = |package: &str, folders: usize| {
        let segments: Vec<&str> = package.split('/').collect();
        segments[segments.len().saturating_sub(folders)..].join("/")
    };
    let mut lengths = vec![1; packages.len()];
    loop {
        let tails: Vec<String> = packages
            .iter()
            .zip(&lengths)
            .map(|(package, folders)| tail(package, *folders))
            .collect();
        let mut seen = HashSet::new();
        let shared: HashSet<&String> = tails.iter().filter(|tail| !seen.insert(*tail)).collect();
        if shared.is_empty() {
            return tails
                .iter()
                .map(|tail| format!("workspace-{}", tail.replace('/', "-")))
                .collect();
        }
        lengths
            .iter_mut()
            .zip(&tails)
            .filter(|(_, tail)| shared.contains(tail))
            .for_each(|(folders, _)| *folders += 1);
    }
}

fn into_chunks(groups: Vec<Group>) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = groups
        .into_iter()
        .map(|mut group| {
            group.files.sort_unstable();
            Chunk {
                label: group.label(),
                files: group.files.into_iter().map(str::to_owned).collect(),
            }
        })
        .collect();
    chunks.sort_by(|a, b| (&a.label, &a.files).cmp(&(&b.label, &b.files)));
    // A folder may be called `root`, or `src-1` beside the parts of `src`.
    let mut taken = HashSet::new();
    for chunk in &mut chunks {
        while !taken.insert(chunk.label.clone()) {
            chunk.label.push('\'');
        }
    }
    chunks
}
