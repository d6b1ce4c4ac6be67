//! The records of a JSON Lines file, as killed writers, editors and scripts leave it.

use serde::Deserialize;

/// For a record that a script printed over several lines.
const MOST_LINES_A_RECORD: usize = 200;
/// A longer one cannot be read: a list of numbers takes forty times its size in memory.
const RECORD_BYTES: usize = 4 << 20;

/// Each record, or nothing in place of one that cannot be read.
pub fn records<'a, T: Deserialize<'a>>(log: &'a str) -> impl Iterator<Item = Option<T>> {
    records_with(log, "")
}

/// The same, but a line that lacks `word` may be passed over unread.
pub(super) fn records_with<'a, T: Deserialize<'a>>(
    mut log: &'a str,
    word: &'a str,
) -> impl Iterator<Item = Option<T>> {
    // One line may hold many records, so its end is looked for once.
    let mut after_line = log.len();
    std::iter::from_fn(move || {
        loop {
            log = log.trim_start_matches(is_between_records);
            if log.is_empty() {
                return None;
            }
            let mut ends = memchr::memchr2_iter(b'\n', b'\r', log.as_bytes());
            let is_new_line = log.len() <= after_line;
            if is_new_line {
                after_line = log.len() - ends.next().unwrap_or(log.len());
            }
            let (line, rest) = log.split_at(log.len() - after_line);
            let is_spread = line.strip_prefix('{').is_some_and(|it| it.trim_start().is_empty());
            if is_new_line && !is_spread && !line.contains(word) {
                log = rest;
                continue;
            }
            let end = match is_spread {
                true => ends.nth(MOST_LINES_A_RECORD).unwrap_or(log.len()),
                false => line.len(),
            };
            let end = log.floor_char_boundary(end.min(RECORD_BYTES));
            let mut stream = serde_json::Deserializer::from_str(&log[..end]).into_iter::<T>();
            // Serde would also make a record of a list.
            let record = stream.next().and_then(Result::ok).filter(|_| line.starts_with('{'));
            log = if record.is_some() { &log[stream.byte_offset()..] } else { rest };
            return Some(record);
        }
    })
}

fn is_between_records(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\0' | ',')
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    #[test]
    fn a_torn_line_spoils_no_other() {
        let log =
            "\u{feff}{\"n\":1}\r\n\n{\"n\":\n{\"n\":2}{\"n\":3},\n[4]\n{\n  \"n\": 5\n}\n{\"n";
        let numbers = super::records::<Value>(log).map(|record| record?["n"].as_u64());
        assert_eq!(Vec::from_iter(numbers), [Some(1), None, Some(2), Some(3), None, Some(5), None]);
    }

    #[test]
    fn an_enormous_record_is_not_read() {
        let log = format!("{{\"n\":\"{}\"}}\n{{\"n\":1}}", "x".repeat(super::RECORD_BYTES));
        let read = super::records::<Value>(&log).map(|record| record.is_some());
        assert_eq!(Vec::from_iter(read), [false, true]);
    }
}
