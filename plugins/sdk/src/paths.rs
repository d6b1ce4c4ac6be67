//! What a path or a name says about the code behind it.

/// The last segment.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Every segment but the last.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'))
}

/// The file name's stem, and its last extension in lower case.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => (stem, extension.to_ascii_lowercase()),
        _ => (name, String::new()),
    }
}

/// The lower-cased words of a name in any case style: `JWTAuth_v2` has `jwt`, `auth` and `v`.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty()) {
        let letters: Vec<char> = run.chars().collect();
        let is_lower = |at: usize| letters.get(at).is_some_and(|c| c.is_lowercase());
        // The `s` of `JWTs` makes a plural, and does not start the word `Ts`.
        let is_plural = |at: usize| letters[at] == 's' && !is_lower(at + 1);
        let mut start = 0;
        for at in 1..=letters.len() {
            let ends_word = at == letters.len()
                || letters[at].is_uppercase()
                    && (is_lower(at - 1) || is_lower(at + 1) && !is_plural(at + 1));
            if ends_word {
                words.push(letters[start..at].iter().flat_map(|c| c.to_lowercase()).collect());
                start = at;
            }
        }
    }
    words
}

/// Whether the path follows a test convention of Rust, Python, JavaScript, TypeScript, Go, Java,
/// C#, Ruby or PHP. Fixtures and snapshots count.
pub fn is_test(path: &str) -> bool {
    folders(path).any(is_test_folder) || is_test_name(path)
}

fn is_test_folder(folder: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "test", "tests", "spec", "e2e", "cypress", "testdata", "test-data", "test_data",
        "__tests__", "__test__", "__mocks__", "__snapshots__", "__fixtures__", "testfixtures",
    ];
    // Gradle's `integrationTest` and .NET's `Shop.Tests`, but not `latest`.
    const ENDINGS: &[&str] = &["Test", "Tests", "-tests", "_tests", ".Specs"];
    NAMES.iter().any(|name| folder.eq_ignore_ascii_case(name))
        || ENDINGS.iter().any(|ending| folder.ends_with(ending))
}

fn is_test_name(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| stem.ends_with(ending));
    match extension.as_str() {
        "py" => {
            stem.starts_with("test_")
                || ends_with(&["_test", "_tests"])
                || matches!(stem, "tests" | "conftest")
        }
        "rs" => stem == "tests" || ends_with(&["_test", "_tests"]),
        "go" | "c" | "cc" | "cpp" => ends_with(&["_test", "_unittest"]),
        "rb" => stem.starts_with("test_") || ends_with(&["_test", "_spec"]),
        "java" | "kt" | "cs" | "php" => ends_with(&["Test", "Tests", "TestCase"]),
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => {
            ends_with(&[".test", ".spec", ".cy", ".e2e", ".e2e-spec", ".test-d", "_test"])
        }
        "snap" | "phpt" | "feature" | "bats" => true,
        _ => false,
    }
}
