//! A learning in few words.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use crate::output::printable;
use crate::wording::{shortened, single_spaced};

const SUMMARY_BYTES: usize = 200;
const TITLE_BYTES: usize = 100;
/// Shorter than this, it is an abbreviation or a label.
const SHORTEST_SENTENCE: usize = 20;

/// With the rest of the text.
pub fn first_sentence(text: &str) -> (&str, &str) {
    let ends_sentence = |at: &usize| {
        *at >= SHORTEST_SENTENCE
            && !["e.g", "i.e", " vs"].iter().any(|it| text[..*at].ends_with(it))
    };
    let end = text.match_indices(". ").map(|(at, _)| at).find(ends_sentence);
    text.split_at(end.unwrap_or(text.len()))
}

pub fn summary(text: &str) -> String {
    line(text, SUMMARY_BYTES)
}

pub fn title(text: &str) -> String {
    line(first_sentence(text).0.trim_end_matches('.'), TITLE_BYTES)
}

/// `2027-01-02`, or `2027-01-02 to 2027-02-03`.
pub fn dates(days: impl Iterator<Item = Date> + Clone) -> String {
    match days.clone().min().zip(days.max()) {
        None => "undated".into(),
        Some((first, last)) if first == last => first.to_string(),
        Some((first, last)) => format!("{first} to {last}"),
    }
}

fn line(text: &str, bytes: usize) -> String {
    // A mask is as long as its secret, and could fill the line.
    static MASK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\*{4,}").expect("the expression is valid"));
    shortened(&MASK.replace_all(&printable(&single_spaced(text)), "****"), bytes)
}
