//! Asks a question until a model answers it, or the tries run out.

mod attempt;

use std::collections::BTreeMap;
use std::sync::{Mutex, Once};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::health::Health;
use super::meter::Meter;
use super::stop::summarise;
use super::transport::{Transport, failure};
use super::{Access, Cancel, Choice, Chooser, Cost, Model, Spent, Stop, StopKind, Turn};
use crate::digest;
use crate::parallel::lock;
use crate::sandbox::{Adapter, Failure, FailureKind};
use crate::settings::{Provider, Settings};
use attempt::{Attempt, Miss};

/// The first, and three retries. One more goes to the platform's default.
const TRIES: usize = 4;
const FIRST_PAUSE_SECONDS: f64 = 0.5;
/// A provider that asks for a longer pause is down.
const LONGEST_PAUSE_SECONDS: f64 = 120.0;
const REQUESTS_AT_ONCE: usize = 32;
/// An agent CLI takes hundreds of megabytes.
const PROGRAMS_AT_ONCE: usize = 16;

/// On the high side, for budgets and limits.
pub fn tokens_in(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(3)).unwrap_or(u32::MAX)
}

pub struct Question<'a> {
    pub agent: &'a str,
    pub choice: &'a Choice,
    pub system: &'a str,
    pub shared: &'a str,
    pub task: &'a str,
    /// Nothing asks for a word of plain text, in one try.
    pub schema: Option<&'a str>,
    pub output_tokens: u32,
    pub turn: Turn<'a>,
}

pub struct Answer<T> {
    pub value: T,
    pub model: String,
}

#[derive(Clone, Debug)]
pub struct Fallback {
    pub agent: String,
    pub from: String,
    pub to: String,
    pub reason: String,
}

pub struct Client<'a> {
    adapter: &'a Adapter,
    access: BTreeMap<Provider, Access>,
    transport: Transport,
    meter: Meter,
    health: Health,
    fallbacks: Mutex<Vec<Fallback>>,
    /// Named providers that cannot be used though another can, and models that go to a gateway.
    pub notices: Vec<String>,
}

impl<'a> Client<'a> {
    pub fn new(
        chooser: &Chooser,
        settings: &Settings,
        adapter: &'a Adapter,
        variable: &dyn Fn(&str) -> Option<String>,
        cancel: Cancel,
    ) -> Result<Self> {
        let (mut access, health, mut notices) = (BTreeMap::new(), Health::default(), Vec::new());
        for &provider in &chooser.providers {
            ensure!(
                adapter.serves(provider),
                "the provider `plugin` needs an adapter under `plugins` in the settings"
            );
            let way = Access::to(provider, settings, variable)?;
            if let Some(remedy) =
                way.missing_key().filter(|_| matches!(&way, Access::Api(api) if api.is_maker))
            {
                let message = format!("{}: {remedy}", provider.name());
                notices.push(message.clone());
                health.provider_is_down(
                    &chooser.catalogue.through(provider, None),
                    Stop { kind: StopKind::AuthMissing, message },
                );
            }
            access.insert(provider, way);
        }
        if notices.len() == access.len() {
            notices.clear();
        }
        if let Some(first) = chooser.providers.first() {
            notices.extend(chooser.check_gateway(&access[first])?);
        }
        let runs_programs = access.values().any(|it| matches!(it, Access::Program { .. }));
        let usual_jobs = if runs_programs { PROGRAMS_AT_ONCE } else { REQUESTS_AT_ONCE };
        Ok(Self {
            adapter,
            access,
            transport: Transport::new(
                Duration::from_secs_f64(settings.request_timeout_seconds),
                cancel,
            )?,
            meter: Meter::new(
                settings.jobs.unwrap_or(usual_jobs),
                Cost { usd: settings.max_cost_usd, unpriced_tokens: settings.max_tokens },
            ),
            health,
            fallbacks: Mutex::default(),
            notices,
        })
    }

    /// The most requests that may be in flight.
    pub fn jobs(&self) -> usize {
        self.meter.most_jobs
    }

    /// What counts against the cap, which includes replies that may have been written and never came.
    pub fn charged(&self) -> Cost {
        self.meter.charged()
    }

    /// Stands for the model and its endpoint in cache keys.
    pub fn identity(&self, model: &Model) -> String {
        digest::of_parts(&[&model.full_name(), &self.access[&model.provider].identity()])
    }

    /// Why none of these models can be asked, if that is known already.
    pub fn objection(&self, choice: &Choice) -> Option<Stop> {
        let stops: Option<Vec<Stop>> =
            choice.chain.iter().map(|model| self.health.objection(model)).collect();
        stops.map(summarise)
    }

    /// The chosen model, or the next that is not known to be out of reach.
    pub fn expected<'c>(&self, choice: &'c Choice) -> &'c Model {
        let is_open = |model: &&Model| self.health.objection(model).is_none();
        choice.chain.iter().find(is_open).unwrap_or(choice.model())
    }

    pub fn cap(&self) -> Cost {
        self.meter.cap()
    }

    pub fn raise_cap(&self, to: Cost) {
        self.meter.raise_cap(to);
    }

    pub fn spent(&self) -> (Cost, Vec<Spent>) {
        self.meter.spent()
    }

    pub fn fallbacks(&self) -> Vec<Fallback> {
        lock(&self.fallbacks).clone()
    }

    /// `read` makes the value from the model's text, or says what is wrong with it.
    pub fn ask<T>(
        &self,
        question: &Question,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Answer<T>, Stop> {
        self.ask_aloud(question, &|_| {}, read)
    }

    /// The same, and `announce` hears of the first model that gets to work, if any does.
    pub fn ask_aloud<T>(
        &self,
        question: &Question,
        announce: &dyn Fn(&Model),
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Answer<T>, Stop> {
        let announced = Once::new();
        let announce = &|model: &Model| announced.call_once(|| announce(model));
        let Choice { chain, defaults, .. } = question.choice;
        let mut attempt =
            Attempt { output_tokens: question.output_tokens, complaint: None, jobs: usize::MAX };
        let mut tried: Vec<(&Model, FailureKind, Stop)> = Vec::new();
        for number in 0..if question.schema.is_some() { TRIES + 1 } else { 1 } {
            let next = if number < TRIES {
                self.next(chain, &tried).or_else(|| self.next(defaults, &tried))
            } else {
                self.next(defaults, &tried)
            };
            let Some(model) = next else { break };
            let outcome = self.try_once(question, model, &mut attempt, announce).and_then(|text| {
                read(&text).map_err(|problem| {
                    let message = format!("the reply cannot be read: {problem}");
                    attempt.complaint = Some(problem);
                    Miss::Failure(failure(FailureKind::Unreadable, message))
                })
            });
            question.turn.release();
            match outcome {
                Ok(value) => {
                    self.note_fallback(question, model, tried.first().map(|(.., stop)| stop));
                    return Ok(Answer { value, model: model.name().to_owned() });
                }
                Err(Miss::Stop(stop)) if stop.kind == StopKind::Cancelled => return Err(stop),
                Err(Miss::Stop(mut stop)) if stop.kind == StopKind::Budget => {
                    if let Some((.., first)) = tried.first() {
                        stop.message = format!("{}; then {}", first.message, stop.message);
                    }
                    return Err(stop);
                }
                Err(Miss::Stop(stop)) => tried.push((model, FailureKind::Rejected, stop)),
                Err(Miss::Failure(failure)) => {
                    if failure.kind == FailureKind::CutOff {
                        attempt.output_tokens = question.output_tokens * 2;
                    }
                    let pauses =
                        tried.iter().filter(|(other, ..)| other.provider == model.provider).count();
                    tried.push((model, failure.kind, self.learn(model, &failure, pauses)));
                }
            }
        }
        question.turn.release();
        if tried.len() > 1 && tried.iter().all(|(_, kind, _)| *kind == FailureKind::Unavailable) {
            tried.iter().for_each(|(model, _, stop)| self.health.gave_up(model, stop.clone()));
        }
        let never_asked = chain.iter().filter_map(|model| self.health.objection(model));
        Err(summarise(tried.into_iter().map(|(.., stop)| stop).chain(never_asked).collect()))
    }

    /// The model to ask next: once more for a reply that can be mended, else the one least tried.
    fn next<'m>(
        &self,
        models: &'m [Model],
        tried: &[(&Model, FailureKind, Stop)],
    ) -> Option<&'m Model> {
        use FailureKind::{CutOff, Refused, Rejected, TooLong, Unreadable};
        let faults = |model: &Model| -> Vec<FailureKind> {
            tried.iter().filter(|(other, ..)| *other == model).map(|(_, kind, _)| *kind).collect()
        };
        let was_too_long = |provider| {
            tried.iter().any(|(other, kind, _)| other.provider == provider && *kind == TooLong)
        };
        let is_open = |model: &&Model| {
            self.health.objection(model).is_none()
                && !was_too_long(model.provider)
                // With no more room, the reply would be cut off again and billed again.
                && faults(model).iter().filter(|kind| **kind == CutOff).count() < 2
                && !faults(model).iter().any(|kind| matches!(kind, Refused | Rejected))
        };
        let is_mendable = |model: &Model| {
            tried.last().is_some_and(|(last, ..)| *last == model)
                && matches!(faults(model)[..], [Unreadable | CutOff])
        };
        models.iter().filter(is_open).min_by_key(|model| {
            (!is_mendable(model), faults(model).len(), self.health.is_shaky(model))
        })
    }

    /// Notes a passing fault, after `pauses` earlier ones, and words the failure for the user.
    fn learn(&self, model: &Model, failure: &Failure, pauses: usize) -> Stop {
        if matches!(failure.kind, FailureKind::RateLimited | FailureKind::Unavailable) {
            let pause =
                failure.retry_after_seconds.unwrap_or(FIRST_PAUSE_SECONDS * f64::from(1 << pauses));
            self.health.stumbled(
                model,
                Duration::try_from_secs_f64(pause.min(LONGEST_PAUSE_SECONDS)).unwrap_or_default(),
            );
        }
        Stop::of(model, &self.access[&model.provider], failure)
    }

    fn note_fallback(&self, question: &Question, answered: &Model, first_stop: Option<&Stop>) {
        let chosen = question.choice.model();
        if answered != chosen {
            let why = first_stop.cloned().or_else(|| self.health.objection(chosen));
            let reason =
                why.map_or_else(|| "it failed earlier in this review".into(), |stop| stop.message);
            let fallback = Fallback {
                agent: question.agent.into(),
                from: chosen.name().into(),
                to: answered.name().into(),
                reason,
            };
            lock(&self.fallbacks).push(fallback);
        }
    }
}
