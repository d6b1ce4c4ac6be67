//! PEM and OpenPGP private keys, however the file quotes, indents or joins their lines.

use std::ops::Range;

use memchr::memmem;

use crate::placeholders::is_placeholder;
use crate::randomness::is_encoded_noise;
use crate::text::{contains, is_base64, is_quote, run_end};
use crate::{Kind, Secret};

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
const DASHES: &str = "-----";
/// An Ed25519 key, the shortest, has 64 characters.
const SHORTEST_KEY: usize = 60;
/// A shorter run of base64 may be a name in the code that joins the lines.
const SHORTEST_LINE: usize = 24;
/// The most characters, white space aside, between two lines of one key: armour headers, or code.
const LONGEST_GAP: usize = 200;

pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    for start in memmem::find_iter(text.as_bytes(), BEGIN) {
        if secrets.last().is_some_and(|last| last.bytes.end > start) {
            continue;
        }
        let text = text.as_bytes();
        let end = label_end(text, start + BEGIN.len()).and_then(|body| key_end(text, body));
        secrets.extend(end.map(|end| Secret { bytes: start..end, kind: Kind::PrivateKey }));
    }
    secrets
}

/// The end of a BEGIN or END line whose label, at `start`, names a private key.
fn label_end(text: &[u8], start: usize) -> Option<usize> {
    let end = run_end(text, start, |b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b' ');
    let is_private = contains(&text[start..end], "PRIVATE KEY");
    (is_private && text[end..].starts_with(DASHES.as_bytes())).then_some(end + DASHES.len())
}

fn key_end(text: &[u8], body: usize) -> Option<usize> {
    let (lines, footer_end) = read_lines(text, body);
    let lines = if footer_end.is_some() { &lines[..] } else { adjacent_lines(text, body, &lines) };
    let last = lines.last()?;
    let material: Vec<u8> = lines.iter().flat_map(|line| &text[line.clone()]).copied().collect();
    // Manuals show the first line of a key, which is mostly a fixed preamble, and an ellipsis.
    let is_excerpt = material.len() < 2 * SHORTEST_KEY + 30 && {
        let rest = &text[last.end..text.len().min(last.end + 24)];
        contains(rest, "...") || contains(rest, "…")
    };
    if material.len() < SHORTEST_KEY || is_excerpt || is_placeholder(&material) {
        return None;
    }
    Some(footer_end.unwrap_or_else(|| short_last_line_end(text, last.end).unwrap_or(last.end)))
}

/// The lines of key material, and the end of the END line if one follows them. It never reads past
/// the next dashes, so no text is read for two headers.
fn read_lines(text: &[u8], body: usize) -> (Vec<Range<usize>>, Option<usize>) {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let (mut at, mut gap) = (body, 0);
    while at < text.len() && gap <= LONGEST_GAP {
        if text[at..].starts_with(DASHES.as_bytes()) {
            let is_footer = text[at..].starts_with(END.as_bytes());
            return (lines, is_footer.then(|| label_end(text, at + END.len())).flatten());
        }
        let end = base64_end(text, at);
        let run = &text[at..end];
        // A line of zero bytes is no noise, but it is as wide as the others.
        let is_as_wide = lines.first().is_some_and(|first| first.len() == run.len());
        if is_as_wide || run.len() >= SHORTEST_LINE && is_encoded_noise(run) {
            lines.push(at..end);
            gap = 0;
        } else if !text[at].is_ascii_whitespace() {
            gap += run.len().max(1);
        }
        at = end.max(at + escape_length(&text[at..]).unwrap_or(1));
    }
    (lines, None)
}

/// Without an END line, the key stops where something else starts.
fn adjacent_lines<'a>(text: &[u8], body: usize, lines: &'a [Range<usize>]) -> &'a [Range<usize>] {
    let Some(first) = lines.first() else { return lines };
    let continues = |pair: &&[Range<usize>]| {
        pair[1].len() == first.len() || joint_end(text, pair[0].end) == pair[1].start
    };
    let count = 1 + lines.windows(2).take_while(continues).count();
    if count > 1 || joint_end(text, body) == first.start { &lines[..count] } else { &[] }
}

fn short_last_line_end(text: &[u8], after: usize) -> Option<usize> {
    let start = joint_end(text, after);
    let end = base64_end(text, start);
    let line_breaks = text[after..start].iter().filter(|&&byte| byte == b'\n').count();
    let stands_alone = text.get(end).is_none_or(|&byte| is_quote(byte) || b"\n\\".contains(&byte));
    let is_base64 = end > start && (end - start).is_multiple_of(4);
    (is_base64 && stands_alone && line_breaks <= 1).then_some(end)
}

/// The end of the line breaks, quotes and operators that join two lines.
fn joint_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at += match text[at..] {
            // A `+` that starts a line of base64 is not an operator.
            [b'+', next, ..] if is_base64(next) => return at,
            [b'/', b'/', b' ', ..] => 3,
            [byte, ..] if byte.is_ascii_whitespace() || b"\"'`+.,#*>".contains(&byte) => 1,
            [b'\\', ..] => escape_length(&text[at..]).unwrap_or(1),
            _ => return at,
        };
    }
}

/// The length of an escaped line break.
fn escape_length(text: &[u8]) -> Option<usize> {
    matches!(text, [b'\\', b'n' | b'r' | b't', ..]).then_some(2)
}

fn base64_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at = run_end(text, at, is_base64);
        // JSON may escape each slash.
        if !text[at..].starts_with(b"\\/") {
            return run_end(text, at, |byte| byte == b'=');
        }
        at += 2;
    }
}
