//! Parses the files of a change, and answers questions about their trees.

mod fingerprint;
mod flat;
mod indentation;
mod language;
mod outline;
mod overrun;
mod rules;
mod source;
mod statements;
pub mod team_rules;
mod tree;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use fingerprint::{Fingerprint, Fingerprinter};
pub use flat::FlatTree;
pub use language::Language;
pub use outline::{Definition, Outline};
pub use overrun::Overrun;
pub use rules::{Level, RuleCache, RuleMatch};
pub use team_rules::TeamRule;
pub use tree::{SyntaxError, Tree};

use crate::change::{ChangedFile, Origin, Side};

/// For a parse that the host needs itself, and not on behalf of a plugin.
pub const PARSE_TIME: Duration = Duration::from_secs(60);

/// A changed file with its trees, each parsed once and only when asked for.
pub struct ParsedFile {
    pub file: Arc<ChangedFile>,
    pub language: Option<Language>,
    /// The tree of an earlier version, whose unchanged parts are reused.
    earlier: Option<Tree>,
    old: OnceLock<Result<Option<Tree>, Overrun>>,
    new: OnceLock<Result<Option<Tree>, Overrun>>,
}

impl ParsedFile {
    pub fn new(file: Arc<ChangedFile>) -> Self {
        Self {
            language: Language::of(&file.path),
            file,
            earlier: None,
            old: OnceLock::new(),
            new: OnceLock::new(),
        }
    }

    /// A later version of the same file.
    pub fn then(&self, file: Arc<ChangedFile>) -> Self {
        Self { earlier: self.latest().cloned(), ..Self::new(file) }
    }

    /// Nothing if there is no grammar, or on that side no text or too much.
    pub fn tree(&self, side: Side, deadline: Instant) -> Result<Option<&Tree>, Overrun> {
        let parse = || match self.language.zip(self.file.text(side)) {
            Some((language, text)) => Tree::parse(language, text, self.latest(), deadline),
            None => Ok(None),
        };
        let slot = if side == Side::Old { &self.old } else { &self.new };
        slot.get_or_init(parse).as_ref().map(Option::as_ref).map_err(|error| *error)
    }

    /// The new side's tree for the host's own use. A generated file is not worth parsing.
    pub fn authored_tree(&self) -> Option<&Tree> {
        let parse = || self.tree(Side::New, Instant::now() + PARSE_TIME).ok()?;
        (self.file.origin == Origin::Authored).then(parse)?
    }

    fn latest(&self) -> Option<&Tree> {
        let mut parsed = [&self.new, &self.old].into_iter().filter_map(OnceLock::get);
        parsed.find_map(|tree| tree.as_ref().ok()?.as_ref()).or(self.earlier.as_ref())
    }
}
