//! One try of one model: wait for its turn and the budget, send, bill and decode.

use std::sync::Mutex;

use super::{Client, LONGEST_PAUSE_SECONDS, Question, tokens_in};
use crate::models::catalogue::Source;
use crate::models::transport::{self, Broken, Caller};
use crate::models::{Access, Model, Stop, StopKind};
use crate::parallel::lock;
use crate::sandbox::{
    Effort, Failure, FailureKind, Prompt, Reply, Request, Response, Target, Usage,
};
use crate::settings::Provider;

/// Several times what any output limit leaves room for.
const TEXT_BYTES: usize = 1 << 20;

/// What differs from one try to the next.
pub(super) struct Attempt {
    pub output_tokens: u32,
    /// Why the last reply could not be read.
    pub complaint: Option<String>,
    /// The most requests in flight that it goes with, itself included. Rate limits lower it.
    pub jobs: usize,
}

pub(super) enum Miss {
    Failure(Failure),
    Stop(Stop),
}

impl Client<'_> {
    pub(super) fn try_once(
        &self,
        question: &Question,
        model: &Model,
        attempt: &mut Attempt,
        announce: &dyn Fn(&Model),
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

        let runs = [question.system, question.shared, &task].map(runs_in);
        let most_input = input_tokens.max(runs.into_iter().sum());
        let most_output = attempt.output_tokens.min(model.max_output_tokens.unwrap_or(u32::MAX));
        let ticket = loop {
            if !self.transport.sleep(self.health.pause_left(model)) {
                return Err(cancelled());
            }
            let ticket = self
                .meter
                .admit(model, most_input, most_output, attempt.jobs)
                .ok_or_else(|| stop(StopKind::Budget, "the budget ran out".into()))?;
            // Others may have learnt something while this request waited.
            if self.transport.cancel.is_cancelled() {
                return Err(cancelled());
            } else if let Some(objection) = self.health.objection(model) {
                return Err(Miss::Stop(objection));
            } else if self.health.pause_left(model).is_zero() {
                break ticket;
            }
        };
        let prompt = Prompt {
            work: None,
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

        // Only its answer shows whether a server does without a key.
        if access.missing_key().is_none() || self.health.has_answered(model) {
            announce(model);
        }
        let caller = Caller {
            agent: question.agent,
            model: model.id.as_deref(),
            output_tokens: attempt.output_tokens,
            on_start: &|| {
                announce(model);
                question.turn.release();
            },
        };
        let bill = |usage: Usage| ticket.bill(question.agent, model, &usage);
        let response =
            self.transport.send(access, request, &caller).map_err(|broken| match broken {
                // The provider may have read the prompt, and then charges for it.
                Broken::Cancelled => {
                    bill(Usage::guess(input_tokens, 0));
                    cancelled()
                }
                Broken::Unsent(failure) => Miss::Failure(failure),
                Broken::Lost(failure) => {
                    bill(Usage::guess(input_tokens, 0));
                    Miss::Failure(failure)
                }
                Broken::Unfinished(failure) => {
                    bill(Usage::guess(input_tokens, 0));
                    ticket.hold_back_output(model, u32::MAX);
                    Miss::Failure(failure)
                }
            })?;
        let reply = self.decode(&target, &response).map_err(plugin_failed)?;
        let guess = match (&reply.outcome, &response) {
            (Ok(text), _) => Some(Usage::guess(input_tokens, tokens_in(text.len()))),
            (Err(failure), Response::Http(http)) if http.status / 100 == 2 => {
                // A stream states its output last, so one that broke off has not.
                if reply.usage.is_none() || failure.kind == FailureKind::Unavailable {
                    // Unless it names an error, the model may have gone on, or reasoned unseen.
                    let has_stopped = http.body.contains("\"error\"");
                    let most = if has_stopped { tokens_in(http.body.len()) } else { u32::MAX };
                    ticket.hold_back_output(model, most);
                }
                Some(Usage::guess(input_tokens, 0))
            }
            _ => None,
        };
        reply.usage.or(guess).map(bill);
        if reply.outcome.as_ref().is_ok_and(|text| text.len() > TEXT_BYTES) {
            return Err(Miss::Failure(transport::over_limit("reply's text", TEXT_BYTES)));
        }
        match &reply.outcome {
            Ok(_) => {
                self.health.answered(model);
                ticket.was_answered();
            }
            Err(failure) if failure.kind == FailureKind::RateLimited => {
                attempt.jobs = ticket.was_rate_limited().min(attempt.jobs);
            }
            Err(_) => {}
        }
        reply.outcome.map_err(|failure| {
            let retry_after_seconds = failure
                .retry_after_seconds
                .or(transport::retry_after(&response))
                .filter(|wait| wait.is_finite());
            let failure = Failure { retry_after_seconds, ..failure };
            // While the job is still held, so that the next in line hears of it.
            self.learn_if_down(model, &failure);
            Miss::Failure(failure)
        })
    }

    fn decode(&self, target: &Target, response: &Response) -> anyhow::Result<Reply> {
        // An adapter needs many times the memory of what it reads.
        static READING_A_LARGE_ONE: Mutex<()> = Mutex::new(());
        let _alone = (response.size() > TEXT_BYTES).then(|| lock(&READING_A_LARGE_ONE));
        self.adapter.decode(target, response)
    }

    fn learn_if_down(&self, model: &Model, failure: &Failure) {
        let waits_too_long =
            failure.retry_after_seconds.is_some_and(|pause| pause > LONGEST_PAUSE_SECONDS);
        let why = || Stop::of(model, &self.access[&model.provider], failure);
        match failure.kind {
            FailureKind::ModelUnusable => self.health.model_is_down(model, why()),
            FailureKind::Unauthorized | FailureKind::NoCredit => {
                self.health.provider_is_down(model, why())
            }
            _ if waits_too_long => self.health.provider_is_down(model, why()),
            _ => {}
        }
    }
}

/// Tokenizers seldom join letters, digits and signs, so a table of numbers has far more tokens than
/// its size suggests.
fn runs_in(text: &str) -> u32 {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_punctuation(), *byte == b'\n');
    let runs = text.as_bytes().split(|byte| *byte == b' ');
    runs.map(|run| run.chunk_by(|a, b| kind(a) == kind(b)).count() as u32).sum()
}
