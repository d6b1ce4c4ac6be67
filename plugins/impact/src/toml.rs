//! Reads as much of TOML as manifests need.

pub struct Entry<'a> {
    pub table: &'a str,
    pub key: &'a str,
    /// As written, without comments.
    pub value: String,
}

pub fn entries(mut text: &str) -> Vec<Entry<'_>> {
    let (mut entries, mut table) = (Vec::new(), "");
    while !text.is_empty() {
        text = text.trim_start();
        let line = text.split_inclusive('\n').next().unwrap_or(text);
        let quoted = line.starts_with(['"', '\'']).then(|| split_string(line)).flatten();
        let code = quoted.map_or(line, |(_, rest)| rest);
        match code.find(['=', '#']).map(|at| code.split_at(at)) {
            _ if line.starts_with('[') => {
                table =
                    line.split('#').next().unwrap_or(line).trim().trim_matches(['[', ']']).trim()
            }
            Some((key, rest)) if rest.starts_with('=') => {
                let is_dotted = !key.trim().is_empty();
                let key = line[..line.len() - rest.len()].trim_end();
                let key = quoted.filter(|_| !is_dotted).map_or(key, |(name, _)| name);
                let value;
                (value, text) = split_value(&text[line.len() - rest.len() + 1..]);
                entries.push(Entry { table, key, value });
                continue;
            }
            _ => {}
        }
        text = &text[line.len()..];
    }
    entries
}

/// A value, which goes on while a bracket or a string is open, and the lines after it.
fn split_value(mut text: &str) -> (String, &str) {
    let (mut value, mut depth) = (String::new(), 0);
    while let Some(first) = text.chars().next().filter(|first| *first != '\n' || depth > 0) {
        let length = match first {
            '"' | '\'' => text.len() - split_string(text).map_or(0, |(_, rest)| rest.len()),
            '#' => text.find('\n').unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        depth += i32::from(matches!(first, '[' | '{')) - i32::from(matches!(first, ']' | '}'));
        value += if first == '#' { "" } else { &text[..length] };
        text = &text[length..];
    }
    (value.trim().to_owned(), text)
}

/// What is between the quotes that `text` starts with, and what follows them.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let quote = text.as_bytes()[0];
    let (mark, rest) = text.split_at(if text.as_bytes().starts_with(&[quote; 3]) { 3 } else { 1 });
    let mut is_escaped = false;
    let end = (0..rest.len()).map(|at| &rest.as_bytes()[at..]).position(|here| {
        let is_content = is_escaped || mark.len() == 3 && here.get(3) == Some(&quote);
        is_escaped = !is_escaped && quote == b'"' && here[0] == b'\\';
        !is_content && here.starts_with(mark.as_bytes())
    })?;
    Some((&rest[..end], &rest[end + mark.len()..]))
}

/// Escapes are left as written.
pub fn strings(mut value: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (string, rest) = split_string(&value[value.find(['"', '\''])?..])?;
        value = rest;
        Some(string)
    })
}

pub fn string<'a>(entries: &'a [Entry], table: &str, key: &str) -> Option<&'a str> {
    strings(&entries.iter().find(|entry| (entry.table, entry.key) == (table, key))?.value).next()
}

/// The string at a key of an inline table.
pub fn field<'a>(value: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = value.split(['{', ',']).filter_map(|pair| pair.split_once('='));
    pairs.find(|(found, _)| found.trim() == key).and_then(|(_, value)| strings(value).next())
}
