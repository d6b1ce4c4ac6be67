//! A migration that was edited after it was committed.

use squad_sdk::paths::{file_name, folders, is_test, stem_and_extension};
use squad_sdk::reviewer::{Finding, repo};
use squad_sdk::{ChangedFile, Status};

use crate::edit::Edit;
use crate::files;
use crate::rules::EDITED_MIGRATION;
use crate::text::{is_among, is_word_character};

pub fn is_one(file: &ChangedFile) -> bool {
    let path = &file.path;
    let is_numbered =
        |name: &str| name.trim_start_matches('V').starts_with(|first: char| first.is_ascii_digit());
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
            old.1 == new.1 || extension == "sql" && old.1.eq_ignore_ascii_case(new.1) && !old.2
        })
        .count();
    if same == old.len() && same == new.len() || is_swept(&edit.file.path) {
        return None;
    }
    let at = new.get(same).or(new.last()).map_or(0, |token| token.0);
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
    let siblings = repo::paths(files::folder(path), "").into_iter();
    siblings.filter_map(|sibling| repo::changed(&sibling)).filter(is_one).nth(MOST_EDITED).is_some()
}

/// Its offset, its text, and whether it is a string.
struct Token<'a>(usize, &'a str, bool);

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
        let starts_line = at == 0 || text[..at].ends_with('\n');
        let is_preamble = starts_line
            && extension != "sql"
            && ["import ", "from ", "use ", "using ", "def "]
                .iter()
                .any(|start| rest.starts_with(start));
        at += if rest.starts_with(line_comment) || is_preamble {
            until(0, "\n")
        } else if rest.starts_with("/*") {
            until(2, "*/")
        } else if rest.starts_with("\"\"\"")
            && extension == "py"
            && text[..at].trim_end().chars().next_back().is_none_or(|last| last == ':')
        {
            until(3, "\"\"\"")
        } else if matches!(first, '"' | '\'') {
            let length = until(1, &rest[..1]);
            let words = rest[..length].trim_matches(first).split_whitespace();
            tokens.extend(words.map(|word| Token(at, word, true)));
            length
        } else if is_word_character(first) {
            let length = rest.find(|next| !is_word_character(next)).unwrap_or(rest.len());
            tokens.push(Token(at, &rest[..length], false));
            length
        } else {
            let is_layout = first.is_whitespace()
                || matches!(first, ',' | ';')
                || extension != "sql" && matches!(first, '(' | ')');
            tokens.extend((!is_layout).then(|| Token(at, &rest[..first.len_utf8()], false)));
            first.len_utf8()
        };
    }
    tokens
}
