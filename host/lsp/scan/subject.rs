//! A document as a change of one file.

use std::sync::Arc;

use anyhow::Result;

use crate::change::Change;
use crate::disk::Stamp;
use crate::git::Original;
use crate::lsp::text::Snapshot;
use crate::lsp::workspace::{Place, Setup};
use crate::syntax::ParsedFile;

pub struct Subject {
    pub place: Arc<Place>,
    pub setup: Arc<Setup>,
    /// Nothing for a file that git or the settings ignore, or that is too large.
    pub compared: Option<Compared>,
    /// Why it was not fully checked.
    pub(super) errors: Vec<String>,
}

pub struct Compared {
    pub original: Original,
    pub change: Change,
    pub parsed: Arc<ParsedFile>,
}

/// What one scan leaves for the next.
#[derive(Default)]
pub struct Scanned {
    original: Option<(Arc<Setup>, Stamp, Original)>,
    parsed: Option<Arc<ParsedFile>>,
}

impl Scanned {
    pub(super) fn read(
        &mut self,
        place: Arc<Place>,
        setup: Arc<Setup>,
        snapshot: &Snapshot,
    ) -> Result<Subject> {
        let (mut compared, mut errors) = (None, Vec::new());
        match (self.original(&place, &setup)?, snapshot.require_text()) {
            (None, _) => {}
            (Some(_), Err(error)) => errors.push(error.to_string()),
            (Some(original), Ok(())) => compared = Some(self.compare(original, &setup, snapshot)),
        }
        Ok(Subject { place, setup, compared, errors })
    }

    /// Nothing if the file is ignored.
    fn original(&mut self, place: &Place, setup: &Arc<Setup>) -> Result<Option<Original>> {
        // Git can tell that a new file is ignored or renamed only once it is on disk.
        let folders =
            place.relative.ancestors().skip(1).map(|folder| place.root.folder().join(folder));
        let ignore_files = Stamp::of(folders.map(|folder| folder.join(".gitignore")));
        let is_current = |(then, stamp, _): &(Arc<Setup>, Stamp, _)| {
            then.checks_as(setup) && *stamp == ignore_files
        };
        let original = match self.original.take().filter(is_current) {
            Some((.., original)) => Some(original),
            None if (setup.config.is_ignored)(&place.path) => None,
            None if place.file.is_none() => Some(Original::none(&place.path)),
            None => setup.baseline.original(&place.relative)?,
        };
        let Some(original) = original else { return Ok(None) };
        if original.is_in_base() || place.file.as_ref().is_none_or(|file| file.exists()) {
            self.original = Some((setup.clone(), ignore_files, original.clone()));
        }
        Ok(Some(original))
    }

    fn compare(&mut self, original: Original, setup: &Setup, snapshot: &Snapshot) -> Compared {
        let Setup { config, baseline, .. } = setup;
        let change = baseline.change(&original, &snapshot.buffer, false, &config.is_ignored);
        let file = change.files[0].clone();
        let parsed = match &self.parsed {
            Some(earlier) => earlier.then(file),
            None => ParsedFile::new(file),
        };
        Compared { original, change, parsed: self.parsed.insert(Arc::new(parsed)).clone() }
    }
}
