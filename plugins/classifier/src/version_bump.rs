//! Recognises a change of version numbers and nothing else.

use squad_sdk::classifier::Candidate;
use squad_sdk::paths::{file_name, stem_and_extension, words};
use squad_sdk::{FileKind, Status};

use crate::lists;

const MANIFESTS: &str = "Cargo.toml Directory.Build.props Directory.Packages.props Gemfile Pipfile VERSION \
    build.gradle build.gradle.kts composer.json go.mod gradle.properties libs.versions.toml package.json \
    packages.config pnpm-workspace.yaml pom.xml pyproject.toml setup.cfg setup.py .nvmrc .tool-versions";
const MANIFEST_EXTENSIONS: &str = "csproj fsproj gemspec nuspec";
/// Outside a manifest, `1.5` to `2.5` may be a time-out, unless the line has one of these words.
const VERSION_WORDS: &str = "version";
const CONFIG_VERSION_WORDS: &str = "from image rev uses";

pub fn is_bump(Candidate { file, edits }: &Candidate) -> bool {
    let Some(edits) =
        edits.as_ref().filter(|edits| file.status == Status::Modified && !edits.added.is_empty())
    else {
        return false;
    };
    let extension = stem_and_extension(&file.path).1;
    let is_manifest = lists(MANIFESTS, file_name(&file.path))
        || lists(MANIFEST_EXTENSIONS, &extension)
        || lists("in txt", &extension)
            && words(&file.path).iter().any(|word| lists("constraints requirements", word));
    let names_a_version = |line: &str| {
        let is_marker = |word: &String| {
            lists(VERSION_WORDS, word)
                || file.kind == FileKind::Config && lists(CONFIG_VERSION_WORDS, word)
        };
        // Code may compare a version, which is logic. Only a dotted number that is stated is a bump.
        words(line).iter().any(is_marker) && (file.kind != FileKind::Code || states_a_version(line))
    };
    let mut pairs = edits.removed.lines().zip(edits.added.lines());
    edits.removed.lines().count() == edits.added.lines().count()
        && pairs.all(|(old, new)| {
            without_versions(old) == without_versions(new)
                && !is_command(new, &extension)
                && (names_a_version(new) || is_manifest && changes_only_versions(old, new))
        })
}

/// Whether the line's numbers are a program's arguments, as in the `scripts` of a `package.json`.
fn is_command(line: &str, extension: &str) -> bool {
    if extension == "json" {
        // A range may have spaces too, but no word of it starts with a letter.
        let value = line.split_once("\":").map_or(line, |(_, value)| value).trim();
        let is_word = |word: &str| word.starts_with(char::is_alphabetic) && !is_version(word);
        return value.contains(' ') && value.split([' ', '"']).any(is_word);
    }
    let is_option = |word: &str| {
        word.strip_prefix("--").is_some_and(|name| {
            name.starts_with(char::is_alphabetic)
                && !words(name).iter().any(|word| lists("hash platform version", word))
        })
    };
    line.split([' ', '"', '\'']).any(is_option)
}

/// Manifests hold settings too, such as `line-length = 88`. A number without a dot is a version
/// only after a range's operator, as a whole line, or as a string of one or two digits.
fn changes_only_versions(old: &str, new: &str) -> bool {
    let mut end = 0;
    new.split_inclusive(ends_token).zip(old.split_inclusive(ends_token)).all(
        |(piece, old_piece)| {
            let before = &new[..end];
            end += piece.len();
            let token = piece.trim_end_matches(ends_token);
            let operator = before.trim_end();
            !is_version(token)
                || token == old_piece.trim_end_matches(ends_token)
                || token.contains('.')
                || token.starts_with('v')
                || is_hash(token)
                || token == new.trim()
                || ["^", "~", "@", "==", ">=", "<=", "~=", "~>", "<"]
                    .iter()
                    .any(|o| operator.ends_with(o))
                || token.len() <= 2 && before.ends_with(['"', '\''])
        },
    )
}

fn states_a_version(line: &str) -> bool {
    let is_dotted = line
        .as_bytes()
        .windows(3)
        .any(|three| three[0].is_ascii_digit() && three[1] == b'.' && three[2].is_ascii_digit());
    is_dotted && !line.contains(['<', '>']) && !line.contains("==") && !line.contains("!=")
}

/// The line's words and punctuation, less `1.2.3`, `v2.0.0-rc.1`, commit ids and the like.
fn without_versions(line: &str) -> String {
    let pieces = line.split_inclusive(ends_token).flat_map(|piece| {
        let (token, separator) = piece.split_at(piece.trim_end_matches(ends_token).len());
        [if is_version(token) { "" } else { token }, separator.trim_matches(['^', '~'])]
    });
    pieces.collect()
}

fn ends_token(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-' | '+' | '_')
}

fn is_version(token: &str) -> bool {
    is_hash(token) || token.trim_prefix('v').starts_with(|c: char| c.is_ascii_digit())
}

fn is_hash(token: &str) -> bool {
    token.len() >= 40 && token.bytes().all(|byte| byte.is_ascii_hexdigit())
}
