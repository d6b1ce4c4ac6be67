//! Finds the functions that other files call. It goes by the text alone, so that the choice owes
//! nothing to the reviewer that is measured.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;

use super::ScratchClone;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Language {
    Python,
    JavaScript,
    Go,
    Rust,
    Java,
}

struct File {
    path: String,
    language: Language,
    text: String,
}

/// Its file, where its name ends, and what its header says.
type Definition<'a> = (&'a File, usize, Header);

pub struct Function {
    pub path: String,
    pub name: String,
    pub is_method: bool,
    /// Where its name ends.
    pub name_end: usize,
    /// Where one more parameter can go, and its text, if that is sure to break every call.
    pub new_parameter: Option<(usize, &'static str)>,
    pub caller: String,
}

pub(super) fn used_in(clone: &ScratchClone) -> Result<Vec<Function>> {
    Ok(used_functions(&sources(clone)?))
}

fn sources(clone: &ScratchClone) -> Result<Vec<File>> {
    let listing = clone.git(&["ls-files", "-z"])?;
    let file = |path: &str| {
        let language = match path.rsplit_once('.')?.1 {
            "py" => Language::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" => Language::JavaScript,
            "go" => Language::Go,
            "rs" => Language::Rust,
            "java" => Language::Java,
            _ => return None,
        };
        Some(File {
            path: path.to_owned(),
            language,
            text: fs::read_to_string(clone.folder.join(path)).ok()?,
        })
    };
    Ok(listing.split('\0').filter_map(file).collect())
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Each word before a `(` or a `<`, outside comment lines, with its offset and the line before it.
fn applied_words(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    text.match_indices(['(', '<']).filter_map(|(at, _)| {
        let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
        let name_end = line
            .trim_end_matches(" = ")
            .trim_end_matches(" = async ")
            .trim_end_matches(" = function")
            .trim_end_matches(" = function ");
        let before = name_end.trim_end_matches(is_word);
        let is_comment =
            ["//", "#", "*", "/*"].iter().any(|start| line.trim_start().starts_with(start));
        let end = at - (line.len() - name_end.len());
        (!is_comment && before.len() < name_end.len())
            .then(|| (end, &name_end[before.len()..], before))
    })
}

struct Header {
    is_method: bool,
    is_visible: bool,
}

/// Whether a name is being defined, from the text before it on its line and all that follows.
fn header(language: Language, before: &str, after: &str) -> Option<Header> {
    let (code, is_indented) = (before.trim_start(), before.starts_with([' ', '\t']));
    let words: Vec<_> = code.split_whitespace().collect();
    let has = |word| words.contains(&word);
    let line = after.lines().next().unwrap_or_default();
    let (is_definition, is_method, is_visible) = match language {
        Language::Python => {
            (words.last() == Some(&"def"), is_indented, before.len() - code.len() <= 4)
        }
        Language::Go => (
            before == "func " || before.starts_with("func (") && before.ends_with(") "),
            before != "func ",
            true,
        ),
        Language::Rust => (words.last() == Some(&"fn"), is_indented, code.starts_with("pub")),
        Language::Java => {
            let is_declared =
                code.ends_with(' ') && !code.contains(['=', '(', '"', '+', '?', ':', '&', '|']);
            let is_statement = ["new", "return", "throw", "else", "assert"].into_iter().any(has);
            (
                is_declared
                    && !is_statement
                    && after.starts_with('(')
                    && !code.trim_end().ends_with(','),
                true,
                !has("private"),
            )
        }
        Language::JavaScript => {
            let is_assigned = after.starts_with(" = ");
            let is_modifier =
                |word: &&str| ["public", "private", "protected", "static", "async"].contains(word);
            let is_method = is_indented
                && !code.ends_with('.')
                && words.iter().all(is_modifier)
                && (line.ends_with(") {") || line.contains("): ") && line.ends_with('{'))
                && !line.contains("=>");
            let is_visible = has("export") || code == "exports." || is_method && !has("private");
            (words.last() == Some(&"function") || is_assigned || is_method, is_method, is_visible)
        }
    };
    is_definition.then_some(Header { is_method, is_visible })
}

/// Those that other files can see, whose name is defined once and is called in another file.
fn used_functions(files: &[File]) -> Vec<Function> {
    let mut definitions = BTreeMap::<_, Vec<_>>::new();
    let mut callers = BTreeMap::<_, BTreeSet<_>>::new();
    for file in files {
        for (end, name, before) in applied_words(&file.text) {
            let after = &file.text[end..];
            match header(file.language, before, after) {
                Some(header) => {
                    definitions.entry((file.language, name)).or_default().push((file, end, header))
                }
                None if after.starts_with('(') => {
                    callers
                        .entry((file.language, name))
                        .or_default()
                        .insert((&file.path, before.ends_with(['.', ':'])));
                }
                None => {}
            }
        }
    }
    let function = |(key @ (_, name), found): (&(Language, &str), &Vec<Definition>)| {
        let [(file, name_end, Header { is_method, is_visible: true })] = found[..] else {
            return None;
        };
        let needs_receiver = is_method && file.language != Language::Java;
        let mut others = callers.get(key)?.iter().filter(|(path, _)| **path != file.path);
        let (caller, _) = others.find(|(_, has_receiver)| *has_receiver || !needs_receiver)?;
        let is_constructor = name.starts_with("__")
            || *name == "constructor"
            || file.language == Language::Java && name.starts_with(char::is_uppercase);
        (!is_constructor && !is_test_or_example(&file.path) && !overrides(file, name, name_end))
            .then(|| Function {
                path: file.path.clone(),
                name: (*name).to_owned(),
                is_method,
                name_end,
                new_parameter: new_parameter(file, name_end),
                caller: (*caller).clone(),
            })
    };
    definitions.iter().filter_map(function).collect()
}

/// What these define is a stand-in, and a call of that name elsewhere means something else.
fn is_test_or_example(path: &str) -> bool {
    path.split(['/', '_', '.', '-'])
        .any(|word| ["test", "tests", "example", "examples"].contains(&word))
}

/// Without such a method, its callers reach the inherited one.
fn overrides(file: &File, name: &str, name_end: usize) -> bool {
    let mut above = file.text[..name_end]
        .lines()
        .rev()
        .skip(1)
        .map(str::trim)
        .take_while(|line| line.starts_with('@'));
    above.any(|line| line == "@Override") || file.text.contains(&format!("super().{name}("))
}

/// Plain JavaScript counts no arguments, and defaults or variadics may absorb the shift.
fn new_parameter(file: &File, name_end: usize) -> Option<(usize, &'static str)> {
    let list = file.text[name_end..].strip_prefix('(')?.split_once(')')?.0;
    let is_flexible = list.contains(['=', '(', '?'])
        || list.contains("...")
        || file.language == Language::Python && list.contains('*');
    let first = list.split(',').next()?;
    let is_receiver = ["self", "cls", "this"]
        .iter()
        .any(|word| first.split(|c| !is_word(c)).any(|part| part == *word));
    let (alone, leading, trailing) = match file.language {
        Language::Python => ("added", "added, ", ", added"),
        Language::JavaScript if file.path.ends_with(".ts") || file.path.ends_with(".tsx") => {
            ("added: number", "added: number, ", ", added: number")
        }
        Language::JavaScript => return None,
        Language::Go => ("added int", "added int, ", ", added int"),
        Language::Rust => ("added: u8", "added: u8, ", ", added: u8"),
        Language::Java => ("int added", "int added, ", ", int added"),
    };
    (!is_flexible).then(|| match () {
        () if is_receiver => (name_end + 1 + first.len(), trailing),
        () if list.trim().is_empty() => (name_end + 1, alone),
        () => (name_end + 1, leading),
    })
}

#[test]
fn a_function_is_chosen_if_it_is_defined_once_and_called_elsewhere() {
    let file = |path: &str, text: &str| File {
        path: path.into(),
        language: Language::Python,
        text: text.into(),
    };
    let files = [
        file(
            "a.py",
            "def used(x):\n    own()\ndef own(): pass\ndef twice(): pass\nclass A:\n    def add(self, x=1): pass\n",
        ),
        file("b.py", "def twice(): pass\n# own()\nused(twice()).add()\n"),
    ];
    let chosen: Vec<_> = used_functions(&files)
        .into_iter()
        .map(|found| (found.name, found.is_method, found.new_parameter))
        .collect();
    assert_eq!(chosen, [("add".into(), true, None), ("used".into(), false, Some((9, "added, ")))]);
}
