//! Replaces lines of a file, and leaves every other byte, its encoding and its line ends alone.

use std::ops::RangeInclusive;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

/// `fixes` are in order and do not overlap. An empty range, such as `3..=2`, inserts before its start.
/// Nothing if one cannot be written in the file's encoding.
pub fn splice(bytes: &[u8], fixes: &[(RangeInclusive<u32>, &str)]) -> Option<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let encode = |text: &str| -> Vec<u8> {
        match encoding {
            _ if encoding == UTF_8 => text.into(),
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    };
    // Of a file in some other encoding, only its ASCII is known.
    let is_unknown = encoding == UTF_8 && str::from_utf8(bytes).is_err();
    if is_unknown && fixes.iter().any(|(_, text)| !text.is_ascii()) {
        return None;
    }
    let (lf, crlf) = (encode("\n"), encode("\r\n"));
    let lines = lines(&bytes[mark..], &lf);
    let end_of = |line: &[u8]| [&crlf, &lf].into_iter().find(|end| line.ends_with(end));

    let (mut spliced, mut next) = (bytes[..mark].to_vec(), 0);
    for (replaced, text) in fixes {
        let (first, after) = (*replaced.start() as usize - 1, *replaced.end() as usize);
        spliced.extend(lines.get(next..first)?.concat());
        let old = lines.get(first..after)?;
        let mut nearest = lines[..after].iter().rev().chain(&lines[after..]);
        let usual_end = nearest.find_map(|line| end_of(line)).unwrap_or(&lf);
        // A file that has no final line end keeps having none.
        let follows_open_line = spliced.len() > mark && !spliced.ends_with(&lf);
        let last_end = match old.last() {
            Some(last) => end_of(last),
            None if follows_open_line => {
                spliced.extend(usual_end);
                None
            }
            None => Some(usual_end),
        };
        let mut new = text.split('\n').enumerate().peekable();
        while let Some((index, line)) = new.next() {
            spliced.extend(encode(line.trim_end_matches('\r')));
            spliced.extend(match new.peek() {
                Some(_) => old.get(index).and_then(|old| end_of(old)).unwrap_or(usual_end),
                None => last_end.map_or(&[][..], Vec::as_slice),
            });
        }
        next = after;
    }
    spliced.extend(lines[next..].concat());
    Some(spliced)
}

/// Each with its line end.
fn lines<'a>(bytes: &'a [u8], lf: &[u8]) -> Vec<&'a [u8]> {
    let units = bytes.chunks(lf.len()).zip(1..);
    let ends = units.filter(|(unit, _)| *unit == lf).map(|(_, number)| number * lf.len());
    let mut start = 0;
    let lines =
        ends.chain([bytes.len()]).map(|end| &bytes[std::mem::replace(&mut start, end)..end]);
    lines.filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::splice;

    #[test]
    fn marks_and_mixed_line_ends_stay() {
        let fixed = splice(b"\xef\xbb\xbfa\r\nb\nc\r\nd", &[(1..=1, "A\nB"), (4..=4, "D\nE")]);
        assert_eq!(fixed.unwrap(), b"\xef\xbb\xbfA\r\nB\r\nb\nc\r\nD\r\nE");
    }

    #[test]
    fn lines_are_inserted_at_either_end() {
        let before = |line: u32| line..=line - 1;
        let fixes = [(before(1), "A"), (1..=1, "B"), (before(3), "C"), (before(3), "\nD")];
        let fixed = splice(b"\xef\xbb\xbfa\r\nb", &fixes);
        assert_eq!(fixed.unwrap(), b"\xef\xbb\xbfA\r\nB\r\nb\r\nC\r\n\r\nD");
        assert_eq!(splice(b"", &[(before(1), "A")]).unwrap(), b"A\n");
    }

    #[test]
    fn utf_16_stays_utf_16() {
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        // U+0A0A holds the byte of a line feed.
        let fixed = splice(&wide("\u{feff}\u{a0a}\r\nb\r\n"), &[(2..=2, "é")]);
        assert_eq!(fixed.unwrap(), wide("\u{feff}\u{a0a}\r\né\r\n"));
    }

    #[test]
    fn another_encoding_takes_only_ascii() {
        assert_eq!(splice(b"# caf\xe9\nb\n", &[(2..=2, "B")]).unwrap(), b"# caf\xe9\nB\n");
        assert_eq!(splice(b"# caf\xe9\nb\n", &[(2..=2, "é")]), None);
    }
}
