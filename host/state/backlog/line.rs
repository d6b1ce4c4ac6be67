//! One line of the checklist: `- [ ] TITLE <!-- squad: KEY=VALUE … -->`.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode, utf8_percent_encode};
use regex::bytes::Regex;

use super::Status;

const NOT_IN_VALUES: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'%').add(b'<').add(b'>').add(b'\\');

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static BOX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[ \t>]*(?:-|(?:[-*+•–]|[0-9]{1,9}[.)])[ \t\u{a0}]+)\[( ?[xX✓✔~-] ?|[ \u{a0}]{0,2})\][ \t\u{a0}\p{Lu}]",
    )
});
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)<!--\s*squad:([^<>]*?)\s*-->"));
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\s*([\w-]+)=(?:"([^"]*)"|(?u:“([^“”]*)”)|(\S*))"#));
static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&(?:lt|amp|#[0-9]{1,7});"));

pub(super) struct Line<'a> {
    bytes: &'a [u8],
    /// Between the brackets.
    tick: Range<usize>,
    /// The whole comment, and the fields in it.
    comment: Option<(Range<usize>, Range<usize>)>,
}

impl<'a> Line<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let tick = BOX.captures(bytes)?.get(1)?.range();
        // As in Go's `[]Item`.
        if tick.is_empty() && bytes[tick.end + 1].is_ascii_uppercase() {
            return None;
        }
        let comment = COMMENT.captures_iter(bytes).last();
        let comment =
            comment.and_then(|found| Some((found.get(0)?.range(), found.get(1)?.range())));
        Some(Self { bytes, tick, comment })
    }

    /// People also type on after the comment.
    pub fn title(&self) -> String {
        let end = self.bytes.len();
        let comment = self.comment.as_ref().map_or(end..end, |(whole, _)| whole.clone());
        let parts = [self.tick.end + 1..comment.start, comment.end..end];
        let [before, after] = parts.map(|part| String::from_utf8_lossy(&self.bytes[part]));
        unescape(format!("{} {}", before.trim(), after.trim()).trim())
    }

    /// The box decides, and the comment only says what a box cannot.
    pub fn status(&self) -> Status {
        let is_approved =
            || self.get("status").is_some_and(|it| it.eq_ignore_ascii_case("approved"));
        match String::from_utf8_lossy(&self.bytes[self.tick.clone()]).trim() {
            "x" | "X" | "✓" | "✔" => Status::Done,
            "-" | "~" => Status::Cancelled,
            _ if is_approved() => Status::Approved,
            _ => Status::Open,
        }
    }

    pub fn get(&self, key: &str) -> Option<String> {
        decoded(self.field(key)?.1)
    }

    /// A backslash that we write is encoded, so a bare one is Windows' separator.
    pub fn path(&self, key: &str) -> Option<String> {
        let path = String::from_utf8_lossy(self.field(key)?.1).replace('\\', "/");
        decoded(path.trim_start_matches("./").as_bytes())
    }

    fn field(&self, key: &str) -> Option<(Range<usize>, &'a [u8])> {
        self.fields(key).next()
    }

    fn fields(&self, key: &str) -> impl Iterator<Item = (Range<usize>, &'a [u8])> {
        let fields = self.comment.as_ref().map_or(0..0, |(_, fields)| fields.clone());
        let all = FIELD.captures_iter(&self.bytes[fields.clone()]);
        all.filter(|field| field[1].eq_ignore_ascii_case(key.as_bytes())).filter_map(move |found| {
            let (whole, value) = (found.get(0)?, found.iter().skip(2).flatten().next()?);
            Some((fields.start + whole.start()..fields.start + whole.end(), value.as_bytes()))
        })
    }

    /// The line with that field set or, for no value, removed.
    pub fn with(&self, key: &str, value: Option<&str>) -> Vec<u8> {
        let mut field = value.map(|value| field(key, value)).unwrap_or_default();
        match (self.field(key), &self.comment) {
            // Any later copy goes too, or it would take the place of the first.
            (Some(_), _) => {
                let (mut line, mut copied) = (Vec::new(), 0);
                for (old, _) in self.fields(key) {
                    line.extend(&self.bytes[copied..old.start]);
                    line.extend(std::mem::take(&mut field).into_bytes());
                    // After a quote, the next field needs no space. It must not join another.
                    let next = self.bytes[old.end];
                    line.extend((!next.is_ascii_whitespace()).then_some(b' '));
                    copied = old.end;
                }
                [&line, &self.bytes[copied..]].concat()
            }
            (None, Some((_, fields))) => self.spliced(fields.end..fields.end, &field),
            (None, None) if value.is_none() => self.bytes.to_vec(),
            (None, None) => {
                let end = self.bytes.trim_ascii_end().len();
                self.spliced(end..end, &format!(" <!-- squad:{field} -->"))
            }
        }
    }

    pub fn with_box(&self, status: Status) -> Vec<u8> {
        let tick = match status {
            _ if status == self.status() => return self.bytes.to_vec(),
            Status::Open | Status::Approved => " ",
            Status::Done => "x",
            Status::Cancelled => "-",
        };
        self.spliced(self.tick.clone(), tick)
    }

    fn spliced(&self, old: Range<usize>, new: &str) -> Vec<u8> {
        [&self.bytes[..old.start], new.as_bytes(), &self.bytes[old.end..]].concat()
    }
}

fn decoded(value: &[u8]) -> Option<String> {
    Some(percent_decode(value).decode_utf8_lossy().into_owned()).filter(|value| !value.is_empty())
}

pub(super) fn write(title: &str, fields: &[(&str, Option<String>)]) -> String {
    let fields = fields.iter().filter_map(|(key, value)| Some(field(key, value.as_ref()?)));
    format!("- [ ] {} <!-- squad:{} -->", escape(title), fields.collect::<String>())
}

fn field(key: &str, value: &str) -> String {
    let piece = |c: char| match c {
        _ if c.is_alphanumeric() => c.to_string(),
        _ => utf8_percent_encode(&c.to_string(), NOT_IN_VALUES).to_string(),
    };
    format!(" {key}={}", value.chars().map(piece).collect::<String>())
}

/// As little as keeps a title on its line and out of HTML, in a form that Markdown shows rightly.
fn escape(title: &str) -> String {
    let piece = |(at, c): (usize, char)| -> Cow<str> {
        let rest = &title[at + c.len_utf8()..];
        let is_at_edge = at == 0 || rest.is_empty();
        match c {
            '<' if !rest.starts_with([' ', '=']) => "&lt;".into(),
            '&' if ["lt;", "amp;", "#"].iter().any(|it| rest.starts_with(it)) => "&amp;".into(),
            _ if c.is_control() || c.is_whitespace() && is_at_edge => {
                format!("&#{};", u32::from(c)).into()
            }
            _ => title[at..at + c.len_utf8()].into(),
        }
    };
    title.char_indices().map(piece).collect()
}

fn unescape(written: &str) -> String {
    let character = |found: &regex::bytes::Captures| {
        let name = String::from_utf8_lossy(&found[0]);
        let c = match name.trim_matches(['&', '#', ';']) {
            "lt" => Some('<'),
            "amp" => Some('&'),
            number => number.parse().ok().and_then(char::from_u32),
        };
        c.map_or(name.to_string(), String::from)
    };
    String::from_utf8_lossy(&ENTITY.replace_all(written.as_bytes(), character)).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_copy_of_a_field_is_removed() {
        let line = br#"- [ ] A <!-- squad: id=1 status="approved"sprint=2 Status=approved -->"#;
        let edited = Line::parse(line).unwrap().with("status", None);
        assert_eq!(edited, b"- [ ] A <!-- squad: id=1 sprint=2 -->");
    }

    fn awkward_text() -> impl Strategy<Value = String> {
        let pieces = "a é | * ` \\ < > <!-- --> squad: id=1 status=approved & &lt; &amp; &#10; # ; \
            % %20 \" = - [x]";
        let pieces: Vec<&str> =
            pieces.split(' ').chain([" ", " ", "\n", "\r", "\t", "\u{a0}", "\u{2028}"]).collect();
        prop::collection::vec(prop::sample::select(pieces), 1..12).prop_map(|text| text.concat())
    }

    proptest! {
        #![proptest_config(mangle::seeded(2000))]

        #[test]
        fn any_title_and_value_come_back_and_forge_nothing(title in awkward_text(), file in awkward_text()) {
            let written = write(&title, &[("id", Some("7".into())), ("file", Some(file.clone()))]);
            prop_assert!(!written.contains(['\n', '\r']) && written.matches("<!--").count() == 1);
            let line = Line::parse(written.as_bytes()).unwrap();
            prop_assert_eq!((line.title(), line.status()), (title, Status::Open));
            prop_assert_eq!((line.get("id"), line.path("file")), (Some("7".into()), Some(file)));
        }
    }
}
