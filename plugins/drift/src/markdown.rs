//! Splits Markdown at its `##` headings. A Markdown parser would not do: to one, a heading that
//! follows a line such as `<role>` is HTML.

use std::ops::Range;

use crate::front_matter::FrontMatter;

pub struct Outline<'a> {
    pub lines: Vec<Line<'a>>,
    pub parts: Vec<Part>,
    /// The line, from 1, of something that is never closed, and what it is.
    pub left_open: Option<(usize, &'static str)>,
}

pub struct Line<'a> {
    pub raw: &'a str,
    /// Without comments, trimmed and in lower case.
    pub content: String,
    pub is_code: bool,
    /// A comment goes on into the next line.
    pub runs_on: bool,
}

/// A `##` heading, with all up to the next `##` or `#`.
pub struct Part {
    pub heading: String,
    /// Indexes, from that of the heading.
    pub lines: Range<usize>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let raw: Vec<&str> = text.lines().collect();
        let (body, mut left_open) = match FrontMatter::of(&raw) {
            FrontMatter::Absent => (0, None),
            FrontMatter::EndsBefore(body) => (body, None),
            FrontMatter::Unclosed(index) => (0, Some((index + 1, "front matter"))),
        };
        let last_closing = raw.iter().rposition(|line| line.contains("-->"));
        let (mut lines, mut parts) = (Vec::new(), Vec::<Part>::new());
        let (mut fence, mut in_comment, mut in_part) = (None::<(usize, Fence)>, false, false);

        for (index, raw) in raw.into_iter().enumerate() {
            let is_code = match &mut fence {
                _ if index < body || in_comment => false,
                Some((_, open)) => {
                    if open.is_closed_by(raw) {
                        fence = None;
                    }
                    true
                }
                None => {
                    fence = Fence::opened_by(raw).map(|open| (index, open));
                    fence.is_some()
                }
            };
            let mut visible = raw.to_owned();
            if !is_code && index >= body {
                let level = if in_comment { 0 } else { heading_level(raw) };
                visible = without_comments(raw, &mut in_comment);
                if in_comment && last_closing.is_none_or(|last| last <= index) {
                    left_open.get_or_insert((index + 1, "comment"));
                    (visible, in_comment) = (raw.to_owned(), false);
                }
                if level == 2 {
                    parts.push(Part { heading: heading_text(&visible), lines: index..index });
                }
                in_part = level == 2 || in_part && level != 1;
            }
            if let Some(part) = parts.last_mut().filter(|_| in_part) {
                part.lines.end = index + 1;
            }
            let content = visible.trim().to_lowercase();
            lines.push(Line { raw, content, is_code, runs_on: in_comment });
        }
        let left_open = left_open.or(fence.map(|(index, _)| (index + 1, "code fence")));
        Self { lines, parts, left_open }
    }
}

/// 0 for a line that is no heading.
fn heading_level(line: &str) -> usize {
    let marks = line.trim_start_matches(' ');
    let text = marks.trim_start_matches('#');
    let is_heading =
        line.len() - marks.len() < 4 && text.chars().next().is_none_or(char::is_whitespace);
    if is_heading { marks.len() - text.len() } else { 0 }
}

/// Closing `#`s are a word of their own, which that of `C#` is not.
fn heading_text(line: &str) -> String {
    let mut words: Vec<&str> = line.split_whitespace().skip(1).collect();
    words.pop_if(|word| word.bytes().all(|byte| byte == b'#'));
    words.join(" ")
}

/// In a code span, `<!--` starts nothing.
fn without_comments(line: &str, in_comment: &mut bool) -> String {
    let (mut visible, mut rest) = (String::new(), line);
    loop {
        if *in_comment {
            let Some((_, after)) = rest.split_once("-->") else { return visible };
            (rest, *in_comment) = (after, false);
        }
        let Some(start) = comment_start(rest) else { return visible + rest };
        visible += &rest[..start];
        // Its dashes may be those of its end too, as in `<!-->`.
        (rest, *in_comment) = (&rest[start + "<!".len()..], true);
    }
}

fn comment_start(text: &str) -> Option<usize> {
    let (mut at, mut span, mut in_unclosed_span) = (0, None, None);
    while let Some(found) = text[at..].find(['`', '<']) {
        at += found;
        let ticks = text[at..].bytes().take_while(|byte| *byte == b'`').count();
        match span {
            None if ticks > 0 => span = Some(ticks),
            Some(open) if open == ticks => (span, in_unclosed_span) = (None, None),
            None if text[at..].starts_with("<!--") => return Some(at),
            Some(_) if text[at..].starts_with("<!--") => _ = in_unclosed_span.get_or_insert(at),
            _ => {}
        }
        at += ticks.max(1);
    }
    in_unclosed_span
}

struct Fence {
    mark: char,
    length: usize,
    indent: usize,
    /// It names a language, so it can only open a block.
    has_info: bool,
    holds_open_block: bool,
}

impl Fence {
    /// It may be indented, or follow the marker of a list item.
    fn opened_by(line: &str) -> Option<Self> {
        let mut start = line.trim_start();
        if let Some((marker, item)) = start.split_once(' ')
            && let number = marker.trim_start_matches(|c: char| c.is_ascii_digit())
            && matches!(number, "-" | "*" | "+" | "." | ")")
        {
            start = item.trim_start();
        }
        let mark = start.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = start.trim_start_matches(mark);
        let (length, indent) = (start.len() - info.len(), line.len() - start.len());
        let fence = Self {
            mark,
            length,
            indent,
            has_info: !info.trim().is_empty(),
            holds_open_block: false,
        };
        (length >= 3 && !(mark == '`' && info.contains('`'))).then_some(fence)
    }

    /// Unlike CommonMark, this lets an indented block nest, as it does in prompts' reply templates.
    fn is_closed_by(&mut self, line: &str) -> bool {
        if let Some(inner) = Self::opened_by(line)
            && inner.mark == self.mark
            && inner.indent > self.indent
            && (inner.has_info || self.holds_open_block)
        {
            self.holds_open_block = inner.has_info;
            return false;
        }
        let (marks, indent) = (line.trim(), line.len() - line.trim_start().len());
        marks.len() >= self.length
            && indent < self.indent + 4
            && marks.chars().all(|c| c == self.mark)
    }
}
