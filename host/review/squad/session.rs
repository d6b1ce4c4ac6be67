//! What the agents of one pass share, and the one way in which they are asked.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Squad;
use crate::agents::{Agent, parts};
use crate::change::{ChangedFile, Origin};
use crate::digest;
use crate::finding::Mode;
use crate::models::{
    Answer, Choice, Cost, Model, Question, Stop, Turn, read_masked_json, tokens_in,
};
use crate::review::Progress;
use crate::review::context::{Background, DirectiveBlock, Library, Piece, Room};
use crate::review::report::PlannedCall;

/// Reasoning counts against this too. A reply that is cut off is asked for again with twice as much.
const OUTPUT_TOKENS: u32 = 12_000;
/// What the estimate expects a reply to take.
const USUAL_OUTPUT_TOKENS: u32 = 2_000;
/// For the tags, the reply's format and past mistakes.
const FRAME_BYTES: usize = 1500;
const LEAST_ROOM_BYTES: usize = 4000;

pub(super) struct Session<'a> {
    pub squad: &'a Squad<'a>,
    pub library: &'a Library<'a>,
    pub background: Background<'a>,
    pub progress: &'a dyn Progress,
}

/// An agent, with the model that it gets for a task.
#[derive(Clone)]
pub(super) struct Seat<'a> {
    pub agent: &'a Agent,
    pub choice: Choice,
    /// Not the chosen one if that has no key.
    expected: Model,
    /// A hash of its text, its model and its endpoint.
    pub identity: String,
}

pub(super) struct Request<'a> {
    /// What it is doing, as in `reviewing workspace-api`.
    pub doing: &'a str,
    pub shared: &'a str,
    pub task: &'a str,
    pub schema: &'a str,
    /// A key that a reply cannot do without.
    pub needed: &'a str,
    pub turn: Turn<'a>,
}

impl<'a> Session<'a> {
    pub fn new(squad: &'a Squad<'a>, library: &'a Library<'a>, progress: &'a dyn Progress) -> Self {
        let commits = library
            .change
            .commits
            .iter()
            .map(|commit| format!("Commit: {}\n\n", without_sign_offs(&commit.message)));
        let intent =
            squad.plan.iter().map(|plan| format!("{}\n\n", plan.trim())).chain(commits).collect();
        let room = room(squad);
        let directives = DirectiveBlock::new(&squad.directives, room);
        let background = Background { library, memory: &squad.memory, directives, intent, room };
        Self { squad, library, background, progress }
    }

    pub fn room(&self) -> Room {
        self.background.room
    }

    /// Whether its changed lines go to a model.
    pub fn is_sent(&self, file: &ChangedFile) -> bool {
        file.left_out.is_none()
            && file.origin == Origin::Authored
            && !file.hunks.is_empty()
            && !self.library.withholds(&file.path)
    }

    pub fn seat(&self, agent: &'a Agent, mode: Mode) -> Seat<'a> {
        let choice = self.squad.chooser.choose(agent, mode);
        let identity = digest::of_parts(&[
            &agent.name,
            &agent.body,
            &parts::SYSTEM,
            parts::REVIEWER_REPLY,
            &self.squad.client.identity(choice.model()),
            if self.is_shown_patterns(agent) { &self.squad.patterns.identity } else { "" },
        ]);
        let expected = self.squad.client.expected(&choice).clone();
        Seat { agent, choice, expected, identity }
    }

    /// The block of recurring patterns for a request about `pieces` and `findings`, if it gets one.
    pub fn patterns(&self, agent: &Agent, pieces: &[&Piece], findings: &str) -> String {
        if !self.is_shown_patterns(agent) {
            return String::new();
        }
        self.squad.patterns.bearing_on(pieces, findings, self.room())
    }

    fn is_shown_patterns(&self, agent: &Agent) -> bool {
        agent.reviewer == "pm-cory" || agent.name == self.squad.agents.nando.name
    }

    /// Masks the whole prompt first, and sends nothing if that fails.
    pub fn ask<T: DeserializeOwned>(
        &self,
        seat: &Seat,
        request: &Request,
    ) -> Result<Answer<T>, Stop> {
        let Seat { agent, choice, .. } = seat;
        let (shared, task) = (self.mask(request.shared)?, self.mask(request.task)?);
        let question = Question {
            agent: &agent.name,
            choice,
            system: &parts::SYSTEM,
            shared: &shared,
            task: &task,
            schema: Some(request.schema),
            output_tokens: OUTPUT_TOKENS,
            turn: request.turn,
        };
        let read = |reply: &str| read_masked_json(reply, request.needed, &|text| self.mask(text));
        self.squad
            .client
            .ask_aloud(&question, &|model| self.announce(agent, model, request.doing), read)
            .map_err(|stop| Stop { message: self.mask(&stop.message).unwrap_or_default(), ..stop })
    }

    pub fn announce(&self, agent: &Agent, model: &Model, doing: &str) {
        self.progress.say(&format!("{} {} ({}) — {doing}", agent.emoji, agent.title, model.name()));
    }

    pub fn mask(&self, text: &str) -> Result<String, Stop> {
        self.library.mask(text).map_err(Stop::unmasked)
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&self.squad.cache.get(key)?).ok()
    }

    pub fn remember(&self, key: &str, value: &impl Serialize) {
        self.squad
            .cache
            .put(key, &serde_json::to_vec(value).expect("answers have only string keys"));
    }
}

impl Seat<'_> {
    /// A fallback's answer is kept under the chosen model, and serves while it is still a fallback.
    pub fn accepts(&self, model: &str) -> bool {
        self.choice.chain.iter().chain(&self.choice.defaults).any(|other| other.name() == model)
    }

    /// A row of the estimate, for a request with that much material.
    pub fn planned(&self, chunk: &str, files: usize, material_bytes: usize) -> PlannedCall {
        let input_tokens = tokens_in(parts::SYSTEM.len() + self.agent.body.len() + material_bytes);
        let cost = Cost::estimate(&self.expected, input_tokens, USUAL_OUTPUT_TOKENS);
        let (agent, model) = (self.agent.name.clone(), self.expected.name().to_owned());
        PlannedCall {
            agent,
            model,
            chunk: chunk.to_owned(),
            file_count: files,
            input_tokens,
            cost_usd: cost.known_usd(),
            cost,
        }
    }
}

/// What is left for material in the smallest window of any agent, so that all can share one block.
fn room(squad: &Squad) -> Room {
    let modes = [Mode::Thin, Mode::Full, Mode::Deep];
    let left = |(agent, mode): (&Agent, Mode)| {
        let window = squad.chooser.choose(agent, mode).model().max_input_tokens.unwrap_or(u32::MAX);
        (3 * window.min(squad.settings.max_request_tokens) as usize)
            .saturating_sub(parts::SYSTEM.len() + agent.body.len() + FRAME_BYTES)
    };
    let seats = squad.agents.reviewers().flat_map(|agent| modes.map(|mode| (agent, mode)));
    Room(seats.map(left).min().unwrap_or(0).max(LEAST_ROOM_BYTES))
}

/// Names and addresses are of no use to a reviewer.
fn without_sign_offs(message: &str) -> String {
    let is_sign_off = |line: &&str| {
        line.split_once(": ").is_some_and(|(key, _)| key.to_lowercase().ends_with("-by"))
    };
    message
        .lines()
        .filter(|line| !is_sign_off(line))
        .collect::<Vec<_>>()
        .join("\n")
        .trim()
        .to_owned()
}
