//! `FILE:LINE[:COLUMN]: [LEVEL:] MESSAGE`, as compilers print it. Other lines are passed over.

use squad_sdk::linter::{Diagnostic, Level, Point, Reading, Unit};

use crate::json::level;
use crate::unfinished::INVALID_SYNTAX;

pub fn read(output: &str) -> Reading {
    Reading { diagnostics: output.lines().filter_map(diagnostic).collect(), failure: None }
}

fn diagnostic(row: &str) -> Option<Diagnostic> {
    // A path may hold colons itself, as `C:\a.py` does.
    let (path, (line, rest)) =
        row.match_indices(':').find_map(|(at, _)| Some((&row[..at], number(&row[at + 1..])?)))?;
    let (column, rest) = number(rest).map_or((None, rest), |(column, rest)| (Some(column), rest));
    let leveled = rest.split_once(':').and_then(|(word, rest)| Some((level(word.trim())?, rest)));
    let (level, rest) = leveled.unwrap_or((Level::Warning, rest));
    let (code, message) = split_code(rest.trim());
    Some(Diagnostic {
        path: path.trim().to_owned(),
        start: Point { line: line.max(1), column: column.filter(|column| *column > 0) },
        end: None,
        unit: Unit::Characters,
        level,
        code: code.to_owned(),
        // Ruff marks what it can fix.
        message: message.trim_start_matches("[*] ").to_owned(),
        help: String::new(),
    })
}

/// The number that the text starts with, and what follows its colon.
fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_once(':')?;
    Some((digits.parse().ok()?, rest))
}

/// From `E501 message` or `message [code]`.
fn split_code(text: &str) -> (&str, &str) {
    let is_code = |word: &str| {
        let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        digits.len() < word.len() && digits.parse::<u32>().is_ok() || word == INVALID_SYNTAX
    };
    let first = text.split_once(' ').map(|(word, rest)| (word.trim_end_matches(':'), rest));
    let last = text.strip_suffix(']').and_then(|text| text.rsplit_once(" ["));
    let last = last
        .map(|(message, code)| (code, message.trim_end()))
        .filter(|(code, _)| !code.contains(' '));
    first.filter(|(word, _)| is_code(word)).or(last).unwrap_or(("", text))
}
