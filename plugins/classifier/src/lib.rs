//! Chooses the mode of a review. The first rule that matches wins.

mod documentation;
mod risk;
mod version_bump;

use squad_sdk::classifier::{Candidate, Classifier, Commit, Mode, Route};
use squad_sdk::{ChangedFile, Origin, paths};

const SKIP_BELOW_LINES: u32 = 200;
const THIN_MOST_FILES: usize = 2;
const THIN_MOST_LINES: u32 = 50;
const FRONTEND: [&str; 7] = ["tsx", "jsx", "vue", "svelte", "css", "scss", "html"];

pub struct Rules;

impl Classifier for Rules {
    fn classify(files: Vec<Candidate>, commits: Vec<Commit>) -> Result<Route, String> {
        Ok(route(&files, &commits))
    }
}

squad_sdk::classifier!(Rules);

pub fn route(candidates: &[Candidate], commits: &[Commit]) -> Route {
    let files = || candidates.iter().map(|candidate| &candidate.file);
    // A rename is judged by both names, so that it cannot move code out of sight.
    let all_paths = || files().flat_map(names);
    let decided = |mode, rule: &str, reason: String| Route { mode, rule: rule.to_owned(), reason };
    let lines = files().map(ChangedFile::changed_lines).fold(0, u32::saturating_add);
    let size = format!(
        "{} and {}",
        count(candidates.len(), "file"),
        count(lines as usize, "changed line")
    );
    let example = match candidates {
        [] => String::new(),
        [only] => format!(" (`{}`)", only.file.path),
        [first, rest @ ..] => format!(" (`{}` and {} more)", first.file.path, rest.len()),
    };

    if let Some(path) = files().find_map(risk::schema_path) {
        return decided(
            Mode::Deep,
            "schema",
            format!("`{path}` is a migration, schema or SQL file"),
        );
    }
    if let Some((path, word)) = files().find_map(risk::security_path) {
        return decided(
            Mode::Deep,
            "security-path",
            format!("the path `{path}` has the word \"{word}\""),
        );
    }
    if let Some((sha, word)) = commits.iter().find_map(risk::security_mention) {
        return decided(
            Mode::Deep,
            "security-commit",
            format!("commit {sha:.10} mentions \"{word}\""),
        );
    }
    if lines < SKIP_BELOW_LINES && files().all(documentation::is_documentation) {
        return decided(
            Mode::Skip,
            "documentation",
            format!("only documentation{example}, under {SKIP_BELOW_LINES} changed lines"),
        );
    }
    if all_paths().all(paths::is_test) {
        return decided(Mode::Thin, "tests", format!("only tests{example}"));
    }
    if candidates.iter().all(|candidate| {
        candidate.file.origin == Origin::Lockfile || version_bump::is_bump(candidate)
    }) {
        return decided(
            Mode::Thin,
            "dependencies",
            format!("only lockfiles and version bumps{example}"),
        );
    }
    if candidates.len() > THIN_MOST_FILES || lines > THIN_MOST_LINES {
        let largest = files()
            .min_by_key(|file| std::cmp::Reverse(file.changed_lines()))
            .map_or("", |file| &file.path);
        return decided(Mode::Full, "size", format!("{size}, the most in `{largest}`"));
    }
    match all_paths().find(|path| FRONTEND.contains(&paths::stem_and_extension(path).1.as_str())) {
        Some(path) => decided(Mode::Full, "frontend", format!("`{path}` is frontend code")),
        None => decided(Mode::Thin, "small", format!("only {size}{example}")),
    }
}

/// Its path, and the one before a rename.
fn names(file: &ChangedFile) -> impl Iterator<Item = &str> {
    std::iter::once(file.path.as_str()).chain(file.old_path.as_deref())
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether a list of words, separated by spaces, has this one in any letter case.
fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
