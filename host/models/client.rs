//! Asks a question until a model answers it, or the tries run out.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::catalogue::Source;
use super::health::Health;
use super::meter::Meter;
use super::transport::{self, Broken, Caller, Transport, failure};
use super::{Access, Cancel, Choice, Chooser, Cost, Model, Spent, Turn};
use crate::digest;
use crate::sandbox::{Adapter, Effort, Failure, FailureKind, Prompt, Request, Target, Usage};
use crate::settings::{Provider, Settings};

/// The first, and three retries. One more goes to the platform's default.
const TRIES: usize = 4;
const FIRST_PAUSE_SECONDS: f64 = 0.5;
/// A provider that asks for a longer pause is down.
const LONGEST_PAUSE_SECONDS: f64 = 120.0;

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

/// Why a question has no answer.
#[derive(Clone, Debug)]
pub struct Stop {
    pub kind: StopKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StopKind {
    Failed,
    /// A smaller question may still be answered.
    TooLong,
    Cancelled,
    Budget,
    AuthMissing,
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
    /// Named providers that cannot be used, though another can.
    pub notices: Vec<String>,
}

/// What differs from one try to the next.
struct Attempt {
    output_tokens: u32,
    /// Why the last reply could not be read.
    complaint: Option<String>,
}

enum Miss {
    Failure(Failure),
    Stop(Stop),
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
        Ok(Self {
            adapter,
            access,
            transport: Transport::new(
                Duration::from_secs_f64(settings.request_timeout_seconds),
                cancel,
            )?,
            meter: Meter::new(
                settings.jobs,
                Cost { usd: settings.max_cost_usd, unpriced_tokens: settings.max_tokens },
            ),
            health,
            fallbacks: Mutex::default(),
            notices,
        })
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
        self.fallbacks.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// `read` makes the value from the model's text, or says what is wrong with it.
    pub fn ask<T>(
        &self,
        question: &Question,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Answer<T>, Stop> {
        let Choice { chain, defaults, .. } = question.choice;
        let mut attempt = Attempt { output_tokens: question.output_tokens, complaint: None };
        let mut tried: Vec<(&Model, FailureKind, Stop)> = Vec::new();
        for number in 0..if question.schema.is_some() { TRIES + 1 } else { 1 } {
            let next = if number < TRIES {
                self.next(chain, &tried).or_else(|| self.next(defaults, &tried))
            } else {
                self.next(defaults, &tried)
            };
            let Some(model) = next else { break };
            let outcome = self.try_once(question, model, &attempt).and_then(|text| {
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
                Err(Miss::Stop(stop))
                    if matches!(stop.kind, StopKind::Cancelled | StopKind::Budget) =>
                {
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

    fn try_once(
        &self,
        question: &Question,
        model: &Model,
        attempt: &Attempt,
    ) -> Result<String, Miss> {
        let stop = |kind, message: String| Miss::Stop(Stop { kind, message });
        let cancelled = || stop(StopKind::Cancelled, "the review was interrupted".into());
        let plugin_failed = |error: anyhow::Error| stop(StopKind::Failed, format!("{error:#}"));
        let access = &self.access[&model.provider];
        let repair = attempt.complaint.as_ref().map(|problem| {
            format!("Your last reply could not be used: {problem}. Give only the JSON object.\n\n")
        });
        let task = repair.unwrap_or_default() + question.task;
        let input_tokens = tokens_in(question.system.len() + question.shared.len() + task.len());
        let target = Target {
            provider: model.provider.name().into(),
            model: model.id.clone(),
            is_maker: matches!(access, Access::Api(api) if api.is_maker),
            is_listed: model.source == Source::BuiltIn,
            estimated_tokens: input_tokens,
        };
        // Only these two charge for a prompt again when it comes before the first answer.
        if matches!(model.provider, Provider::Anthropic | Provider::OpenAi) {
            question.turn.wait();
        }

        let most_output = attempt.output_tokens.min(model.max_output_tokens.unwrap_or(u32::MAX));
        let ticket = loop {
            if !self.transport.sleep(self.health.pause_left(model)) {
                return Err(cancelled());
            }
            let ticket = self
                .meter
                .admit(model, input_tokens, most_output)
                .ok_or_else(|| stop(StopKind::Budget, "the budget ran out".into()))?;
            // Others may have learnt something while this request waited.
            if let Some(objection) = self.health.objection(model) {
                return Err(Miss::Stop(objection));
            } else if self.health.pause_left(model).is_zero() {
                break ticket;
            }
        };
        let prompt = Prompt {
            system: question.system.into(),
            shared: question.shared.into(),
            task,
            is_shared_again: question.turn.is_shared(),
            schema: question.schema.map(str::to_owned),
            max_output_tokens: ticket.output_tokens,
            effort: model.takes_effort.then_some(if question.schema.is_some() {
                Effort::Medium
            } else {
                Effort::Low
            }),
        };
        let request = self.adapter.encode(&target, &prompt).map_err(plugin_failed)?;
        if !matches!(&request, Request::Http(request) if request.streams) {
            question.turn.release();
        }

        let caller = Caller {
            agent: question.agent,
            model: model.id.as_deref(),
            on_start: &|| question.turn.release(),
        };
        let bill = |usage: Usage| ticket.bill(question.agent, model, &usage);
        let response =
            self.transport.send(access, request, &caller).map_err(|broken| match broken {
                Broken::Cancelled => cancelled(),
                Broken::Unsent(failure) => Miss::Failure(failure),
                Broken::Lost(failure) => {
                    bill(Usage::guess(input_tokens, 0));
                    Miss::Failure(failure)
                }
            })?;
        let reply = self.adapter.decode(&target, &response).map_err(plugin_failed)?;
        let guess = reply
            .outcome
            .as_ref()
            .ok()
            .map(|text| Usage::guess(input_tokens, tokens_in(text.len())));
        reply.usage.or(guess).map(bill);
        reply.outcome.inspect(|_| self.health.answered(model)).map_err(|failure| {
            let retry_after_seconds =
                failure.retry_after_seconds.or(transport::retry_after(&response));
            let failure = Failure { retry_after_seconds, ..failure };
            // While the job is still held, so that the next in line hears of it.
            self.learn_if_down(model, &failure);
            Miss::Failure(failure)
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
        self.explain(model, failure)
    }

    fn learn_if_down(&self, model: &Model, failure: &Failure) {
        let waits_too_long =
            failure.retry_after_seconds.is_some_and(|pause| pause > LONGEST_PAUSE_SECONDS);
        match failure.kind {
            FailureKind::ModelUnusable => {
                self.health.model_is_down(model, self.explain(model, failure))
            }
            FailureKind::Unauthorized | FailureKind::NoCredit => {
                self.health.provider_is_down(model, self.explain(model, failure))
            }
            _ if waits_too_long => {
                self.health.provider_is_down(model, self.explain(model, failure))
            }
            _ => {}
        }
    }

    fn explain(&self, model: &Model, failure: &Failure) -> Stop {
        let (access, provider) = (&self.access[&model.provider], model.provider.name());
        let said = access.without_key(&failure.message);
        let (kind, message) = match (failure.kind, access.missing_key(), access) {
            (FailureKind::Unauthorized, Some(remedy), _) => {
                (StopKind::AuthMissing, format!("{provider}: {remedy}"))
            }
            (FailureKind::Unauthorized, _, Access::Api(api)) => {
                let variable = api.key.as_ref().map_or("", |key| key.variable);
                (
                    StopKind::Failed,
                    format!("{provider} does not accept the key in {variable}: {said}"),
                )
            }
            (FailureKind::Unauthorized, ..) => {
                (StopKind::AuthMissing, format!("{provider} is not logged in: {said}"))
            }
            (FailureKind::NoCredit, ..) => {
                (StopKind::Failed, format!("the {provider} account cannot pay: {said}"))
            }
            (FailureKind::TooLong, ..) => {
                (StopKind::TooLong, format!("{}: {said}", model.full_name()))
            }
            _ => (StopKind::Failed, format!("{}: {said}", model.full_name())),
        };
        Stop { kind, message }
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
            self.fallbacks.lock().unwrap_or_else(PoisonError::into_inner).push(fallback);
        }
    }
}

/// Up to three different causes. A missing key is the reason only if it is the only one.
fn summarise(stops: Vec<Stop>) -> Stop {
    let kinds = || stops.iter().map(|stop| stop.kind);
    let kind = match kinds().min() {
        _ if kinds().any(|kind| kind == StopKind::TooLong) => StopKind::TooLong,
        least => least.unwrap_or(StopKind::Failed),
    };
    let mut messages: Vec<&str> = Vec::new();
    for Stop { message, .. } in &stops {
        let is_repeat = |earlier: &&str| {
            earlier.split_once(": ").map(|(_, cause)| cause)
                == message.split_once(": ").map(|(_, cause)| cause)
        };
        if messages.len() < 3 && !messages.iter().any(is_repeat) {
            messages.push(message);
        }
    }
    Stop { kind, message: messages.join("; ") }
}
