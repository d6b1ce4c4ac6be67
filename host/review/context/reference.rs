use std::ops::Range;
use std::sync::Arc;

use super::Document;
use super::listing::{MARGIN, header, merge, widen, with_comments};
use crate::syntax::Definition;

/// Lines of a file that help to judge a change.
#[derive(Clone)]
pub struct Reference {
    pub document: Arc<Document>,
    pub lines: Vec<Range<u32>>,
    /// Why they are shown.
    pub note: String,
    /// All that they stand for, of which a long definition shows only the start.
    pub whole: Range<u32>,
}

impl Reference {
    /// A definition, or the start of one that has more than `most_lines`.
    pub fn to(
        document: &Arc<Document>,
        definition: &Definition,
        most_lines: u32,
        note: String,
    ) -> Self {
        let whole = with_comments(&document.text, &definition.lines);
        let Definition { lines, docstring, .. } = definition;
        // What it does matters more than what it says of itself.
        let docstring =
            if docstring.is_empty() { lines.start..lines.start } else { docstring.clone() };
        let is_long = lines.len() - docstring.len() > most_lines as usize;
        let end = if is_long { whole.end.min(docstring.end + most_lines / 2) } else { whole.end };
        Self {
            document: document.clone(),
            lines: merge(vec![whole.start..docstring.start, docstring.end..end]),
            note,
            whole,
        }
    }

    /// A line in the function around it, or with that function's first line if it is long.
    pub fn around(document: &Arc<Document>, line: u32, most_lines: usize, note: String) -> Self {
        let around = document.outline().around([line]).remove(0);
        let function = around.iter().rev().find(|definition| definition.is_function);
        let lines = match function {
            Some(function) if function.lines.len() <= most_lines && function.lines.len() > 2 => {
                vec![function.lines.clone()]
            }
            _ => function
                .map(|function| header(function))
                .into_iter()
                .chain([widen(&(line..line + 1), MARGIN)])
                .collect(),
        };
        let lines = merge(
            lines
                .into_iter()
                .map(|lines| lines.start..lines.end.min(document.text.line_count() + 1))
                .collect(),
        );
        Self { document: document.clone(), whole: lines[lines.len() - 1].clone(), lines, note }
    }

    pub fn bytes(&self) -> usize {
        let gutters = |lines: &Range<u32>| 6 * lines.len();
        self.lines.iter().map(|lines| self.code(lines).len() + gutters(lines)).sum::<usize>()
            + self.note.len()
            + self.document.path.len()
    }

    /// Without line numbers, so that code which only moved stays the same.
    pub fn identity(&self) -> String {
        self.lines
            .iter()
            .chain([&self.whole])
            .fold(self.document.path.clone(), |text, lines| text + "\n" + self.code(lines))
    }

    fn code(&self, lines: &Range<u32>) -> &str {
        let masked = &self.document.masked;
        if lines.is_empty() { "" } else { &masked[masked.bytes_of(&(lines.start..=lines.end - 1))] }
    }
}
