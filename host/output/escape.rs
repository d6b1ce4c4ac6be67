//! Keeps text from code, file names and reviewers as text.

use crate::wording::single_spaced;

/// Shows each character that could steer a terminal, or reorder what it shows, as U+FFFD.
/// Line ends and tabs stay.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(steers, "\u{fffd}")
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// A Markdown code span.
pub fn code_span(text: &str) -> String {
    let (text, fence) = (one_line(text), "`".repeat(longest_backtick_run(text) + 1));
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A Markdown code block that its content cannot close.
pub fn code_block(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}\n{}\n{fence}", printable(text))
}

/// One line of Markdown in which only `code` spans have meaning.
pub fn markdown_prose(text: &str) -> String {
    let line = one_line(&single_spaced(text));
    let has_plain_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let parts: Vec<&str> = if has_plain_spans { line.split('`').collect() } else { vec![&line] };
    let mut prose = String::new();
    for (index, part) in parts.into_iter().enumerate() {
        if index % 2 == 1 {
            prose.push_str(&code_span(part));
            continue;
        }
        for c in part.chars() {
            let starts_block = prose.is_empty() && c.is_ascii_punctuation();
            if starts_block || "\\`*_[]<>&~|$".contains(c) {
                prose.push('\\');
            }
            prose.push(c);
        }
    }
    prose
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_escapes_lose_their_meaning() {
        assert_eq!(
            markdown_prose("# <b>[x](y)\n\u{1b}[2J `a_b`"),
            "\\# \\<b\\>\\[x\\](y) \u{fffd}\\[2J `a_b`"
        );
        assert_eq!(markdown_prose("a ` <b>"), "a \\` \\<b\\>");
        assert_eq!(code_span("a`b\n"), "`` a`b\\n ``");
        assert_eq!(code_block("```"), "````\n```\n````");
    }
}
