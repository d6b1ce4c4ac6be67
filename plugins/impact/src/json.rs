//! Reads the strings of a JSON file, which may have comments and trailing commas.

use crate::text::closing_quote;

/// Each string value, after the keys of the objects that hold it. Escapes are left as written.
pub fn strings(text: &str) -> Vec<(Vec<&str>, &str)> {
    const DEEPEST: usize = 4;
    let (mut found, mut keys, mut rest) = (Vec::new(), Vec::new(), text);
    while let Some(at) = rest.find(['"', '{', '}', '/']) {
        let (sign, after) = rest[at..].split_at(1);
        rest = after;
        match sign {
            "{" => keys.push(""),
            "}" => _ = keys.pop(),
            "/" => {
                let end = if after.starts_with('*') { "*/" } else { "\n" };
                rest = after.split_once(end).map_or("", |(_, rest)| rest);
            }
            _ => {
                let Some(end) = closing_quote(after, '"') else { break };
                rest = &after[end + 1..];
                let is_shallow = keys.len() <= DEEPEST;
                match keys.last_mut() {
                    Some(key) if rest.trim_start().starts_with(':') => *key = &after[..end],
                    _ if is_shallow => found.push((keys.clone(), &after[..end])),
                    _ => {}
                }
            }
        }
    }
    found
}

pub fn string<'a>(text: &'a str, keys: &[&str]) -> Option<&'a str> {
    strings(text).into_iter().find(|(found, _)| found == keys).map(|(_, value)| value)
}
