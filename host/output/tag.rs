//! The line by which an overturn travels in plain text: `REVIEWER: … | CLASS: … | FINDING: …`.

use super::escape::markdown_prose;
use crate::review::Overturned;

pub(super) fn write_tag(overturned: &Overturned) -> String {
    let [reviewer, class, finding] = [&overturned.reviewer, &overturned.class, &overturned.finding]
        .map(|text| markdown_prose(text));
    format!("- REVIEWER: {reviewer} | CLASS: {class} | FINDING: {finding}")
}

/// The reviewer, class and finding. A prompt that only shows the format, as `<agent>`, gives none.
pub fn read_tag(line: &str) -> Option<[String; 3]> {
    let mut parts = line.splitn(3, '|');
    let mut field = |label: &str| {
        let part = parts.next()?.replace("**", "");
        let start = part.to_ascii_uppercase().find(label)? + label.len();
        let value = unescape(part[start..].trim());
        let bare = value.trim_matches('`');
        let is_placeholder = bare.starts_with('<') && bare.ends_with('>');
        (!bare.is_empty() && !is_placeholder).then_some(value)
    };
    let name = |value: String| value.trim_matches('`').to_lowercase();
    Some([name(field("REVIEWER:")?), name(field("CLASS:")?), field("FINDING:")?])
}

/// Undoes the backslashes that Markdown needed outside code spans.
fn unescape(text: &str) -> String {
    let (mut plain, mut chars, mut in_code) = (String::new(), text.chars().peekable(), false);
    while let Some(c) = chars.next() {
        in_code ^= c == '`';
        plain.push(if c == '\\' && !in_code {
            chars.next_if(char::is_ascii_punctuation).unwrap_or(c)
        } else {
            c
        });
    }
    plain
}
