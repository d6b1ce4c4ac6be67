//! Tests that were removed, emptied or skipped while the code that they test stayed.

use std::collections::BTreeSet;

use squad_sdk::paths::{is_test, stem_and_extension};
use squad_sdk::reviewer::Finding;
use squad_sdk::reviewer::repo::{self, Side};
use squad_sdk::{Hunk, Status};

use super::Context;
use super::cases::{self, Case, is_assertion, is_marker, is_skip, is_skip_statement, name_in};
use crate::edit::{Edit, Text};
use crate::files;
use crate::rules::{REMOVED_ASSERTION, REMOVED_TEST, SKIPPED_TEST};
use crate::text::{has_any_word, has_word, identifiers, indentation, is_code, listed};

const MOST_FINDINGS: usize = 3;

pub(super) fn find(context: &Context) -> Vec<Finding> {
    let edit = context.edit;
    // Rust keeps tests beside the code.
    if !is_test(edit.old_path()) && !edit.file.path.ends_with(".rs") {
        return Vec::new();
    }
    let gains_skips = balance(edit, |line| is_skip(line) || is_skip_statement(line)) > 0;
    let loses_tests = balance(edit, opens_test) < 0;
    let loses_assertions = balance(edit, is_assertion) < 0;
    if !gains_skips && !loses_tests && !loses_assertions {
        return Vec::new();
    }
    let (old, new) = (cases::find(&edit.old), cases::find(&edit.new));
    let mut findings = if gains_skips { skipped(context, &old, &new) } else { Vec::new() };
    if loses_tests {
        findings.extend(removed(context, &old, &new));
    } else if loses_assertions {
        findings.extend(unasserted(context, &old, &new));
    }
    findings
}

fn opens_test(line: &str) -> bool {
    is_marker(line) || name_in(line).is_some()
}

/// How many more such lines the file has now.
fn balance(edit: &Edit, test: impl Fn(&str) -> bool) -> isize {
    let count =
        |lines: &mut dyn Iterator<Item = &str>| lines.filter(|line| test(line)).count() as isize;
    match edit.file.status {
        Status::Deleted => -count(&mut edit.old.all.lines()),
        _ => count(&mut edit.added_lines()) - count(&mut edit.removed_lines()),
    }
}

fn skipped(context: &Context, old: &[Case], new: &[Case]) -> Vec<Finding> {
    let edit = context.edit;
    let skip_in = |text: &Text, case: &Case| {
        let body = case.header + 1..case.lines.end;
        let first = body
            .take(4)
            .find(|&number| is_code(text.line(number)) && text.line(number).trim() != "{");
        let statement = first.filter(|&number| is_skip_statement(text.line(number)));
        (case.lines.start..=case.header).find(|&number| is_skip(text.line(number))).or(statement)
    };
    let newly_skipped = |case: &Case| {
        let line = skip_in(&edit.new, case).filter(|&line| edit.file.touches(line))?;
        let mut before = old.iter().filter(|before| before.name == case.name);
        let ran = before
            .next()
            .filter(|ran| skip_in(&edit.old, ran).is_none() && before.next().is_none())?;
        context.was_code(ran.header).then(|| {
            SKIPPED_TEST.about(
                case.name,
                edit.span(line),
                &format!("`{}` no longer runs.", case.name),
            )
        })
    };
    new.iter().filter_map(newly_skipped).take(MOST_FINDINGS).collect()
}

fn removed(context: &Context, old: &[Case], new: &[Case]) -> Option<Finding> {
    let edit = context.edit;
    let kept: BTreeSet<_> = new.iter().map(|case| case.name).collect();
    let ran =
        |case: &&Case| !edit.old.lines(case.lines.start..case.header + 1).lines().any(is_skip);
    let gone: Vec<_> = old.iter().filter(|case| !kept.contains(case.name)).filter(ran).collect();
    let first = gone.first()?;
    let text: String =
        gone.iter().take(50).map(|case| edit.old.lines(case.lines.clone())).collect();
    if !text.lines().any(is_assertion)
        || is_accounted_for(context, &text)
        || !context.was_code(first.header)
    {
        return None;
    }
    let names = listed(gone.iter().take(MOST_FINDINGS).map(|case| case.name));
    let more = gone.len().checked_sub(MOST_FINDINGS).filter(|&more| more > 0);
    let facts = format!(
        "The change removes {names}{}.",
        more.map(|more| format!(", and {more} more")).unwrap_or_default()
    );
    Some(REMOVED_TEST.about(first.name, edit.span(edit.new_line_of(first.header)), &facts))
}

fn unasserted(context: &Context, old: &[Case], new: &[Case]) -> Vec<Finding> {
    let edit = context.edit;
    let kept: BTreeSet<_> = new.iter().map(|case| case.name).collect();
    let only_drops_assertions = |hunk: &&Hunk| {
        let removed = || edit.removed(hunk).lines().filter(|line| is_code(line));
        // Deeper lines and closing brackets continue an assertion.
        let is_part = |line: &str, first: &str| {
            is_assertion(line)
                || indentation(line) > indentation(first)
                || line.trim_start().starts_with([')', '}', ']'])
        };
        removed()
            .next()
            .is_some_and(|first| is_assertion(first) && removed().all(|line| is_part(line, first)))
            && edit.added(hunk).lines().all(|line| !is_code(line) || line.trim() == "pass")
    };
    let finding = |hunk: &Hunk| {
        let case = old
            .iter()
            .rfind(|case| case.lines.contains(&hunk.old_start))
            .filter(|case| kept.contains(case.name))?;
        let is_repeated =
            edit.old.lines(case.lines.clone()).matches(edit.removed(hunk).trim()).count() > 1;
        let is_loss = !is_repeated
            && !is_accounted_for(context, edit.removed(hunk))
            && context.was_code(case.header);
        let span = edit.span(hunk.new_start.saturating_sub(u32::from(hunk.new_count == 0)));
        is_loss.then(|| {
            REMOVED_ASSERTION.about(case.name, span, &format!("`{}` lost an assertion.", case.name))
        })
    };
    let mut findings: Vec<_> = edit
        .file
        .hunks
        .iter()
        .filter(only_drops_assertions)
        .take(MOST_FINDINGS)
        .filter_map(finding)
        .collect();
    findings.dedup_by(|a, b| a.subject == b.subject);
    findings
}

/// Whether the change gives test code a new home, or takes away something that it tested.
fn is_accounted_for(context: &Context, lost: &str) -> bool {
    let adds_tests = |edit: &Edit| {
        edit.added_lines().any(|line| is_code(line) && (opens_test(line) || is_assertion(line)))
    };
    let words: BTreeSet<_> = identifiers(lost).filter(|word| word.len() > 2).collect();
    let accounts = |edit: &Edit| adds_tests(edit) || drops_tested_code(edit, &words);
    accounts(context.edit)
        || context.others().is_none_or(|others| others.iter().any(accounts))
        || lost_its_subject(context.edit, lost)
}

fn drops_tested_code(edit: &Edit, words: &BTreeSet<&str>) -> bool {
    if is_test(&edit.file.path) {
        return false;
    }
    // In Rust, what follows this is test code.
    let tests_start = memchr::memmem::find(edit.old.all.as_bytes(), b"#[cfg(test)]")
        .map_or(u32::MAX, |at| edit.old.line_of(at));
    let hunks = edit.file.hunks.iter().filter(|hunk| hunk.old_start < tests_start);
    let added: BTreeSet<_> = edit.added_lines().flat_map(identifiers).collect();
    let (mut shrinkage, mut drops_word) = (0, false);
    for hunk in hunks {
        shrinkage += i64::from(hunk.old_count) - i64::from(hunk.new_count);
        drops_word |= identifiers(edit.removed(hunk))
            .any(|word| words.contains(word) && !added.contains(word));
    }
    drops_word || shrinkage > 0
}

/// Looks at the repository itself, where deleted files and those outside a narrowed review show.
fn lost_its_subject(edit: &Edit, lost: &str) -> bool {
    const MOST_SEARCHES: usize = 40;
    let ending = format!(".{}", stem_and_extension(&edit.file.path).1);
    let endings = crate::languages::of(&edit.file.path)
        .map_or(vec![ending.as_str()], |language| language.endings.to_vec());
    let text = Text::new(lost.to_owned());
    let tests: BTreeSet<_> = cases::find(&text).iter().map(|case| case.name).collect();
    let calls = lost
        .lines()
        .filter(|line| !opens_test(line))
        .flat_map(|line| line.split_inclusive('('))
        .filter(|part| part.ends_with('('));
    let called: BTreeSet<_> = calls
        .filter_map(|part| identifiers(part).last())
        .filter(|name| !is_framework(name) && !tests.contains(name))
        .collect();
    let is_gone = |name: &&str| {
        let holders = files::search(name, &endings);
        holders.is_empty()
            || holders.iter().all(|path| is_test(path)) && is_imported(&edit.old.all, name)
    };
    let has_moved = tests.iter().take(MOST_SEARCHES).any(|name| {
        let is_new_home =
            |path: &String| repo::read(path, Side::Old).is_none_or(|old| !old.contains(name));
        files::search(name, &endings).iter().any(is_new_home)
    });
    has_moved || called.iter().take(MOST_SEARCHES).any(is_gone)
}

fn is_framework(name: &str) -> bool {
    ["assert", "expect", "to", "Error", "Fatal", "Equal", "raises", "require"]
        .iter()
        .any(|start| name.starts_with(start))
}

fn is_imported(text: &str, name: &str) -> bool {
    text.lines().any(|line| has_any_word(line, "import require use") && has_word(line, name))
}
