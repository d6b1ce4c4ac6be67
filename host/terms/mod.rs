//! Prose and code as terms: stemmed words, with identifiers split into theirs.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// A longer run of letters is a hash or encoded data.
const LONGEST_WORD: usize = 40;
/// From here on come the scripts that put no space between words.
const FIRST_IDEOGRAPH: char = '\u{2e80}';

/// The same for all forms of a word. They are numbered from 0, in the order of meeting them.
pub type Term = u32;

/// How much a word says about the subject of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// `the`, `should`, `42`.
    None,
    /// A word of any review: `value`, `missing`, `endpoint`.
    General,
    Specific,
}

#[derive(Clone, Default)]
pub struct Vocabulary {
    by_word: HashMap<String, Term>,
    by_stem: HashMap<String, Term>,
    /// Of each term, with the shortest of its spellings.
    entries: Vec<(Meaning, String)>,
}

impl Vocabulary {
    pub fn terms(&mut self, text: &str) -> Vec<Term> {
        runs(text).flat_map(parts).map(|word| self.term(word)).collect()
    }

    /// Those that `terms` splits, such as `TypeScript`, each as one word.
    pub fn compounds(&mut self, text: &str) -> Vec<Term> {
        runs(text).filter(|run| parts(run).nth(1).is_some()).map(|run| self.term(run)).collect()
    }

    pub fn meaning(&self, term: Term) -> Meaning {
        self.entries[term as usize].0
    }

    pub fn spelling(&self, term: Term) -> &str {
        &self.entries[term as usize].1
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    fn term(&mut self, word: &str) -> Term {
        if let Some(term) = self.by_word.get(word) {
            return *term;
        }
        let lower = word.to_lowercase();
        let term = *self.by_stem.entry(stem(&lower)).or_insert_with_key(|stem| {
            self.entries.push((meaning(stem), lower.clone()));
            self.entries.len() as Term - 1
        });
        let spelling = &mut self.entries[term as usize].1;
        if lower.len() < spelling.len() {
            *spelling = lower;
        }
        self.by_word.insert(word.to_owned(), term);
        term
    }
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.filter(|run| !run.is_empty() && (run.len() <= LONGEST_WORD || !run.is_ascii()))
}

/// `parseHTTPDate` is `parse`, `HTTP` and `Date`; `URLs` is one word.
fn parts(mut run: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let starts_word = |((at, c), before): &((usize, char), char)| {
            let rest = &run[at + c.len_utf8()..];
            let ends_acronym = rest.chars().take(2).filter(|c| c.is_lowercase()).count() == 2;
            c.is_uppercase() && (before.is_lowercase() || ends_acronym)
                || *c.max(before) >= FIRST_IDEOGRAPH
        };
        let end = run.char_indices().skip(1).zip(run.chars()).find(starts_word);
        let word;
        (word, run) = run.split_at(end.map_or(run.len(), |((at, _), _)| at));
        Some(word).filter(|word| !word.is_empty())
    })
}

fn stem(word: &str) -> String {
    // The stemmer knows only `-ize`.
    let endings = ["ise", "ised", "ises", "ising", "isation", "iser"];
    let british =
        endings.iter().find(|ending| word.len() > ending.len() + 4 && word.ends_with(*ending));
    let word = british.map_or(word.to_owned(), |ending| {
        format!("{}iz{}", &word[..word.len() - ending.len()], &ending[2..])
    });
    Stemmer::create(Algorithm::English).stem(&word).into_owned()
}

fn meaning(stemmed: &str) -> Meaning {
    static LISTED: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
        let lists = [
            (include_str!("stop-words.txt"), Meaning::None),
            (include_str!("general-words.txt"), Meaning::General),
        ];
        let words = |(list, meaning): (&'static str, Meaning)| {
            list.split_whitespace().map(move |word| (stem(word), meaning))
        };
        lists.into_iter().flat_map(words).collect()
    });
    let is_word = stemmed.len() > 1 && stemmed.starts_with(char::is_alphabetic);
    LISTED.get(stemmed).copied().unwrap_or(if is_word { Meaning::Specific } else { Meaning::None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_the_same_words() {
        let mut vocabulary = Vocabulary::default();
        for (one, other) in [
            ("parseHTTPDate", "parse_http_date"),
            ("retries of URLs", "Retry of URL"),
            ("sanitised, IDs", "sanitize id"),
            ("空指针", "空 指 针"),
        ] {
            assert_eq!(vocabulary.terms(one), vocabulary.terms(other), "{one}");
        }
        assert_eq!(vocabulary.compounds("a TypeScript file"), vocabulary.terms("typescript"));
    }

    #[test]
    fn only_some_words_say_what_a_text_is_about() {
        let mut vocabulary = Vocabulary::default();
        let terms = vocabulary.terms("the 12 values overflowed");
        assert_eq!(
            Vec::from_iter(terms.into_iter().map(|term| vocabulary.meaning(term))),
            [Meaning::None, Meaning::None, Meaning::General, Meaning::Specific]
        );
    }
}
