//! Cuts a message into clauses, at every place where a new thought could start.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::english::{CODE, is_among, pattern};

/// A line this long that ends in mid-sentence was wrapped by an editor.
const WRAPPED_BYTES: usize = 55;
/// A longer sentence stands for itself, and is not repeated before each item of a list.
const HEADING_BYTES: usize = 300;
const ABBREVIATIONS: &str = "approx cf dr e.g eg esp i.e ie incl mr mrs ms prof resp viz vs";
const UNFINISHED: &str = "a always an and but don't for in never not of or the to with";

static ASIDE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{CODE}|\([^()\n]*\)")));
static MARKER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s*)?|(#{1,6})\s+)"));
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?…]+\s+"));
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:[,;]|\s[-–]{1,2}|\s*—)\s+(?:(?:and|but|so|then)\s+)*|—|\s+(?:(?:and|but|so|then)\s+)+",
    )
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    Sentence,
    Semicolon,
    /// A comma, a dash, or a word such as "but".
    Pause,
    /// A bare "and", which mostly joins nouns.
    And,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub bytes: Range<usize>,
    /// What stands between it and the clause before.
    pub joint: Joint,
    /// The number of its paragraph, line or list item.
    pub item: usize,
    /// What introduces the list that it is in.
    pub heading: Option<Range<usize>>,
}

#[derive(PartialEq)]
enum Layout {
    Prose,
    Bullet,
    Title,
}

pub fn cut(message: &str) -> Vec<Clause> {
    let blanked = ASIDE.replace_all(message, |found: &regex::Captures| "`".repeat(found[0].len()));
    let items = items(&blanked);
    let (mut clauses, mut heading, mut is_titled) =
        (Vec::<Clause>::new(), None::<Range<usize>>, false);
    for (item, (layout, bytes)) in items.iter().enumerate() {
        let mut sentences = sentences(&blanked, bytes.clone());
        let next = items.get(item + 1).map(|(layout, _)| layout);
        let introduces = match layout {
            Layout::Title => next.is_some_and(|next| *next != Layout::Title),
            Layout::Prose => blanked[bytes.clone()].ends_with(':') && next == Some(&Layout::Bullet),
            Layout::Bullet => false,
        };
        let own_heading = sentences.pop_if(|last| introduces && last.len() <= HEADING_BYTES);
        // A title with only another heading under it would be in no part.
        if sentences.is_empty() && clauses.last().is_none_or(|last| last.heading != heading) {
            let (joint, item) = (Joint::Sentence, item.saturating_sub(1));
            clauses.extend(heading.take().map(|bytes| Clause {
                bytes,
                joint,
                item,
                heading: None,
            }));
        }
        if *layout == Layout::Title || *layout == Layout::Prose && !is_titled {
            heading = None;
        }
        for sentence in sentences {
            let found = clauses_of(&blanked, sentence).into_iter();
            clauses.extend(found.map(|(joint, bytes)| Clause {
                bytes,
                joint,
                item,
                heading: heading.clone(),
            }));
        }
        if introduces {
            (heading, is_titled) = (own_heading, *layout == Layout::Title);
        }
    }
    clauses
}

/// Lines without their list markers. Wrapped lines are joined, and so is a block of code.
fn items(text: &str) -> Vec<(Layout, Range<usize>)> {
    let mut items: Vec<(Layout, Range<usize>)> = Vec::new();
    let (mut start, mut above) = (0, "");
    for line in text.split_inclusive('\n') {
        let marker = MARKER.captures(line);
        let skipped = marker.as_ref().map_or(0, |marker| marker[0].len());
        let bytes = trimmed(text, start + skipped..start + line.len());
        let layout = match marker {
            Some(marker) if marker.get(1).is_some() => Layout::Title,
            Some(_) => Layout::Bullet,
            None => Layout::Prose,
        };
        match items.last_mut() {
            _ if bytes.is_empty() => {}
            Some((_, item)) if layout == Layout::Prose && continues(above, line) => {
                item.end = bytes.end
            }
            _ => items.push((layout, bytes)),
        }
        (start, above) = (start + line.len(), line.trim());
    }
    items
}

fn continues(above: &str, line: &str) -> bool {
    let last_word = above.rsplit(' ').next().unwrap_or_default().to_lowercase();
    let is_wrapped = above.len() >= WRAPPED_BYTES && !line.starts_with(char::is_uppercase);
    let is_code = line.trim().bytes().all(|byte| byte == b'`');
    is_code
        || !above.is_empty() && line.starts_with([' ', '\t'])
        || above.ends_with([',', ':'])
        || is_among(UNFINISHED, &last_word)
        || is_wrapped && !above.ends_with('`')
}

fn sentences(text: &str, item: Range<usize>) -> Vec<Range<usize>> {
    let (mut sentences, mut start) = (Vec::new(), item.start);
    for end in SENTENCE_END.find_iter(&text[item.clone()]) {
        let (stop, next) = (item.start + end.start(), item.start + end.end());
        let word = text[start..stop].rsplit(char::is_whitespace).next().unwrap_or_default();
        let word = word.to_lowercase();
        let goes_on = is_among(ABBREVIATIONS, &word)
            || word == "etc" && !text[next..].starts_with(char::is_uppercase)
            || text[next..item.end].bytes().all(|byte| byte == b'`');
        if !goes_on {
            sentences.push(trimmed(text, start..next));
            start = next;
        }
    }
    sentences.push(start..item.end);
    sentences
}

fn clauses_of(text: &str, sentence: Range<usize>) -> Vec<(Joint, Range<usize>)> {
    let (mut clauses, mut joint, mut start) = (Vec::new(), Joint::Sentence, sentence.start);
    for found in JOINT.find_iter(&text[sentence.clone()]) {
        let (end, next) = (sentence.start + found.start(), sentence.start + found.end());
        if start < end && next < sentence.end {
            clauses.push((joint, start..end));
            start = next;
            joint = match found.as_str().trim() {
                words if words.starts_with(';') => Joint::Semicolon,
                words if words.eq_ignore_ascii_case("and") => Joint::And,
                _ => Joint::Pause,
            };
        }
    }
    clauses.push((joint, start..sentence.end));
    clauses
}

fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let start = bytes.end - text[bytes.clone()].trim_start().len();
    start..start + text[bytes].trim().len()
}
