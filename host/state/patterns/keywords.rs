//! Which patterns a text is about, by their keywords.

use std::collections::{BTreeSet, HashMap};

use super::Pattern;
use crate::terms::{Meaning, Term, Vocabulary};

const LEAST_KEYWORDS: usize = 2;

/// More keywords for a starting pattern, under whatever title a library has it.
struct Synonyms {
    /// The title holds all the words of one of these.
    titles: &'static str,
    /// The other words of these patterns are everyday ones, so two of them may be chance.
    telling: &'static str,
    supporting: &'static str,
    /// How it looks in code.
    in_code: &'static str,
}

const SYNONYMS: [Synonyms; 3] = [
    Synonyms {
        titles: "type safety, type mismatch, schema mismatch",
        telling: "type safety, type mismatch, type error, type assertion, type definition, \
            type check, type confusion, wrong type, any type, as any, typed as, untyped, cast, \
            coerce, coercion, schema, enum, union, ts ignore",
        supporting: "type, mismatch, match, diverge, drift, differ, disagree, out of sync, shape, \
            contract, migration, typescript, unchecked, unsafe, compiler, interface, varchar",
        in_code: "type ignore, alter table, create table, transmute, reinterpret",
    },
    Synonyms {
        titles: "unimplemented",
        telling: "unimplemented, not implemented, never implemented, not yet implemented, \
            missing implementation, no implementation, promised but, spec promises, plan promises, \
            was promised, stub, todo, never wired, not wired, unwired, never called, \
            never built, no op, noop",
        supporting: "missing, spec, plan, feature, placeholder, incomplete, declared, documented, \
            hardcoded, hard coded, shipped, left",
        in_code: "fixme",
    },
    Synonyms {
        titles: "null",
        telling: "null, nullable, nil, undefined, npe, is none, be none, returns none, for none, \
            on none, none type, none check, unwrap, dereference, swallow, empty catch, \
            bare except, ignored error, error is ignored, optional chaining",
        supporting: "missing, absent, check, unchecked, guard, unguarded, optional, lookup, crash, \
            panic, exception, catch, throw, unhandled, silent, pointer, error",
        in_code: "none, catch, except, rescue, nullptr",
    },
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Telling,
    /// From the description of a starting pattern. Two of them are telling.
    Described,
    Supporting,
    InCode,
}

pub struct Keywords {
    vocabulary: Vocabulary,
    /// By their first term: the other terms, and the keyword's index.
    spellings: HashMap<Term, Vec<(Vec<Term>, usize)>>,
    /// Each with the index of its pattern.
    keywords: Vec<(usize, Role)>,
}

impl Keywords {
    pub fn of(patterns: &[Pattern]) -> Self {
        let mut all =
            Self { vocabulary: Vocabulary::default(), spellings: HashMap::new(), keywords: vec![] };
        for (index, pattern) in patterns.iter().enumerate() {
            let mut known = BTreeSet::new();
            for (spellings, role) in keywords_of(pattern, &mut all.vocabulary) {
                if !known.insert(spellings[0].clone()) {
                    continue;
                }
                for (first, rest) in spellings.iter().filter_map(|terms| terms.split_first()) {
                    let spelling = (rest.to_vec(), all.keywords.len());
                    all.spellings.entry(*first).or_default().push(spelling);
                }
                all.keywords.push((index, role));
            }
        }
        all
    }

    /// The patterns with the most keywords in a learning, if that is enough. Several are a tie.
    pub fn closest(&mut self, learning: &str) -> Vec<usize> {
        let mut counts = self.roles_in(learning);
        counts.iter_mut().for_each(|(_, roles)| roles.retain(|role| *role != Role::InCode));
        counts.retain(|(_, roles)| roles.len() >= LEAST_KEYWORDS && are_telling(roles));
        let most = counts.iter().map(|(_, roles)| roles.len()).max();
        counts
            .into_iter()
            .filter(|(_, it)| Some(it.len()) == most)
            .map(|(index, _)| index)
            .collect()
    }

    /// The patterns that bear on some code, the closest first. Code says less than a learning, and a
    /// pattern too many costs little, so one keyword that is only theirs does for a starting pattern.
    pub fn bearing_on(&mut self, code: &str) -> Vec<usize> {
        let mut counts = self.roles_in(code);
        let has_synonyms = |index: usize| self.keywords.contains(&(index, Role::InCode));
        counts.retain(|(index, roles)| {
            (are_telling(roles) || roles.contains(&Role::InCode))
                && (roles.len() >= LEAST_KEYWORDS || has_synonyms(*index))
        });
        counts.sort_by_key(|(_, roles)| std::cmp::Reverse(roles.len()));
        counts.into_iter().map(|(index, _)| index).collect()
    }

    /// For each pattern with a keyword in `text`, the role of each such keyword.
    fn roles_in(&mut self, text: &str) -> Vec<(usize, Vec<Role>)> {
        let (terms, compounds) = (self.vocabulary.terms(text), self.vocabulary.compounds(text));
        let mut found = BTreeSet::new();
        for terms in (0..terms.len()).map(|at| &terms[at..]).chain(compounds.chunks(1)) {
            let spellings = self.spellings.get(&terms[0]).into_iter().flatten();
            let here = spellings.filter(|(rest, _)| terms[1..].starts_with(rest));
            found.extend(here.map(|(_, keyword)| *keyword));
        }
        let found: Vec<_> = found.into_iter().map(|keyword| self.keywords[keyword]).collect();
        let of_pattern = |same: &[(usize, Role)]| (same[0].0, same.iter().map(|it| it.1).collect());
        found.chunk_by(|a, b| a.0 == b.0).map(of_pattern).collect()
    }
}

fn are_telling(roles: &[Role]) -> bool {
    let described = roles.iter().filter(|role| **role == Role::Described);
    roles.contains(&Role::Telling) || described.count() >= LEAST_KEYWORDS
}

/// Each in its spellings: `time zone` is also `timezone`.
fn keywords_of(pattern: &Pattern, vocabulary: &mut Vocabulary) -> Vec<(Vec<Vec<Term>>, Role)> {
    let title = vocabulary.terms(&pattern.title);
    let synonyms = SYNONYMS.iter().find(|synonyms| {
        let is_in_title = |words| vocabulary.terms(words).iter().all(|term| title.contains(term));
        synonyms.titles.split(", ").any(is_in_title)
    });
    let listed: Vec<(&str, Role)> = if pattern.keywords.is_empty() {
        let lists = synonyms.into_iter().flat_map(|it| {
            [
                (it.telling, Role::Telling),
                (it.supporting, Role::Supporting),
                (it.in_code, Role::InCode),
            ]
        });
        lists.flat_map(|(list, role)| list.split(", ").map(move |it| (it, role))).collect()
    } else {
        pattern.keywords.iter().map(|keyword| (keyword.as_str(), Role::Telling)).collect()
    };
    let spelled = |(keyword, role): (&str, Role)| {
        let joined = keyword.to_lowercase().replace([' ', '-', '_'], "");
        (vec![vocabulary.terms(keyword), vocabulary.terms(&joined)], role)
    };
    let mut keywords: Vec<_> = listed.into_iter().map(spelled).collect();
    if pattern.keywords.is_empty() {
        let terms = title.iter().copied().chain(vocabulary.terms(&pattern.description));
        keywords.extend(terms.filter_map(|term| {
            let role = match vocabulary.meaning(term) {
                Meaning::Specific if synonyms.is_none() => Role::Telling,
                Meaning::Specific => Role::Described,
                // `value` and `user` would pair with any one keyword.
                Meaning::General if title.contains(&term) => Role::Supporting,
                Meaning::General | Meaning::None => return None,
            };
            Some((vec![vec![term]], role))
        }));
    }
    // A word that is listed twice keeps its first role.
    keywords.sort_by_key(|(_, role)| *role);
    keywords
}
