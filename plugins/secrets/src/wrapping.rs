//! Values that are on a later line than their names.

use std::ops::Range;

use crate::text::{is_base64, is_base64url, is_blank, run_end, run_start};

const LONGEST_COMMENT: usize = 200;

/// Skips blanks and at most one line break, with the backslash or comment before it.
pub fn skip_gap(text: &[u8], at: usize) -> usize {
    let at = run_end(text, at, is_blank);
    run_end(text, next_line(text, at).unwrap_or(at), is_blank)
}

/// Where the next line starts, if nothing of substance is left on this one.
fn next_line(text: &[u8], at: usize) -> Option<usize> {
    let at = run_end(text, at, is_blank);
    let end = match text[at..] {
        [b'\\', ..] => at + 1,
        [b'#' | b'/', ..] if is_comment(text, at) => {
            run_end(&text[..text.len().min(at + LONGEST_COMMENT)], at, |byte| byte != b'\n')
        }
        _ => at,
    };
    match text[end..] {
        [b'\n', ..] => Some(end + 1),
        [b'\r', b'\n', ..] => Some(end + 2),
        _ => None,
    }
}

/// A password may start with `#` too, but no blank follows that.
fn is_comment(text: &[u8], at: usize) -> bool {
    text[at..].starts_with(b"# ") || text[at..].starts_with(b"// ")
}

/// A YAML block or plain scalar, or an INI value, in lines of one word each below its name.
/// `start` is just after the operator.
pub fn indented_value(text: &[u8], start: usize) -> Option<Range<usize>> {
    let is_block = matches!(text.get(start), Some(b'|' | b'>'));
    let header_end = if is_block {
        run_end(text, start + 1, |byte| matches!(byte, b'+' | b'-' | b'1'..=b'9'))
    } else {
        start
    };
    let mut line = next_line(text, header_end)?;
    let name_line = run_start(text, start, |byte| byte != b'\n');
    let depth = run_end(text, name_line, |byte| is_blank(byte) || byte == b'-') - name_line;
    // Outside a block, other symbols make a nested key, an alias or a string.
    let in_word = |byte: u8| {
        is_block && byte.is_ascii_graphic() || is_base64(byte) || is_base64url(byte) || byte == b'.'
    };

    let mut value: Option<Range<usize>> = None;
    loop {
        let word = run_end(text, line, is_blank);
        let end = run_end(text, run_end(text, word, in_word), |byte| byte == b'=');
        let next = next_line(text, end);
        if word - line <= depth || word == end || next.is_none() && end < text.len() {
            return value;
        }
        value.get_or_insert(word..end).end = end;
        let Some(next) = next else { return value };
        line = next;
    }
}
