//! Each chunk's roster reads its files.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::ground::Grounder;
use super::part::Part;
use super::replies::{REVIEWER_SCHEMA, ReviewerReply, Stated};
use super::session::{Request, Seat, Session};
use crate::agents::{Agent, parts};
use crate::finding::Finding;
use crate::models::{Stop, StopKind, Turn, Warmup, tokens_in};
use crate::review::context::{Piece, answer_needs, block, cut, json_data, pack};
use crate::review::report::PlannedCall;
use crate::state::Judges;
use crate::{digest, parallel};

/// Providers cache no shorter prompt, so waiting for another request would save nothing.
const SHORTEST_CACHED_TOKENS: u32 = 5000;
const MISTAKES_A_CLASS: usize = 5;

/// What an agent said about one piece. This is what is cached.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Opinion {
    /// Each with whether its quote was found at the time.
    pub findings: Vec<(Stated, bool)>,
    pub needs: Vec<String>,
    /// A hash of the code that answered them.
    answered_with: String,
    /// For a finding that work is missing: a hash of the whole change, any part of which may add it.
    whole_change: Option<String>,
    pub model: String,
}

/// By part, seat and piece, which is the order in which findings are merged.
pub(super) type Opinions = BTreeMap<(usize, usize, usize), Opinion>;

/// One request, unless its reviewer needs more or it turns out too long.
pub(super) struct Job {
    pub part: usize,
    pub seat: usize,
    pub pieces: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Specialists<'a> {
    pub session: &'a Session<'a>,
    pub grounder: &'a Grounder<'a>,
    pub parts: &'a [Part<'a>],
    /// What the offline reviewers found.
    pub offline: &'a [Finding],
    /// The pass is one commit of a series.
    pub by_commit: bool,
}

impl Specialists<'_> {
    /// What the cache has, and the requests for the rest, in the order of the parts.
    pub fn plan(&self) -> (Opinions, Vec<Job>) {
        let (mut opinions, mut jobs) = (Opinions::new(), Vec::new());
        let mut answers: HashMap<Vec<String>, String> = HashMap::new();
        let whole_change = self.whole_change();
        for (part_index, part) in self.parts.iter().enumerate() {
            for (seat_index, (seat, pieces)) in part.roster.iter().enumerate() {
                let mut missing = Vec::new();
                for &index in pieces {
                    let cached = self
                        .session
                        .recall::<Opinion>(&self.key(seat, &part.pieces[index]))
                        .filter(|opinion| {
                            let answer =
                                answers.entry(opinion.needs.clone()).or_insert_with(|| {
                                    digest::of(self.answer(&opinion.needs).as_bytes())
                                });
                            seat.accepts(&opinion.model)
                                && opinion.answered_with == *answer
                                && opinion
                                    .whole_change
                                    .as_ref()
                                    .is_none_or(|then| *then == whole_change)
                        });
                    match cached {
                        Some(opinion) => {
                            drop(opinions.insert((part_index, seat_index, index), opinion))
                        }
                        None => missing.push(index),
                    }
                }
                let batches =
                    pack(missing, |index| part.pieces[*index].bytes(), self.session.room().code());
                jobs.extend(batches.into_iter().map(|pieces| Job {
                    part: part_index,
                    seat: seat_index,
                    pieces,
                }));
            }
        }
        jobs.sort_by_key(|job| (job.part, job.pieces[0], job.seat));
        (opinions, jobs)
    }

    pub fn estimate(&self, job: &Job) -> PlannedCall {
        let part = &self.parts[job.part];
        let mut files: Vec<&str> =
            job.pieces.iter().map(|index| part.pieces[*index].file.path.as_str()).collect();
        files.dedup();
        let seat = &part.roster[job.seat].0;
        let material = self.shared(part, &job.pieces) + &self.patterns(part, seat, &job.pieces);
        seat.planned(&part.label, files.len(), material.len() + parts::REVIEWER_REPLY.len())
    }

    /// For each job, an opinion on each of its pieces. `prior` lists the findings of earlier commits.
    pub fn run(&self, jobs: &[Job], prior: &str) -> Vec<Result<Vec<Opinion>, Stop>> {
        // Of the jobs with one block and one model, the first warms the provider's cache.
        let group = |job: &Job| {
            (
                job.part,
                job.pieces.clone(),
                self.parts[job.part].roster[job.seat].0.choice.model().full_name(),
            )
        };
        let mut groups: HashMap<_, (Vec<usize>, Warmup)> = HashMap::new();
        jobs.iter()
            .enumerate()
            .for_each(|(index, job)| groups.entry(group(job)).or_default().0.push(index));
        let turn = |(index, job): (usize, &Job)| {
            let (members, warmup) = &groups[&group(job)];
            let bytes: usize =
                job.pieces.iter().map(|piece| self.parts[job.part].pieces[*piece].bytes()).sum();
            match members[..] {
                [first, _, ..]
                    if tokens_in(parts::SYSTEM.len() + bytes) >= SHORTEST_CACHED_TOKENS =>
                {
                    if first == index { Turn::First(warmup) } else { Turn::After(warmup) }
                }
                _ => Turn::Alone,
            }
        };
        let turns: Vec<(&Job, Turn)> = jobs.iter().zip(jobs.iter().enumerate().map(turn)).collect();
        // A job that waits for its turn holds a thread, but not one of the requests in flight.
        let (at_once, waiting) = (
            self.session.squad.client.jobs(),
            turns.iter().filter(|(_, turn)| matches!(turn, Turn::After(_))).count(),
        );
        self.session.progress.begin("Reviewing", jobs.len());
        parallel::map_on(
            if at_once == 1 { 1 } else { at_once + waiting.min(2 * at_once) },
            &turns,
            |&(job, turn)| {
                let part = &self.parts[job.part];
                let opinions =
                    self.consult(part, &part.roster[job.seat].0, &job.pieces, prior, turn);
                turn.release();
                self.session.progress.step();
                opinions
            },
        )
    }

    fn consult(
        &self,
        part: &Part,
        seat: &Seat,
        pieces: &[usize],
        prior: &str,
        turn: Turn,
    ) -> Result<Vec<Opinion>, Stop> {
        let shared = self.shared(part, pieces);
        let task = self.patterns(part, seat, pieces) + &self.task(seat.agent, prior);
        let doing = format!("reviewing {}", part.label);
        let request = Request {
            doing: &doing,
            shared: &shared,
            task: &task,
            schema: &REVIEWER_SCHEMA,
            needed: "findings",
            turn,
        };
        let ask = || {
            let first = self.session.ask::<ReviewerReply>(seat, &request)?;
            let needs: Vec<String> =
                first.value.needs.iter().filter(|need| !need.trim().is_empty()).cloned().collect();
            let code = self.answer(&needs);
            if needs.is_empty() {
                return Ok((first, needs, code));
            }
            let task = format!(
                "{task}\n{}{code}\n{}",
                block("first-reply", "", &json_data(&first.value.findings)),
                parts::NEEDS_ANSWERED
            );
            let doing = format!("reading more for {}", part.label);
            Ok((
                self.session.ask(seat, &Request { doing: &doing, task: &task, ..request })?,
                needs,
                code,
            ))
        };
        let (answer, needs, code) = match ask() {
            Err(Stop { kind: StopKind::TooLong, .. }) if pieces.len() > 1 => {
                let (first, second) = pieces.split_at(pieces.len() / 2);
                return Ok([
                    self.consult(part, seat, first, prior, Turn::Alone)?,
                    self.consult(part, seat, second, prior, Turn::Alone)?,
                ]
                .concat());
            }
            outcome => outcome?,
        };

        let empty = Opinion {
            needs,
            answered_with: digest::of(code.as_bytes()),
            model: answer.model,
            ..Opinion::default()
        };
        let mut opinions = vec![empty; pieces.len()];
        for stated in answer.value.findings {
            let finding = self.grounder.ground(&stated, &seat.agent.reviewer).ok();
            let fit = |index: &usize| {
                let piece = &part.pieces[pieces[*index]];
                let is_in_file =
                    finding.as_ref().is_some_and(|finding| finding.changed_file == piece.file.path);
                (
                    !is_in_file,
                    !finding
                        .as_ref()
                        .and_then(|finding| finding.line)
                        .is_some_and(|line| is_in_file && piece.lines.contains(&line)),
                )
            };
            let opinion =
                &mut opinions[(0..pieces.len()).min_by_key(fit).expect("a job has a piece")];
            if finding.as_ref().is_some_and(|finding| finding.line.is_none()) {
                opinion.whole_change = Some(self.whole_change());
            }
            opinion.findings.push((stated, finding.is_some()));
        }
        for (index, opinion) in pieces.iter().zip(&opinions) {
            self.session.remember(&self.key(seat, &part.pieces[*index]), opinion);
        }
        Ok(opinions)
    }

    fn shared(&self, part: &Part, pieces: &[usize]) -> String {
        let pieces = part.chosen(pieces);
        self.session.background.shared_files(&pieces, &Piece::render(&pieces, &[]), self.offline)
    }

    fn patterns(&self, part: &Part, seat: &Seat, pieces: &[usize]) -> String {
        self.session.patterns(seat.agent, &part.chosen(pieces), "")
    }

    fn task(&self, agent: &Agent, prior: &str) -> String {
        let habits = self.session.squad.history.habits(Judges::People);
        let own = habits.iter().filter(|habit| habit.reviewer == agent.reviewer);
        let cases = own.flat_map(|habit| habit.cases.iter().rev().take(MISTAKES_A_CLASS));
        let mistakes: String = cases
            .map(|case| {
                format!(
                    "- {} in {}: {}\n  Code: {:?}\n  Dismissed because: {}\n",
                    case.class, case.file, case.finding, case.quote, case.reason
                )
            })
            .collect();

        let mut task = vec![agent.body.clone() + "\n"];
        if !mistakes.is_empty() {
            task.push(
                block("past-mistakes", "", &cut(&mistakes, self.session.room().share(4).max(1500)))
                    + parts::PAST_MISTAKES,
            );
        }
        if self.by_commit {
            let prior =
                cut(if prior.is_empty() { "None." } else { prior }, self.session.room().share(4));
            task.push(block("prior-findings", "", &prior) + parts::COMMIT_BY_COMMIT);
        }
        task.push(parts::REVIEWER_REPLY.to_owned());
        task.join("\n")
    }

    fn answer(&self, needs: &[String]) -> String {
        answer_needs(self.session.library, needs, self.session.room().needs())
    }

    fn key(&self, seat: &Seat, piece: &Piece) -> String {
        let steering = self.session.background.identity(&piece.file.path);
        digest::of_parts(&[
            "opinion",
            &seat.identity,
            &piece.identity,
            &steering,
            if self.by_commit { parts::COMMIT_BY_COMMIT } else { "" },
        ])
    }

    fn whole_change(&self) -> String {
        let pieces =
            self.parts.iter().flat_map(|part| &part.pieces).map(|piece| piece.identity.as_str());
        digest::of_parts(
            &pieces.chain([self.session.background.intent.as_str()]).collect::<Vec<_>>(),
        )
    }
}
