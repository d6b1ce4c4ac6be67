use std::ops::Range;
use std::path::PathBuf;

use tower_lsp::lsp_types::DiagnosticSeverity;

use crate::lsp::text::Buffer;

/// A diagnostic that is not a finding: a bad setting, a missing gate, or a check that failed.
#[derive(Clone, PartialEq)]
pub struct Note {
    /// The file that it is shown on even while that is not open.
    pub file: Option<PathBuf>,
    /// From 1.
    pub line: u32,
    pub code: String,
    pub severity: DiagnosticSeverity,
    pub message: String,
    /// Text to add to the end of the file, which settles it.
    pub gate: Option<String>,
}

impl Note {
    pub fn new(code: &str, severity: DiagnosticSeverity, message: &str) -> Self {
        let (code, message) = (code.to_owned(), message.to_owned());
        Self { file: None, line: 1, code, severity, message, gate: None }
    }

    pub fn unchecked(cause: &str) -> Self {
        let message = format!("This file was not fully checked: {cause}");
        Self::new("not-reviewed", DiagnosticSeverity::WARNING, &message)
    }

    /// Those of its line.
    pub fn bytes(&self, buffer: &Buffer) -> Range<usize> {
        buffer.line(self.line.saturating_sub(1))
    }
}
