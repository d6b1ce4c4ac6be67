//! The records of a JSON Lines file, as killed writers, editors and scripts leave it.

use serde::Deserialize;

/// For a record that a script printed over several lines.
const MOST_LINES_A_RECORD: usize = 200;

/// Each record, or nothing in place of one that cannot be read.
pub fn records<'a, T: Deserialize<'a>>(mut log: &'a str) -> impl Iterator<Item = Option<T>> {
    std::iter::from_fn(move || {
        log = log.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\0'));
        let mut ends = memchr::memchr2_iter(b'\n', b'\r', log.as_bytes());
        let line = &log[..ends.next().unwrap_or(log.len())];
        if line.is_empty() {
            return None;
        }
        let is_spread = line.trim_end() == "{";
        let end =
            if is_spread { ends.nth(MOST_LINES_A_RECORD).unwrap_or(log.len()) } else { line.len() };
        let mut stream = serde_json::Deserializer::from_str(&log[..end]).into_iter::<T>();
        // Serde would also make a record of a list.
        let record = stream.next().and_then(Result::ok).filter(|_| line.starts_with('{'));
        log = &log[if record.is_some() { stream.byte_offset() } else { line.len() }..];
        Some(record)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    #[test]
    fn a_torn_line_spoils_no_other() {
        let log = "\u{feff}{\"n\":1}\r\n\n{\"n\":\n{\"n\":2}{\"n\":3}\n[4]\n{\n  \"n\": 5\n}\n{\"n";
        let numbers = super::records::<Value>(log).map(|record| record?["n"].as_u64());
        assert_eq!(Vec::from_iter(numbers), [Some(1), None, Some(2), Some(3), None, Some(5), None]);
    }
}
