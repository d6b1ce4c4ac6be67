//! What every language is reduced to: definitions with their parameters, imports, and uses.

use std::ops::Range;

use crate::text::{segments, type_path};
use crate::tree::Node;

/// The owner of a method that any type may get from a trait or as an extension.
pub const ANY_TYPE: &str = "*";

/// What a file defines and imports.
#[derive(Default)]
pub struct Outline {
    /// The package or namespace that it shares with other files, if its language has them.
    pub namespace: Vec<String>,
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// It may offer names that it does not spell out.
    pub is_open: bool,
    /// Names that differ only in case are the same.
    pub ignores_case: bool,
    /// The text of all that could supply a name unseen: such as calls of macros.
    pub generators: Vec<String>,
    /// The same for members alone.
    pub member_generators: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    Type,
    Value,
}

#[derive(Clone)]
pub struct Definition {
    /// The types that it is a member of, the outermost first.
    pub owners: Vec<String>,
    pub name: String,
    pub kind: Kind,
    /// The offset of its name.
    pub at: usize,
    /// One for each overload, and for a type those of its constructors. None when they are unknown.
    pub signatures: Vec<Signature>,
    /// The last segment of each type that it inherits from.
    pub bases: Vec<String>,
    /// A type that may have members that it does not spell out.
    pub is_open: bool,
    /// It shows that the name exists, but its own changes are not judged.
    pub is_silent: bool,
    pub known_in: KnownIn,
}

/// Where a definition goes by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KnownIn {
    AllFiles,
    /// As `Cart` in `export default class Cart`.
    OwnFile,
    /// As `net` in `exports.net = …`.
    OtherFiles,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Signature {
    /// Without the receiver.
    pub parameters: Vec<Parameter>,
    pub takes_more: bool,
    pub takes_any_keyword: bool,
    /// Called through its type, it takes its receiver as the first argument.
    pub takes_receiver: bool,
    /// Surplus arguments are dropped without an error.
    pub ignores_surplus: bool,
    /// The change moved parameters up, so a surplus argument means that others are misplaced.
    pub has_shifted: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub is_required: bool,
    pub by_position: bool,
    pub by_keyword: bool,
}

/// A name that stands for something of another module.
#[derive(Clone, Default)]
pub struct Import {
    /// Empty when it brings in every name of its source.
    pub local: String,
    /// The module, as written. Empty where `path` starts at the root of all namespaces.
    pub source: String,
    /// The way from the source to the thing.
    pub path: Vec<String>,
    pub at: usize,
    /// The code that sees the name. Empty for a pure re-export.
    pub scope: Range<usize>,
    /// Other files can import the name from here.
    pub is_exported: bool,
    /// The code is ready for it to fail.
    pub is_guarded: bool,
}

/// An identifier that refers to something.
pub struct Mention<'a> {
    pub qualifier: Qualifier<'a>,
    /// Nothing when it is not called.
    pub call: Option<Call<'a>>,
}

/// What stands before the dot.
pub enum Qualifier<'a> {
    None,
    Path(Vec<&'a str>),
    /// A path before `::`, which is never a variable.
    Scope(Vec<&'a str>),
    /// Any other expression, with its type if that is plain.
    Value(Option<Vec<&'a str>>),
}

#[derive(Clone, Default)]
pub struct Call<'a> {
    pub positional: usize,
    pub keywords: Vec<&'a str>,
    /// A spread or the like hides how many arguments it passes.
    pub is_open: bool,
    /// No compiler counts its arguments, whatever it calls.
    pub is_untyped: bool,
    /// The function whose results, however many, are its only argument.
    pub forwards: Option<&'a str>,
}

/// A parameter, a variable or another declaration that hides an import.
#[derive(Clone)]
pub struct Binding<'a> {
    pub scope: Range<usize>,
    pub type_path: Option<Vec<&'a str>>,
}

impl Definition {
    pub fn new(owners: &[String], name: Node, kind: Kind) -> Self {
        Self {
            owners: owners.to_vec(),
            name: name.text().to_owned(),
            kind,
            at: name.start(),
            signatures: Vec::new(),
            bases: Vec::new(),
            is_open: false,
            is_silent: false,
            known_in: KnownIn::AllFiles,
        }
    }

    pub fn function(owners: &[String], name: Node, signature: Option<Signature>) -> Self {
        Self { signatures: Vec::from_iter(signature), ..Self::new(owners, name, Kind::Function) }
    }

    pub fn silent(self) -> Self {
        Self { is_silent: true, ..self }
    }

    /// A base that is no plain type could hold any member.
    pub fn inherit(&mut self, base: Node) {
        match type_path(base.text().trim_start_matches('\\')).and_then(|path| path.last().copied())
        {
            Some(name) => self.bases.push(name.to_owned()),
            None => self.is_open = true,
        }
    }

    pub fn is_default_export(&self) -> bool {
        self.owners.is_empty() && self.name == "default"
    }

    /// Its owners and its own name.
    pub fn chain(&self) -> Vec<String> {
        self.owners.iter().chain([&self.name]).cloned().collect()
    }
}

impl Parameter {
    pub fn positional(name: &str, is_required: bool) -> Self {
        Self { name: name.to_owned(), is_required, by_position: true, by_keyword: false }
    }

    pub fn named(name: &str, is_required: bool) -> Self {
        Self { by_keyword: true, ..Self::positional(name, is_required) }
    }
}

impl Signature {
    pub fn accepts(&self, call: &Call) -> bool {
        let slots = self.parameters.iter().filter(|parameter| parameter.by_position).count();
        let drops_surplus = (self.ignores_surplus || call.is_untyped) && !self.has_shifted;
        if call.positional > slots && !self.takes_more && !drops_surplus {
            return false;
        }
        // Those that can be passed by position come first.
        let (passed, open) = self.parameters.split_at(call.positional.min(slots));
        let has = |parameters: &[Parameter], keyword: &str| {
            parameters.iter().any(|parameter| parameter.by_keyword && parameter.name == keyword)
        };
        let is_known =
            |keyword: &&str| has(open, keyword) || self.takes_any_keyword && !has(passed, keyword);
        let is_supplied = |parameter: &Parameter| {
            !parameter.is_required
                || parameter.by_keyword && call.keywords.contains(&parameter.name.as_str())
        };
        call.keywords.iter().all(is_known) && open.iter().all(is_supplied)
    }
}

impl Import {
    /// Seen by the whole file.
    pub fn new(at: Node, local: &str, source: &str, path: &[&str]) -> Self {
        Self {
            local: local.to_owned(),
            source: source.to_owned(),
            path: path.iter().map(|&segment| segment.to_owned()).collect(),
            at: at.start(),
            scope: 0..usize::MAX,
            ..Self::default()
        }
    }

    pub fn is_glob(&self) -> bool {
        self.local.is_empty()
    }
}

impl<'a> Qualifier<'a> {
    pub fn of(node: Node<'a>, type_of: impl Fn(Node<'a>) -> Option<Vec<&'a str>>) -> Self {
        segments(node.text()).map_or_else(|| Self::Value(type_of(node)), Self::Path)
    }
}

impl Call<'_> {
    pub fn positional(arguments: Node) -> Self {
        let is_open = arguments.child_of_kind("ERROR").is_some();
        Self { positional: arguments.children().count(), is_open, ..Self::default() }
    }
}

impl<'a> Binding<'a> {
    /// Visible in the closest node of one of the `scopes` kinds around `node`, or in the whole file.
    pub fn around(node: Node, scopes: &str, type_path: Option<Vec<&'a str>>) -> Self {
        Self { scope: node.enclosing(scopes).map_or(0..usize::MAX, Node::range), type_path }
    }
}
