//! Finds the patterns in the library's Markdown.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use super::Pattern;
use super::cite::Opening;
use super::label::{self, Field, Label};
use crate::change::Text;
use crate::wording::single_spaced;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Prose,
    Heading(HeadingLevel),
    Code,
    Comment,
    Rule,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    /// From 1.
    number: usize,
    text: &'a str,
    kind: Kind,
}

impl<'a> Line<'a> {
    fn is_blank(&self) -> bool {
        self.text.trim_matches(['>', ' ', '\t', '\u{a0}']).is_empty()
    }

    fn label(&self) -> Option<Label<'a>> {
        label::label(self.text).filter(|_| matches!(self.kind, Kind::Prose | Kind::Heading(_)))
    }

    /// Of a heading that is no label.
    fn level(&self) -> Option<HeadingLevel> {
        let Kind::Heading(level) = self.kind else { return None };
        let is_title = |label: Label| label.field == Field::Description && !label.after.is_empty();
        self.label().is_none_or(is_title).then_some(level)
    }

    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }
}

/// `source` has `\n` line ends. A section with no label and no number is a note, not a pattern.
pub fn patterns(source: &str) -> Vec<Pattern> {
    let text = Text::exact(source.to_owned());
    let lines = lines(&text);
    let sections = |deepest: HeadingLevel| {
        let starts = move |line: &Line| line.level().is_some_and(|level| level <= deepest);
        lines.chunk_by(move |_, next| !starts(next)).filter(move |section| {
            let has_label = || section[1..].iter().any(|line| line.label().is_some());
            section[0].level() == Some(deepest) && (title(section[0].text).1 || has_label())
        })
    };
    // `##` is usual. It may also head a group of patterns, or a pattern's own parts.
    let levels = [HeadingLevel::H2, HeadingLevel::H3, HeadingLevel::H1];
    let level = levels.into_iter().rev().max_by_key(|level| {
        let is_whole = |section: &&[Line]| {
            let own = section[1..].iter().take_while(|line| line.level().is_none());
            own.filter_map(Line::label).any(|label| label.field == Field::Description)
        };
        (sections(*level).filter(is_whole).count(), sections(*level).next().is_some())
    });
    level.into_iter().flat_map(sections).map(pattern).collect()
}

fn lines(text: &Text) -> Vec<Line<'_>> {
    let line =
        |number| Line { number: number as usize, text: text.line(number), kind: Kind::Prose };
    let mut lines: Vec<Line> = (1..=text.line_count()).map(line).collect();
    for (event, bytes) in Parser::new(text).into_offset_iter() {
        let source = &text[bytes.clone()];
        let span = text.lines_of(&bytes);
        let Some(lines) = lines.get_mut(*span.start() as usize - 1..*span.end() as usize) else {
            continue;
        };
        let kind = match event {
            Event::Start(Tag::CodeBlock(_)) if source.starts_with(['`', '~']) => Kind::Code,
            Event::Start(Tag::HtmlBlock) if source.starts_with("<!--") => Kind::Comment,
            Event::Rule => Kind::Rule,
            Event::Start(Tag::Heading { level, .. }) => {
                // Under a label or a paragraph, `---` was meant as a rule.
                let is_title = lines.len() == 2 && !source.contains([':', '.']);
                lines[1..].last_mut().into_iter().for_each(|underline| underline.kind = Kind::Rule);
                if is_title || lines[0].text.trim_start().starts_with('#') {
                    lines[0].kind = Kind::Heading(level);
                }
                continue;
            }
            _ => continue,
        };
        lines.iter_mut().for_each(|line| line.kind = kind);
    }
    lines
}

/// With whether it was numbered.
fn title(heading: &str) -> (String, bool) {
    let title = heading.trim().trim_start_matches('#').trim_end_matches(" ##").trim();
    let title = title.trim_matches('*');
    let rest = title.trim_start_matches(|c: char| c.is_ascii_digit());
    let unnumbered = rest.strip_prefix(['.', ')']).filter(|rest| rest.starts_with(' '));
    let unnumbered = unnumbered.filter(|_| rest.len() < title.len());
    (single_spaced(unnumbered.unwrap_or(title)), unnumbered.is_some())
}

fn pattern(section: &[Line]) -> Pattern {
    let is_content = |line: &Line| !line.is_blank() && line.kind != Kind::Rule;
    let body = &section[1..=section.iter().rposition(is_content).unwrap_or(0)];
    let mut pattern = Pattern { title: title(section[0].text).0, ..Pattern::default() };
    let (mut text, mut opening) = (String::new(), None);
    // It lasts until something that is surely not a citation, so that none can reach a prompt.
    let mut is_withheld = false;
    let mut read_until = 0;
    for (index, line) in body.iter().enumerate() {
        if line.number <= read_until {
            continue;
        }
        let mut shown = line.text;
        let following = &body[index + 1..];
        if let Some(Label { field, before, after }) = line.label() {
            // A list may begin on the line of another field.
            let inner = label::label(after).filter(|inner| inner.field == Field::SeenIn);
            let (own, following_own) = match &inner {
                Some(inner) => (inner.before, &[][..]),
                None => (after, following),
            };
            match field {
                Field::Description => pattern.description = value(own, following_own, " "),
                Field::Classification => pattern.classification = value(own, following_own, " "),
                Field::Keywords => {
                    pattern.keywords.extend(keywords(&value(own, following_own, ",")))
                }
                Field::SeenIn => {}
            }
            is_withheld = field == Field::SeenIn || inner.is_some();
            if is_withheld {
                shown = if field == Field::SeenIn { before } else { own };
                text += &format!("{shown}\n");
                let (entries, end) = list(line, following);
                let inline = inner.map_or(after, |inner| inner.after);
                let entries = entries.iter().map(String::as_str).chain([inline]);
                pattern.citations.extend(entries.flat_map(label::citations));
                read_until = end.after_line;
                opening.get_or_insert(end);
            }
        } else if label::is_citation(line.text) {
            let entry = label::item(line.text).filter(|_| line.kind == Kind::Prose);
            pattern.citations.extend(entry.into_iter().flat_map(|(_, it)| label::citations(it)));
            is_withheld = true;
        } else if line.kind != Kind::Code && label::starts_advice(line.text) {
            is_withheld = false;
        }
        if !is_withheld && !matches!(line.kind, Kind::Comment | Kind::Rule) {
            text += &format!("{}\n", shown.trim_end());
        }
    }
    let paragraphs = text.split("\n\n").map(|it| it.trim_matches('\n')).filter(|it| !it.is_empty());
    let paragraphs: Vec<&str> = paragraphs.collect();
    if pattern.description.is_empty() {
        let prose = paragraphs.iter().find(|paragraph| !label::starts_field(paragraph));
        pattern.description = single_spaced(prose.unwrap_or(&""));
    }
    let end = body.last().unwrap_or(&section[0]).number;
    let opening = opening.unwrap_or(Opening::new_list(end));
    Pattern { text: paragraphs.join("\n\n"), opening, ..pattern }
}

/// What follows a label on its line and in its paragraph, else the next paragraph.
fn value(first: &str, following: &[Line], joint: &str) -> String {
    let lines = following.iter().skip_while(|line| first.is_empty() && line.is_blank());
    let lines = lines.take_while(|line| {
        line.kind == Kind::Prose
            && !line.is_blank()
            && line.label().is_none()
            && !label::starts_field(line.text)
            && !label::is_citation(line.text)
    });
    let lines = lines.map(|line| label::item(line.text).map_or(line.text, |(_, text)| text));
    single_spaced(&[first].into_iter().chain(lines).collect::<Vec<_>>().join(joint))
}

/// With no commas, each word is one.
fn keywords(list: &str) -> Vec<String> {
    const BETWEEN: [char; 5] = [',', ';', '|', '·', '，'];
    let list = list.trim_matches(BETWEEN);
    let between = if list.contains(BETWEEN) { &BETWEEN[..] } else { &[' '] };
    let keywords = list.split(between).map(|it| it.trim_matches([' ', '`', '*', '"', '.']));
    keywords.filter(|keyword| !keyword.is_empty()).map(str::to_owned).collect()
}

/// The entries under the label `Seen in`, and where the next would go.
fn list(head: &Line, following: &[Line]) -> (Vec<String>, Opening) {
    let head_marker = label::item(head.text).map(|(marker, _)| marker);
    let marker = " ".repeat(head_marker.map_or(0, str::len)) + "- ";
    let mut opening = Opening { after_line: head.number, lead: "", marker };
    let (mut entries, mut indent) = (Vec::<String>::new(), None);
    for line in following.iter().filter(|line| !line.is_blank() && line.kind != Kind::Comment) {
        let is_adjacent = line.number == opening.after_line + 1;
        let is_nested = indent.is_some_and(|indent| line.indent() > indent + 1);
        let is_beside_head = head_marker.is_some() && line.indent() <= head.indent();
        let is_field = line.label().is_some() || label::starts_field(line.text);
        let item = label::item(line.text);
        if is_nested {
            let more = item.map_or(line.text, |(_, text)| text);
            entries.last_mut().into_iter().for_each(|entry| *entry += &format!(" {more}"));
        } else if line.kind != Kind::Prose
            || (is_field || is_beside_head) && !label::is_citation(line.text)
        {
            break;
        } else if let Some((marker, text)) = item {
            entries.push(text.to_owned());
            indent = Some(line.indent());
            (opening.lead, opening.marker) = ("", marker.replace('•', "-"));
        } else if let Some(entry) = entries.last_mut().filter(|_| indent.is_some()) {
            if !is_adjacent {
                break;
            }
            *entry += &format!(" {}", line.text);
        } else if is_adjacent || entries.is_empty() {
            // A row of a table, whose heading is no entry, or a line with no marker.
            if line.text.contains("---") && line.text.contains('|') {
                entries.pop();
            }
            entries.push(line.text.to_owned());
            opening.lead = "\n";
        } else {
            break;
        }
        opening.after_line = line.number;
    }
    (entries, opening)
}
