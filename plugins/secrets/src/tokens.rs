//! Matches the shapes of `providers`.

use std::ops::Range;

use crate::placeholders::is_placeholder;
use crate::prefilter::Prefilter;
use crate::providers::{AWS_KEY_ID, AWS_SECRET, Part, SHAPES, Shape, Start};
use crate::randomness::is_encoded_noise;
use crate::text::{is_base64, is_base64url, run_end, run_start, starts_word};
use crate::{Kind, Secret};

static PREFIXES: Prefilter = {
    let mut filter = Prefilter::EMPTY;
    let mut shape = 0;
    while shape < SHAPES.len() {
        let mut prefix = 0;
        while prefix < SHAPES[shape].prefixes.len() {
            filter.add(shape, SHAPES[shape].prefixes[prefix].as_bytes());
            prefix += 1;
        }
        shape += 1;
    }
    filter
};

pub fn find(text: &[u8]) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    // No shape reads the same text twice, which keeps a long line of prefixes linear.
    let mut read_until = [0; SHAPES.len()];
    let mut next = 0;
    while let Some((at, shapes)) = PREFIXES.next(text, next) {
        next = at + 1;
        for index in shapes {
            let shape = &SHAPES[index];
            let Some(bytes) = token_at(text, at, shape, &mut read_until[index]) else { continue };
            if secrets.last().is_some_and(|last| last.bytes.end > bytes.start) {
                continue;
            }
            next = bytes.end;
            secrets.push(Secret { bytes, kind: Kind::Token(shape.provider) });
            break;
        }
    }
    add_aws_secrets(text, &mut secrets);
    secrets
}

fn token_at(text: &[u8], at: usize, shape: &Shape, read_until: &mut usize) -> Option<Range<usize>> {
    if matches!(shape.start, Start::AtPrefix) && !starts_word(text, at) {
        return None;
    }
    let prefix = shape.prefixes.iter().find(|prefix| text[at..].starts_with(prefix.as_bytes()))?;
    let body = at + prefix.len();
    if body <= *read_until {
        return None;
    }
    let (start, random) = match shape.start {
        Start::AtPrefix => (at, 0..0),
        Start::AfterPrefix => (body, 0..0),
        Start::Before(alphabet, least, most) => {
            let near = at.saturating_sub(most + 1);
            let start = near + run_start(&text[near..], at - near, |byte| alphabet.has(byte));
            let is_whole = starts_word(text, start) || text[..start].ends_with(b"bot");
            (is_whole && (least..=most).contains(&(at - start))).then_some((start, start..at))?
        }
    };

    let mut reader = Reader { text, read_until, random };
    let end = reader.read(body, shape.body)?;
    let is_token = !text.get(end).is_some_and(u8::is_ascii_alphanumeric)
        && !is_placeholder(&text[reader.random])
        && !is_inside_blob(text, start..end)
        // A presigned URL shows its key ID by design.
        && !text[..start].ends_with(b"X-Amz-Credential=");
    is_token.then_some(start..end)
}

struct Reader<'a> {
    text: &'a [u8],
    read_until: &'a mut usize,
    /// The longest run so far.
    random: Range<usize>,
}

impl Reader<'_> {
    fn read(&mut self, mut at: usize, parts: &[Part]) -> Option<usize> {
        for part in parts {
            at = match *part {
                Part::Text(fixed) => {
                    self.text[at..].starts_with(fixed.as_bytes()).then_some(at + fixed.len())?
                }
                Part::Run(alphabet, least, most) => {
                    let end = run_end(self.text, at, |byte| alphabet.has(byte));
                    *self.read_until = end.max(*self.read_until);
                    if !(least..=most).contains(&(end - at)) {
                        return None;
                    }
                    if end - at >= self.random.len() {
                        self.random = at..end;
                    }
                    end
                }
                Part::Maybe(parts) => {
                    let random = self.random.clone();
                    self.read(at, parts).unwrap_or_else(|| {
                        self.random = random;
                        at
                    })
                }
                Part::Padding => run_end(self.text, at, |byte| byte == b'='),
            };
        }
        Some(at)
    }
}

/// Whether the match is a chance stretch of longer base64, between two of its symbols.
fn is_inside_blob(text: &[u8], token: Range<usize>) -> bool {
    const REACH: usize = 64;
    let before = &text[token.start.saturating_sub(REACH)..token.start];
    let after = &text[token.end..text.len().min(token.end + REACH)];
    let token = &text[token];
    // Five fixed characters or more are too many for chance.
    let has_long_prefix = |shape: &Shape| {
        shape.prefixes.iter().any(|prefix| prefix.len() > 4 && token.starts_with(prefix.as_bytes()))
    };
    [is_base64, is_base64url].into_iter().any(|in_alphabet| {
        let before = &before[run_start(before, before.len(), in_alphabet)..];
        let after = &after[..run_end(after, 0, in_alphabet)];
        before.len() + after.len() >= 44
            && token.iter().all(|&byte| in_alphabet(byte))
            && is_encoded_noise(&[before, after].concat())
            && !SHAPES.iter().any(has_long_prefix)
    })
}

/// Adds the 40 characters of base64 that closely follow an AWS key ID.
fn add_aws_secrets(text: &[u8], secrets: &mut Vec<Secret>) {
    const REACH: usize = 120;
    let mut found = Vec::new();
    for (index, id) in secrets.iter().enumerate() {
        if !matches!(id.kind, Kind::Token(AWS_KEY_ID)) {
            continue;
        }
        let next_secret = secrets.get(index + 1).map_or(text.len(), |next| next.bytes.start);
        let text = &text[..next_secret];
        let mut at = id.bytes.end;
        while at < text.len().min(id.bytes.end + REACH) {
            let end = run_end(text, at, is_base64);
            if is_aws_secret(&text[at..end]) {
                found.push(Secret { bytes: at..end, kind: Kind::Token(AWS_SECRET) });
                break;
            }
            at = end + 1;
        }
    }
    crate::add_uncovered(secrets, found);
}

pub fn is_aws_secret(value: &[u8]) -> bool {
    value.len() == 40
        && value.iter().all(|&byte| is_base64(byte))
        && is_encoded_noise(value)
        && !is_placeholder(value)
}
