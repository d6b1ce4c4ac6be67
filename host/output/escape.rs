//! Keeps text from code, file names and reviewers as text.

pub use super::prose::markdown_prose;

/// Shows each character that could steer a terminal, or reorder what it shows, as U+FFFD.
/// Line ends and tabs stay.
pub fn printable(text: &str) -> String {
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

/// Breaks what a CI runner would obey in a log: `::` at the start of a line, and `##[` anywhere.
pub fn without_commands(text: &str) -> String {
    let defuse = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen(':', "\\:", 1) } else { line.into() }
    };
    text.split_inclusive(['\n', '\r']).map(defuse).collect::<String>().replace("##[", "## [")
}

/// The same JSON value, spelled so that it can steer neither a terminal nor a CI runner.
pub(super) fn inert_json(json: &str) -> String {
    let mut inert = String::with_capacity(json.len());
    for c in json.chars() {
        if steers(c) || c == '[' && inert.ends_with("##") {
            inert.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            inert.push(c);
        }
    }
    inert
}

fn steers(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_line_cannot_be_a_command() {
        assert_eq!(without_commands("a::b\n\u{a0} :::c ###[d]"), "a::b\n\u{a0} \\:::c ### [d]");
    }

    #[test]
    fn code_cannot_close_its_fence() {
        assert_eq!(code_span("a`b\n"), "`` a`b\\n ``");
        assert_eq!(code_block("```"), "````\n```\n````");
    }
}
