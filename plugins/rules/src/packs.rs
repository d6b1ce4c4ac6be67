//! Runs the ast-grep rules: those in `packs/`, and the team's.

use memchr::memmem;
use squad_sdk::reviewer::syntax::{self, Level, RuleMatch};
use squad_sdk::reviewer::{Finding, Severity};
use squad_sdk::{ChangedFile, Position, Span, paths};

use crate::catalogue::{ENTRIES, Entry};
use crate::test_code::TestCode;

/// Added lines times the bytes of the file: about a new file of 2,500 lines. Beyond it, the rules
/// that search the file for each candidate could miss the deadline.
const MOST_SEARCH_WORK: u64 = 250_000_000;

/// Code that a project's own people run, on values of their own.
const SCRIPT_FOLDERS: [&str; 4] = [".github", "migrations", "script", "scripts"];

pub fn find(file: &ChangedFile, text: &str, language: &str) -> Result<Vec<Finding>, String> {
    if file.hunks.iter().all(|hunk| hunk.new_count == 0) {
        return Ok(Vec::new());
    }
    let is_test_file = paths::is_test(&file.path);
    let is_script = paths::folders(&file.path).any(|folder| SCRIPT_FOLDERS.contains(&folder));
    let can_search = search_work(file, text) <= MOST_SEARCH_WORK;
    let applying = ENTRIES.iter().filter(|entry| {
        runs_on(entry.pack, language)
            && !(entry.skips_tests && is_test_file)
            && !(entry.skips_scripts && is_script)
            && has_a_word(entry, text)
    });
    let (built_in, too_slow): (Vec<&Entry>, Vec<&Entry>) =
        applying.partition(|entry| can_search || !entry.searches_file);
    let mut findings = Vec::from_iter(sat_out(&too_slow));
    let rules: Vec<String> =
        built_in.iter().map(|entry| entry.matcher.to_owned()).chain(syntax::team_rules()).collect();
    if rules.is_empty() {
        return Ok(findings);
    }

    let mut matches = syntax::match_rules(&rules)?;
    let skips_tests = |found: &RuleMatch| metadata(found, "tests") == Some("skip");
    if is_test_file {
        matches.retain(|found| !skips_tests(found));
    } else if matches.iter().any(skips_tests) {
        let tests = TestCode::within(text, language)?;
        matches.retain(|found| !(skips_tests(found) && tests.holds(found.span)));
    }
    findings.extend(matches.into_iter().map(finding));
    Ok(findings)
}

/// A long line holds as many candidates as the usual lines that it could be broken into.
fn search_work(file: &ChangedFile, text: &str) -> u64 {
    const USUAL_LINE_BYTES: usize = 120;
    let added_lines: u64 = file.hunks.iter().map(|hunk| u64::from(hunk.new_count)).sum();
    let long = text.split('\n').zip(1..).filter(|(line, _)| line.len() > USUAL_LINE_BYTES);
    let more =
        long.filter(|(_, at)| file.touches(*at)).map(|(line, _)| line.len() / USUAL_LINE_BYTES);
    (added_lines + more.sum::<usize>() as u64) * text.len() as u64
}

/// So that a file that they did not read is not taken for clean.
fn sat_out(rules: &[&Entry]) -> Option<Finding> {
    let (top, ids) =
        (Position { line: 1, column: 0 }, Vec::from_iter(rules.iter().map(|rule| rule.id)));
    let (span, title) =
        (Span { start: top, end: top }, "This much code at once is too much for some rules");
    (!ids.is_empty()).then(|| Finding {
        detail: format!(
            "These did not run on this file: {}. Review it in parts, as `FILE:FROM-TO`.",
            ids.join(", ")
        ),
        caused_by_change: true,
        subject: Some("rules that did not run".into()),
        ..Finding::new("not-reviewed", "not-reviewed", Severity::Nit, span, title)
    })
}

fn runs_on(pack: &str, language: &str) -> bool {
    match pack {
        "c" => matches!(language, "c" | "cpp"),
        "javascript" => matches!(language, "javascript" | "typescript" | "tsx"),
        "jsx" => matches!(language, "javascript" | "tsx"),
        _ => pack == language,
    }
}

/// Compiling a rule costs far more than this search.
fn has_a_word(entry: &Entry, text: &str) -> bool {
    let holds = |word: &&str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    entry.words.is_empty() || entry.words.iter().any(holds)
}

fn metadata<'a>(found: &'a RuleMatch, key: &str) -> Option<&'a str> {
    found.metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
}

fn finding(found: RuleMatch) -> Finding {
    let class = metadata(&found, "class").unwrap_or(&found.id);
    let severity = match found.level {
        Level::Error => Severity::MustFix,
        Level::Warning => Severity::Recommended,
        Level::Info | Level::Hint => Severity::Nit,
    };
    // ast-grep lets a team's rule go without a message.
    let title = if found.message.trim().is_empty() { &found.id } else { &found.message };
    let finding = Finding::new(&found.id, class, severity, found.span, title);
    Finding { detail: found.note.unwrap_or_default(), fix: found.fix, ..finding }
}
