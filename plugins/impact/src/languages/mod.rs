//! What differs between languages: how to read their trees, and how their names reach each other.

mod c;
mod csharp;
mod declarations;
mod go;
mod java;
mod javascript;
mod php;
mod python;
mod rust;

use crate::model::{Binding, Mention, Outline};
use crate::tree::Node;

pub struct Language {
    pub endings: &'static [&'static str],
    /// Files that are not read here, but can define names for these.
    pub foreign_endings: &'static [&'static str],
    /// The kinds of node that an outline of this file can do without.
    pub bodies: fn(path: &str) -> &'static [&'static str],
    /// Whether a line can be part of a definition's header or of an export.
    pub may_define: fn(line: &str) -> bool,
    pub outline: fn(root: Node, path: &str) -> Outline,
    /// Nothing for an identifier that declares something, or whose failure the code expects.
    pub mention: for<'a> fn(identifier: Node<'a>, path: &str) -> Option<Mention<'a>>,
    pub binding: for<'a> fn(identifier: Node<'a>) -> Option<Binding<'a>>,
    /// Whether an identifier declares something that `x.name()` could call.
    pub declares_member: fn(identifier: Node) -> bool,
    /// The name of the type whose body holds a node.
    pub enclosing_type: for<'a> fn(Node<'a>) -> Option<&'a str>,
    /// Names that exist without any import.
    pub builtins: &'static str,
    /// A method is called by its bare name inside its type, and others may share that name.
    pub has_overloads: bool,
    /// An assignment to an object can give it a method.
    pub assigns_methods: bool,
    /// Whether a file can reach the changed one at all.
    pub reaches: fn(caller: &str, text: &str, changed: &str) -> bool,
    pub linking: Linking,
}

pub enum Linking {
    /// Each file is a module.
    Modules(Modules),
    /// Files add to namespaces that they share.
    Namespaces(Namespaces),
}

pub struct Modules {
    /// The module that an import's source names. `known` is the changed file, and a hint at where
    /// packages are.
    pub locate: fn(from: &str, source: &str, known: &Known) -> Option<String>,
    pub submodule: fn(module: &str, name: &str, known: &Known) -> Option<String>,
    /// Whether imports still find a file that left its path. `new` is where git says that it went.
    pub keeps_its_name: fn(old: &str, new: Option<&str>) -> bool,
    /// A path in code can start at a module that no import names.
    pub needs_no_import: bool,
}

/// The changed file. It counts as a module even if it is gone, but only after every other.
pub struct Known<'a>(pub &'a str);

pub struct Namespaces {
    /// A name is also looked for in the namespaces around the file's own.
    pub are_nested: bool,
}

impl Known<'_> {
    pub fn choose(&self, candidates: impl IntoIterator<Item = String>) -> Option<String> {
        let mut was_known = false;
        let found = candidates.into_iter().find(|candidate| {
            was_known |= candidate == self.0;
            crate::files::exists(candidate)
        });
        found.or_else(|| was_known.then(|| self.0.to_owned()))
    }
}

pub fn of(path: &str) -> Option<&'static Language> {
    static ALL: [&Language; 8] = [
        &python::PYTHON,
        &javascript::JAVASCRIPT,
        &go::GO,
        &rust::RUST,
        &java::JAVA,
        &c::C,
        &csharp::CSHARP,
        &php::PHP,
    ];
    ALL.into_iter().find(|language| language.endings.iter().any(|ending| path.ends_with(ending)))
}
