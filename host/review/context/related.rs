//! Finds the definitions that new code uses, and the callers of what it changed.
//!
//! It goes by names, and by which files name each other. A wrong guess costs tokens and can
//! mislead, so a name that is common counts only between files that are visibly linked.

use std::collections::HashSet;
use std::sync::Arc;

use super::index::{family, words};
use super::{Document, Library, Reference};
use crate::change::{ChangedFile, Side, occurrences};
use crate::syntax::Definition;

const MOST_NAMES: usize = 60;
/// A word in no more files than this is taken to mean one thing.
const RARE_IN_FILES: usize = 8;
/// A word in more files than this is not followed, unless it is imported or in the same folder.
const COMMON_IN_FILES: usize = 60;
const FILES_A_NAME: usize = 6;
const CALLERS_A_NAME: usize = 3;
const DEFINITION_LINES: u32 = 30;
const CALLER_LINES: usize = 14;

/// Most useful first. `shown` says which lines of the file the reviewer sees anyway.
pub(super) fn references(
    library: &Library,
    file: &ChangedFile,
    shown: &dyn Fn(u32) -> bool,
) -> Vec<Reference> {
    if family(&file.path).is_none() {
        return Vec::new();
    }
    let is_own = |reference: &Reference| {
        reference.document.path == file.path
            && shown(reference.whole.end - 1)
            && shown(reference.whole.start)
    };
    let mut lists = [callers(library, file), definitions(library, file)].map(|mut list| {
        list.retain(|reference| !is_own(reference));
        list.into_iter()
    });
    // In turns, so that a tight budget keeps some of each.
    let mut references = Vec::new();
    while lists.iter().any(|list| list.len() > 0) {
        references.extend(lists.iter_mut().filter_map(Iterator::next));
    }
    references
}

/// The names of the functions and types that the change touched, on one side.
pub(super) fn touched(document: &Document, file: &ChangedFile, side: Side) -> Vec<String> {
    let lines = file.hunks.iter().flat_map(|hunk| match side {
        Side::Old => hunk.old.clone(),
        // A removal touches the function that it was taken from.
        Side::New => hunk.new.start..hunk.new.end.max(hunk.new.start + 1),
    });
    // A blank line between two methods does not change their class.
    let lines = lines.filter(|line| {
        *line <= document.text.line_count() && !document.text.line(*line).trim().is_empty()
    });
    let mut seen = HashSet::new();
    let named = |around: Vec<&Definition>| {
        let mut named = around.into_iter().filter(|definition| !definition.name.is_empty());
        named
            .clone()
            .find(|definition| definition.is_function)
            .or(named.next_back())
            .map(|definition| definition.name.clone())
    };
    document
        .outline()
        .around(lines)
        .into_iter()
        .filter_map(named)
        .filter(|name| seen.insert(name.clone()))
        .collect()
}

fn definitions(library: &Library, file: &ChangedFile) -> Vec<Reference> {
    let Some(new) = library.get(&file.path, Side::New) else { return Vec::new() };
    let own: HashSet<&str> = new
        .outline()
        .definitions
        .iter()
        .filter(|definition| !definition.is_local)
        .map(|definition| definition.name.as_str())
        .collect();
    let import_lines = new.outline().imports.iter().flat_map(Clone::clone);
    let imported: HashSet<&str> =
        import_lines.flat_map(|line| words(new.masked.line(line))).map(|(_, word)| word).collect();

    // Calls first: what a callee does decides more than what a type is.
    let mut uses: Vec<(bool, &str, bool)> = Vec::new();
    for code in file
        .hunks
        .iter()
        .flat_map(|hunk| hunk.new.clone())
        .map(|line| new.masked.line(line))
        .filter(|code| !is_comment(code))
    {
        for (at, word) in words(code).take(MOST_NAMES).filter(|(at, _)| !is_quoted(code, *at)) {
            let (is_called, is_member) =
                (code[at + word.len()..].starts_with('('), code[..at].ends_with('.'));
            if is_called
                || word.starts_with(char::is_uppercase)
                || !is_member && (imported.contains(word) || own.contains(word))
            {
                uses.push((!is_called, word, is_member));
            }
        }
    }
    uses.sort_by_key(|(is_mention, ..)| *is_mention);
    let mut seen = HashSet::new();
    uses.retain(|(_, word, _)| seen.insert(*word));

    let found = uses.into_iter().take(MOST_NAMES).flat_map(|(_, name, is_member)| {
        if own.contains(name)
            && (!is_member || is_distinctive(name) || is_own_member(&new.masked, name))
        {
            return defined_in(&new, name, DEFINITION_LINES);
        }
        let index = library.index();
        let is_imported = imported.contains(name);
        let files = index.files_with(name).len();
        let is_plausible = |other: &&str| {
            let is_linked = names(library, &file.path, other);
            if is_member && !is_distinctive(name) {
                is_linked && files <= RARE_IN_FILES
            } else {
                is_imported || files <= RARE_IN_FILES || is_linked && files <= COMMON_IN_FILES
            }
        };
        let mut others = neighbours(library, &file.path, name);
        others.retain(is_plausible);
        others.sort_by_cached_key(|other| !names(library, &file.path, other));
        let documents =
            others.into_iter().take(FILES_A_NAME).filter_map(|other| library.get(other, Side::New));
        documents
            .map(|document| defined_in(&document, name, DEFINITION_LINES))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    });
    found.collect()
}

/// At most two, as overloads and same-named methods can be many.
pub(super) fn defined_in(document: &Arc<Document>, name: &str, most_lines: u32) -> Vec<Reference> {
    let found = document
        .outline()
        .definitions
        .iter()
        .filter(|definition| definition.name == name && !definition.is_local);
    found
        .take(2)
        .map(|definition| {
            Reference::to(document, definition, most_lines, format!("defines {name}"))
        })
        .collect()
}

fn callers(library: &Library, file: &ChangedFile) -> Vec<Reference> {
    let [old, new] = library.sides(file);
    let Some(old) = old else { return Vec::new() };
    let new_words: HashSet<&str> =
        new.iter().flat_map(|new| words(&new.text)).map(|(_, word)| word).collect();
    // The old side is parsed only if a name is gone, and so may have been a definition's.
    let mut removed = file
        .hunks
        .iter()
        .flat_map(|hunk| hunk.old.clone())
        .map(|line| old.text.line(line))
        .filter(|code| !is_comment(code))
        .flat_map(words);
    let mut changed = if removed.any(|(_, word)| !new_words.contains(word)) {
        touched(&old, file, Side::Old)
    } else {
        Vec::new()
    };
    changed.extend(new.iter().flat_map(|new| touched(new, file, Side::New)));
    let mut seen = HashSet::new();
    // Whatever calls something new is itself in the change.
    changed
        .retain(|name| occurrences(&old.text, name).next().is_some() && seen.insert(name.clone()));

    let mut by_name: Vec<_> = changed
        .iter()
        .take(MOST_NAMES)
        .map(|name| {
            let files = library.index().files_with(name).len();
            let mut others = neighbours(library, &file.path, name);
            others.retain(|other| match names(library, other, &file.path) {
                true => is_distinctive(name) || files <= COMMON_IN_FILES,
                false => {
                    is_distinctive(name) && files <= COMMON_IN_FILES || files <= RARE_IN_FILES / 2
                }
            });
            others.sort_by_cached_key(|other| (is_test(other), !names(library, other, &file.path)));
            let documents = others
                .into_iter()
                .take(FILES_A_NAME)
                .filter_map(|other| library.get(other, Side::New));
            // A file with its own definition of the name is calling that one.
            let elsewhere = documents.filter(|document| defined_in(document, name, 0).is_empty());
            let mut found: Vec<Reference> = elsewhere
                .flat_map(|document| uses_in(&document, name).into_iter().take(1))
                .take(CALLERS_A_NAME)
                .collect();
            for (reference, place) in
                new.iter().flat_map(|new| uses_in(new, name)).take(2).zip([1, CALLERS_A_NAME])
            {
                found.insert(place.min(found.len()), reference);
            }
            found.into_iter()
        })
        .collect();
    (0..CALLERS_A_NAME + 2)
        .flat_map(|_| by_name.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>())
        .collect()
}

/// The first few lines that use the name, calls before mere mentions.
pub(super) fn uses_in(document: &Arc<Document>, name: &str) -> Vec<Reference> {
    let (text, outline) = (&document.masked, document.outline());
    let definitions = outline
        .definitions
        .iter()
        .filter(|definition| definition.name == name)
        .map(|definition| &definition.lines);
    let docstrings = outline
        .definitions
        .iter()
        .map(|definition| &definition.docstring)
        .filter(|lines| !lines.is_empty());
    let not_uses: Vec<_> = definitions.chain(&outline.imports).chain(docstrings).collect();
    let mut uses: Vec<(bool, u32)> = occurrences(text, name)
        .take(1000)
        .map(|at| (!text[at + name.len()..].starts_with('('), text.line_at(at)))
        .filter(|(is_mention, line)| {
            (!is_mention || is_distinctive(name))
                && !is_comment(text.line(*line))
                && !not_uses.iter().any(|lines| lines.contains(line))
        })
        .collect();
    uses.sort_unstable();
    uses.dedup();
    uses.into_iter()
        .take(CALLERS_A_NAME)
        .map(|(_, line)| Reference::around(document, line, CALLER_LINES, format!("uses {name}")))
        .collect()
}

/// The other files of the same language that hold the word, nearest first.
fn neighbours<'l>(library: &'l Library, path: &str, word: &str) -> Vec<&'l str> {
    let own_family = family(path);
    let others = library.index().nearest_with(word, path);
    let others = others.filter(|other| *other != path && family(other) == own_family);
    others.take(10 * FILES_A_NAME).collect()
}

/// Whether `user` may well import `module`: it holds its name, or they share a folder.
fn names(library: &Library, user: &str, module: &str) -> bool {
    let (folder, name) = module.rsplit_once('/').unwrap_or(("", module));
    let stem = name.split('.').next().unwrap_or(name);
    let is_named_by_folder =
        matches!(stem, "index" | "mod" | "lib" | "__init__") || name.ends_with(".go");
    let handle = if is_named_by_folder {
        folder.trim_end_matches("/src").rsplit('/').next().unwrap_or_default()
    } else {
        stem
    };
    user.rsplit_once('/').unwrap_or_default().0 == folder
        || words(handle).count() > 0
            && words(handle).all(|(_, word)| library.index().has(user, word))
}

/// A name of several words, or a type's, is unlikely to be a library's `get` or `push`.
fn is_distinctive(name: &str) -> bool {
    name.len() >= 5 && name.trim_matches('_').contains(|c: char| c == '_' || c.is_uppercase())
}

/// Whether the file calls that method on itself, and not just on a list or a client.
fn is_own_member(text: &str, name: &str) -> bool {
    ["self.", "this.", "cls."].iter().any(|receiver| text.contains(&format!("{receiver}{name}(")))
}

/// A rough guess, from the quotes before it on its line. Rust's lifetimes and templates' holes do not count.
fn is_quoted(code: &str, at: usize) -> bool {
    let is_open =
        |quote: char| code[..at].matches(quote).count() % 2 == 1 && code[at..].contains(quote);
    (is_open('"') || is_open('\'') && !code.contains("<'") && !code.contains("&'"))
        && !code[..at].ends_with('{')
}

fn is_comment(code: &str) -> bool {
    ["//", "# ", "/*", "* "].iter().any(|start| code.trim_start().starts_with(start))
}

/// Only for ranking, so a rough answer will do.
fn is_test(path: &str) -> bool {
    ["test", "spec", "example"].iter().any(|word| path.contains(word))
}
