//! Groups texts that are about one thing.
//!
//! Each text starts as a group. A group joins the earlier one whose members are on average most like
//! its own, in rounds that ask for less and less likeness. An average cannot be passed along a chain
//! of neighbours, and only a few groups that share two terms are compared, so time is linear.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::terms::{Meaning, Term, Vocabulary};

/// The least mean cosine between the members of two groups that become one.
const ROUNDS: [f32; 4] = [0.6, 0.45, 0.33, 0.27];
const GENERAL_WEIGHT: f32 = 0.4;
/// What a term loses for being in no other text, or in the explanation after the first sentence.
const ASIDE_WEIGHT: f32 = 0.6;
const SHARED_TERMS: usize = 2;
const TERMS_A_TEXT: usize = 32;
const CORE_TERMS: usize = 10;
const COMPARISONS: usize = 8;

pub struct Cluster {
    /// Indexes of texts, the most typical first.
    pub members: Vec<usize>,
    /// Those that most members have, the commonest first.
    pub terms: Vec<String>,
}

#[derive(Default)]
struct Group {
    members: Vec<usize>,
    /// Of each term: the sum of its weights, and how many members have it.
    terms: BTreeMap<Term, (f32, usize)>,
}

/// `texts` holds the first sentence of each, and the rest.
pub fn clusters(texts: &[(&str, &str)], least_members: usize) -> Vec<Cluster> {
    let mut vocabulary = Vocabulary::default();
    let vectors = vectors(texts, &mut vocabulary);
    let alone = |(index, vector): (usize, &Vec<(Term, f32)>)| Group {
        members: vec![index],
        terms: vector.iter().map(|&(term, weight)| (term, (weight, 1))).collect(),
    };
    let mut groups: Vec<Group> = vectors.iter().enumerate().map(alone).collect();
    for least in ROUNDS {
        groups.sort_by_key(|group| Reverse(group.members.len()));
        groups = merged(groups, least, &vocabulary);
    }
    let cluster = |group: Group| {
        let typicality = |member: usize| -> f32 {
            let terms = vectors[member].iter();
            terms.map(|(term, weight)| weight * (group.terms[term].0 - weight)).sum()
        };
        // Two texts may have paired up over words that the others then turned out to lack.
        let belongs = |member: &&usize| {
            let shared = vectors[**member].iter().filter(|(term, _)| {
                group.is_common_in_rest(*term) && vocabulary.meaning(*term) == Meaning::Specific
            });
            group.members.len() == 1 || shared.count() >= SHARED_TERMS
        };
        let members = group.members.iter().filter(belongs);
        let mut members: Vec<_> = members.map(|it| (typicality(*it), *it)).collect();
        members.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let terms = group.core(&vocabulary).into_iter().map(|it| vocabulary.spelling(it).into());
        Cluster { members: members.into_iter().map(|it| it.1).collect(), terms: terms.collect() }
    };
    groups.into_iter().filter(|group| group.members.len() >= least_members).map(cluster).collect()
}

/// The weights of each text's terms, with length 1.
fn vectors(texts: &[(&str, &str)], vocabulary: &mut Vocabulary) -> Vec<Vec<(Term, f32)>> {
    let read = |&(first, rest): &(&str, &str)| {
        let mut vector: Vec<(Term, f32)> = Vec::new();
        for (text, weight) in [(first, 1.0), (rest, ASIDE_WEIGHT)] {
            let words = text.split_whitespace().filter(|word| !is_path(word));
            for term in vocabulary.terms(&words.collect::<Vec<_>>().join(" ")) {
                let weight = match vocabulary.meaning(term) {
                    Meaning::None => continue,
                    Meaning::General => weight * GENERAL_WEIGHT,
                    Meaning::Specific => weight,
                };
                if vector.len() < TERMS_A_TEXT && vector.iter().all(|(other, _)| *other != term) {
                    vector.push((term, weight));
                }
            }
        }
        vector
    };
    let mut vectors: Vec<_> = texts.iter().map(read).collect();
    let mut holders = vec![0; vocabulary.size()];
    vectors.iter().flatten().for_each(|(term, _)| holders[*term as usize] += 1);
    for vector in &mut vectors {
        let unique = vector.iter_mut().filter(|(term, _)| holders[*term as usize] == 1);
        unique.for_each(|(_, weight)| *weight *= ASIDE_WEIGHT);
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    }
    vectors
}

/// Where something was found says nothing of what it is.
fn is_path(word: &str) -> bool {
    word.rsplit_once('/').is_some_and(|(_, name)| name.trim_end_matches('.').contains('.'))
}

fn merged(mut groups: Vec<Group>, least: f32, vocabulary: &Vocabulary) -> Vec<Group> {
    let cores: Vec<Vec<Term>> = groups.iter().map(|group| group.core(vocabulary)).collect();
    let mut homes: Vec<usize> = (0..groups.len()).collect();
    for (index, neighbours) in neighbours(&cores, vocabulary.size()).into_iter().enumerate() {
        let mut near: Vec<usize> = neighbours.into_iter().map(|it| homes[it as usize]).collect();
        near.sort_unstable();
        let mut near: Vec<&[usize]> = near.chunk_by(usize::eq).collect();
        near.sort_by_key(|same| Reverse(same.len()));
        let likeness =
            |same: &[usize]| (groups[same[0]].likeness(&groups[index], vocabulary), same[0]);
        let best =
            near.into_iter().take(COMPARISONS).map(likeness).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, home)) = best.filter(|(likeness, _)| *likeness >= least) {
            let group = std::mem::take(&mut groups[index]);
            groups[home].absorb(group);
            homes[index] = home;
        }
    }
    groups.retain(|group| !group.members.is_empty());
    groups
}

/// For each pair of terms in a core, the first and the latest earlier core with that pair.
fn neighbours(cores: &[Vec<Term>], term_count: usize) -> Vec<Vec<u32>> {
    let mut holders = vec![Vec::new(); term_count];
    for (core, index) in cores.iter().zip(0u32..) {
        core.iter().for_each(|term| holders[*term as usize].push(index));
    }
    let mut neighbours = vec![Vec::new(); cores.len()];
    // By the second term of a pair: its first term, and those two cores.
    let mut met: Vec<Option<(Term, [u32; 2])>> = vec![None; term_count];
    for (holders, first) in holders.into_iter().zip(0..) {
        for index in holders {
            for second in cores[index as usize].iter().filter(|second| **second > first) {
                match &mut met[*second as usize] {
                    Some((term, earlier)) if *term == first => {
                        neighbours[index as usize].extend(*earlier);
                        earlier[1] = index;
                    }
                    slot => *slot = Some((first, [index; 2])),
                }
            }
        }
    }
    neighbours
}

impl Group {
    fn is_common(&self, holders: usize) -> bool {
        2 * holders >= self.members.len()
    }

    /// Among the members other than one that has it.
    fn is_common_in_rest(&self, term: Term) -> bool {
        2 * (self.terms[&term].1 - 1) >= self.members.len() - 1
    }

    /// The specific terms that half the members have, the heaviest first.
    fn core(&self, vocabulary: &Vocabulary) -> Vec<Term> {
        let common = self.terms.iter().filter(|(term, (_, holders))| {
            self.is_common(*holders) && vocabulary.meaning(**term) == Meaning::Specific
        });
        let mut common: Vec<_> = common.map(|(term, (weight, _))| (*term, *weight)).collect();
        common.sort_by(|a, b| b.1.total_cmp(&a.1));
        common.into_iter().take(CORE_TERMS).map(|(term, _)| term).collect()
    }

    /// The mean cosine between their members, or 0 unless two specific terms are common in both.
    fn likeness(&self, other: &Self, vocabulary: &Vocabulary) -> f32 {
        let (mut sum, mut shared) = (0.0, 0);
        for (term, (weight, holders)) in &other.terms {
            let Some((own_weight, own_holders)) = self.terms.get(term) else { continue };
            sum += weight * own_weight;
            let is_common = self.is_common(*own_holders) && other.is_common(*holders);
            shared += usize::from(is_common && vocabulary.meaning(*term) == Meaning::Specific);
        }
        if shared < SHARED_TERMS {
            0.0
        } else {
            sum / (self.members.len() * other.members.len()) as f32
        }
    }

    fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        for (term, (weight, holders)) in other.terms {
            let own = self.terms.entry(term).or_default();
            *own = (own.0 + weight, own.1 + holders);
        }
    }
}
