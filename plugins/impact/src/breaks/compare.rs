//! Which definitions differ between two versions of a file.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_NAMES;
use super::workspace::Source;
use crate::model::{Call, Definition, KnownIn, Outline, Signature};
use crate::text::occurrences;

pub struct Change {
    pub old: Definition,
    /// Nothing when it was removed.
    pub new: Option<Definition>,
}

impl Change {
    pub fn is_removal(&self) -> bool {
        self.new.is_none()
    }

    /// Whether a use that was sound before is not now. `through_type` is for `Type::method(x)`.
    pub fn breaks(&self, call: Option<&Call>, through_type: bool) -> bool {
        let call = call.filter(|call| !call.is_open);
        let fits = |definition: &Definition| {
            let accepts = |signature: &Signature, call: &Call| {
                let receivers = usize::from(through_type && signature.takes_receiver);
                let positional = call.positional.checked_sub(receivers);
                positional.is_none_or(|positional| {
                    signature.accepts(&Call { positional, ..call.clone() })
                })
            };
            definition.signatures.is_empty()
                || call
                    .is_none_or(|call| definition.signatures.iter().any(|one| accepts(one, call)))
        };
        fits(&self.old) && !self.new.as_ref().is_some_and(fits)
    }
}

pub fn sources(old: &Source, new: &Source) -> Vec<Change> {
    if new.tree.has_error() && !old.tree.has_error() {
        return Vec::new();
    }
    let mut changes = outlines(&old.outline, &new.outline);
    if new.tree.has_error() {
        // The grammar does not know some syntax of this file, which may hide a definition.
        let text = &new.tree.text;
        let is_called = |name: &str, at: usize| {
            let before = text[..at].trim_end_matches(' ');
            ["=", "(", ".", "=>", " return", " await"].iter().any(|lead| before.ends_with(lead))
                && text[at + name.len()..].starts_with(['(', '<'])
        };
        let is_only_called = |name: &str| occurrences(text, name).all(|at| is_called(name, at));
        // Each costs a pass over the file.
        changes.truncate(MOST_NAMES);
        changes.retain(|change| !change.is_removal() || is_only_called(&change.old.name));
    }
    changes
}

pub fn outlines(old: &Outline, new: &Outline) -> Vec<Change> {
    let gains = |old: &[String], new: &[String]| {
        !BTreeSet::from_iter(new).is_subset(&BTreeSet::from_iter(old))
    };
    let may_generate = gains(&old.generators, &new.generators);
    let may_generate_members = gains(&old.member_generators, &new.member_generators);
    let (before, after) = (merged(old), merged(new));
    let (old_default, new_default) = (name_of_default(old), name_of_default(new));
    let mut changes = Vec::new();
    for (chain, old) in &before {
        // The loss of a type is reported once, and not for each of its members.
        let owners = &chain[..old.owners.len()];
        let has_lost_owner = (before.contains_key(owners)
            || old_default.as_deref() == Some(owners))
            && !(after.contains_key(owners) || new_default.as_deref() == Some(owners));
        match after.get(chain) {
            _ if old.is_silent || has_lost_owner => {}
            None if may_generate || may_generate_members && !old.owners.is_empty() => {}
            None => changes.push(Change { old: old.clone(), new: None }),
            Some(new) if is_resigned(old, new) => {
                changes.push(Change { old: old.clone(), new: Some(with_shifts_caught(old, new)) });
            }
            Some(_) => {}
        }
    }
    changes.sort_by_key(|change| change.old.at);
    changes
}

fn name_of_default(outline: &Outline) -> Option<Vec<String>> {
    let mut definitions = outline.definitions.iter();
    definitions.find(|definition| definition.known_in == KnownIn::OwnFile).map(Definition::chain)
}

/// Overloads and platform variants become one definition, which accepts what any of them does.
fn merged(outline: &Outline) -> BTreeMap<Vec<String>, Definition> {
    const MOST_OVERLOADS: usize = 64;
    let mut merged = BTreeMap::new();
    for definition in
        outline.definitions.iter().filter(|definition| definition.known_in != KnownIn::OwnFile)
    {
        let merge = |first: &mut Definition| {
            first.is_silent |= definition.is_silent;
            let is_known = (1..MOST_OVERLOADS).contains(&first.signatures.len());
            if is_known && !definition.signatures.is_empty() {
                first.signatures.extend(definition.signatures.iter().cloned());
            } else {
                first.signatures.clear();
            }
        };
        let mut chain = definition.chain();
        if outline.ignores_case {
            chain.iter_mut().for_each(|name| name.make_ascii_lowercase());
        }
        merged.entry(chain).and_modify(merge).or_insert_with(|| definition.clone());
    }
    merged
}

fn is_resigned(old: &Definition, new: &Definition) -> bool {
    let is_kept = |old: &Signature| new.signatures.iter().any(|new| covers(new, old));
    !new.is_silent && !new.signatures.is_empty() && !old.signatures.iter().all(is_kept)
}

/// Whether `new` plainly accepts every call that `old` does, which saves looking for callers.
fn covers(new: &Signature, old: &Signature) -> bool {
    let Some((kept, added)) = new.parameters.split_at_checked(old.parameters.len()) else {
        return false;
    };
    let is_as_lenient = kept.iter().zip(&old.parameters).all(|(new, old)| {
        (!old.by_keyword || new.by_keyword && new.name == old.name)
            && new.by_position == old.by_position
            && new.is_required <= old.is_required
    });
    is_as_lenient
        && added.iter().all(|parameter| !parameter.is_required)
        && new.takes_more >= old.takes_more
        && new.takes_any_keyword >= old.takes_any_keyword
        && new.takes_receiver == old.takes_receiver
}

/// Where surplus arguments are dropped, losing a parameter only hurts if later ones moved up.
fn with_shifts_caught(old: &Definition, new: &Definition) -> Definition {
    let mut new = new.clone();
    if let ([old], [new]) = (&old.signatures[..], &mut new.signatures[..]) {
        new.has_shifted = new.parameters.last().is_some_and(|last| {
            let mut later = old.parameters.iter().skip(new.parameters.len());
            later.any(|parameter| parameter.name == last.name)
        });
    }
    new
}
