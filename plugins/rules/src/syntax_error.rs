//! A file that parsed before the change, and no longer does.

use squad_sdk::reviewer::repo::Side;
use squad_sdk::reviewer::{Finding, Severity, syntax};
use squad_sdk::{ChangedFile, Position, Span, Status};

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
    Some(Finding {
        rule: "syntax-error".into(),
        class: "syntax-error".into(),
        // Grammars lag behind their languages, so this must not fail a review.
        severity: Severity::Recommended,
        span,
        title: match error.expected {
            Some(token) => format!("This file no longer parses: `{token}` is missing"),
            None => "This file no longer parses".into(),
        },
        detail: "It parsed before this change, so the mistake is here or in a changed line near by. If the \
                 compiler accepts it, the syntax is newer than the grammar, and this is a false alarm."
            .into(),
        fix: None,
        secret: false,
        caused_by_change: true,
        subject: None,
        related: Vec::new(),
    })
}
