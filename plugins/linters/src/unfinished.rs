//! Some linters report as a mere diagnostic that they gave up on a file. That may be on a line that
//! the change did not touch, and the file would then pass for clean.

use squad_sdk::linter::{Diagnostic, Reading};
use squad_sdk::paths::file_name;

use crate::standard::without_escapes;

/// Ruff's, and the name given here to ESLint's, which has none.
pub const INVALID_SYNTAX: &str = "invalid-syntax";
/// Then those of Flake8, of ShellCheck's parser, and of ShellCheck for its own settings.
const CODES: [&str; 4] = [INVALID_SYNTAX, "E999", "SC1072", "SC1134"];

pub fn noted(mut reading: Reading) -> Reading {
    // Ruff reads on past syntax that is only of another version of Python.
    let gave_up = |it: &&Diagnostic| {
        CODES.contains(&it.code.as_str()) && !it.message.contains("(syntax was ")
    };
    let first = reading.diagnostics.iter().find(gave_up);
    reading.failure = reading.failure.or(first.map(describe));
    reading
}

pub fn describe(Diagnostic { path, start, message, .. }: &Diagnostic) -> String {
    let name = file_name(path);
    let name = if path.starts_with("file:") { &without_escapes(name) } else { name };
    format!("{name}:{}: {}", start.line, message.lines().next().unwrap_or_default())
}
