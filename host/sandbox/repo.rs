//! What the reviewers of one change may learn about the repository.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use memchr::memmem;

use crate::change::{Change, ChangedFile, Origin, Side, Status, Surroundings, Text};
use crate::parallel::lock;
use crate::syntax::ParsedFile;

/// Past this, files are read again for each search, and not kept.
const KEPT_BYTES: usize = 256 << 20;
/// The same for parsing. It counts text, whose tree takes many times the memory.
const PARSED_BYTES: usize = 3 << 20;

/// Empty, it is the surroundings of text that is in no repository.
#[derive(Default)]
pub struct Repo {
    /// Sorted by path.
    files: Vec<Arc<ChangedFile>>,
    surroundings: Option<Arc<dyn Surroundings>>,
    paths: OnceLock<Vec<String>>,
    searched: Mutex<(HashMap<String, Option<Text>>, usize)>,
    parsed: Mutex<(HashMap<String, Arc<ParsedFile>>, usize)>,
}

impl Repo {
    pub fn around(change: &Change) -> Arc<Self> {
        let surroundings = Some(change.surroundings.clone());
        Arc::new(Self { files: change.files.clone(), surroundings, ..Self::default() })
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

    pub(super) fn paths(&self, prefix: &str) -> impl Iterator<Item = &String> {
        let list = || self.surroundings.iter().flat_map(|all| all.paths()).collect();
        let all = self.paths.get_or_init(list);
        let first = all.partition_point(|path| path.as_str() < prefix);
        all[first..].iter().take_while(move |path| path.starts_with(prefix))
    }

    pub(super) fn search(&self, word: &str, endings: &[String]) -> Vec<String> {
        let finder = memmem::Finder::new(word);
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let holds_word = |text: Text| {
            finder.find_iter(text.as_bytes()).any(|at| {
                !text[..at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word)
            })
        };
        self.paths("")
            .filter(|path| !word.is_empty() && endings.iter().any(|end| path.ends_with(end)))
            .filter(|path| self.authored(path).is_some_and(holds_word))
            .cloned()
            .collect()
    }

    fn authored(&self, path: &str) -> Option<Text> {
        let searched = || lock(&self.searched);
        if let Some(text) = searched().0.get(path) {
            return text.clone();
        }
        let is_authored = Origin::by_name(path) == Origin::Authored;
        let text = is_authored.then(|| self.read(path, Side::New)).flatten();
        let (texts, bytes) = &mut *searched();
        *bytes += text.as_ref().map_or(0, |text| text.len());
        if *bytes <= KEPT_BYTES {
            texts.insert(path.to_owned(), text.clone());
        }
        text
    }
}
