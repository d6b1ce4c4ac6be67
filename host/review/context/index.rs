//! Which files of the repository hold which words.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::Library;
use crate::change::{FileKind, Origin, Side};
use crate::parallel;
use crate::syntax::Language;

/// In a larger repository, those nearest to the change.
const MOST_FILES: usize = 5000;
const FILE_BYTES: usize = 512 << 10;

pub(super) struct Index {
    paths: Vec<String>,
    /// Indexes into `paths`, ascending.
    files_by_word: HashMap<String, Vec<u32>>,
}

/// The runs of letters, digits and `_`, each with its offset.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    runs.filter(|run| run.len() > 1 && !run.starts_with(|c: char| c.is_ascii_digit()))
        .map(move |run| (run.as_ptr() as usize - text.as_ptr() as usize, run))
}

/// Languages whose files can call each other.
pub(super) fn family(path: &str) -> Option<&'static str> {
    match Language::of(path).map(|language| language.name) {
        Some("typescript" | "tsx") => Some("javascript"),
        Some("c") => Some("cpp"),
        None if [".vue", ".svelte", ".astro"].iter().any(|ending| path.ends_with(ending)) => {
            Some("javascript")
        }
        None if FileKind::of(path) == FileKind::Code => Some("other"),
        name => name,
    }
}

impl Library<'_> {
    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }
}

impl Index {
    fn new(library: &Library) -> Self {
        let (files, surroundings) = (&library.change.files, &library.change.surroundings);
        let mut paths = surroundings.paths();
        paths.retain(|path| {
            family(path).is_some()
                && Origin::by_name(path) == Origin::Authored
                && !library.withholds(path)
        });
        if paths.len() > MOST_FILES {
            let folders: BTreeSet<&str> = files
                .iter()
                .flat_map(|file| file.path.match_indices('/').map(|(at, _)| &file.path[..at]))
                .collect();
            let families: HashSet<_> = files.iter().map(|file| family(&file.path)).collect();
            let depth = |path: &str| {
                path.match_indices('/').take_while(|(at, _)| folders.contains(&path[..*at])).count()
            };
            paths.sort_by_cached_key(|path| {
                Reverse((families.contains(&family(path)), depth(path)))
            });
            paths.truncate(MOST_FILES);
            paths.sort();
        }
        let distinct_words = parallel::map(&paths, |path| {
            let text = surroundings
                .read(path, Side::New)
                .filter(|text| text.len() <= FILE_BYTES)
                .unwrap_or_default();
            words(&text)
                .map(|(_, word)| word)
                .collect::<HashSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
                .join(" ")
        });
        let mut files_by_word: HashMap<String, Vec<u32>> = HashMap::new();
        for (words, file) in distinct_words.iter().zip(0..) {
            for word in words.split(' ') {
                match files_by_word.get_mut(word) {
                    Some(files) => files.push(file),
                    None => drop(files_by_word.insert(word.to_owned(), vec![file])),
                }
            }
        }
        Self { paths, files_by_word }
    }

    pub fn files_with(&self, word: &str) -> impl ExactSizeIterator<Item = &str> {
        self.numbers_with(word).iter().map(|file| self.paths[*file as usize].as_str())
    }

    /// The same, from the folder of `path` outwards. Every changed file asks for the few nearest,
    /// so the others are not looked at.
    pub fn nearest_with<'i>(&'i self, word: &str, path: &str) -> impl Iterator<Item = &'i str> {
        let files = self.numbers_with(word);
        let name = move |file: &u32| self.paths[*file as usize].as_str();
        let own = files.partition_point(|file| name(file) < path);
        let mut inner = own..own;
        let folders = path.rmatch_indices('/').map(move |(at, _)| &path[..=at]).chain([""]);
        let ring = move |folder: &str| {
            let start = files.partition_point(|file| name(file) < folder);
            let end = start + files[start..].partition_point(|file| name(file).starts_with(folder));
            let seen = std::mem::replace(&mut inner, start..end);
            files[start..seen.start].iter().chain(&files[seen.end..end])
        };
        folders.flat_map(ring).map(name)
    }

    fn numbers_with(&self, word: &str) -> &[u32] {
        self.files_by_word.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, path: &str, word: &str) -> bool {
        let file = self.paths.binary_search_by(|other| other.as_str().cmp(path)).ok();
        file.is_some_and(|file| self.numbers_with(word).binary_search(&(file as u32)).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_from_the_own_folder_outwards() {
        let paths = ["a.py", "s-t/a.py", "s/a.py", "s/t/a.py", "s/t/u/a.py", "s/tt/a.py", "z.py"];
        let index = Index {
            paths: paths.map(str::to_owned).into(),
            files_by_word: [("run".to_owned(), (0..7).collect())].into(),
        };
        let nearest = |path| index.nearest_with("run", path).collect::<Vec<_>>().join(" ");
        assert_eq!(nearest("s/t/m.py"), "s/t/a.py s/t/u/a.py s/a.py s/tt/a.py a.py s-t/a.py z.py");
        assert_eq!(nearest("new/m.py"), paths.join(" "));
        assert_eq!(index.nearest_with("walk", "a.py").count(), 0);
    }
}
