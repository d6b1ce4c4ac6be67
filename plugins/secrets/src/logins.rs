//! Passwords that come after a user, with no name of their own.

use std::ops::Range;

use memchr::memmem;
use squad_sdk::paths;

use crate::names::{self, Holds};
use crate::text::{is_base64url, is_blank, is_listed, is_quote, run_end, run_start, starts_word};
use crate::urls::is_password;
use crate::values::is_secret;
use crate::wrapping::skip_gap;
use crate::{Kind, Secret};

const LONGEST_NAME: usize = 60;
const LONGEST_USER: usize = 100;
const LONGEST_PASSWORD: usize = 512;
/// How far before its password an entry of a `.netrc` may start.
const LONGEST_ENTRY: usize = 300;

/// `curl -u user:password`, and `curl -u key:`.
pub fn in_curl_commands(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut starts = memmem::find_iter(bytes, "curl ").peekable();
    while let Some(start) = starts.next() {
        if !starts_word(bytes, start) {
            continue;
        }
        let command = command(&text[start..*starts.peek().unwrap_or(&text.len())]);
        let host = command.split_once("://").map_or("", |(_, rest)| rest);
        let host = host.split(['/', ' ']).next().unwrap_or_default();
        let host = if host.len() > LONGEST_ENTRY { "" } else { host };
        let logins = command.match_indices(" -").filter_map(|(at, _)| {
            let login = login_argument(command, at + 1)?;
            let (user, password) = command[login.clone()].split_once(':')?;
            let (from, to) = (start + login.start, start + login.end);
            if is_password(user, password, host) {
                return Some(to - password.len()..to);
            }
            (password.len() <= 1 && is_secret(user.as_bytes(), Holds::Key))
                .then(|| from..from + user.len())
        });
        found.extend(logins);
    }
    secrets(found)
}

/// Up to the first pipe, `&&` or line break without a backslash.
fn command(text: &str) -> &str {
    let bytes = text.as_bytes();
    let ends = |&at: &usize| match bytes[at..] {
        [b'\n', ..] => !matches!(bytes[..at], [.., b'\\'] | [.., b'\\', b'\r']),
        [b' ', b'|', ..] | [b' ', b'&', b'&', ..] | [b';', b' ', ..] => true,
        _ => false,
    };
    &text[..(0..bytes.len()).find(ends).unwrap_or(bytes.len())]
}

/// The argument of the option at `at`, if that is `--user` or one like it.
fn login_argument(command: &str, at: usize) -> Option<Range<usize>> {
    let bytes = command.as_bytes();
    let option = &command[at..];
    let long = ["--user ", "--user=", "--proxy-user ", "--proxy-user="];
    let length = match long.iter().find(|long| option.starts_with(**long)) {
        Some(long) => long.len(),
        // Short options may be joined, as in `-sSu`.
        None => {
            let last = run_end(option.as_bytes(), 1, |byte| b"fgiIkLsSv".contains(&byte));
            option[last..].starts_with(['u', 'U']).then_some(last + 1)?
        }
    };
    let start = run_end(bytes, skip_gap(bytes, at + length), |b| is_quote(b) || b == b'\\');
    let is_quoted = is_quote(bytes[start - 1]);
    let in_login = |byte: u8| {
        byte.is_ascii_graphic()
            && !is_quote(byte)
            && byte != b'\\'
            && (is_quoted || !b";)<".contains(&byte))
    };
    Some(start..run_end(bytes, start, in_login))
}

/// `machine host login user password secret`, in a `.netrc` or in a script that writes one.
pub fn in_netrc(path: &str, text: &str) -> Vec<Secret> {
    let is_netrc = paths::words(paths::file_name(path)).iter().any(|word| word == "netrc");
    let bytes = text.as_bytes();
    if !is_netrc && memmem::find(bytes, b"machine ").is_none() {
        return Vec::new();
    }
    secrets(memmem::find_iter(bytes, "password").filter_map(|at| {
        let after = at + "password".len();
        if !starts_word(bytes, at) || !is_blank(*bytes.get(after)?) {
            return None;
        }
        let before = String::from_utf8_lossy(&bytes[at.saturating_sub(LONGEST_ENTRY)..at]);
        let before = before.replace("\\n", " ");
        let mut words = before.split(|c: char| c.is_whitespace() || "\"'".contains(c));
        let mut previous = || words.rfind(|word| !word.is_empty());
        let (mut user, mut host) = ("", None);
        while let (None, Some(value), Some(key)) = (host, previous(), previous()) {
            match key {
                "login" | "account" => user = value,
                "machine" => host = Some(value),
                _ => break,
            }
        }
        // Prose has "machine" two words before "password" too, but no host name between them.
        if !is_netrc && !host.is_some_and(|host| host.contains('.') || !user.is_empty()) {
            return None;
        }
        let start = run_end(bytes, after, |byte| is_blank(byte) || byte == b'"');
        let in_password = |b: u8| b.is_ascii_graphic() && (is_netrc || !is_quote(b) && b != b'\\');
        let end = run_end(bytes, start, in_password);
        let password = text[start..end].trim_end_matches('"');
        is_password(user, password, host.unwrap_or_default()).then(|| start..start + password.len())
    }))
}

/// `auth=("user", "password")`, `SetBasicAuth(user, "password")` and the like.
pub fn in_pairs(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    let stems = ["auth", "Auth", "AUTH", "redential", "REDENTIAL"];
    let places = stems.into_iter().flat_map(|stem| memmem::find_iter(bytes, stem));
    secrets(places.filter_map(|at| {
        let near = &bytes[..bytes.len().min(at + LONGEST_NAME)];
        let end = run_end(near, at, is_base64url);
        let password = second_of_pair(bytes, end)?;
        let reach = at.saturating_sub(LONGEST_NAME);
        let name = &text[reach + run_start(&bytes[reach..], at - reach, is_base64url)..end];
        let is_login = is_listed("auth credential credentials", paths::words(name).last()?);
        (is_login
            && names::holds(name).is_some()
            && is_secret(&bytes[password.clone()], Holds::Password))
        .then_some(password)
    }))
}

fn second_of_pair(text: &[u8], name_end: usize) -> Option<Range<usize>> {
    let at = run_end(text, name_end, |byte| is_quote(byte) || b" ]=:>".contains(&byte));
    let open = skip_gap(text, at);
    if !matches!(text.get(open)?, b'(' | b'[') {
        return None;
    }
    let user = skip_gap(text, open + 1);
    let near = &text[..text.len().min(user + LONGEST_USER)];
    let comma = run_end(near, user, |byte| byte.is_ascii_graphic() && !b",()".contains(&byte));
    if text.get(comma) != Some(&b',') {
        return None;
    }
    let mut quote = skip_gap(text, comma + 1);
    if text[quote..].starts_with(b"Some(") {
        quote += "Some(".len();
    }
    let mark = *text.get(quote).filter(|&&byte| is_quote(byte))?;
    let near = &text[..text.len().min(quote + LONGEST_PASSWORD)];
    let end = run_end(near, quote + 1, |byte| byte.is_ascii_graphic() && byte != mark);
    (text.get(end) == Some(&mark)).then_some(quote + 1..end)
}

/// In order, and without those that overlap an earlier one.
fn secrets(found: impl IntoIterator<Item = Range<usize>>) -> Vec<Secret> {
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(|bytes| bytes.start);
    found.dedup_by(|later, earlier| later.start < earlier.end);
    found.into_iter().map(|bytes| Secret { bytes, kind: Kind::Assigned }).collect()
}
