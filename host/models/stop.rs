//! Why a question got no answer, in words for the user.

use super::catalogue::Source;
use super::{Access, Model};
use crate::sandbox::{Failure, FailureKind};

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

impl Stop {
    pub fn unmasked(error: anyhow::Error) -> Self {
        let message = format!("nothing was sent, as secrets could not be masked: {error:#}");
        Self { kind: StopKind::Failed, message }
    }

    pub(super) fn of(model: &Model, access: &Access, failure: &Failure) -> Self {
        let provider = model.provider.name();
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
            (FailureKind::CutOff, ..) if model.source == Source::Settings => (
                StopKind::Failed,
                format!("{}: {said}. Check its `max_output_tokens` in `models`", model.full_name()),
            ),
            (FailureKind::TooLong, ..) => {
                (StopKind::TooLong, format!("{}: {said}", model.full_name()))
            }
            _ => (StopKind::Failed, format!("{}: {said}", model.full_name())),
        };
        Stop { kind, message }
    }
}

/// Up to three different causes. A missing key is the reason only if it is the only one.
pub(super) fn summarise(stops: Vec<Stop>) -> Stop {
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
