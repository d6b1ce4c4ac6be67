//! The keys of a YAML file, read by indentation. A flow collection stays one value.

use crate::by_line::{offset, spanning};

/// In source order, each before the nodes inside it. The first is the document.
pub struct Outline<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    key: &'a str,
    value: &'a str,
    parent: usize,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'o, 'a> {
    outline: &'o Outline<'a>,
    index: usize,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut entries = vec![Entry { key: "", value: "", parent: 0, end: 1 }];
        // Each with twice its column, and one more for a dash: a list may be level with its key.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for line in text.lines() {
            let mut rest = line.trim();
            if rest.is_empty() {
                continue;
            }
            if let Some(&(last, depth)) = open.last()
                && offset(line, rest) > depth / 2
                && !entries[last].value.is_empty()
            {
                let value = &mut entries[last].value;
                let is_literal = value.starts_with(['|', '>', '"', '\'']);
                let more = if is_literal { rest } else { without_comment(rest) };
                if !more.is_empty() {
                    *value = spanning(text, value, more);
                }
                continue;
            }
            while !rest.is_empty() && !rest.starts_with('#') {
                let item = (rest == "-" || rest.starts_with("- ")).then(|| rest.split_at(1));
                let Some((key, after)) = item.or_else(|| split_key(rest)) else {
                    if let Some(&(last, _)) = open.last() {
                        entries[last].value = without_comment(rest);
                    }
                    break;
                };
                let depth = 2 * offset(line, rest) + usize::from(item.is_some());
                open.truncate(open.partition_point(|&(_, outer)| outer < depth));
                let parent = open.last().map_or(0, |&(index, _)| index);
                open.push((entries.len(), depth));
                rest = without_anchor(after.trim_start());
                let value = if item.is_some() { &rest[..0] } else { without_comment(rest) };
                entries.push(Entry { key, value, parent, end: entries.len() + 1 });
                if item.is_none() {
                    break;
                }
            }
        }
        for index in (1..entries.len()).rev() {
            let Entry { parent, end, .. } = entries[index];
            entries[parent].end = entries[parent].end.max(end);
        }
        Self(entries)
    }

    pub fn root(&self) -> Node<'_, 'a> {
        Node { outline: self, index: 0 }
    }
}

fn split_key(text: &str) -> Option<(&str, &str)> {
    let (key, after) = text.split_once(':')?;
    let key = unquoted(key.trim_end());
    let is_name = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.<".contains(&byte));
    (is_name && (after.is_empty() || after.starts_with([' ', '\t']))).then_some((key, after))
}

fn without_anchor(value: &str) -> &str {
    match value.strip_prefix('&') {
        Some(anchor) => anchor.trim_start_matches(|c: char| c != ' ').trim_start(),
        None => value,
    }
}

fn without_comment(value: &str) -> &str {
    let quoted = match value.chars().next() {
        Some('#') => return &value[..0],
        Some(quote @ ('"' | '\'')) => closing_quote(value, quote).unwrap_or(value.len()),
        _ => 0,
    };
    value[quoted..].find(" #").map_or(value, |comment| value[..quoted + comment].trim_end())
}

fn closing_quote(value: &str, quote: char) -> Option<usize> {
    let ends_value = |&at: &usize| {
        let after = value[at + 1..].trim_start();
        (after.is_empty() || after.starts_with('#')) && !value[..at].ends_with('\\')
    };
    value.match_indices(quote).map(|(at, _)| at).skip(1).find(ends_value)
}

pub fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_circumfix(quote, quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

impl<'o, 'a> Node<'o, 'a> {
    /// `-` for an item of a list.
    pub fn key(self) -> &'a str {
        self.entry().key
    }

    /// As written, with its quotes or its `|` line. Empty if it has nodes inside.
    pub fn value(self) -> &'a str {
        self.entry().value
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let at = move |index| (index < self.entry().end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.entry().end))
    }

    /// Itself, and all that is inside it.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| Self { index, ..self })
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.key() == key)
    }

    /// The children of that key.
    pub fn each(self, key: &str) -> impl Iterator<Item = Self> + use<'o, 'a> {
        self.get(key).into_iter().flat_map(Self::children)
    }

    /// The value of that key without its quotes. Empty if there is none.
    pub fn text(self, key: &str) -> &'a str {
        self.get(key).map_or("", |child| unquoted(child.value()))
    }

    /// The names in a value, whether it is one name, a list or a map.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let is_apart = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-';
        let parts = self.subtree().flat_map(|node| [node.key(), node.value()]).skip(1);
        parts.flat_map(move |part| part.split(is_apart))
    }

    fn entry(self) -> &'o Entry<'a> {
        &self.outline.0[self.index]
    }
}
