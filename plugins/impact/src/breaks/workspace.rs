//! The files after the change, each parsed at most once and within a budget.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use squad_sdk::reviewer::repo::{self, Side};

use crate::files;
use crate::languages::Language;
use crate::model::{Definition, Kind, KnownIn, Outline};
use crate::tree::Tree;

/// How much other code is parsed for one changed file.
const BUDGET_BYTES: usize = 4 << 20;

pub struct Source {
    pub path: String,
    pub tree: Tree,
    pub outline: Outline,
    is_whole: bool,
}

pub struct Workspace {
    pub language: &'static Language,
    sources: RefCell<BTreeMap<String, Rc<Source>>>,
    searches: RefCell<BTreeMap<String, Rc<[String]>>>,
    spent: Cell<usize>,
}

impl Source {
    /// Without the bodies of functions.
    pub fn outlined(language: &Language, path: &str, side: Side, text: String) -> Option<Self> {
        Self::parse(language, path, side, text, (language.bodies)(path))
    }

    fn parse(
        language: &Language,
        path: &str,
        side: Side,
        text: String,
        folded: &[&str],
    ) -> Option<Self> {
        let tree = Tree::parse(path, side, text, folded)?;
        let outline = (language.outline)(tree.root(), path);
        Some(Self { path: path.to_owned(), tree, outline, is_whole: folded.is_empty() })
    }

    pub fn type_named(&self, name: &str) -> Option<&Definition> {
        let mut definitions = self.outline.definitions.iter();
        definitions.find(|definition| definition.kind == Kind::Type && definition.name == name)
    }

    pub fn exports_as_default(&self, name: &str) -> bool {
        self.type_named(name).is_some_and(|class| class.known_in == KnownIn::OwnFile)
    }

    pub fn has_member(&self, owner: &str, name: &str) -> bool {
        let is_same = |other: &str| {
            other == name || self.outline.ignores_case && other.eq_ignore_ascii_case(name)
        };
        self.outline.definitions.iter().any(|definition| {
            is_same(&definition.name) && definition.owners.last().is_some_and(|last| last == owner)
        })
    }
}

impl Workspace {
    pub fn new(language: &'static Language) -> Self {
        Self {
            language,
            sources: RefCell::default(),
            searches: RefCell::default(),
            spent: Cell::new(0),
        }
    }

    /// The files of this language that hold a word, sorted.
    pub fn holding(&self, word: &str) -> Rc<[String]> {
        let search = || files::search(word, self.language.endings).into();
        self.searches.borrow_mut().entry(word.to_owned()).or_insert_with(search).clone()
    }

    pub fn holds(&self, path: &str, word: &str) -> bool {
        self.holding(word).binary_search_by(|found| found.as_str().cmp(path)).is_ok()
    }

    pub fn text(&self, path: &str) -> String {
        repo::read(path, Side::New).unwrap_or_default()
    }

    pub fn outlined(&self, path: &str) -> Option<Rc<Source>> {
        self.load(path, (self.language.bodies)(path))
    }

    pub fn whole(&self, path: &str) -> Option<Rc<Source>> {
        self.load(path, &[])
    }

    fn load(&self, path: &str, folded: &[&str]) -> Option<Rc<Source>> {
        let cached = self.sources.borrow().get(path).cloned();
        if let Some(source) = cached.filter(|source| source.is_whole || !folded.is_empty()) {
            return Some(source);
        }
        let text = repo::read(path, Side::New)?;
        let spent = Some(self.spent.get() + text.len()).filter(|&spent| spent <= BUDGET_BYTES)?;
        self.spent.set(spent);
        let source = Rc::new(Source::parse(self.language, path, Side::New, text, folded)?);
        self.sources.borrow_mut().insert(path.to_owned(), source.clone());
        Some(source)
    }
}
