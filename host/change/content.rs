use std::io::{self, Read};

use super::{FileKind, Text, decode, limits};

/// As much as git reads to tell text from binary.
const SAMPLE_BYTES: u64 = 8000;

/// One side of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(Text),
    Binary,
    TooLarge,
    Symlink,
    Submodule,
    /// With the cause.
    Unreadable(String),
}

impl Content {
    /// Reads a file of `size` bytes, but only its start if it is binary or too large.
    /// With `is_source`, the file is text whatever bytes it holds.
    pub fn read(source: &mut impl Read, size: u64, is_source: bool) -> io::Result<Self> {
        let mut bytes = Vec::new();
        source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
        if !is_source && looks_binary(&decode(&bytes)) {
            return Ok(Self::Binary);
        }
        if size > limits::FILE_BYTES as u64 {
            return Ok(Self::TooLarge);
        }
        let rest = size.saturating_sub(bytes.len() as u64);
        bytes.reserve_exact(rest as usize);
        source.take(rest).read_to_end(&mut bytes)?;
        Ok(Self::Text(Text::new(&decode(&bytes))))
    }

    /// Whether a NUL byte must not make this file binary: its name says that it is text, or it was
    /// text before.
    pub fn is_source(path: &str, old: Option<&Content>) -> bool {
        FileKind::of(path) != FileKind::Other
            || old.and_then(Self::text).is_some_and(|text| !text.is_empty())
    }

    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// A stray NUL in a script, or in what is otherwise clean text, does not count.
fn looks_binary(start: &str) -> bool {
    let nuls = start.matches('\0').count();
    let is_odd = |c: char| {
        c == char::REPLACEMENT_CHARACTER || c.is_control() && c != '\0' && !c.is_whitespace()
    };
    nuls > 0
        && !start.starts_with("#!")
        && (nuls * 20 > start.len() || !start.contains('\n') || start.contains(is_odd))
}
