//! A buffer at one moment, beside the text that the engine makes of it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use memchr::memmem;

use super::Buffer;
use crate::change::{Text, decode, limits};

pub struct Snapshot {
    pub buffer: Arc<str>,
    /// With no byte-order mark, and `\n` for `\r\n`.
    pub text: Text,
    /// Then it holds no text, which would be copied at each save for nothing.
    is_too_large: bool,
    mark_bytes: usize,
    /// For each `\r` that was dropped, its offset in the buffer and that of its `\n` in the text.
    dropped: Vec<(usize, usize)>,
}

impl Snapshot {
    pub fn of(buffer: &Buffer) -> Self {
        match buffer.is_too_large() {
            true => Self { is_too_large: true, ..Self::new(String::new()) },
            false => Self::new(buffer.text(0..buffer.len())),
        }
    }

    fn new(buffer: String) -> Self {
        let decoded = decode(buffer.as_bytes());
        let (text, mark_bytes) = (Text::new(&decoded), buffer.len() - decoded.len());
        let dropped = (memmem::find_iter(buffer.as_bytes(), "\r\n").enumerate())
            .map(|(earlier, at)| (at, at - mark_bytes - earlier))
            .collect();
        Self { buffer: buffer.into(), text, is_too_large: false, mark_bytes, dropped }
    }

    pub fn require_text(&self) -> Result<()> {
        ensure!(!self.is_too_large, "it is over {} MiB", limits::FILE_BYTES >> 20);
        Ok(())
    }

    pub fn in_buffer(&self, bytes: &Range<usize>) -> Range<usize> {
        let offset = |at| at + self.mark_bytes + self.dropped.partition_point(|(_, end)| *end < at);
        offset(bytes.start)..offset(bytes.end)
    }

    pub fn in_text(&self, bytes: &Range<usize>) -> Range<usize> {
        let offset = |at: usize| {
            at.saturating_sub(self.mark_bytes) - self.dropped.partition_point(|(cr, _)| *cr < at)
        };
        offset(bytes.start)..offset(bytes.end)
    }

    /// The engine's whole lines around some bytes of the buffer, as bytes of the text.
    pub fn lines_around(&self, bytes: &Range<usize>) -> Range<usize> {
        self.text.bytes_of(&self.text.lines_of(&self.in_text(bytes)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_character_of_the_text_is_found_in_the_buffer(buffer in "\u{feff}?[a😀\r\n]{0,24}") {
            let snapshot = Snapshot::new(buffer.clone());
            for (at, c) in snapshot.text.char_indices() {
                let bytes = at..at + c.len_utf8();
                let found = snapshot.in_buffer(&bytes);
                prop_assert_eq!(buffer[found.clone()].replace("\r\n", "\n"), c.to_string());
                prop_assert_eq!(snapshot.in_text(&found), bytes);
            }
        }
    }
}
