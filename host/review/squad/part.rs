//! Who reads which pieces of a chunk.

use std::sync::Arc;

use super::session::{Seat, Session};
use crate::agents::Agent;
use crate::change::ChangedFile;
use crate::finding::Mode;
use crate::parallel;
use crate::review::context::{Piece, Width};

/// A chunk, or the whole of a change that has none.
pub(super) struct Part<'a> {
    pub label: String,
    pub mode: Mode,
    pub pieces: Vec<Piece>,
    /// Each agent with the indexes of the pieces that it reads.
    pub roster: Vec<(Seat<'a>, Vec<usize>)>,
}

impl<'a> Part<'a> {
    /// `is_high_risk` says whether a file alone would make a change deep.
    pub fn new(
        session: &Session<'a>,
        label: String,
        mode: Mode,
        files: &[Arc<ChangedFile>],
        is_high_risk: &dyn Fn(&Arc<ChangedFile>) -> bool,
    ) -> Self {
        let files: Vec<_> =
            files.iter().filter(|file| mode != Mode::Skip && session.is_sent(file)).collect();
        let pieces = parallel::map(&files, |file| {
            Piece::all_of(session.library, file, Width::Functions, session.room())
        });
        let pieces: Vec<Piece> = pieces.into_iter().flatten().collect();
        let reads = |agent: &Agent| {
            let matches = |index: &usize| {
                agent.paths.as_ref().is_none_or(|globs| globs.is_match(&pieces[*index].file.path))
            };
            let all: Vec<usize> = (0..pieces.len()).filter(matches).collect();
            let risky: Vec<usize> = all
                .iter()
                .copied()
                .filter(|index| agent.high_risk_only && is_high_risk(&pieces[*index].file))
                .collect();
            if risky.is_empty() { all } else { risky }
        };
        let agents =
            session.squad.agents.specialists.iter().filter(|agent| agent.modes.contains(&mode));
        let roster = agents
            .map(|agent| (session.seat(agent, mode), reads(agent)))
            .filter(|(_, pieces)| !pieces.is_empty())
            .collect();
        Self { label, mode, pieces, roster }
    }

    pub fn chosen(&self, indexes: &[usize]) -> Vec<&Piece> {
        indexes.iter().map(|index| &self.pieces[*index]).collect()
    }

    /// The files that nobody on the roster reads.
    pub fn unread(&self) -> impl Iterator<Item = &str> {
        let is_read = |index: &usize| {
            self.roster.iter().any(|(_, pieces)| pieces.binary_search(index).is_ok())
        };
        (0..self.pieces.len())
            .filter(move |index| !is_read(index))
            .map(|index| self.pieces[index].file.path.as_str())
    }
}
