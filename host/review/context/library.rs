//! The files that a model may see, each with its secrets masked.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};

use super::is_sensitive;
use crate::change::{Change, ChangedFile, Origin, Side, Text};
use crate::digest;
use crate::finding::{Claim, KnownSecrets, Masker};
use crate::parallel::{self, lock};
use crate::sandbox::Reviewer;
use crate::syntax::{Fingerprint, Fingerprinter, Outline, Tree};

type Slot = Arc<OnceLock<Option<Arc<Document>>>>;
type Scan = Arc<OnceLock<Result<Vec<Range<usize>>, String>>>;

pub struct Library<'a> {
    pub change: &'a Change,
    secrets: &'a Reviewer,
    is_ignored: &'a (dyn Fn(&str) -> bool + Sync),
    /// Sensitive files under a name that no longer says so.
    renamed: &'a HashSet<String>,
    known: &'a KnownSecrets,
    /// Knows only the secrets on both sides of the changed files, so that a document is masked the
    /// same whatever was read before it.
    pub masker: Masker,
    /// With no side, a file that steers the review.
    documents: Mutex<HashMap<(String, Option<Side>), Slot>>,
    /// The secrets in each masked text, by its hash: a whole roster is sent the same block.
    scanned: Mutex<HashMap<String, Scan>>,
    /// Names of code files that hold a word. Made when first needed.
    pub(super) index: OnceLock<super::index::Index>,
}

/// One side of one file.
pub struct Document {
    pub path: String,
    pub text: Text,
    /// The same length as `text`, with the same lines.
    pub masked: Text,
    is_authored: bool,
    outline: OnceLock<Outline>,
    fingerprinter: OnceLock<Fingerprinter>,
}

impl<'a> Library<'a> {
    /// Fails if the secrets of a changed file cannot be found, since nothing may then be sent.
    pub fn new(
        change: &'a Change,
        secrets: &'a Reviewer,
        is_ignored: &'a (dyn Fn(&str) -> bool + Sync),
        renamed: &'a HashSet<String>,
        known: &'a KnownSecrets,
    ) -> Result<Self> {
        let sides = change.files.iter().flat_map(|file| {
            [Side::Old, Side::New].map(|side| Some((file, side, file.text(side)?)))
        });
        let sides: Vec<_> = sides.flatten().collect();
        let places = parallel::map(&sides, |(file, _, text)| secrets.secrets_in(&file.path, text));
        let places = places.into_iter().collect::<Result<Vec<_>>>()?;
        sides.iter().zip(&places).for_each(|((.., text), places)| known.add(text, places));
        let values = sides
            .iter()
            .zip(&places)
            .flat_map(|((.., text), places)| places.iter().map(|place| &text[place.clone()]));
        let mut library = Self {
            change,
            secrets,
            is_ignored,
            renamed,
            known,
            masker: Masker::new(values),
            documents: Mutex::default(),
            scanned: Mutex::default(),
            index: OnceLock::new(),
        };

        let sendable = sides.iter().zip(places).filter(|((file, ..), _)| {
            file.origin == Origin::Authored && !library.withholds(&file.path)
        });
        let slot = |(&(file, side, text), places): (&(&Arc<ChangedFile>, Side, &Text), _)| {
            (
                (file.path.clone(), Some(side)),
                Arc::new(OnceLock::from(Some(library.document(
                    &file.path,
                    text.clone(),
                    places,
                    true,
                )))),
            )
        };
        library.documents = Mutex::new(sendable.map(slot).collect());
        Ok(library)
    }

    pub fn withholds(&self, path: &str) -> bool {
        self.is_sensitive(path) || (self.is_ignored)(path)
    }

    pub fn is_sensitive(&self, path: &str) -> bool {
        is_sensitive(path) || self.renamed.contains(path)
    }

    pub fn changed(&self, path: &str) -> Option<&'a Arc<ChangedFile>> {
        self.change.file(path)
    }

    /// Nothing for a file that is missing, withheld, ignored by git or cannot be masked.
    pub fn get(&self, path: &str, side: Side) -> Option<Arc<Document>> {
        self.read(path, Some(side))
    }

    /// The same for a file of instructions, which a pull request cannot change for its own review.
    pub fn steering(&self, path: &str) -> Option<Arc<Document>> {
        self.read(path, None)
    }

    /// The old and the new, where the change has them.
    pub fn sides(&self, file: &ChangedFile) -> [Option<Arc<Document>>; 2] {
        [Side::Old, Side::New].map(|side| file.text(side).and_then(|_| self.get(&file.path, side)))
    }

    fn read(&self, path: &str, side: Option<Side>) -> Option<Arc<Document>> {
        let slot = lock(&self.documents).entry((path.to_owned(), side)).or_default().clone();
        let read = || {
            let around = &self.change.surroundings;
            let text = side.map_or_else(|| around.read_steering(path), |it| around.read(path, it));
            let text = text.filter(|_| !self.withholds(path))?;
            let places = self.secrets.secrets_in(path, &text).ok()?;
            self.known.add(&text, &places);
            let origin =
                self.changed(path).map_or_else(|| Origin::by_name(path), |file| file.origin);
            Some(self.document(path, text, places, origin == Origin::Authored))
        };
        slot.get_or_init(read).clone()
    }

    /// Takes the outline of a changed file that is parsed already.
    pub fn adopt(&self, path: &str, outline: Outline) {
        let _ = self.get(path, Side::New).map(|document| document.outline.set(outline));
    }

    /// The last step before any text leaves the machine, and the first when a reply comes back.
    pub fn mask(&self, text: &str) -> Result<String> {
        let slot = lock(&self.scanned).entry(digest::of(text.as_bytes())).or_default().clone();
        let scan = || self.secrets.secrets_in_prose(text).map_err(|error| format!("{error:#}"));
        let places = slot.get_or_init(scan).as_ref().map_err(|cause| anyhow!("{cause}"))?;
        Ok(self.known.masker().mask(&Masker::hide(text, places)))
    }

    fn document(
        &self,
        path: &str,
        text: Text,
        secrets: Vec<Range<usize>>,
        is_authored: bool,
    ) -> Arc<Document> {
        let masked = Text::exact(self.masker.mask_with(&text, secrets));
        Arc::new(Document {
            path: path.to_owned(),
            text,
            masked,
            is_authored,
            outline: OnceLock::new(),
            fingerprinter: OnceLock::new(),
        })
    }
}

impl Document {
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            self.tree().map(|tree| Outline::of(&tree, &self.text)).unwrap_or_default()
        })
    }

    /// The same as an offline reviewer's claim on that code would get.
    pub fn fingerprint(&self, claim: &Claim) -> Fingerprint {
        self.fingerprinter
            .get_or_init(|| Fingerprinter::new(&self.text, self.tree().as_ref()))
            .of(&self.path, claim)
    }

    fn tree(&self) -> Option<Tree> {
        Tree::of(&self.path, &self.text).filter(|_| self.is_authored)
    }
}
