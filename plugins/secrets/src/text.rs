//! Small readers of bytes that the detectors share.

/// Where the bytes that `accept` takes, from `start` on, end.
pub fn run_end(text: &[u8], start: usize, accept: impl Fn(u8) -> bool) -> usize {
    start + text[start..].iter().take_while(|&&byte| accept(byte)).count()
}

/// Where the bytes that `accept` takes, up to `end`, start.
pub fn run_start(text: &[u8], end: usize, accept: impl Fn(u8) -> bool) -> usize {
    end - text[..end].iter().rev().take_while(|&&byte| accept(byte)).count()
}

pub fn contains(text: &[u8], part: &str) -> bool {
    let part = part.as_bytes();
    text.windows(part.len()).any(|window| window[0] == part[0] && window == part)
}

/// Whether `word` is among the space-separated words of `list`.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

pub fn is_base64url(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// Whether a word can start at `at`. The letter or digit that ends an escape is no part of it.
pub fn starts_word(text: &[u8], at: usize) -> bool {
    let hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    match text[..at] {
        [] => true,
        [.., last] if !last.is_ascii_alphanumeric() => true,
        [.., b'\\', b'n' | b'r' | b't' | b'0'] | [.., b'=', b'3', b'D'] => true,
        [.., b'%', a, b] | [.., b'\\', b'x', a, b] | [.., b'%', b'2', b'5', a, b] => hex(&[a, b]),
        [.., b'\\', b'u', a, b, c, d] => hex(&[a, b, c, d]),
        // A terminal colour.
        [.., b'[' | b';', b'0'..=b'9', b'm'] => true,
        [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        _ => false,
    }
}

/// The text that base64 stands for, if all of it is printable ASCII.
pub fn decode_text(base64: &[u8]) -> Option<String> {
    let (mut decoded, mut bits, mut count) = (String::new(), 0u32, 0);
    for &byte in &base64[..run_start(base64, base64.len(), |byte| byte == b'=')] {
        let digit = match byte {
            b'A'..=b'Z' => byte - b'A',
            b'a'..=b'z' => byte - b'a' + 26,
            b'0'..=b'9' => byte - b'0' + 52,
            b'+' | b'-' => 62,
            b'/' | b'_' => 63,
            _ => return None,
        };
        bits = bits << 6 | u32::from(digit);
        count += 6;
        if count >= 8 {
            count -= 8;
            let next = (bits >> count) as u8;
            if !next.is_ascii_graphic() && !matches!(next, b' ' | b'\n') {
                return None;
            }
            decoded.push(char::from(next));
        }
    }
    Some(decoded)
}
