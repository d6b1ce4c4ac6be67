//! Says each problem once.

use std::collections::HashMap;

use crate::finding::Finding;

const ALSO: &str = "Also on line ";

/// A model's finding on its way to Nando.
#[derive(Clone)]
pub(super) struct Raised {
    pub finding: Finding,
    pub quote: String,
    pub caused_by: String,
    /// The index of its piece in its chunk.
    pub piece: usize,
    pub chunk: usize,
    /// What its reviewer asked to see.
    pub needs: Vec<String>,
}

/// Keeps the first of each problem at its worst severity, and none that is among `known`.
pub(super) fn merge<T>(
    all: Vec<T>,
    finding: fn(&mut T) -> &mut Finding,
    known: &[&Finding],
) -> Vec<T> {
    // One with no line may be a promise, whose file each reviewer guesses differently.
    let file = |finding: &Finding| finding.line.map(|_| finding.file.clone());
    let mut known_by_file: HashMap<_, Vec<&Finding>> = HashMap::new();
    known.iter().for_each(|finding| known_by_file.entry(file(finding)).or_default().push(finding));
    let mut kept: Vec<T> = Vec::new();
    let mut kept_by_file: HashMap<_, Vec<usize>> = HashMap::new();
    for mut item in all {
        let new = finding(&mut item);
        if known_by_file.get(&file(new)).into_iter().flatten().any(|other| is_same(other, new)) {
            continue;
        }
        let in_file = kept_by_file.entry(file(new)).or_default();
        let Some(index) =
            in_file.iter().copied().find(|index| is_same(finding(&mut kept[*index]), new))
        else {
            in_file.push(kept.len());
            kept.push(item);
            continue;
        };
        if new.severity > finding(&mut kept[index]).severity {
            std::mem::swap(&mut kept[index], &mut item);
        }
        let (kept, other) = (finding(&mut kept[index]), finding(&mut item));
        absorb(kept, other);
        mention(kept, other);
    }
    kept
}

/// A statement may hold a second bug, which must not vanish in the finding that stands for both.
pub(super) fn mention(kept: &mut Finding, other: &Finding) {
    let own = other.line.filter(|_| !share_a_line(kept, other));
    let own = own.map(|line| format!("{ALSO}{line}: {}", other.title));
    let earlier = other.detail.split("\n\n").filter(|it| it.starts_with(ALSO)).map(String::from);
    for note in own.into_iter().chain(earlier) {
        if !kept.detail.contains(note.split_inclusive(':').next().unwrap_or_default()) {
            kept.detail += &format!("\n\n{note}");
        }
    }
}

/// The same for each of `others` that has the fingerprint of one of `kept`.
pub(super) fn mention_all<'a>(kept: &mut [Finding], others: impl IntoIterator<Item = &'a Finding>) {
    let places: HashMap<String, usize> =
        kept.iter().map(|it| it.fingerprint.clone()).zip(0..).collect();
    for other in others {
        if let Some(&place) = places.get(&other.fingerprint) {
            mention(&mut kept[place], other);
        }
    }
}

/// Credits the other's reviewers as well.
pub(super) fn absorb(kept: &mut Finding, other: &Finding) {
    for reviewer in [&other.raised_by].into_iter().chain(&other.also_raised_by) {
        if *reviewer != kept.raised_by && !kept.also_raised_by.contains(reviewer) {
            kept.also_raised_by.push(reviewer.clone());
        }
    }
}

/// One reviewer's quote may start a statement earlier than another's.
pub(super) fn is_same(a: &Finding, b: &Finding) -> bool {
    a.fingerprint == b.fingerprint || a.file == b.file && a.class == b.class && share_a_line(a, b)
}

fn share_a_line(a: &Finding, b: &Finding) -> bool {
    a.line.is_some() && b.line.is_some() && a.line <= b.end_line && b.line <= a.end_line
}
