//! Words a failure for the user.

use squad_sdk::adapter::{Failure, FailureKind};

const MOST_QUOTED_CHARACTERS: usize = 300;

pub fn new(kind: FailureKind, message: impl Into<String>) -> Failure {
    Failure { kind, message: message.into(), retry_after_seconds: None }
}

/// What happened, then the start of the provider's own words, if it had any.
pub fn quoting(kind: FailureKind, what: &str, words: &str) -> Failure {
    let words = one_line(words);
    match words.char_indices().nth(MOST_QUOTED_CHARACTERS) {
        Some((end, _)) => new(kind, format!("{what}: {}…", &words[..end])),
        None if words.is_empty() => new(kind, what),
        None => new(kind, format!("{what}: {words}")),
    }
}

/// As much of the end of a log as [`quoting`] keeps.
pub fn tail(log: &str) -> String {
    let log = one_line(log);
    match log.char_indices().nth_back(MOST_QUOTED_CHARACTERS - 2) {
        Some((start, _)) if start > 0 => format!("…{}", &log[start..]),
        _ => log,
    }
}

/// Control characters go too, so that a server cannot steer the terminal.
fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn cut_off() -> Failure {
    new(FailureKind::CutOff, "the reply ended at the output limit")
}

pub fn refused(why: &str) -> Failure {
    quoting(FailureKind::Refused, "the model or a filter declined", why)
}

pub fn stopped_oddly(kind: FailureKind, reason: &str) -> Failure {
    quoting(kind, "the model stopped without an answer", reason)
}

pub fn unless_blank(text: String) -> Result<String, Failure> {
    if text.trim().is_empty() {
        return Err(new(FailureKind::Unreadable, "the reply holds no text"));
    }
    Ok(text)
}
