//! A migration that was edited after it was committed.

use squad_sdk::paths::{file_name, folders, is_test, stem_and_extension};
use squad_sdk::reviewer::{Finding, repo};
use squad_sdk::{ChangedFile, Status};

use crate::edit::Edit;
use crate::files;
use crate::rules::EDITED_MIGRATION;
use crate::text::{closing_quote, is_among, is_word_character};

pub fn is_one(file: &ChangedFile) -> bool {
    let path = &file.path;
    let is_in =
        |names: &str| folders(path).any(|folder| is_among(&folder.to_ascii_lowercase(), names));
    // Alembic names a revision by a hash, and Prisma and Diesel number the folder.
    let is_revision = path.ends_with(".py")
        && is_in("versions")
        && is_in("alembic migrations")
        && !file_name(path).starts_with('_');
    let is_step = is_numbered(file_name(path))
        || folders(path).last().is_some_and(is_numbered) && path.ends_with(".sql");
    file.status == Status::Modified
        && is_among(&stem_and_extension(path).1, "sql py rb js ts php go java cs exs")
        && (is_revision || is_step && is_in("migrations migration migrate"))
        && !path.ends_with(".Designer.cs")
        && !is_test(path)
}

fn is_numbered(name: &str) -> bool {
    name.trim_start_matches('V').starts_with(|first: char| first.is_ascii_digit())
}

pub fn find(edit: &Edit) -> Option<Finding> {
    if !is_one(&edit.file) {
        return None;
    }
    let extension = stem_and_extension(&edit.file.path).1;
    let (old, new) = (tokens(&edit.old.all, &extension), tokens(&edit.new.all, &extension));
    // An empty file is one that a generator made and its author now fills in.
    if old.is_empty() {
        return None;
    }
    let same = old
        .iter()
        .zip(&new)
        .take_while(|(old, new)| {
            let ignores_case = extension == "sql" && !old.is_quoted;
            old.text == new.text || ignores_case && old.text.eq_ignore_ascii_case(new.text)
        })
        .count();
    if same == old.len() && same == new.len() || is_swept(&edit.file.path) {
        return None;
    }
    let at = new.get(same).or(new.last()).map_or(0, |token| token.at);
    let name = file_name(&edit.file.path);
    Some(EDITED_MIGRATION.about(
        name,
        edit.span(edit.new.line_of(at)),
        &format!("`{name}` was there before this change."),
    ))
}

/// Many edited at once are being ported to a new version of their framework, or the like.
fn is_swept(path: &str) -> bool {
    const MOST_EDITED: usize = 3;
    let folder = files::folder(path);
    let folder = if is_numbered(file_name(folder)) { files::folder(folder) } else { folder };
    let siblings = repo::paths(&format!("{folder}/"), "").into_iter();
    siblings.filter_map(|sibling| repo::changed(&sibling)).filter(is_one).nth(MOST_EDITED).is_some()
}

struct Token<'a> {
    at: usize,
    text: &'a str,
    is_quoted: bool,
}

/// Without comments, imports, the headers of functions, and what a formatter may change.
fn tokens<'a>(text: &'a str, extension: &str) -> Vec<Token<'a>> {
    let line_comment = match extension {
        "sql" => "--",
        "py" | "rb" | "exs" => "#",
        _ => "//",
    };
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |skip: usize, end: &str| {
            rest[skip..].find(end).map_or(rest.len(), |found| skip + found + end.len())
        };
        let plain = |length: usize| Token { at, text: &rest[..length], is_quoted: false };
        let starts_line = at == 0 || text[..at].ends_with('\n');
        let is_preamble = starts_line
            && extension != "sql"
            && ["import ", "from ", "use ", "using ", "def "]
                .iter()
                .any(|start| rest.starts_with(start));
        at += if rest.starts_with(line_comment) {
            until(0, "\n")
        } else if is_preamble {
            statement_length(rest, line_comment)
        } else if rest.starts_with("/*") {
            until(2, "*/")
        } else if rest.starts_with("\"\"\"")
            && extension == "py"
            && (tokens.is_empty() || text[..at].trim_end().ends_with(':'))
        {
            until(3, "\"\"\"")
        } else if matches!(first, '"' | '\'') {
            // In SQL, a backslash is a character like any other.
            let end = if extension == "sql" {
                rest[1..].find(first)
            } else {
                closing_quote(&rest[1..], first)
            };
            let length = end.map_or(rest.len(), |end| end + 2);
            let words = rest[..length].trim_matches(first).split_whitespace();
            tokens.extend(words.map(|text| Token { at, text, is_quoted: true }));
            length
        } else if is_word_character(first) {
            let length = rest.find(|next| !is_word_character(next)).unwrap_or(rest.len());
            tokens.push(plain(length));
            length
        } else {
            let is_layout = first.is_whitespace()
                || matches!(first, ',' | ';')
                || extension != "sql" && matches!(first, '(' | ')');
            tokens.extend((!is_layout).then(|| plain(first.len_utf8())));
            first.len_utf8()
        };
    }
    tokens
}

/// Up to the end of the first line that leaves no bracket open.
fn statement_length(text: &str, line_comment: &str) -> usize {
    let (mut length, mut opened, mut closed) = (0, 0, 0);
    for line in text.split_inclusive('\n') {
        let code = line.split(line_comment).next().unwrap_or(line);
        length += line.len();
        opened += code.matches(['(', '{']).count();
        closed += code.matches([')', '}']).count();
        if closed >= opened {
            break;
        }
    }
    length
}
