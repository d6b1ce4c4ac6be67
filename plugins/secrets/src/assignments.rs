//! Random values that are given to secret-like names, in any language or settings format.

use std::ops::Range;

use squad_sdk::{ChangedFile, FileKind, Origin, paths};

use crate::names::{self, Holds, STEMS};
use crate::prefilter::Prefilter;
use crate::providers::AWS_SECRET;
use crate::text::{
    contains, is_base64, is_base64url, is_blank, is_listed, is_quote, run_end, run_start,
};
use crate::tokens::is_aws_secret;
use crate::values::{self, SHORTEST_PASSWORD};
use crate::wrapping::{indented_value, skip_gap};
use crate::{Kind, Secret};

const LONGEST_NAME: usize = 100;
const LONGEST_TYPE: usize = 40;

static STEM_STARTS: Prefilter = {
    let mut filter = Prefilter::EMPTY;
    let mut stem = 0;
    while stem < STEMS.len() {
        let &[a, b, c, ..] = STEMS[stem].as_bytes() else { panic!("a stem has three letters") };
        filter.add(stem, &[a, b, c]);
        filter.add(stem, &[a.to_ascii_uppercase(), b.to_ascii_uppercase(), c.to_ascii_uppercase()]);
        stem += 1;
    }
    filter
};

pub fn find(file: &ChangedFile, text: &str) -> Vec<Secret> {
    let (_, extension) = paths::stem_and_extension(&file.path);
    let is_shell = is_listed("sh bash zsh ksh fish bat cmd", &extension) || extension.is_empty();
    let source = Source {
        text: text.as_bytes(),
        is_code: file.kind == FileKind::Code && !is_shell,
        is_authored: file.origin == Origin::Authored,
    };

    let mut secrets = Vec::new();
    let mut next = 0;
    while let Some((at, mut stems)) = STEM_STARTS.next(source.text, next) {
        next = at + 1;
        if !stems.any(|stem| source.has_word(at, STEMS[stem])) {
            continue;
        }
        let name = run_start(source.text, at, in_name)..run_end(source.text, at, in_name);
        next = name.end;
        if name.len() > LONGEST_NAME {
            continue;
        }
        if let Some(secret) = source.secret(&text[name.clone()], name) {
            next = secret.bytes.end;
            secrets.push(secret);
        }
    }
    secrets
}

fn in_name(byte: u8) -> bool {
    is_base64url(byte) || byte == b'.'
}

struct Source<'a> {
    text: &'a [u8],
    /// Whether a value without quotes is an expression.
    is_code: bool,
    is_authored: bool,
}

/// What a value without quotes may be.
#[derive(PartialEq)]
enum Bare {
    Nothing,
    /// Letters, digits and the few symbols of base64 and JWTs.
    Token,
    /// Anything up to white space.
    Word,
}

impl Source<'_> {
    fn secret(&self, name: &str, place: Range<usize>) -> Option<Secret> {
        let (start, bare) = self.value_start(name, place)?;
        let indented = (bare == Bare::Word).then(|| indented_value(self.text, start)).flatten();
        let bytes = indented.or_else(|| self.value(start, bare))?;
        // A value of several lines is judged by its first.
        let value = self.text[bytes.clone()].split(u8::is_ascii_whitespace).next()?;
        if value.len() < SHORTEST_PASSWORD || name == "apiKey" && self.is_search_widget(start) {
            return None;
        }
        let kind = match names::holds(name)? {
            Holds::AwsSecret if self.is_authored && is_aws_secret(value) => Kind::Token(AWS_SECRET),
            holds if values::is_secret(value, holds) => Kind::Assigned,
            _ => return None,
        };
        Some(Secret { bytes, kind })
    }

    /// Documentation sites hand every visitor the search-only key of their Algolia index.
    fn is_search_widget(&self, at: usize) -> bool {
        const REACH: usize = 200;
        let near = &self.text[at.saturating_sub(REACH)..self.text.len().min(at + REACH)];
        contains(near, "indexName") && contains(near, "appId")
    }

    /// Reads what joins a name to its value.
    fn value_start(&self, name: &str, place: Range<usize>) -> Option<(usize, Bare)> {
        let closed = run_end(self.text, place.end, |b| is_quote(b) || b"\\[]".contains(&b));
        let is_quoted = closed > place.end;
        let before = &self.text[..place.start];
        // The key of a manifest, as in `"src/auth": "<digest>"`.
        if is_quoted && before.ends_with(b"/") {
            return None;
        }
        if let Some(start) = self.value_entry(closed) {
            return Some((start, Bare::Token));
        }

        let at = self.skip_blanks(closed);
        let operator = self.operator(at);
        let start = self.skip_blanks(at + operator.len());
        let bare = if self.is_code {
            // Inside a string: a query, a connection string or a command.
            if start == place.end + 1 && operator == b"=" { Bare::Token } else { Bare::Nothing }
        } else if self.starts_line(place.start) {
            Bare::Word
        } else {
            Bare::Token
        };
        match operator {
            b":" if self.text.get(start) == Some(&b'-') && before.ends_with(b"${") => {
                Some((start + 1, Bare::Token))
            }
            b":" => Some(self.after_type(start).map_or((start, bare), |at| (at, Bare::Nothing))),
            b"=" | b":=" | b"?=" | b"=>" => Some((start, bare)),
            b"==" | b"===" | b"!=" | b"!==" | b"||" | b"||=" | b"??" | b"??=" | b"?:" => {
                Some((start, Bare::Nothing))
            }
            b">" if before.ends_with(b"<") => Some((start, Bare::Token)),
            b"" => self.without_operator(name, place, at),
            _ => None,
        }
    }

    fn operator(&self, at: usize) -> &[u8] {
        let end = run_end(self.text, at, |byte| b"=:>?|!".contains(&byte));
        // In `PASSWORD=!a9…` the second symbol is part of the value.
        let runs_into_value = !self.is_code
            && self.text.get(at) == Some(&b'=')
            && self.text.get(end).is_some_and(|&byte| !is_blank(byte) && !is_quote(byte));
        &self.text[at..if runs_into_value { at + 1 } else { end }]
    }

    fn without_operator(
        &self,
        name: &str,
        place: Range<usize>,
        at: usize,
    ) -> Option<(usize, Bare)> {
        let before = &self.text[..place.start];
        match *self.text.get(at)? {
            // `define("DB_PASSWORD", …)`, or the default in `getenv("API_KEY", …)`.
            b',' if before.split_last().is_some_and(|(&quote, call)| {
                is_quote(quote) && call.trim_ascii_end().ends_with(b"(")
            }) =>
            {
                Some((self.skip_blanks(at + 1), Bare::Nothing))
            }
            b'(' => {
                let method = name.rsplit('.').next()?;
                let is_setter =
                    ["set", "Set", "with", "With"].iter().any(|s| method.starts_with(s));
                is_setter.then_some((at + 1, Bare::Nothing))
            }
            _ if !is_blank(self.text[at - 1]) => None,
            _ if name.eq_ignore_ascii_case("bearer")
                || name.starts_with("--")
                || before.ends_with(b"ENV ") =>
            {
                Some((at, Bare::Token))
            }
            // Go's `var token string = …`, or a directive such as `#define TOKEN "…"`.
            _ => {
                let is_one_word = |&value: &usize| {
                    self.text[at..value].split(|&b| b == b' ').filter(|w| !w.is_empty()).count()
                        <= 2
                };
                Some((self.after_type(at).filter(is_one_word).unwrap_or(at), Bare::Nothing))
            }
        }
    }

    /// The value of a name that is itself a value: `key="ApiKey" value="…"` in XML, or
    /// `name: API_KEY` with `value: …` on the next line.
    fn value_entry(&self, after_name: usize) -> Option<usize> {
        let between = |byte: u8| byte.is_ascii_whitespace() || b",\"".contains(&byte);
        let at = run_end(self.text, after_name, between);
        if !self.has_word(at, "value") {
            return None;
        }
        let at = run_end(self.text, at + "value".len(), |byte| byte == b'"');
        matches!(self.text.get(at), Some(b':' | b'=')).then(|| self.skip_blanks(at + 1))
    }

    /// Skips the `&'static str =` of a typed declaration.
    fn after_type(&self, start: usize) -> Option<usize> {
        let near = &self.text[..self.text.len().min(start + LONGEST_TYPE)];
        if near.get(start).is_none_or(|&byte| is_quote(byte)) {
            return None;
        }
        let end = run_end(near, start, |byte| in_name(byte) || b" &'<>[]?|;".contains(&byte));
        // A semicolon ends the statement, unless it is in Rust's `[u8; 32]`.
        let ends_statement =
            near[start..end].contains(&b';') && !contains(&near[start..end], "u8;");
        let is_declaration = near.get(end) == Some(&b'=') && !ends_statement;
        let value = is_declaration.then(|| self.skip_blanks(end + 1))?;
        self.opening_quote(value).map(|_| value)
    }

    fn value(&self, start: usize, bare: Bare) -> Option<Range<usize>> {
        if let Some(quote) = self.opening_quote(start) {
            let is_wrapped = self.text[start..quote].contains(&b'\n');
            let value = self.quoted(quote)?;
            // On a line of its own, a string before a colon is the first key of a nested table.
            let is_key = is_wrapped && self.text.get(value.end + 1) == Some(&b':');
            return (!is_key).then_some(value);
        }

        let after_scheme = self.skip_scheme(start);
        if after_scheme > start || bare == Bare::Token {
            let in_token = |byte: u8| in_name(byte) || is_base64(byte) || byte == b'~';
            let end = run_end(self.text, after_scheme, in_token);
            let end = run_end(self.text, end, |byte| byte == b'=');
            let is_whole = self.text.get(end).is_none_or(|&byte| {
                byte.is_ascii_whitespace() || is_quote(byte) || b",;&<)}]\\#".contains(&byte)
            });
            // One full stop ends a sentence; several mark an excerpt.
            let full_stop =
                matches!(self.text[after_scheme..end], [.., last, b'.'] if last != b'.');
            return is_whole.then_some(after_scheme..end - usize::from(full_stop));
        }
        (bare == Bare::Word).then(|| {
            let end = run_end(self.text, start, |byte| byte.is_ascii_graphic());
            start..start.max(run_start(self.text, end, |byte| b",;".contains(&byte)))
        })
    }

    /// The content of the string that opens at `at`, if it is one word.
    fn quoted(&self, at: usize) -> Option<Range<usize>> {
        let quote = self.text[at];
        let is_triple = self.text[at..].starts_with(&[quote; 3]);
        let skip_padding = |at| {
            let may_span_lines = is_triple || quote == b'`';
            run_end(self.text, at, |byte| may_span_lines && byte.is_ascii_whitespace())
        };
        let mut start = at + if is_triple { 3 } else { 1 };
        if is_triple && matches!(self.text[start..], [b'\\', b'\r' | b'\n', ..]) {
            start += 1;
        }
        let start = self.skip_scheme(skip_padding(start));
        let in_value = |byte: u8| byte.is_ascii_graphic() && byte != quote && byte != b'\\';
        let end = run_end(self.text, start, in_value);
        let is_closed = match self.text[skip_padding(end)..] {
            [b'\\', next, ..] | [next, ..] => next == quote,
            [] => false,
        };
        is_closed.then_some(start..end)
    }

    /// Finds the quote after a literal's prefix, or after a call that only changes its type. A
    /// formatter may have moved it to the next line.
    fn opening_quote(&self, start: usize) -> Option<usize> {
        #[rustfmt::skip]
        const OPENERS: &[&str] = &[
            "", "\\", "b", "r", "u", "f", "L", "@", "r#", "*b", "(", "[]byte(", "Some(",
            "String::from(", "Buffer.from(", "SecretStr(", "aws.String(",
        ];
        let start = skip_gap(self.text, start);
        OPENERS.iter().find_map(|opener| {
            if !self.text[start..].starts_with(opener.as_bytes()) {
                return None;
            }
            let mut quote = start + opener.len();
            if opener.ends_with('(') {
                quote = skip_gap(self.text, quote);
                quote += usize::from(matches!(self.text.get(quote), Some(b'b' | b'r')));
            }
            is_quote(*self.text.get(quote)?).then_some(quote)
        })
    }

    /// Skips the first word of an `Authorization` header.
    fn skip_scheme(&self, start: usize) -> usize {
        let mut schemes = ["bearer ", "basic ", "token ", "bot "].into_iter();
        start + schemes.find(|scheme| self.has_word(start, scheme)).map_or(0, str::len)
    }

    /// Whether only indentation, a list or comment mark, or `export` comes before `at`.
    fn starts_line(&self, at: usize) -> bool {
        let before = &self.text[..at];
        let before = before.trim_suffix(b"export ");
        let start = run_start(before, before.len(), |byte| b" \t-#".contains(&byte));
        start == 0 || before[start - 1] == b'\n'
    }

    fn has_word(&self, at: usize, word: &str) -> bool {
        self.text.get(at..at + word.len()).is_some_and(|b| b.eq_ignore_ascii_case(word.as_bytes()))
    }

    fn skip_blanks(&self, at: usize) -> usize {
        run_end(self.text, at, is_blank)
    }
}
