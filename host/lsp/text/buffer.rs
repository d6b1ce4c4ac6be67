//! The text exactly as the client holds it, and its positions as byte offsets.

use std::ops::Range;

use ropey::Rope;
use tower_lsp::lsp_types::{self, Position};

use crate::change::limits;

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub struct Buffer {
    rope: Rope,
    encoding: Encoding,
}

impl Buffer {
    pub fn new(encoding: Encoding) -> Self {
        Self { rope: Rope::new(), encoding }
    }

    pub fn len(&self) -> usize {
        self.rope.len_bytes()
    }

    pub fn is_too_large(&self) -> bool {
        self.len() > limits::FILE_BYTES
    }

    pub fn holds(&self, bytes: Range<usize>, text: &str) -> bool {
        self.rope.byte_slice(bytes) == text
    }

    pub fn text(&self, bytes: Range<usize>) -> String {
        self.rope.byte_slice(bytes).into()
    }

    pub fn replace(&mut self, bytes: Range<usize>, text: &str) {
        let start = self.rope.byte_to_char(bytes.start);
        self.rope.remove(start..self.rope.byte_to_char(bytes.end));
        self.rope.insert(start, text);
    }

    /// Without its line end. Lines count from 0, and one past the last is the end of the text.
    pub fn line(&self, line: u32) -> Range<usize> {
        let Some(slice) = self.rope.get_line(line as usize) else { return self.len()..self.len() };
        let from_the_end = slice.bytes_at(slice.len_bytes()).reversed();
        let line_end = from_the_end.take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let start = self.rope.line_to_byte(line as usize);
        start..start + slice.len_bytes() - line_end
    }

    /// A position past the end of its line is that end, and one inside a character is its start.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let line = self.line(line);
        let (start, end) = (self.units(line.start), self.units(line.end));
        let units = start.saturating_add(character as usize).min(end);
        self.rope.char_to_byte(match self.encoding {
            Encoding::Utf8 => self.rope.byte_to_char(units),
            Encoding::Utf16 => self.rope.utf16_cu_to_char(units),
        })
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.len());
        let line = self.rope.byte_to_line(offset);
        let character = self.units(offset) - self.units(self.rope.line_to_byte(line));
        Position::new(line as u32, character as u32)
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The whole lines that hold these bytes.
    pub fn lines_around(&self, bytes: &Range<usize>) -> Range<usize> {
        let line = |offset| self.line(self.position(offset).line);
        line(bytes.start).start..line(bytes.end).end
    }

    /// That of its first line.
    pub fn line_end(&self) -> String {
        let ending = self.text(self.line(0).end..self.line(1).start);
        if ending.is_empty() { "\n".into() } else { ending }
    }

    fn units(&self, offset: usize) -> usize {
        match self.encoding {
            Encoding::Utf8 => offset,
            Encoding::Utf16 => self.rope.char_to_utf16_cu(self.rope.byte_to_char(offset)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "[a é😀\u{2028}\u{c}\u{85}\u{feff}\r\n]{0,24}";

    /// Every place that a position can name, by the specification's own words.
    fn places(text: &str, encoding: Encoding) -> Vec<(Position, usize)> {
        let (mut all, mut at) = (Vec::new(), Position::default());
        for (offset, c) in text.char_indices() {
            if c == '\n' && text[..offset].ends_with('\r') {
                continue;
            }
            all.push((at, offset));
            at = match (c, encoding) {
                ('\r' | '\n', _) => Position::new(at.line + 1, 0),
                (_, Encoding::Utf8) => Position::new(at.line, at.character + c.len_utf8() as u32),
                (_, Encoding::Utf16) => Position::new(at.line, at.character + c.len_utf16() as u32),
            };
        }
        all.push((at, text.len()));
        all
    }

    fn position() -> impl Strategy<Value = Position> {
        (0..6u32, prop_oneof![0..12u32, Just(u32::MAX)])
            .prop_map(|(line, at)| Position::new(line, at))
    }

    proptest! {
        #[test]
        fn any_edits_agree_with_a_plain_string(
            encoding in prop_oneof![Just(Encoding::Utf8), Just(Encoding::Utf16)],
            edits in prop::collection::vec((position(), position(), TEXT), 1..8),
        ) {
            let (mut buffer, mut text) = (Buffer::new(encoding), String::new());
            for (a, b, new) in edits {
                let known = places(&text, encoding);
                let offset = |wanted| known.iter().rfind(|(at, _)| *at <= wanted).unwrap().1;
                let (start, end) = (offset(a.min(b)), offset(a.max(b)));
                prop_assert_eq!(buffer.bytes(lsp_types::Range::new(a, b)), start..end);
                buffer.replace(start..end, &new);
                text.replace_range(start..end, &new);
                prop_assert!(buffer.holds(0..buffer.len(), &text));
                for (at, offset) in places(&text, encoding) {
                    prop_assert_eq!((buffer.position(offset), buffer.offset(at)), (at, offset));
                }
            }
        }
    }
}
