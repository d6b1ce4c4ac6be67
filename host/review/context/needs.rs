//! Answers a reviewer that asks to see a symbol or a file.

use super::index::words;
use super::related::{defined_in, uses_in};
use super::{Library, Listing, block, cut};
use crate::change::Side;

const MOST_NEEDS: usize = 8;
const DEFINITION_LINES: u32 = 150;
const FILES_SEARCHED: usize = 40;
const FILES_SHOWN: usize = 4;

/// Every need gets a block, so that the reviewer knows what could not be had.
pub fn answer_needs(library: &Library, needs: &[String], bytes: usize) -> String {
    let needs = &needs[..needs.len().min(MOST_NEEDS)];
    let answer = |need: &String| {
        let code = as_path(library, need.trim()).or_else(|| as_symbol(library, need));
        let code = code.unwrap_or_else(|| "Not found among the files that can be shown.".into());
        block("requested-code", &cut(need, 200), &cut(&code, bytes / needs.len()))
    };
    needs.iter().map(answer).collect()
}

/// `PATH`, `PATH:FROM-TO` or `PATH:SYMBOL`.
fn as_path(library: &Library, need: &str) -> Option<String> {
    let (path, part) = need.split_once([':', '#']).unwrap_or((need, ""));
    let document = library.get(path.trim_start_matches("./"), Side::New)?;
    let symbol = defined_in(&document, part.trim_start_matches(':'), DEFINITION_LINES)
        .into_iter()
        .flat_map(|found| found.lines);
    let mut windows: Vec<_> = symbol.filter(|_| !part.is_empty()).collect();
    if windows.is_empty() {
        let (from, to) = part.split_once('-').unwrap_or((part, ""));
        let from = from.parse().unwrap_or(1).max(1);
        windows.push(from..to.parse().unwrap_or(u32::MAX).max(from).saturating_add(1));
    }
    Some(Listing::of_lines(&document, windows).text()).filter(|code| !code.is_empty())
}

/// Its definitions, and then some of its uses.
fn as_symbol(library: &Library, need: &str) -> Option<String> {
    // A path that cannot be shown is not searched for as words.
    let parts: Vec<&str> =
        words(need).map(|(_, word)| word).filter(|_| !need.contains('/')).collect();
    let (name, qualifiers) = parts.split_last()?;
    let index = library.index();
    let mut paths: Vec<&str> = index.files_with(name).collect();
    let is_qualified =
        |path: &str| qualifiers.iter().all(|word| path.contains(word) || index.has(path, word));
    paths.retain(|path| is_qualified(path));
    paths.sort_by_key(|path| (library.changed(path).is_none(), path.contains("test")));
    let documents: Vec<_> =
        paths.iter().take(FILES_SEARCHED).filter_map(|path| library.get(path, Side::New)).collect();

    let definitions = documents
        .iter()
        .flat_map(|document| defined_in(document, name, DEFINITION_LINES))
        .take(FILES_SHOWN);
    let uses = documents
        .iter()
        .filter_map(|document| uses_in(document, name).into_iter().next())
        .take(FILES_SHOWN);
    let shown = definitions.chain(uses).map(|found| {
        format!(
            "{}: {}\n{}",
            found.document.path,
            found.note,
            Listing::of_lines(&found.document, found.lines.clone()).text()
        )
    });
    Some(shown.collect::<String>()).filter(|code| !code.is_empty())
}
