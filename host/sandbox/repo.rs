//! What the reviewers of one change may learn about the repository.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::Plugins;
use super::sketch::{Sketch, sketches};
use crate::change::{Change, ChangedFile, Origin, Side, Status, Surroundings, Text, occurrences};
use crate::parallel::{self, lock};
use crate::state::Cache;
use crate::syntax::ParsedFile;

/// Past this, files are read again for each search, and not kept.
const KEPT_BYTES: usize = 256 << 20;
/// The same for parsing. It counts text, whose tree takes many times the memory.
const PARSED_BYTES: usize = 3 << 20;
/// Plugins choose the endings, so no more lists than this are kept.
const MOST_SCOPES: usize = 64;
/// Files to read. Those in memory are searched sooner than threads start.
const FEWEST_FOR_THREADS: usize = 200;

/// The authored files that have one of some endings.
pub(super) type Scope = Arc<[(String, Option<Sketch>)]>;

/// Empty, it is the surroundings of text that is in no repository.
#[derive(Default)]
pub struct Repo {
    /// Sorted by path.
    files: Vec<Arc<ChangedFile>>,
    surroundings: Option<Arc<dyn Surroundings>>,
    paths: OnceLock<Vec<String>>,
    cache: Cache,
    scopes: Mutex<HashMap<Vec<String>, Scope>>,
    searched: Mutex<(HashMap<String, Option<Text>>, usize)>,
    parsed: Mutex<(HashMap<String, Arc<ParsedFile>>, usize)>,
}

impl Repo {
    pub fn around(change: &Change, plugins: &Plugins) -> Arc<Self> {
        let (surroundings, cache) =
            (Some(change.surroundings.clone()), plugins.sandbox.cache.clone());
        Arc::new(Self { files: change.files.clone(), surroundings, cache, ..Self::default() })
    }

    /// So that a file is parsed once, for its own review and as a caller of others.
    pub fn parsed(&self, file: &Arc<ChangedFile>) -> Arc<ParsedFile> {
        let (all, bytes) = &mut *lock(&self.parsed);
        if let Some(known) = all.get(&file.path) {
            return known.clone();
        }
        let parsed = Arc::new(ParsedFile::new(file.clone()));
        *bytes +=
            file.new.as_ref().filter(|_| parsed.language.is_some()).map_or(0, |text| text.len());
        if *bytes <= PARSED_BYTES {
            all.insert(file.path.clone(), parsed.clone());
        }
        parsed
    }

    /// Any file that has text after the change.
    pub(super) fn parsed_at(&self, path: &str) -> Option<Arc<ParsedFile>> {
        match self.changed(path) {
            Some(file) if file.new.is_some() => Some(self.parsed(file)),
            // The scan of a file that only moved is given no text, and keeps its own entry.
            Some(file) => Some(Arc::new(ParsedFile::new(self.with_text(&file.path)?))),
            None => Some(self.parsed(&self.with_text(path)?)),
        }
    }

    fn with_text(&self, path: &str) -> Option<Arc<ChangedFile>> {
        let unread = ChangedFile::unread(path.to_owned(), None, Status::Modified, None);
        Some(Arc::new(ChangedFile { new: Some(self.read(path, Side::New)?), ..unread }))
    }

    pub(super) fn changed(&self, path: &str) -> Option<&Arc<ChangedFile>> {
        let index = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[index])
    }

    pub(super) fn read(&self, path: &str, side: Side) -> Option<Text> {
        let loaded = self.changed(path).filter(|file| side == Side::New || file.old_path.is_none());
        let searched = || {
            let texts = &lock(&self.searched).0;
            texts.get(path).filter(|_| side == Side::New)?.clone()
        };
        (loaded.and_then(|file| file.text(side).cloned()))
            .or_else(searched)
            .or_else(|| self.surroundings.as_ref()?.read(path, side))
    }

    pub(super) fn paths(&self, prefix: &str) -> &[String] {
        let list = || self.surroundings.iter().flat_map(|all| all.paths()).collect();
        let all = self.paths.get_or_init(list);
        let rest = &all[all.partition_point(|path| path.as_str() < prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(prefix))]
    }

    /// The first time in a large repository, this reads all of them.
    pub(super) fn scope(&self, endings: Vec<String>) -> Scope {
        let Some(around) = &self.surroundings else { return Scope::default() };
        let mut scopes = lock(&self.scopes);
        if scopes.len() > MOST_SCOPES {
            scopes.clear();
        }
        let list = |endings: &Vec<String>| {
            let all = self.paths("");
            let paths: Vec<&String> = (all.iter())
                .filter(|path| endings.iter().any(|end| path.ends_with(end)))
                .filter(|path| Origin::by_name(path) == Origin::Authored)
                .collect();
            let sketches = sketches(&paths, all, &**around, &self.cache);
            paths.into_iter().cloned().zip(sketches).collect()
        };
        scopes.entry(endings).or_insert_with_key(list).clone()
    }

    pub(super) fn search(&self, word: &str, scope: &Scope) -> Vec<String> {
        let holds_word = |text: Text| occurrences(&text, word).next().is_some();
        let likely: Vec<&String> = (scope.iter())
            .filter(|(_, sketch)| sketch.as_ref().is_none_or(|it| it.may_hold(word)))
            .map(|(path, _)| path)
            .collect();
        let found =
            |path: &&String| self.kept(path).is_some_and(holds_word).then(|| (*path).clone());
        let unread = {
            let texts = &lock(&self.searched).0;
            likely.iter().filter(|path| !texts.contains_key(**path)).count()
        };
        if unread < FEWEST_FOR_THREADS {
            return likely.iter().filter_map(found).collect();
        }
        parallel::map(&likely, found).into_iter().flatten().collect()
    }

    fn kept(&self, path: &str) -> Option<Text> {
        let searched = || lock(&self.searched);
        if let Some(text) = searched().0.get(path) {
            return text.clone();
        }
        let text = self.read(path, Side::New);
        let (texts, bytes) = &mut *searched();
        *bytes += text.as_ref().map_or(0, |text| text.len());
        if *bytes <= KEPT_BYTES {
            texts.insert(path.to_owned(), text.clone());
        }
        text
    }
}
