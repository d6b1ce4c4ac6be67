//! Nando tries to disprove each model finding, and then looks across chunks.

mod across_chunks;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::merge::{Raised, absorb, is_same, merge};
use super::part::Part;
use super::replies::{Decision, NANDO_SCHEMA, NandoReply, Ruling};
use super::session::{Request, Seat, Session};
use crate::change::Side;
use crate::finding::{Finding, Mode, Severity};
use crate::models::{Answer, Stop, StopKind, Turn};
use crate::review::context::{Piece, Reference, answer_needs, json_data, pack};
use crate::review::report::Overturned;
use crate::{digest, parallel};

const FINDINGS_A_REQUEST: usize = 30;
/// When he does not say which finding a duplicate repeats, it must be this near.
const DUPLICATE_WITHIN_LINES: u32 = 5;
const FUNCTION_LINES: usize = 60;

pub(super) struct Nando<'a> {
    pub session: &'a Session<'a>,
    pub parts: &'a [Part<'a>],
    pub offline: &'a [Finding],
    /// Those, and the findings that people dismissed. A model's copy of one is not heard.
    pub settled: &'a [&'a Finding],
}

#[derive(Default)]
pub(super) struct Judgement {
    pub standing: Vec<Raised>,
    pub overturned: Vec<Overturned>,
    pub summaries: Vec<String>,
    /// The models that ruled, now or in the cache.
    pub models: BTreeSet<String>,
    pub stops: Vec<Stop>,
    /// The changed files with a finding that he could not rule on.
    pub unheard: Vec<String>,
}

/// What is cached for one finding.
#[derive(Clone, Serialize, Deserialize)]
struct Decided {
    /// Nothing if he left it out, and then it stands.
    ruling: Option<Ruling>,
    /// For a duplicate, the fingerprint of the finding that he named.
    duplicate_of: Option<String>,
    summary: String,
    model: String,
}

impl<'a> Nando<'a> {
    /// A finding that could not be ruled on stands, in a review that is then incomplete.
    pub fn judge(&self, mut raised: Vec<Raised>) -> Judgement {
        let mut judgement = Judgement::default();
        // A finding that was merged into one that then fell may be another bug, and is heard next.
        while !raised.is_empty() {
            let standing = judgement.standing.iter().map(|raised| &raised.finding);
            let known: Vec<&Finding> = self.settled.iter().copied().chain(standing).collect();
            let merged = merge(raised.clone(), |raised| &mut raised.finding, &known);
            let key = |finding: &Finding| (finding.fingerprint.clone(), finding.line);
            let heard: BTreeSet<_> = merged.iter().map(|raised| key(&raised.finding)).collect();
            let fallen_before = judgement.overturned.len();
            self.rule_on(merged, &mut judgement);
            let fallen = &judgement.overturned[fallen_before..];
            raised.retain(|Raised { finding, .. }| {
                !heard.contains(&key(finding))
                    && fallen.iter().any(|other| is_same(&other.original, finding))
            });
        }
        // A fingerprint either stands or falls.
        let standing =
            BTreeSet::from_iter(judgement.standing.iter().map(|it| &it.finding.fingerprint));
        judgement
            .overturned
            .retain(|it| it.is_disputed_blocker() || !standing.contains(&it.fingerprint));
        if judgement.stops.is_empty() {
            self.look_across_chunks(&mut judgement);
        }
        judgement
    }

    fn rule_on(&self, raised: Vec<Raised>, judgement: &mut Judgement) {
        let mut decided: Vec<Option<Decided>> =
            raised.iter().map(|raised| self.recall(raised)).collect();
        let hearings = self.hearings(&raised, &decided);
        self.session.progress.begin("Verifying findings", hearings.len());
        let outcomes = parallel::map_on(self.session.squad.client.jobs(), &hearings, |hearing| {
            let outcome =
                self.hear(&hearing.iter().map(|index| &raised[*index]).collect::<Vec<_>>());
            self.session.progress.step();
            outcome
        });
        for (hearing, outcome) in hearings.iter().zip(outcomes) {
            match outcome {
                Ok(decisions) => hearing
                    .iter()
                    .zip(decisions)
                    .for_each(|(index, decision)| decided[*index] = Some(decision)),
                Err(stop) => judgement.stops.push(stop),
            }
        }
        self.apply(raised.into_iter().zip(decided), judgement);
    }

    /// The indexes of the findings in each request.
    fn hearings(&self, raised: &[Raised], decided: &[Option<Decided>]) -> Vec<Vec<usize>> {
        // A new finding comes with the others on its piece, of which it may be a duplicate.
        let mut by_piece: BTreeMap<usize, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
        for (index, Raised { chunk, piece, .. }) in raised.iter().enumerate() {
            by_piece.entry(*chunk).or_default().entry(*piece).or_default().push(index);
        }
        let bytes_of = |raised: &Raised| {
            let flagged = self.flagged_code(raised).map_or(0, |code| code.bytes());
            describe(raised, "").to_string().len() + flagged
        };
        let bytes: Vec<usize> = raised.iter().map(bytes_of).collect();
        let (room, mut hearings) = (self.session.room().code(), Vec::new());
        for (chunk, mut open) in by_piece {
            let pieces = &self.parts[chunk].pieces;
            open.retain(|_, findings| findings.iter().any(|index| decided[*index].is_none()));
            let size = |(piece, findings): &(usize, Vec<usize>)| {
                pieces[*piece].bytes() + findings.iter().map(|index| bytes[*index]).sum::<usize>()
            };
            for batch in pack(open.into_iter().collect(), size, room) {
                let code: usize = batch.iter().map(|(piece, _)| pieces[*piece].bytes()).sum();
                let findings = batch.into_iter().flat_map(|(_, findings)| findings).collect();
                for fitting in
                    pack(findings, |index| bytes[*index], room.saturating_sub(code).max(1))
                {
                    hearings.extend(pack(fitting, |_| 1, FINDINGS_A_REQUEST));
                }
            }
        }
        hearings
    }

    fn hear(&self, raised: &[&Raised]) -> Result<Vec<Decided>, Stop> {
        match self.hear_at_once(raised) {
            Err(Stop { kind: StopKind::TooLong, .. }) if raised.len() > 1 => {
                let (first, second) = raised.split_at(raised.len() / 2);
                Ok([self.hear(first)?, self.hear(second)?].concat())
            }
            outcome => outcome,
        }
    }

    fn hear_at_once(&self, raised: &[&Raised]) -> Result<Vec<Decided>, Stop> {
        let part = &self.parts[raised[0].chunk];
        let indexes: BTreeSet<usize> = raised.iter().map(|raised| raised.piece).collect();
        let pieces: Vec<&Piece> = indexes.into_iter().map(|index| &part.pieces[index]).collect();
        let flagged: Vec<Reference> =
            raised.iter().filter_map(|raised| self.flagged_code(raised)).collect();
        let needs: BTreeSet<String> =
            raised.iter().flat_map(|raised| raised.needs.clone()).collect();
        let code = Piece::render(&pieces, &flagged)
            + &answer_needs(
                self.session.library,
                &Vec::from_iter(needs),
                self.session.room().needs(),
            );
        let shared = self.session.background.shared_files(&pieces, &code, self.offline);

        let claims = raised.iter().map(|it| format!("{} {}\n", it.finding.class, it.finding.title));
        let nando = &self.session.squad.agents.nando;
        let patterns = self.session.patterns(nando, &pieces, &claims.collect::<String>());

        let answer =
            self.ask(part.mode, &format!("verifying {}", part.label), &shared, &patterns, raised)?;
        let NandoReply { rulings, summary, .. } = answer.value;
        let decide = |(raised_one, number): (&&Raised, usize)| {
            let ruling = rulings
                .iter()
                .find(|ruling| ruling.id.trim().eq_ignore_ascii_case(&id(number)))
                .cloned();
            let named = |other: &usize| {
                *other != number
                    && ruling.as_ref().is_some_and(|ruling| {
                        ruling
                            .reason
                            .split(|c: char| !c.is_alphanumeric())
                            .any(|word| word == id(*other))
                    })
            };
            let duplicate_of = (1..=raised.len())
                .find(named)
                .map(|other| raised[other - 1].finding.fingerprint.clone());
            let decided = Decided {
                ruling,
                duplicate_of,
                summary: summary.clone(),
                model: answer.model.clone(),
            };
            self.session.remember(&self.key(raised_one), &decided);
            decided
        };
        Ok(raised.iter().zip(1..).map(decide).collect())
    }

    fn ask(
        &self,
        mode: Mode,
        doing: &str,
        shared: &str,
        preface: &str,
        raised: &[&Raised],
    ) -> Result<Answer<NandoReply>, Stop> {
        let listed: Vec<Value> =
            raised.iter().zip(1..).map(|(raised, number)| describe(raised, &id(number))).collect();
        let seat = self.seat(mode);
        let task =
            format!("{}\n\n{preface}<findings>{}</findings>", seat.agent.body, json_data(&listed));
        self.session.ask(
            &seat,
            &Request {
                doing,
                shared,
                task: &task,
                schema: &NANDO_SCHEMA,
                needed: "rulings",
                turn: Turn::Alone,
            },
        )
    }

    fn apply(
        &self,
        decided: impl Iterator<Item = (Raised, Option<Decided>)>,
        judgement: &mut Judgement,
    ) {
        let mut duplicates = Vec::new();
        for (mut raised, decided) in decided {
            judgement
                .unheard
                .extend(decided.is_none().then(|| raised.finding.changed_file.clone()));
            judgement.models.extend(decided.iter().map(|decided| decided.model.clone()));
            let summary = decided.iter().map(|decided| decided.summary.trim().to_owned());
            judgement.summaries.extend(
                summary
                    .filter(|summary| !summary.is_empty() && !judgement.summaries.contains(summary))
                    .collect::<Vec<_>>(),
            );
            let is_reinstated =
                self.session.squad.history.is_reinstated(&raised.finding.fingerprint);
            let Some(Decided { ruling: Some(ruling), duplicate_of, .. }) =
                decided.filter(|_| !is_reinstated)
            else {
                judgement.standing.push(raised);
                continue;
            };
            let finding = &mut raised.finding;
            match ruling.ruling {
                Decision::Overturn => judgement.overturned.push(Overturned::new(
                    raised.finding,
                    "nando",
                    ruling.reason,
                )),
                Decision::Duplicate => duplicates.push((raised, duplicate_of)),
                Decision::Uphold => {
                    finding.severity = match (finding.severity, ruling.severity) {
                        (Severity::Boyscout, _) | (_, None) => finding.severity,
                        // As when he overturns one, a person must see what was called a blocker.
                        (Severity::Blocker, Some(severity)) => severity.max(Severity::Recommended),
                        (_, Some(severity)) => severity,
                    };
                    finding.upheld_because =
                        Some(ruling.reason).filter(|reason| !reason.is_empty());
                    judgement.standing.push(raised);
                }
            }
        }
        for (raised, named) in duplicates {
            self.join_duplicate(raised, named.as_deref(), &mut judgement.standing);
        }
    }

    /// `named` is the fingerprint that he gave. A duplicate of nothing that stands is itself the finding.
    fn join_duplicate(&self, raised: Raised, named: Option<&str>, standing: &mut Vec<Raised>) {
        let finding = &raised.finding;
        let is_named = |other: &Finding| named == Some(other.fingerprint.as_str());
        let distance =
            |other: &Finding| other.line.unwrap_or(0).abs_diff(finding.line.unwrap_or(0));
        let is_near = |other: &Finding| {
            other.file == finding.file && distance(other) <= DUPLICATE_WITHIN_LINES
        };
        let settles = |other: &&Finding| {
            is_named(other) || is_near(other) && other.severity >= finding.severity
        };
        let twin = standing
            .iter_mut()
            .filter(|other| is_named(&other.finding) || is_near(&other.finding))
            .min_by_key(|other| (!is_named(&other.finding), distance(&other.finding)));
        match twin {
            // One on unchanged code counts for nothing, so it cannot stand in for one that counts.
            Some(twin)
                if twin.finding.severity == Severity::Boyscout
                    && finding.severity > Severity::Boyscout =>
            {
                let replaced = std::mem::replace(twin, raised);
                absorb(&mut twin.finding, &replaced.finding);
            }
            Some(Raised { finding: twin, .. }) => {
                let most = if twin.upheld_because.is_some() {
                    Severity::Recommended
                } else {
                    Severity::Blocker
                };
                twin.severity = twin.severity.max(finding.severity.min(most));
                absorb(twin, finding);
            }
            None if self.settled.iter().any(settles) => {}
            None => standing.push(raised),
        }
    }

    /// The flagged line may be in a caller, or in a part of its file that its piece does not show.
    fn flagged_code(&self, raised: &Raised) -> Option<Reference> {
        let document = self.session.library.get(&raised.finding.file, Side::New)?;
        let reference =
            Reference::around(&document, raised.finding.line?, FUNCTION_LINES, "flagged".into());
        (reference.bytes() <= self.session.room().share(3)).then_some(reference)
    }

    fn seat(&self, mode: Mode) -> Seat<'a> {
        self.session.seat(&self.session.squad.agents.nando, mode)
    }

    fn recall(&self, raised: &Raised) -> Option<Decided> {
        let seat = self.seat(self.parts[raised.chunk].mode);
        self.session
            .recall::<Decided>(&self.key(raised))
            .filter(|decided| seat.accepts(&decided.model))
    }

    fn key(&self, raised: &Raised) -> String {
        let part = &self.parts[raised.chunk];
        let piece = &part.pieces[raised.piece];
        let flagged =
            self.flagged_code(raised).map(|reference| reference.identity()).unwrap_or_default();
        let needs = answer_needs(self.session.library, &raised.needs, self.session.room().needs());
        let (seat, steering) =
            (self.seat(part.mode), self.session.background.identity(&piece.file.path));
        digest::of_parts(&[
            "ruling",
            &seat.identity,
            &piece.identity,
            &steering,
            &flagged,
            &needs,
            &describe(raised, "").to_string(),
        ])
    }
}

fn id(number: usize) -> String {
    format!("F{number}")
}

fn describe(Raised { finding, quote, caused_by, .. }: &Raised, id: &str) -> Value {
    json!({
        "id": id, "raised_by": finding.raised_by, "class": finding.class, "severity": finding.severity.max(Severity::Nit), "file": finding.file,
        "line": finding.line, "title": finding.title, "quote": quote, "detail": finding.detail, "caused_by": caused_by,
    })
}
