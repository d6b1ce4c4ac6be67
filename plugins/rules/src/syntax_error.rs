//! A file that parsed before the change, and no longer does.

use squad_sdk::reviewer::repo::Side;
use squad_sdk::reviewer::{Finding, syntax};
use squad_sdk::{ChangedFile, Position, Span, Status};

use crate::catalogue;

pub fn find(file: &ChangedFile, text: &str) -> Option<Finding> {
    let error = (file.status != Status::Added).then(|| syntax::first_error(Side::New))??;
    if syntax::first_error(Side::Old).is_some() {
        return None;
    }
    let Span { start, end } = error.span;
    // The parser may give up on a whole function. The changed line in it is the likely cause.
    let span = match (start.line..=end.line).find(|line| file.touches(*line)).unwrap_or(start.line)
    {
        _ if start.line == end.line => error.span,
        line => {
            let code = text.lines().nth(line as usize - 1).unwrap_or_default();
            let at = |column: usize| Position { line, column: column as u32 };
            Span { start: at(code.len() - code.trim_start().len()), end: at(code.len()) }
        }
    };
    let mut finding = catalogue::entry("syntax-error").finding(span);
    if let Some(token) = error.expected {
        finding.title = format!("{}: `{token}` is missing", finding.title);
    }
    Some(Finding { caused_by_change: true, ..finding })
}
