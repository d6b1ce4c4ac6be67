//! Has a model split a message. It only points at clauses, so it cannot put words in.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::clauses::Clause;
use super::english::pattern;
use super::owner::candidates;
use super::{Kind, Span};
use crate::agents::Agents;
use crate::models::schema::{any_case, list, object, one_of, or_default, text};
use crate::models::{Answer, Stop, tokens_in};
use crate::review::block;
use crate::session::{Consultant, Inquiry};

/// For reasoning and the JSON around the quotes.
const SPARE_OUTPUT_TOKENS: u32 = 2000;

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{L}\p{N}]+"));

#[derive(Deserialize)]
struct Reply {
    parts: Vec<Quoted>,
}

#[derive(Deserialize)]
struct Quoted {
    quote: String,
    #[serde(deserialize_with = "any_case")]
    kind: Kind,
    #[serde(default, deserialize_with = "or_default")]
    agent: String,
}

pub fn split(
    consultant: &Consultant,
    agents: &Agents,
    message: &str,
    clauses: &[Clause],
) -> Result<Answer<Vec<Span>>, Stop> {
    let roster: String = candidates(agents)
        .map(|agent| format!("- {}: {}\n", agent.name, agent.description))
        .collect();
    let kinds = one_of(&["work", "directive", "backlog", "other"]);
    let part = object(json!({"quote": text(), "kind": kinds, "agent": text()}));
    let inquiry = Inquiry {
        agent: &agents.note_splitter,
        task: &format!("The agents:\n{roster}\n{}", block("team-note", "", message)),
        schema: &object(json!({"parts": list(part)})),
        needed: "parts",
        output_tokens: SPARE_OUTPUT_TOKENS + 2 * tokens_in(message.len()),
    };
    consultant.ask(&inquiry, |reply: Reply| ground(&reply.parts, message, clauses))
}

/// Each clause goes whole to the quote that covers most of it, so that no "never" can be cut off.
fn ground(parts: &[Quoted], message: &str, clauses: &[Clause]) -> Result<Vec<Span>, String> {
    if parts.is_empty() {
        return Err("it has no parts".into());
    }
    let words = Words::of(message);
    let mut owners: Vec<Option<(usize, usize)>> = vec![None; clauses.len()];
    let mut from = 0;
    for (number, part) in parts.iter().enumerate() {
        let quote = Words::of(&part.quote);
        if quote.places.is_empty() {
            continue;
        }
        let found = words.find(&quote, from).or_else(|| words.find(&quote, 0));
        let bytes = found.ok_or(format!("the quote of part {} is not in the note", number + 1))?;
        let first = clauses.partition_point(|clause| clause.bytes.end <= bytes.start);
        let touched = clauses[first..].iter().take_while(|clause| clause.bytes.start < bytes.end);
        for (clause, owner) in touched.zip(&mut owners[first..]) {
            let covered = clause.bytes.end.min(bytes.end) - clause.bytes.start.max(bytes.start);
            if owner.is_none_or(|(_, most)| covered > most) {
                *owner = Some((number, covered));
            }
        }
        from = bytes.end;
    }

    let owner = |index: usize| owners[index].map(|(number, _)| number);
    let indices: Vec<usize> = (0..clauses.len()).collect();
    let runs =
        indices.chunk_by(|&a, &b| owner(a) == owner(b) && clauses[a].item == clauses[b].item);
    let span = |run: &[usize]| {
        let part = owner(run[0]).map(|number| &parts[number]);
        Span {
            clauses: run[0]..run[0] + run.len(),
            kind: part.map_or(Kind::Other, |part| part.kind),
            agent: part.map(|part| part.agent.clone()),
        }
    };
    Ok(runs.map(span).collect())
}

/// A text without its case, spacing and punctuation, which models do not copy faithfully.
struct Words {
    /// Each word has a space on both sides.
    folded: String,
    /// Where the space before each word is in `folded`, and the word in the text.
    places: Vec<(usize, Range<usize>)>,
}

impl Words {
    fn of(text: &str) -> Self {
        let mut words = Self { folded: " ".into(), places: Vec::new() };
        for word in WORD.find_iter(text) {
            words.places.push((words.folded.len() - 1, word.range()));
            words.folded += &(word.as_str().to_lowercase() + " ");
        }
        words
    }

    /// The bytes of the text that `quote` repeats, at or after the byte `from`.
    fn find(&self, quote: &Self, from: usize) -> Option<Range<usize>> {
        let (start, _) =
            self.places.get(self.places.partition_point(|(_, word)| word.start < from))?;
        let at = start + self.folded[*start..].find(&quote.folded)?;
        let first = self.places.partition_point(|(space, _)| *space < at);
        Some(self.places[first].1.start..self.places[first + quote.places.len() - 1].1.end)
    }
}

#[test]
fn whatever_is_quoted_each_clause_is_in_one_part() {
    let samples =
        ["Fix the İd; never log it.\n- Later, add `a.b`\x0cfix the İD\x0cLOG it. later\x0cadd a b"];
    mangle::check(500, &samples, |text| {
        let [message, quotes @ ..] = mangle::parts::<4>(text);
        let quoted =
            |quote: &str| Quoted { quote: quote.into(), kind: Kind::Work, agent: "".into() };
        let clauses = super::clauses::cut(message);
        let Ok(spans) = ground(&quotes.map(quoted), message, &clauses) else { return };
        assert!(spans.into_iter().flat_map(|span| span.clauses).eq(0..clauses.len()));
    });
}
