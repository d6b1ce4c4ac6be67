//! Emily reads last, and once: does the change do what it says?

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ground::Grounder;
use super::replies::{EMILY_SCHEMA, EmilyReply, Stated};
use super::session::{Request, Seat, Session};
use crate::change::FileKind;
use crate::finding::{Finding, Mode};
use crate::models::{Stop, Turn};
use crate::review::context::{Piece, Width, block, cut};
use crate::review::report::PlannedCall;
use crate::{digest, parallel};

pub(super) struct Emily<'a> {
    session: &'a Session<'a>,
    seat: Seat<'a>,
    pieces: Vec<Piece>,
    /// For each piece that she has read, what she found on it.
    earlier: Vec<Option<Vec<Stated>>>,
    /// A hash of the whole change and its intent.
    key: String,
}

/// What she said of the change as a whole.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Conclusion {
    pub challenges: bool,
    pub summary: String,
    /// Those that are not kept with a piece.
    findings: Vec<Stated>,
    pub model: String,
}

impl<'a> Emily<'a> {
    /// Nothing if she is not on the roster, or no code goes to a model.
    pub fn new(session: &'a Session<'a>, mode: Mode) -> Option<Self> {
        let agent =
            Some(&session.squad.agents.emily).filter(|agent| agent.modes.contains(&mode))?;
        let all_files = &session.library.change.files;
        let files: Vec<_> = all_files.iter().filter(|file| session.is_sent(file)).collect();
        let pieces = parallel::map(&files, |file| {
            Piece::all_of(session.library, file, Width::Hunks, session.room())
        });
        let pieces: Vec<Piece> = pieces.into_iter().flatten().collect();
        let mut emily = Self {
            session,
            seat: session.seat(agent, mode),
            pieces,
            earlier: Vec::new(),
            key: String::new(),
        };
        let keys: Vec<String> = emily.pieces.iter().map(|piece| emily.piece_key(piece)).collect();
        let outline: String =
            all_files.iter().map(|file| session.background.outline_row(file, false)).collect();
        emily.key =
            digest::of_parts(&["conclusion", &session.background.intent, &outline, &keys.concat()]);
        emily.earlier = keys.iter().map(|key| session.recall(key)).collect();
        (!keys.is_empty()).then_some(emily)
    }

    /// Nothing if her conclusion is cached.
    pub fn estimate(&self) -> Option<PlannedCall> {
        let unread = self.unread();
        self.recall().is_none().then(|| {
            self.seat.planned("the whole change", unread.len(), self.material(&unread, &[]).len())
        })
    }

    /// Her conclusion, and all of her findings that still apply.
    pub fn run(
        mut self,
        grounder: &Grounder,
        standing: &[Finding],
    ) -> Result<(Conclusion, Vec<Stated>), Stop> {
        let conclusion = match self.recall() {
            Some(conclusion) => conclusion,
            None => self.ask(grounder, standing)?,
        };
        let findings = self
            .earlier
            .into_iter()
            .flatten()
            .flatten()
            .chain(conclusion.findings.clone())
            .collect();
        Ok((conclusion, findings))
    }

    fn recall(&self) -> Option<Conclusion> {
        self.session
            .recall::<Conclusion>(&self.key)
            .filter(|conclusion| self.seat.accepts(&conclusion.model))
    }

    fn ask(&mut self, grounder: &Grounder, standing: &[Finding]) -> Result<Conclusion, Stop> {
        let unread = self.unread();
        let shared = self.material(&unread, standing);
        let request = Request {
            doing: "checking the change against its intent",
            shared: &shared,
            task: &self.seat.agent.body,
            schema: &EMILY_SCHEMA,
            needed: "verdict",
            turn: Turn::Alone,
        };
        let answer = self.session.ask::<EmilyReply>(&self.seat, &request)?;
        let EmilyReply { mut findings, verdict, summary } = answer.value;
        let piece_of = |stated: &Stated| {
            let finding = grounder.ground(stated, "").ok()?;
            let holds = |index: &&usize| {
                let piece = &self.pieces[**index];
                finding.file == piece.file.path
                    && finding
                        .line
                        .map_or(piece.file.new.is_none(), |line| piece.lines.contains(&line))
            };
            Some(unread.iter().find(holds).copied())
        };
        let places: Vec<Option<Option<usize>>> = findings.iter().map(piece_of).collect();
        // A finding that belongs to no piece, such as missing work, can be checked again only by
        // reading them again. So they do not count as read until she has none.
        if !places.contains(&Some(None)) {
            let mut placed: Vec<_> =
                std::mem::take(&mut findings).into_iter().zip(places).collect();
            for index in unread {
                let here: Vec<Stated> = placed
                    .extract_if(.., |(_, place)| *place == Some(Some(index)))
                    .map(|(stated, _)| stated)
                    .collect();
                self.session.remember(&self.piece_key(&self.pieces[index]), &here);
                self.earlier[index] = Some(here);
            }
            findings.extend(placed.into_iter().map(|(stated, _)| stated));
        }
        let conclusion = Conclusion {
            challenges: verdict.trim().eq_ignore_ascii_case("challenge"),
            summary,
            findings,
            model: answer.model,
        };
        self.session.remember(&self.key, &conclusion);
        Ok(conclusion)
    }

    /// As many of the pieces that she has not read as fit one request, code before the rest.
    fn unread(&self) -> Vec<usize> {
        let mut unread: Vec<usize> =
            (0..self.pieces.len()).filter(|index| self.earlier[*index].is_none()).collect();
        unread.sort_by_key(|index| {
            (self.pieces[*index].file.kind != FileKind::Code, self.pieces[*index].bytes())
        });
        let mut left = self.session.room().share(50);
        unread.retain(|index| {
            left.checked_sub(self.pieces[*index].bytes()).map(|rest| left = rest).is_some()
        });
        unread.sort_unstable();
        unread
    }

    fn material(&self, unread: &[usize], standing: &[Finding]) -> String {
        let (background, room) = (&self.session.background, self.session.room());
        let pieces: Vec<&Piece> = unread.iter().map(|index| &self.pieces[*index]).collect();
        let paths: BTreeSet<&str> = pieces.iter().map(|piece| piece.file.path.as_str()).collect();
        let own = self
            .earlier
            .iter()
            .flatten()
            .flatten()
            .map(|stated| format!("- {} in {}: {}\n", stated.class, stated.file, stated.title));
        let standing: String =
            standing.iter().map(|finding| finding.brief() + "\n").chain(own).collect();
        let intent = if background.intent.trim().is_empty() {
            "None was stated."
        } else {
            &background.intent
        };
        [
            block("stated-intent", "", &cut(intent, room.share(32))),
            background.outline(&paths, room.share(12), true),
            block("standing-findings", "", &cut(&standing, room.share(5))),
            Piece::render(&pieces, &[]),
        ]
        .concat()
    }

    /// A new plan is a new question about old code. A new commit message is not.
    fn piece_key(&self, piece: &Piece) -> String {
        digest::of_parts(&[
            "read",
            &self.seat.identity,
            &piece.identity,
            self.session.squad.plan.as_deref().unwrap_or_default(),
        ])
    }
}
