//! The pattern library, and a graph of its patterns and the projects that cite them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use maud::{Html, html};

use super::parts::{self, clipped, counted, with_code};
use crate::dashboard::chart::Tone;
use crate::state::Pattern;

/// Beyond this, the projects that cite least share one node.
const MOST_PROJECT_NODES: usize = 16;
const TONES: [Tone; 6] =
    [Tone::Accent, Tone::Good, Tone::Warn, Tone::Fair, Tone::Bad, Tone::Failed];

struct ProjectNode {
    name: String,
    /// The indexes of those that it cites.
    patterns: BTreeSet<usize>,
}

pub fn render(patterns: &[Pattern]) -> Html {
    let (patterns, rest) = parts::first_of(patterns, "pattern");
    let nodes = project_nodes(patterns);
    html! {
        (parts::heading("Patterns", "Problems that recur, and the projects that cite them", None))
        @if nodes.is_empty() {
            (parts::empty("No project cites a pattern yet", "`squad-host learnings` matches what reviews have learned to the library."))
        } @else { (graph(patterns, &nodes)) }
        .patterns { @for (index, pattern) in patterns.iter().enumerate() { (card(index, pattern)) } }
        (rest)
    }
}

fn project_nodes(patterns: &[Pattern]) -> Vec<ProjectNode> {
    let mut cited: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for (index, pattern) in patterns.iter().enumerate() {
        projects_of(pattern)
            .into_iter()
            .for_each(|it| _ = cited.entry(it).or_default().insert(index));
    }
    let node = |(name, patterns): (&str, _)| ProjectNode { name: name.to_owned(), patterns };
    let mut nodes: Vec<_> = cited.into_iter().map(node).collect();
    nodes.sort_by_key(|node| Reverse(node.patterns.len()));
    let shown = if nodes.len() > MOST_PROJECT_NODES { MOST_PROJECT_NODES - 1 } else { nodes.len() };
    let rest = nodes.split_off(shown);
    // Each is level with the middle of its patterns, so that few links cross.
    nodes.sort_by_key(|node| 100 * node.patterns.iter().sum::<usize>() / node.patterns.len());
    if !rest.is_empty() {
        let name = counted(rest.len() as u64, "more project");
        nodes.push(ProjectNode {
            name,
            patterns: rest.into_iter().flat_map(|it| it.patterns).collect(),
        });
    }
    nodes
}

/// The nodes are HTML, so that they take the focus and fit any width. Only the links stretch.
fn graph(patterns: &[Pattern], nodes: &[ProjectNode]) -> Html {
    let level = |index: usize, of: usize| 1000 * (2 * index + 1) / (2 * of);
    html! {
        .card.padded.graph {
            h3 { "Pattern" }
            h3 { "Cited by" }
            ul { @for (index, pattern) in patterns.iter().enumerate() {
                li { a.node id={ "pattern-node-" (index) } href={ "#pattern-" (index) } {
                    span.dot.(tone(index)) {}
                    (clipped(&pattern.title))
                    span.quiet { (counted(projects_of(pattern).len() as u64, "project")) }
                } }
            } }
            svg viewBox="0 0 100 1000" preserveAspectRatio="none" aria-hidden="true" {
                @for (place, node) in nodes.iter().enumerate() { @for index in &node.patterns {
                    @let (from, to) = (level(*index, patterns.len()), level(place, nodes.len()));
                    path.(tone(*index)) d=(format!("M0 {from}C50 {from} 50 {to} 100 {to}"))
                        data-ends={ "pattern-node-" (index) " project-node-" (place) } {}
                } }
            }
            ul { @for (place, node) in nodes.iter().enumerate() {
                li { span.node id={ "project-node-" (place) } tabindex="0" {
                    (clipped(&node.name))
                    span.quiet { (counted(node.patterns.len() as u64, "pattern")) }
                } }
            } }
        }
    }
}

fn card(index: usize, pattern: &Pattern) -> Html {
    let Pattern { title, description, classification, citations, .. } = pattern;
    html! {
        article.card.padded.stack id={ "pattern-" (index) } data-key=(title) {
            header {
                h3 { span.dot.(tone(index)) {} (title) }
                @if !classification.is_empty() { span.badge.neutral { (clipped(classification)) } }
            }
            p.quiet { (with_code(description)) }
            @if !citations.is_empty() {
                details {
                    summary { (counted(citations.len() as u64, "citation")) }
                    ul.scroll { @for citation in citations {
                        li {
                            strong { (citation.project) } " " span.quiet { (citation.dates) }
                            p { (with_code(&citation.summary)) }
                        }
                    } }
                }
            }
        }
    }
}

fn projects_of(pattern: &Pattern) -> BTreeSet<&str> {
    pattern.citations.iter().map(|citation| citation.project.as_str()).collect()
}

fn tone(index: usize) -> &'static str {
    TONES[index % TONES.len()].class()
}
