//! Parses the files of a change, and answers questions about their trees.

mod fingerprint;
mod language;
mod outline;
mod rules;
mod statements;
mod tree;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use fingerprint::{Fingerprint, Fingerprinter};
pub use language::Language;
pub use outline::{Definition, Outline};
pub use rules::{Level, RuleCache, RuleMatch};
pub use tree::{SyntaxError, Tree};

use crate::change::{ChangedFile, Side};

/// For a parse that the host needs itself, and not on behalf of a plugin.
pub const PARSE_TIME: Duration = Duration::from_secs(60);

/// A changed file with its trees, each parsed once and only when asked for.
pub struct ParsedFile {
    pub file: Arc<ChangedFile>,
    pub language: Option<Language>,
    old: OnceLock<Result<Option<Tree>, OutOfTime>>,
    new: OnceLock<Result<Option<Tree>, OutOfTime>>,
}

/// Native code is outside the sandbox's clock, so it watches the deadline itself.
#[derive(Clone, Copy, Debug)]
pub struct OutOfTime;

impl ParsedFile {
    pub fn new(file: Arc<ChangedFile>) -> Self {
        Self {
            language: Language::of(&file.path),
            file,
            old: OnceLock::new(),
            new: OnceLock::new(),
        }
    }

    /// Nothing if there is no grammar, or no text on that side.
    pub fn tree(&self, side: Side, deadline: Instant) -> Result<Option<&Tree>, OutOfTime> {
        let parse = || {
            let source = self.language.zip(self.file.text(side));
            source.map(|(language, text)| Tree::parse(language, text, deadline)).transpose()
        };
        let slot = if side == Side::Old { &self.old } else { &self.new };
        slot.get_or_init(parse).as_ref().map(Option::as_ref).map_err(|error| *error)
    }
}
