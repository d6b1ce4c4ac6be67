//! Pairs the sections of an agent with those of its reference, scores them, and drafts the copies.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use squad_sdk::drift::{Edit, Section, Status};

use crate::markdown::{Line, Outline, Part};

/// The agent's version of a section.
struct Counterpart<'a> {
    part: &'a Part,
    /// What is compared, and what a copy replaces.
    lines: Range<usize>,
    similarity: u8,
}

pub fn compare(agent: &Outline, reference: &Outline, threshold: u8) -> Vec<Section> {
    let counterparts = counterparts(agent, reference);
    let after = |end: usize| {
        agent.lines[..end]
            .iter()
            .rposition(|line| !line.raw.trim().is_empty())
            .map_or(0, |at| at + 1)
    };
    // A missing section goes where the reference has it among those that the agent has.
    let first = counterparts.iter().flatten().next();
    let mut gap = after(first.map_or(agent.lines.len(), |own| own.part.lines.start));
    let mut gap_by_heading = BTreeMap::new();

    let mut sections = Vec::new();
    for (part, own) in reference.parts.iter().zip(&counterparts) {
        gap = own.as_ref().map_or(gap, |own| after(own.part.lines.end));
        // Repeats of a heading are paired in order, so a copy must follow the earlier ones.
        let place = gap_by_heading.entry(part.heading.to_lowercase()).or_insert(gap);
        *place = gap.max(*place);

        let copy = || {
            let lines = &reference.lines[trimmed(reference, part.lines.clone())];
            lines.iter().map(|line| line.raw).collect::<Vec<_>>().join("\n")
        };
        let (status, fix) = match own {
            None if *place == 0 => (Status::Missing, Some(edit(0..0, copy() + "\n"))),
            None => (Status::Missing, Some(edit(*place..*place, format!("\n{}", copy())))),
            Some(own) if own.similarity == 100 => (Status::Synced, None),
            Some(own) if own.similarity >= threshold => (Status::Modified, None),
            Some(own) => (Status::Drifted, Some(edit(own.lines.clone(), copy()))),
        };
        sections.push(Section {
            heading: part.heading.clone(),
            status,
            similarity: own.as_ref().map_or(0, |own| own.similarity),
            reference_line: part.lines.start as u32 + 1,
            agent_line: own.as_ref().map(|own| own.lines.start as u32 + 1),
            fix,
        });
    }
    sections
}

fn edit(lines: Range<usize>, text: String) -> Edit {
    Edit { start: lines.start as u32 + 1, count: lines.len() as u32, text }
}

/// For each section of the reference. A heading that it has once takes the agent's closest section
/// of that name, and one that it repeats takes them in order.
fn counterparts<'a>(agent: &'a Outline, reference: &Outline) -> Vec<Option<Counterpart<'a>>> {
    let mut found: Vec<_> = reference.parts.iter().map(|_| None).collect();
    let own_headings = by_heading(agent);
    for (heading, wanted) in by_heading(reference) {
        let Some(own) = own_headings.get(&heading) else { continue };
        for (turn, &index) in wanted.iter().enumerate() {
            let canonical = contents(reference, &reference.parts[index].lines);
            let candidates = if wanted.len() == 1 { Some(&own[..]) } else { own.get(turn..=turn) };
            let compared = candidates.into_iter().flatten().rev().map(|own| {
                let part = &agent.parts[*own];
                let lines = trimmed(agent, part.lines.start..tagged_end(agent, part, &canonical));
                let similarity = similarity(&contents(agent, &lines), &canonical);
                Counterpart { part, lines, similarity }
            });
            found[index] = compared.max_by_key(|own| own.similarity);
        }
    }
    found
}

fn by_heading(outline: &Outline) -> BTreeMap<String, Vec<usize>> {
    let mut indexes = BTreeMap::<_, Vec<_>>::new();
    for (index, part) in outline.parts.iter().enumerate() {
        indexes.entry(part.heading.to_lowercase()).or_default().push(index);
    }
    indexes
}

/// The lines below the heading.
fn contents<'a>(outline: &'a Outline, lines: &Range<usize>) -> BTreeSet<&'a str> {
    let mut set = BTreeSet::new();
    set.extend(outline.lines[lines.start + 1..lines.end].iter().map(|line| &*line.content));
    set.remove("");
    set
}

/// The Jaccard index as a percentage, rounded down, so that only equal sets reach 100.
fn similarity(own: &BTreeSet<&str>, canonical: &BTreeSet<&str>) -> u8 {
    let shared = own.iter().filter(|line| canonical.contains(*line)).count();
    (100 * shared).checked_div(own.len() + canonical.len() - shared).unwrap_or(100) as u8
}

/// Without the blank lines and comments at its end, which may well be about what follows.
fn trimmed(outline: &Outline, Range { start, end }: Range<usize>) -> Range<usize> {
    let lines = &outline.lines[start..end];
    let last = lines.iter().rposition(|line| !line.content.is_empty()).unwrap_or(0);
    let rest_of_comment = lines[last..].iter().take_while(|line| line.runs_on).count();
    start..end.min(start + last + rest_of_comment + 1)
}

/// Prompts are also divided by tags, so a copy must spare a `</role>` or a whole `<rules>` block
/// that comes before the next heading. Gives the index where those begin.
fn tagged_end(agent: &Outline, part: &Part, canonical: &BTreeSet<&str>) -> usize {
    let (mut first_tag, mut open) = (None, None);
    for index in part.lines.clone().skip(1) {
        let line = &agent.lines[index];
        match (open, tag(line).filter(|_| !canonical.contains(&*line.content))) {
            (Some(name), _) if tag(line).and_then(|it| it.strip_prefix('/')) == Some(name) => {
                open = None;
            }
            (Some(_), _) => {}
            (None, Some(name)) if name.starts_with('/') => return first_tag.unwrap_or(index),
            (None, Some(name)) => (first_tag, open) = (first_tag.or(Some(index)), Some(name)),
            (None, None) if line.content.is_empty() => {}
            (None, None) => first_tag = None,
        }
    }
    first_tag.unwrap_or(part.lines.end)
}

/// What is between the brackets, if the line is one tag with no attribute.
fn tag<'a>(line: &'a Line) -> Option<&'a str> {
    let inside = line.content.strip_circumfix('<', '>')?;
    let name = inside.trim_prefix('/');
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let is_alone = !line.is_code && line.raw.trim_end().len() == line.content.len();
    (is_name && is_alone && !["", "br", "hr"].contains(&name)).then_some(inside)
}
