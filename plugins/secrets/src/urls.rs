//! Credentials before the `@` of a URL.

use std::ops::Range;

use memchr::memmem;

use crate::placeholders::{is_made_up, is_stock_password, is_template};
use crate::randomness::{distinct_characters, is_random, percent_words};
use crate::text::{is_listed, is_quote, run_end};
use crate::{Kind, Secret};

pub fn find(text: &str) -> Vec<Secret> {
    let credentials =
        memmem::find_iter(text.as_bytes(), "://").filter_map(|at| credential(text, at + 3));
    credentials.map(|bytes| Secret { bytes, kind: Kind::InUrl }).collect()
}

fn credential(text: &str, start: usize) -> Option<Range<usize>> {
    // It stops at a slash, and so before the next URL. People leave most other symbols unescaped.
    let in_authority = |byte: u8| byte > b' ' && !is_quote(byte) && !b"/\\<>".contains(&byte);
    let authority = &text[start..run_end(text.as_bytes(), start, in_authority)];
    let (user_info, host) = authority.rsplit_once('@')?;
    let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
    let has_host = host.starts_with(|c: char| c.is_alphanumeric() || "[${%#(".contains(c));
    if !has_host || user.contains(['?', '[', ',', '|']) || starts_with_port(password) {
        return None;
    }
    if is_password(user, password, host) {
        let start = start + user.len() + 1;
        return Some(start..start + password.len());
    }
    is_token(user).then(|| start..start + user.len())
}

/// As in `host:8080?mail=a@b.org`, which has no user at all.
fn starts_with_port(password: &str) -> bool {
    let rest = password.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < password.len() && rest.starts_with(['?', '#', ',', ';', ')'])
}

pub fn is_password(user: &str, password: &str, host: &str) -> bool {
    let bytes = password.as_bytes();
    let plain = unescape(password);
    let is_pattern = password.contains(".*") || password.contains(".+") || password.contains("[^");
    let is_stand_in = !(5..=512).contains(&bytes.len())
        || password.eq_ignore_ascii_case(user)
        || is_pattern && password.contains(['(', '['])
        || distinct_characters(bytes) <= 3
        || is_template(bytes)
        || is_made_up(bytes)
        || is_stock_password(&plain)
        || names_a_password(password);
    if is_stand_in {
        return false;
    }
    if is_reachable(host) {
        return true;
    }
    // What guards a development or example host is real only if someone took care over it.
    let mixes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    plain.len() >= 8 && mixes.iter().all(|class| plain.as_bytes().iter().any(class))
        || plain.len() >= 12 && is_random(plain.as_bytes())
}

/// As `SMTP_PASSWORD` and `personal-access-token` do.
fn names_a_password(password: &str) -> bool {
    let lower = password.to_ascii_lowercase();
    ["password", "pass", "pwd", "secret", "token", "key"].iter().any(|end| lower.ends_with(end))
        && percent_words(password.as_bytes()) >= 60
}

fn unescape(password: &str) -> String {
    let mut parts = password.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let escaped = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        plain.push(escaped.map_or('%', char::from));
        plain.push_str(if escaped.is_some() { &part[2..] } else { part });
    }
    plain
}

/// Whether the host is neither this machine, a container's name, nor reserved for examples.
fn is_reachable(host: &str) -> bool {
    let end = run_end(host.as_bytes(), 0, |b| b.is_ascii_alphanumeric() || b".-_".contains(&b));
    let host = host[..end].trim_end_matches('.').to_ascii_lowercase();
    let mut labels = host.rsplit('.');
    let (Some(top), Some(domain)) = (labels.next(), labels.next()) else { return false };
    !is_listed("localhost test example invalid tld", top)
        && !is_listed("example domain host hostname server foo bar test docker", domain)
        && !host.starts_with("127.")
        && host != "0.0.0.0"
}

/// Git hosts take a token in place of the user. A Sentry DSN, with its 32 characters, is public.
fn is_token(user: &str) -> bool {
    let user = user.as_bytes();
    (36..=128).contains(&user.len())
        && user.iter().all(u8::is_ascii_alphanumeric)
        && is_random(user)
        && !is_made_up(user)
}
