//! Adds citations to the library's bytes, and changes no byte that is there.

use anyhow::{Result, ensure};

use super::{Citation, Pattern, patterns_in};
use crate::state::write::encoded_like;

/// Where a pattern's next citation goes.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    pub after_line: usize,
    /// The lines that come before it.
    pub lead: &'static str,
    /// That of the list's last item.
    pub marker: String,
}

impl Opening {
    pub fn new_list(after_line: usize) -> Self {
        Self { after_line, lead: "\n**Seen in:**\n", marker: "- ".into() }
    }

    fn lines(&self, citations: &[Citation]) -> String {
        let item = |Citation { project, dates, summary }: &Citation| {
            format!("{}`{project}` ({dates}) — {summary}\n", self.marker)
        };
        self.lead.to_owned() + &citations.iter().map(item).collect::<String>()
    }
}

/// Each part of a citation must be one line of Markdown already.
pub fn add(bytes: &[u8], patterns: &[Pattern], additions: &[Vec<Citation>]) -> Result<Vec<u8>> {
    let encode = |text: &str| encoded_like(bytes, text);
    let ends = line_ends(bytes, &encode("\r"), &encode("\n"));
    let (mut cited, mut copied) = (Vec::new(), 0);
    for (pattern, citations) in patterns.iter().zip(additions).filter(|(_, new)| !new.is_empty()) {
        let line = ends.get(pattern.opening.after_line - 1);
        let ending = line.or(ends.last()).map_or("\n", |(_, ending)| ending);
        let mut text = pattern.opening.lines(citations);
        // A file with no final line end stays so.
        if line.is_none() {
            text = format!("\n{}", text.trim_end_matches('\n'));
        }
        let at = line.map_or(bytes.len(), |(at, _)| *at);
        cited.extend(&bytes[copied..at]);
        cited.extend(encode(&text.replace('\n', ending)));
        copied = at;
    }
    cited.extend(&bytes[copied..]);

    // A citation that cannot be read back would be added again by every run.
    let after = patterns_in(&cited);
    for (index, (pattern, citations)) in patterns.iter().zip(additions).enumerate() {
        let is_read = |new: &Pattern| {
            new.title == pattern.title
                && new.citations.len() == pattern.citations.len() + citations.len()
        };
        ensure!(
            after.get(index).is_some_and(is_read),
            "a citation after line {} would not be read as one. Close the code fence or the \
             comment there, or give `{}` a `**Seen in:**` list",
            pattern.opening.after_line,
            pattern.title,
        );
    }
    Ok(cited)
}

/// The offset after each line end, with its spelling.
fn line_ends(bytes: &[u8], cr: &[u8], lf: &[u8]) -> Vec<(usize, &'static str)> {
    let ending = |end: usize| {
        let (before, after) = bytes.split_at(end);
        match before.strip_suffix(lf) {
            Some(before) => Some((end, if before.ends_with(cr) { "\r\n" } else { "\n" })),
            None => (before.ends_with(cr) && !after.starts_with(lf)).then_some((end, "\r")),
        }
    };
    (0..=bytes.len()).step_by(lf.len()).filter_map(ending).collect()
}
