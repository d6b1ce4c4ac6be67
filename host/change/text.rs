use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

/// Bytes as text: UTF-8, or UTF-16 after a byte-order mark. Other bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Where `word` stands with no letter, digit or `_` beside it.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |&at| {
        !word.is_empty()
            && !text[..at].ends_with(is_word)
            && !text[at + word.len()..].starts_with(is_word)
    })
}

/// A file's text with `\n` line ends, cheap to clone. Lines count from 1.
#[derive(Clone, Default)]
pub struct Text(Arc<Shared>);

#[derive(Default)]
struct Shared {
    text: String,
    /// Most of its lines ended in CRLF.
    was_crlf: bool,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters start before each block.
    chars_before: OnceLock<Vec<usize>>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        if !text.contains('\r') {
            return Self::exact(text.to_owned());
        }
        let plain = text.replace("\r\n", "\n");
        let was_crlf = 2 * (text.len() - plain.len()) > plain.matches('\n').count();
        Self(Arc::new(Shared { text: plain, was_crlf, ..Shared::default() }))
    }

    /// A later version of this file, with the same line ends.
    pub fn edited_to(&self, text: &str) -> Self {
        let (text, was_crlf) = (text.replace("\r\n", "\n"), self.0.was_crlf);
        Self(Arc::new(Shared { text, was_crlf, ..Shared::default() }))
    }

    /// For text whose offsets must stay as they are.
    pub fn exact(text: String) -> Self {
        Self(Arc::new(Shared { text, ..Shared::default() }))
    }

    /// The one that most of its lines had.
    pub fn line_end(&self) -> &'static str {
        if self.0.was_crlf { "\r\n" } else { "\n" }
    }

    /// A final line end does not start another line.
    pub fn line_count(&self) -> u32 {
        let ends_in_empty_line = self.line_starts().last() == Some(&self.len());
        (self.line_starts().len() - usize::from(ends_in_empty_line)) as u32
    }

    /// The bytes of a line that exists, without its line end.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let starts = self.line_starts();
        let end = starts.get(line as usize).map_or(self.len(), |next| next - 1);
        starts[line as usize - 1]..end
    }

    pub fn line(&self, line: u32) -> &str {
        &self[self.line_range(line)]
    }

    /// The end of the text belongs to its last line.
    pub fn line_at(&self, offset: usize) -> u32 {
        let line = self.line_starts().partition_point(|&start| start <= offset) as u32;
        line.min(self.line_count()).max(1)
    }

    /// The lines that hold any of these bytes; for an empty range, the line that it is on.
    pub fn lines_of(&self, bytes: &Range<usize>) -> RangeInclusive<u32> {
        self.line_at(bytes.start)..=self.line_at(bytes.end.saturating_sub(1).max(bytes.start))
    }

    /// The bytes of whole lines, without the last line end.
    pub fn bytes_of(&self, lines: &RangeInclusive<u32>) -> Range<usize> {
        self.line_range(*lines.start()).start..self.line_range(*lines.end()).end
    }

    /// The offset of a line and byte column, if that is a place between two characters.
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        if line == 0 || line as usize > self.line_starts().len() {
            return None;
        }
        let range = self.line_range(line);
        let offset = range.start + column as usize;
        (offset <= range.end && self.is_char_boundary(offset)).then_some(offset)
    }

    /// A long line is not walked again for each of its findings.
    pub fn chars_in(&self, bytes: Range<usize>) -> usize {
        const BLOCK_BYTES: usize = 1024;
        let count = |bytes: &[u8]| bytes.iter().filter(|byte| **byte & 0xC0 != 0x80).count();
        if bytes.len() <= BLOCK_BYTES {
            return count(&self.as_bytes()[bytes]);
        }
        let blocks = self.0.chars_before.get_or_init(|| {
            let mut sums = vec![0];
            self.as_bytes()
                .chunks(BLOCK_BYTES)
                .for_each(|it| sums.push(sums[sums.len() - 1] + count(it)));
            sums
        });
        let before = |at: usize| {
            blocks[at / BLOCK_BYTES] + count(&self.as_bytes()[at - at % BLOCK_BYTES..at])
        };
        before(bytes.end) - before(bytes.start)
    }

    pub fn longest_line(&self) -> usize {
        (1..=self.line_count()).map(|line| self.line_range(line).len()).max().unwrap_or(0)
    }

    fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| {
            let after_line_ends = memchr::memchr_iter(b'\n', self.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_line_ends).collect()
        })
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

/// Only the size, because the text may hold secrets.
impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Text({} bytes)", self.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_as_an_editor_shows_them() {
        for (text, count) in [("", 0), ("a", 1), ("a\n", 1), ("a\r\n\r\n", 2), ("a\nb", 2)] {
            assert_eq!(Text::new(text).line_count(), count, "{text:?}");
        }
    }

    #[test]
    fn a_range_that_ends_with_a_line_end_stays_on_its_line() {
        let text = Text::new("ab\ncd\n");
        assert_eq!(text.lines_of(&(0..3)), 1..=1);
        assert_eq!(text.lines_of(&(1..4)), 1..=2);
        assert_eq!(text.lines_of(&(6..6)), 2..=2);
    }

    #[test]
    fn characters_are_counted_across_blocks() {
        let text = Text::new(&"aé😀".repeat(1024));
        for bytes in [0..0, 1..7, 3..2047, 0..text.len()] {
            assert_eq!(text.chars_in(bytes.clone()), text[bytes].chars().count());
        }
    }

    #[test]
    fn only_real_places_have_an_offset() {
        let text = Text::new("é\nb\n");
        assert_eq!(text.offset(1, 2), Some(2));
        assert_eq!(text.offset(3, 0), Some(5));
        for (line, column) in [(0, 0), (1, 1), (1, 3), (3, 1), (4, 0)] {
            assert_eq!(text.offset(line, column), None, "{line}:{column}");
        }
    }
}
