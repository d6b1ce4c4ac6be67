//! The hidden first line of each of our comments, which is all the state that a pull request has.

use std::collections::BTreeMap;
use std::fmt;

use crate::forge::Comment;

pub(super) const SUMMARY: &str = "summary";
pub(super) const FINDING: &str = "finding";

/// `<!-- squad-host:KIND KEY=VALUE … -->`. Values are hashes and our own words.
#[derive(Clone)]
pub(super) struct Marker {
    kind: &'static str,
    fields: BTreeMap<String, String>,
}

impl Marker {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, fields: BTreeMap::new() }
    }

    /// Anyone can copy a marker, and quoted code can hold one. So it counts only as the first line
    /// of a comment of ours.
    pub fn of(kind: &'static str, comment: &Comment) -> Option<Self> {
        let line = comment.body.lines().next().filter(|_| comment.is_own)?;
        let fields = line.strip_circumfix(&format!("<!-- squad-host:{kind} "), "-->")?;
        let fields = fields.split(' ').filter_map(|field| field.split_once('='));
        Some(Self { kind, fields: fields.map(|(key, value)| (key.into(), value.into())).collect() })
    }

    /// Each comment that has one.
    pub fn all<'a>(
        kind: &'static str,
        comments: &'a [Comment],
    ) -> impl Iterator<Item = (Self, &'a Comment)> {
        comments.iter().filter_map(move |comment| Some((Self::of(kind, comment)?, comment)))
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.fields.insert(key.into(), value.into());
        self
    }

    pub fn get(&self, key: &str) -> &str {
        self.fields.get(key).map_or("", String::as_str)
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<!-- squad-host:{} ", self.kind)?;
        self.fields.iter().try_for_each(|(key, value)| write!(f, "{key}={value} "))?;
        write!(f, "-->")
    }
}
