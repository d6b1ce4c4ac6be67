//! `squad-ignore: CLASS REASON`, the comment with which a person overturns a finding in place.

use super::Finding;
use crate::change::Text;
use crate::wording::single_spaced;

pub const NO_REASON: &str = "No reason was given";
const MARKER: &str = "squad-ignore:";
const COMMENT_STARTS: [&str; 4] = ["#", "//", "/*", "-- "];
/// These start a comment only at the start of a line.
const LINE_STARTS: [char; 3] = ['*', ';', '%'];
const COMMENT_ENDS: [&str; 2] = ["*/", "-->"];
/// Minified code would be searched again for each of its findings.
const LINE_BYTES: usize = 4096;

impl Finding {
    /// The reason in such a comment: on its first or last line, or alone on the lines just above.
    /// `shown` is the text itself, or the text with its secrets masked.
    pub fn excuse_in(&self, text: &Text, shown: &str) -> Option<String> {
        self.find_excuse(text, shown).map(|(_, reason)| reason)
    }

    /// The line of the comment that `excuse` is from.
    pub fn excuse_line(&self) -> Option<u32> {
        let text = self.source.as_ref().filter(|_| self.excuse.is_some())?;
        self.find_excuse(text, text).map(|(line, _)| line)
    }

    fn find_excuse(&self, text: &Text, shown: &str) -> Option<(u32, String)> {
        let comment = |line| Some((line, comment(&shown[text.line_range(line)])?));
        let (first, last) = self.line.zip(self.end_line)?;
        let above =
            (1..first).rev().map_while(|line| comment(line).filter(|(_, (alone, _))| *alone));
        let beside = [first, last].into_iter().filter_map(comment);
        beside.chain(above).find_map(|(line, (_, words))| {
            let words = single_spaced(words).replace(", ", ",\u{a0}");
            let (names, reason) = words.split_once(' ').unwrap_or((&words, ""));
            let is_own = |name: &str| {
                let name = name.trim().trim_end_matches(':');
                [&self.class]
                    .into_iter()
                    .chain(&self.rule)
                    .any(|own| own.eq_ignore_ascii_case(name))
            };
            let reason = reason.replace(",\u{a0}", ", ");
            let reason =
                Some(reason.trim_start_matches(['-', ' '])).filter(|reason| !reason.is_empty());
            names.split(',').any(is_own).then(|| (line, reason.unwrap_or(NO_REASON).to_owned()))
        })
    }
}

/// Whether the comment is alone on its line, and what follows the marker.
fn comment(line: &str) -> Option<(bool, &str)> {
    // With lone CRs for line ends the whole file is one line, which one comment must not excuse.
    let at = (line.len() <= LINE_BYTES && !line.contains('\r'))
        .then(|| line.to_ascii_lowercase().find(MARKER))??;
    let (before, after) = (&line[..at], &line[at + MARKER.len()..]);
    let is_alone = !before.contains(char::is_alphanumeric);
    let words = COMMENT_ENDS.iter().find_map(|end| Some(after.split_once(end)?.0)).unwrap_or(after);
    is_in_comment(before).then_some((is_alone, words))
}

/// Whether a comment starts in this part of a line, outside its strings.
fn is_in_comment(before: &str) -> bool {
    let (mut quote, mut previous) = (None, ' ');
    let starts_one = |(at, c): (usize, char)| {
        // Rust's lifetimes open no string.
        let is_quote =
            matches!(c, '"' | '`') || c == '\'' && (quote.is_some() || !"&<".contains(previous));
        match quote {
            Some(open) if c == open && previous != '\\' => quote = None,
            None if is_quote => quote = Some(c),
            _ => {}
        }
        previous = c;
        quote.is_none() && COMMENT_STARTS.iter().any(|start| before[at..].starts_with(start))
    };
    before.trim_start().starts_with(LINE_STARTS) || before.char_indices().any(starts_one)
}
