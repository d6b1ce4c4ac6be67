//! The recurring patterns that bear on some code, with nothing of the projects that they were seen in.

use std::collections::HashSet;
use std::sync::Mutex;

use super::{Piece, Room, block, cut};
use crate::digest;
use crate::parallel::lock;
use crate::state::{Keywords, Pattern, STARTING_LIBRARY};

const ABOUT: &str = "mistakes that recur across projects: places to look, and never evidence";
const MOST_BYTES: usize = 5000;
const LEAST_BYTES_A_PATTERN: usize = 800;

pub struct Patterns {
    /// Each with its title.
    texts: Vec<String>,
    keywords: Mutex<Keywords>,
    /// A hash of what steers a review, which no citation changes.
    pub identity: String,
}

impl Patterns {
    pub fn new(patterns: &[Pattern]) -> Self {
        let texts = patterns.iter().map(|it| format!("## {}\n{}\n", it.title, it.text));
        let texts: Vec<String> = texts.collect();
        let cited = patterns.iter().flat_map(|pattern| &pattern.citations);
        // A project may be named `schema`, and that word is still needed.
        let everyday = STARTING_LIBRARY.to_lowercase();
        let everyday: HashSet<&str> = everyday.split(|c: char| !c.is_alphanumeric()).collect();
        let names = cited.map(|citation| citation.project.as_str());
        let names: Vec<&str> = names.filter(|it| !everyday.contains(&*it.to_lowercase())).collect();
        Self {
            identity: digest::of_parts(&texts.iter().map(String::as_str).collect::<Vec<_>>()),
            texts: without(&names, &texts),
            keywords: Mutex::new(Keywords::of(patterns)),
        }
    }

    /// A block of those that bear on the changed lines of `pieces`, or on the findings in `more`.
    pub fn bearing_on(&self, pieces: &[&Piece], more: &str, room: Room) -> String {
        let changed: String = pieces.iter().map(|piece| piece.added_code()).collect();
        let mut relevant = lock(&self.keywords).bearing_on(&(changed + more));
        let mut left = room.share(3).min(MOST_BYTES);
        relevant.truncate((left / LEAST_BYTES_A_PATTERN).max(1));
        let shown = relevant.iter().zip((1..=relevant.len()).rev()).map(|(index, to_come)| {
            let text = cut(&self.texts[*index], left / to_come);
            left = left.saturating_sub(text.len());
            text + "\n"
        });
        block("team-memory", ABOUT, &shown.collect::<String>())
    }
}

/// People also name a project in the prose of a pattern.
fn without(names: &[&str], texts: &[String]) -> Vec<String> {
    let mut finder = aho_corasick::AhoCorasick::builder();
    let finder =
        finder.ascii_case_insensitive(true).match_kind(aho_corasick::MatchKind::LeftmostLongest);
    let finder = finder.build(names).expect("a library is far below the automaton's limits");
    let anonymous = |text: &String| {
        let mut result = String::new();
        finder.replace_all_with(text, &mut result, |found, name, result| {
            let is_in_word = text[..found.start()].ends_with(char::is_alphanumeric)
                || text[found.end()..].starts_with(char::is_alphanumeric);
            result.push_str(if is_in_word || name.is_empty() { name } else { "another project" });
            true
        });
        result
    };
    texts.iter().map(anonymous).collect()
}
