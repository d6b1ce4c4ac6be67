//! Splits a message into work requests, directives, backlog items and the rest.

mod clauses;
mod english;
mod keep;
mod model;
mod owner;
mod rules;
#[cfg(test)]
mod tests;

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::Deserialize;

pub use keep::Keeper;

use crate::agents::{Agent, Agents};
use crate::models::StopKind;
use crate::sandbox::Plugins;
use crate::session::Consultant;
use clauses::Clause;

pub const MESSAGE_LIMIT: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Work,
    Directive,
    Backlog,
    Other,
}

pub struct Part<'a> {
    pub kind: Kind,
    /// The message's own words, masked.
    pub text: String,
    /// Whose work it would be.
    pub agent: &'a Agent,
}

pub struct Split<'a> {
    parts: Vec<Part<'a>>,
    /// Nothing if the rules split it.
    pub model: Option<String>,
    pub notices: Vec<String>,
}

/// Neighbouring clauses that are one part.
struct Span {
    clauses: Range<usize>,
    kind: Kind,
    /// As a model named it.
    agent: Option<String>,
}

/// By the consultant's model if there is one and it answers, and else by the rules.
pub fn split<'a>(
    message: &str,
    agents: &'a Agents,
    plugins: &Plugins,
    consultant: Option<&Consultant>,
) -> Result<Split<'a>> {
    ensure!(message.contains(char::is_alphanumeric), "the message is empty");
    let masked = plugins.secrets().masked(message)?;
    let mut notices = Vec::new();
    if masked != message {
        notices.push("a secret in the message was masked".to_owned());
    }
    let clauses = clauses::cut(&masked);
    let (spans, model) = match consultant.map(|it| model::split(it, agents, &masked, &clauses)) {
        Some(Ok(answer)) => (answer.value, Some(answer.model)),
        unanswered => {
            if let Some(Err(stop)) = unanswered {
                ensure!(stop.kind != StopKind::Cancelled, "interrupted, and nothing was written");
                notices.push(format!(
                    "the plain rules split the message, as no model could: {}",
                    stop.message
                ));
            }
            (rules::split(&masked, &clauses), None)
        }
    };
    let parts = spans.iter().map(|span| span.part(&masked, &clauses, agents)).collect();
    Ok(Split { parts, model, notices })
}

impl<'a> Split<'a> {
    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().filter(move |part| part.kind == kind)
    }
}

impl Span {
    fn part<'a>(&self, message: &str, clauses: &[Clause], agents: &'a Agents) -> Part<'a> {
        let (first, last) = (&clauses[self.clauses.start], &clauses[self.clauses.end - 1]);
        let words = &message[first.bytes.start..last.bytes.end];
        let words = if self.kind == Kind::Other { words } else { english::without_lead(words) };
        // Under "Never:" or "In the API:", an item means something else without its heading.
        let heading = first.heading.clone().map(|bytes| message[bytes].trim_end_matches(':'));
        let text = match heading.filter(|heading| !english::is_generic(heading)) {
            Some(heading) => format!("{heading}: {words}"),
            None => words.to_owned(),
        };
        let named = self.agent.as_ref().and_then(|name| owner::named(agents, name));
        Part { kind: self.kind, agent: named.unwrap_or_else(|| owner::of(agents, &text)), text }
    }
}
