//! All that is known of the findings under the pointer.

use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::Mark;
use super::diagnostics::{reviewers, shown_bytes};
use crate::finding::{Finding, Severity};
use crate::lsp::document::Document;
use crate::lsp::protocol::Abilities;
use crate::lsp::workspace::{Records, Standing};
use crate::output::{code_block, markdown_prose, one_line, printable};
use crate::state::Judges;
use crate::wording::count;

const MOST_FINDINGS: usize = 5;

enum Block {
    Heading(String),
    Prose(String),
    Code(String),
}

pub fn at(document: &Document, position: Position, abilities: Abilities) -> Option<Hover> {
    let (records, offset) = (&document.setup.as_ref()?.records, document.buffer.offset(position));
    let is_here = |mark: &&Mark| {
        let bytes = shown_bytes(document, mark);
        (bytes.start..=bytes.end).contains(&offset)
            && !matches!(records.standing(mark), Standing::Dismissed(_))
    };
    let marks: Vec<&Mark> = document.marks().filter(is_here).take(MOST_FINDINGS).collect();
    let range = document.buffer.range(&shown_bytes(document, marks.first()?));
    let render = |block: Block| match (block, abilities.markdown) {
        (Block::Heading(text), true) => format!("**{}**", markdown_prose(&text)),
        (Block::Prose(text), true) => markdown_prose(&text),
        (Block::Code(text), true) => code_block(&text),
        (Block::Heading(text) | Block::Prose(text), false) => one_line(&text.replace('\n', " ")),
        (Block::Code(text), false) => printable(&text),
    };
    let pages = marks.iter().map(|mark| {
        explain(mark, records).into_iter().map(render).collect::<Vec<_>>().join("\n\n")
    });
    let kind = if abilities.markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let value = pages.collect::<Vec<_>>().join("\n\n---\n\n");
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value }),
        range: Some(range),
    })
}

fn explain(mark: &Mark, records: &Records) -> Vec<Block> {
    let finding = mark.finding();
    let Finding { severity, class, title, detail, rule, fix, upheld_because, .. } = finding;
    let severity = match severity {
        Severity::Boyscout => "on a line that you have not changed",
        other => other.name(),
    };
    let rule = rule.as_ref().map(|rule| format!(" ({rule})")).unwrap_or_default();
    let mut blocks = vec![
        Block::Heading(title.clone()),
        Block::Prose(format!("{class}, {severity}, from {}{rule}", reviewers(finding))),
    ];
    let paragraphs = detail.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    blocks.extend(paragraphs.map(|paragraph| Block::Prose(paragraph.to_owned())));
    if let Some(fix) = fix {
        blocks.extend([Block::Prose("Fix:".into()), Block::Code(fix.clone())]);
    }
    let ruling = match (&mark.raised.overturned_because, records.standing(mark)) {
        (Some(reason), Standing::Stands) => {
            Some(format!("You reinstated it. Nando had said: {reason}"))
        }
        (Some(reason), _) => Some(format!("Nando overturned it: {reason}")),
        (None, _) => upheld_because.as_ref().map(|reason| format!("Nando upheld it: {reason}")),
    };
    blocks.extend(ruling.into_iter().chain([record(finding, records)]).map(Block::Prose));
    blocks
}

fn record(Finding { raised_by, class, .. }: &Finding, Records { history, .. }: &Records) -> String {
    let mut all = history.records(Judges::All).into_iter();
    let overturned =
        all.find(|it| it.reviewer == raised_by && it.class == class).map(|it| it.cases);
    let overturned = overturned.unwrap_or_default();
    let tally = match history.raised(raised_by, class, &overturned) {
        0 => "never overturned".to_owned(),
        raised => {
            format!("{} of {} overturned", overturned.len(), count(raised, "finding"))
        }
    };
    format!("{raised_by} on {class}, last 90 days: {tally}.")
}
