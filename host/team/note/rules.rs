//! Splits a message by its wording alone.

use super::clauses::{Clause, Joint};
use super::english::{Mood, Reading, Time, read};
use super::{Kind, Span};

/// Clauses that make one thought.
struct Thought {
    span: Span,
    mood: Mood,
    time: Time,
}

pub fn split(message: &str, clauses: &[Clause]) -> Vec<Span> {
    let mut thoughts: Vec<Thought> = Vec::new();
    let mut heading = (None, None);
    for (index, clause) in clauses.iter().enumerate() {
        if heading.0 != clause.heading {
            heading = (clause.heading.clone(), clause.heading.clone().map(|it| read(&message[it])));
        }
        let mut reading = read(&message[clause.bytes.clone()]);
        let last = thoughts.last_mut().filter(|_| clauses[index - 1].item == clause.item);
        match last {
            Some(last) if last.takes(clause.joint, &reading) => last.extend(&reading),
            last => {
                // "Later add this, and remove that" puts both off.
                let is_same_sentence = matches!(clause.joint, Joint::Pause | Joint::And);
                if let Some(last) =
                    last.filter(|_| is_same_sentence && reading.mood == Mood::Command)
                    && !reading.time.is_stated()
                {
                    reading.time = last.time;
                }
                if let Some(heading) = &heading.1 {
                    inherit(&mut reading, heading);
                }
                let Reading { mood, time, .. } = reading;
                let span = Span { clauses: index..index + 1, kind: kind(mood, time), agent: None };
                thoughts.push(Thought { span, mood, time });
            }
        }
    }
    thoughts.into_iter().map(|thought| thought.span).collect()
}

/// An item of a list is what its heading says, unless it says otherwise itself.
fn inherit(item: &mut Reading, heading: &Reading) {
    if item.time.is_stated() || matches!(item.mood, Mood::Rule | Mood::Aside) {
        return;
    }
    let time = heading.time;
    let standing = time.standing || heading.mood == Mood::Rule;
    item.time = Time { standing, deferred: time.deferred || time.later, ..time };
    if item.mood == Mood::Statement
        && matches!(heading.mood, Mood::Command | Mood::Plea | Mood::Request)
    {
        item.mood = Mood::Request;
    }
}

fn kind(mood: Mood, time: Time) -> Kind {
    let is_put_off = time.deferred || time.later && !time.now;
    match mood {
        Mood::Aside | Mood::Scene => Kind::Other,
        Mood::Rule if is_put_off && !time.habit && !time.standing => Kind::Backlog,
        Mood::Rule => Kind::Directive,
        _ if time.standing => Kind::Directive,
        Mood::Command | Mood::Plea if time.habit && !time.now && !time.deferred => Kind::Directive,
        Mood::Request if time.habit && !time.now && !is_put_off => Kind::Directive,
        Mood::Command | Mood::Plea | Mood::Request | Mood::Wish if is_put_off => Kind::Backlog,
        Mood::Command | Mood::Plea | Mood::Request => Kind::Work,
        Mood::Statement if time.deferred => Kind::Backlog,
        Mood::Statement | Mood::Wish => Kind::Other,
    }
}

impl Thought {
    /// Whether the next clause carries this thought on.
    fn takes(&self, joint: Joint, next: &Reading) -> bool {
        let next_kind = kind(next.mood, next.time);
        let is_bare_command = next.mood == Mood::Command && !next.time.is_stated();
        if self.span.kind == Kind::Directive && next.is_alternative {
            return true;
        }
        match (joint, self.span.kind) {
            (Joint::Sentence, _) => false,
            _ if self.mood == Mood::Scene => true,
            // "Never log tokens, commit keys or skip a review" forbids all three.
            (Joint::Pause | Joint::And, Kind::Directive) if is_bare_command => {
                !next.is_job || next.refers_back
            }
            (Joint::Semicolon, _) => false,
            (_, Kind::Work) if next.is_caveat && !next.time.standing => true,
            _ if self.mood == Mood::Aside && is_bare_command => joint == Joint::And,
            _ if next.mood == Mood::Scene => !next.time.is_stated() || joint != Joint::And,
            _ if next_kind == Kind::Other || next.refers_back => true,
            (Joint::And, _) => is_bare_command && !next.is_job && !next.has_object,
            _ => false,
        }
    }

    fn extend(&mut self, next: &Reading) {
        let is_open = self.mood == Mood::Scene
            || self.span.kind == Kind::Other && next.refers_back && next.mood != Mood::Statement;
        if is_open {
            self.mood = next.mood;
        }
        // The time in "Fix it, it will hurt later" is not that of the request.
        if is_open || next.mood == Mood::Scene || next.time.deferred {
            self.time = self.time.and(next.time);
        }
        self.span.clauses.end += 1;
        self.span.kind = kind(self.mood, self.time);
    }
}
