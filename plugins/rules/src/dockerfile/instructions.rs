//! Splits a Dockerfile into instructions, without comments.

use crate::by_line::spanning;

pub struct Instruction<'a> {
    /// In capitals.
    pub keyword: String,
    /// What follows the keyword, split at white space, with the words of a here-document.
    pub words: Vec<&'a str>,
    pub source: &'a str,
}

pub fn all(text: &str) -> Vec<Instruction<'_>> {
    let escape =
        if text.lines().take(3).any(|line| line.ends_with("escape=`")) { '`' } else { '\\' };
    let mut lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let mut instructions = Vec::new();
    while let Some(first) = lines.next() {
        let (mut words, mut last) = (Vec::new(), first);
        loop {
            words.extend(words_of(last, escape));
            match last.ends_with(escape).then(|| lines.next()).flatten() {
                Some(line) => last = line,
                None => break,
            }
        }
        let closers: Vec<&str> = words.iter().filter_map(|word| here_document(word)).collect();
        for closer in closers {
            for line in lines.by_ref().take_while(|line| *line != closer) {
                words
                    .extend(words_of(line, escape).chain((!line.ends_with(escape)).then_some(";")));
            }
        }
        if !words.is_empty() {
            let keyword = words.remove(0).to_ascii_uppercase();
            instructions.push(Instruction { keyword, words, source: spanning(text, first, last) });
        }
    }
    instructions
}

fn words_of(line: &str, escape: char) -> impl Iterator<Item = &str> {
    line.trim_end_matches(escape).split_whitespace()
}

/// The word that ends the here-document that this word opens.
fn here_document(word: &str) -> Option<&str> {
    let closer = word.strip_prefix("<<")?.trim_matches(['-', '"', '\'']);
    closer.starts_with(char::is_alphabetic).then_some(closer)
}

impl<'a> Instruction<'a> {
    /// The names that an `ARG` or `ENV` sets, each with the first word of its value.
    pub fn assignments(&self) -> Vec<(&'a str, &'a str)> {
        match self.words[..] {
            [name, value, ..] if self.keyword == "ENV" && !name.contains('=') => {
                vec![(name, value)]
            }
            _ => self.words.iter().map(|word| word.split_once('=').unwrap_or((word, ""))).collect(),
        }
    }
}

/// The names in each `$NAME` and `${NAME}`. One with a fallback, as in `${NAME:-x}`, is left out.
pub fn variables(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('$').filter(|(at, _)| !word[..*at].ends_with('\\')).filter_map(|(at, _)| {
        let rest = &word[at + 1..];
        let name = rest.trim_prefix('{');
        let length =
            name.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(name.len());
        let is_plain = !rest.starts_with('{') || name[length..].starts_with('}');
        (is_plain && name.starts_with(char::is_alphabetic)).then(|| &name[..length])
    })
}
