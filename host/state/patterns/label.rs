//! What one line of the library is: a label such as `**Seen in:**`, a list item, or a citation.

use std::sync::LazyLock;

use regex::Regex;

use super::Citation;
use crate::wording::single_spaced;

/// Emphasis, in Markdown or HTML.
const MARKS: &str = r"(?:[*_]|</?(?:b|strong|em|summary|details)>)";
const LISTS: &str = r"(?:(?:also|first|last|previously)\s+)?(?:(?:seen|observed|cited|found)[\s_-]*(?:in|at)|seen|citations?|projects|occurrences)";

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Description,
    Keywords,
    Classification,
    SeenIn,
}

pub struct Label<'a> {
    pub field: Field,
    /// The text of the line before the label and after it.
    pub before: &'a str,
    pub after: &'a str,
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the expression is valid")
}

pub fn label(line: &str) -> Option<Label<'_>> {
    static AT_START: LazyLock<Regex> = LazyLock::new(|| {
        compiled(&format!(
            r"(?i)^(?:[\s>#+-]|{MARKS}|[^\x00-\x7f\p{{L}}])*(?:(pattern|description)|(key\s?words?)|(classification|severity)|{LISTS}(?:\s+(?:\d+\s+|these\s+)?projects)?(?:\s*\([^)]*\))?)(?:(?:\s|{MARKS})*(?:[:：]{MARKS}*|#*\s*$)|\*\*|__)"
        ))
    });
    static WITHIN: LazyLock<Regex> = LazyLock::new(|| {
        let seen_in = r"seen[\s_-]*in";
        compiled(&format!(
            r"(?i){MARKS}+{seen_in}\b[^*:]{{0,40}}(?::{MARKS}*|{MARKS}+:?)|\b{seen_in}\s*:"
        ))
    });
    if let Some(found) = AT_START.captures(line) {
        let fields = [Field::Description, Field::Keywords, Field::Classification];
        let field = fields.into_iter().zip(1..).find(|(_, group)| found.get(*group).is_some());
        let field = field.map_or(Field::SeenIn, |(field, _)| field);
        return Some(Label { field, before: "", after: line[found[0].len()..].trim() });
    }
    WITHIN.find(line).map(|found| Label {
        field: Field::SeenIn,
        before: line[..found.start()].trim_end(),
        after: line[found.end()..].trim(),
    })
}

/// Whether it starts a paragraph with a bold label or a heading, such as `**Owner:**`.
pub fn starts_field(line: &str) -> bool {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        compiled(r"^(?:#+\s|(?:\*\*|__)[^*]+(?::(?:\*\*|__)|(?:\*\*|__)(?::|\s*$)))")
    });
    FIELD.is_match(line)
}

/// Whether it starts advice, and so cannot be the name of a project that is cited in bold.
pub fn starts_advice(line: &str) -> bool {
    static ADVICE: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"(?i)^(?:#+\s+|\*\*|__)(?:[^*:`(]*\s)?(?:checks?|checklist|preemption|prevention|fix|remedy|mitigation|detection|why|how|what|advice|guidance|rule|cause|impact)(?:[\s*:]|__|$)",
        )
    });
    starts_field(line) && ADVICE.is_match(line)
}

/// The marker of a list item with its indentation, and the rest.
pub fn item(line: &str) -> Option<(&str, &str)> {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| compiled(r"^[\s>]*(?:[-*+•]|\d{1,9}[.)])\s+"));
    MARKER.find(line).map(|marker| line.split_at(marker.end()))
}

/// Whether it has the form that we write, under whatever label.
pub fn is_citation(line: &str) -> bool {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| compiled(r"^`+[^`]+`+\s*\((?:[^)]*\d{4}|undated)[^)]*\)\s*[—–:-]"));
    item(line).is_some_and(|(_, text)| FORM.is_match(text))
}

/// An entry of the list. It may name several projects, as in `shop, blog (2027-01-02) — …`.
pub fn citations(entry: &str) -> Vec<Citation> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"^[\s*_]*(?:`([^`]+)`|\[`?([^\]`]+)`?\]\([^)]*\)|([^`(,;:—–*|]+?)(?:\s+--?\s|\s*(?:[(,;:—–*|]|$)))",
        )
    });
    let (mut found, mut rest) = (Vec::new(), entry.trim().trim_start_matches('|'));
    while let Some(name) = NAME.captures(rest).and_then(|it| it.iter().skip(1).flatten().next()) {
        let is_bare = !rest[..name.start()].contains(['`', '[']);
        let project = single_spaced(name.as_str());
        let project = if is_bare { project.trim_end_matches(['.', '_']).into() } else { project };
        rest = rest[name.end()..].trim_start_matches('`');
        if let Some(link) = rest.strip_prefix("](") {
            rest = link.split_once(')').map_or("", |(_, rest)| rest);
        }
        rest = rest.trim_start_matches(['*', '_', ' ']);
        let (dates, after) =
            rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", rest));
        let is_name = project.contains(char::is_alphanumeric) && !(is_bare && is_nobody(&project));
        found.extend((is_name || !is_bare).then(|| Citation {
            project,
            dates: single_spaced(dates),
            summary: String::new(),
        }));
        rest = after.trim_start();
        match [",", ";", "and `"].iter().find(|joint| rest.starts_with(**joint)) {
            Some(joint) => rest = &rest[joint.trim_end_matches('`').len()..],
            None => break,
        }
    }
    let summary = single_spaced(rest.trim_start_matches(['—', '–', '-', ':', '|', ' ']));
    found.last_mut().into_iter().for_each(|last| last.summary = summary.clone());
    found
}

fn is_nobody(name: &str) -> bool {
    matches!(
        name.to_lowercase().as_str(),
        "none" | "none yet" | "nothing yet" | "nowhere yet" | "no projects yet" | "n/a" | "tbd"
    )
}
