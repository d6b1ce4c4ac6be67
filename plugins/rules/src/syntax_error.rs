//! A file that parsed before the change, and no longer does.

use squad_sdk::reviewer::repo::Side;
use squad_sdk::reviewer::{Finding, syntax};
use squad_sdk::{ChangedFile, Position, Span, Status};

use crate::catalogue;

/// How far from its cause the parser may notice an error.
const NEAR_LINES: u32 = 3;

pub fn find(file: &ChangedFile, text: &str, language: &str) -> Option<Finding> {
    let error = (file.status != Status::Added).then(|| syntax::first_error(Side::New))??;
    if is_beyond_grammar(text, language, error.span) || syntax::first_error(Side::Old).is_some() {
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

/// Whether the error is at valid code that the grammar is known to reject.
fn is_beyond_grammar(text: &str, language: &str, error: Span) -> bool {
    let edges = [error.start.line, error.end.line];
    let mut lines = text
        .lines()
        .zip(1..)
        .filter(|(_, at)| edges.iter().any(|edge| edge.abs_diff(*at) <= NEAR_LINES));
    match language {
        // The preprocessor may split a statement, which a grammar cannot follow.
        "c" | "cpp" | "csharp" => lines.any(|(line, _)| {
            let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
            ["if", "el", "endif"].iter().any(|start| directive.starts_with(start))
        }),
        // A tagged template with type arguments, as styled-components has them, and a re-export of types.
        "typescript" | "tsx" => lines.any(|(line, _)| {
            line.trim_end().ends_with("}>`") || line.starts_with("export type * ")
        }),
        _ => false,
    }
}
