//! Tells from text alone whether an edit can have changed a definition, since parsing is dear.

use squad_sdk::Hunk;

use crate::edit::Edit;
use crate::languages::Language;
use crate::text::{has_any_word, indentation, is_code};

/// The most lines of a parameter or export list that are looked back over.
const LONGEST_LIST: u32 = 200;

pub fn are_touched(edit: &Edit, language: &Language) -> bool {
    edit.file.hunks.iter().any(|hunk| {
        edit.removed(hunk).lines().any(|line| is_code(line) && (language.may_define)(line))
            || opener(edit, hunk)
                .is_some_and(|line| (language.may_define)(line) && opens_list(line))
    })
}

/// The closest line above a hunk that is indented less than it.
fn opener<'a>(edit: &'a Edit, hunk: &Hunk) -> Option<&'a str> {
    let mut lines = edit.removed(hunk).lines().chain(edit.added(hunk).lines());
    let depth = indentation(lines.find(|line| is_code(line))?);
    let above = (hunk.old_start.saturating_sub(LONGEST_LIST).max(1)..hunk.old_start).rev();
    above
        .map(|number| edit.old.line(number))
        .find(|line| is_code(line) && indentation(line) < depth)
}

fn opens_list(line: &str) -> bool {
    let lists_names = has_any_word(line, "export exports use require")
        && !has_any_word(line, "function class interface enum")
        && !line.contains("=>");
    line.matches('(').count() > line.matches(')').count() || lists_names
}
