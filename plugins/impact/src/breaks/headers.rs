//! Tells from text alone whether an edit can have changed a definition, since parsing is dear.

use squad_sdk::Hunk;
use squad_sdk::paths::stem_and_extension;

use crate::edit::Edit;
use crate::languages::Language;
use crate::text::{has_any_word, has_word, indentation, is_code, leaves_parenthesis_open};

/// The most lines of a parameter or export list that are looked back over. Past them, it is parsed.
const LONGEST_LIST: u32 = 200;
const LONGEST_ITEM: usize = 2000;

pub fn are_touched(edit: &Edit, language: &Language) -> bool {
    let is_rust = edit.old_path().ends_with(".rs");
    edit.file.hunks.iter().any(|hunk| {
        let kept = usize::from(is_rust && keeps_parameters(edit, hunk));
        let mut removed = (hunk.old_start..).zip(edit.removed(hunk).lines()).skip(kept);
        removed.any(|(number, line)| {
            is_code(line) && (language.may_define)(line) && !(is_rust && is_unjudged(edit, number))
        }) || may_be_in_list(edit, hunk, language)
            || language.has_overloads && adds_constructor(edit, hunk, language)
    })
}

/// The first one takes the implicit one away.
fn adds_constructor(edit: &Edit, hunk: &Hunk, language: &Language) -> bool {
    let start = format!("{}(", stem_and_extension(&edit.file.path).0);
    edit.added(hunk).lines().any(|line| line.contains(&start) && (language.may_define)(line))
}

/// Whether a hunk starts at a Rust function, and changes only what follows its parameters.
fn keeps_parameters(edit: &Edit, hunk: &Hunk) -> bool {
    let head = edit.removed(hunk).split_inclusive(')').next().unwrap_or_default();
    let count = |bracket| head.matches(bracket).count();
    has_word(head, "fn")
        && (count('('), count(')'), count('\n')) == (1, 1, 0)
        && count('<') == count('>')
        && edit.added(hunk).starts_with(head)
}

/// Whether a line of Rust is inside a module written in place, or a trait's implementation.
fn is_unjudged(edit: &Edit, line: u32) -> bool {
    let mut above = (1..=line).rev().take(LONGEST_ITEM).map(|number| edit.old.line(number));
    above.find(|line| !line.starts_with([' ', '\t']) && is_code(line)).is_some_and(|top| {
        let is_trait = top.starts_with("impl") && top.contains(" for ") && !top.contains(" for <");
        top.ends_with('{') && (top.starts_with("mod ") || is_trait)
    })
}

/// Goes by the closest line above a hunk that is indented less than it.
fn may_be_in_list(edit: &Edit, hunk: &Hunk, language: &Language) -> bool {
    let mut lines = edit.removed(hunk).lines().chain(edit.added(hunk).lines());
    let depth = lines.find(|line| is_code(line)).map_or(0, indentation);
    let above = (hunk.old_start.saturating_sub(LONGEST_LIST).max(1)..hunk.old_start).rev();
    let mut above = above.map(|number| edit.old.line(number)).filter(|line| is_code(line));
    match above.clone().find(|line| indentation(line) < depth) {
        Some(opener) => (language.may_define)(opener) && opens_list(opener),
        // A list of names holds no blocks, as a long class or module does.
        None => {
            depth > 0 && hunk.old_start > LONGEST_LIST && !above.any(|it| it.ends_with(['{', ':']))
        }
    }
}

fn opens_list(line: &str) -> bool {
    let lists_names = has_any_word(line, "export exports use require")
        && !has_any_word(line, "function class interface enum")
        && !line.contains("=>");
    leaves_parenthesis_open(line) || lists_names || line.ends_with(" interface {")
}
