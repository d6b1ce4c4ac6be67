//! Finds the code that a changed definition breaks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use squad_sdk::paths::{folders, stem_and_extension};
use squad_sdk::reviewer::repo::{self, Side};

use super::members::Members;
use super::modules::{self, Reference};
use super::workspace::{Source, Workspace};
use super::{Target, namespaces, rivals, screen};
use crate::files;
use crate::languages::Linking;
use crate::model::{Binding, Import, Mention, Qualifier};
use crate::text::{has_any_word, has_word, holds};
use crate::tree::Node;

pub const MOST_CALLERS: usize = 5;
const MOST_FILES: usize = 40;
const MOST_MENTIONS_A_FILE: usize = 200;

pub struct Caller {
    pub path: String,
    pub line: u32,
}

/// One file's view of the target.
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub target: &'a Target<'a>,
    pub source: &'a Source,
    bindings: RefCell<BTreeMap<&'a str, Rc<[Binding<'a>]>>>,
}

/// The first broken use in each of a few files.
pub fn find(workspace: &Workspace, target: &Target) -> Vec<Caller> {
    let members = Members::new(workspace, target);
    let candidates = candidates(workspace, target, &members);
    if candidates.is_empty() || rivals::is_replaced(workspace, target) {
        return Vec::new();
    }
    let callers = candidates.into_iter().filter_map(|path| {
        let source = workspace.whole(&path)?;
        let view = View { workspace, target, source: &source, bindings: RefCell::default() };
        let at = view.broken_import().or_else(|| view.broken_mention(&members))?;
        let line = source.tree.text.get(..at)?.matches('\n').count() as u32 + 1;
        Some(Caller { path, line })
    });
    callers.take(MOST_CALLERS).collect()
}

/// The files whose text can refer to the target, the likeliest first.
fn candidates(workspace: &Workspace, target: &Target, members: &Members) -> Vec<String> {
    let old = &target.change.old;
    let stem = module_name(target.path);
    // A default export goes by any name, but its importers name its file.
    let word = if old.is_default_export() { stem } else { &old.name };
    let mut ranked = Vec::new();
    for path in workspace.holding(word).iter() {
        let text = workspace.text(path);
        let names_it = has_word(&text, old.owners.first().map_or(stem, String::as_str));
        let is_home = path == target.path;
        let is_plausible =
            || names_it || is_near(target, path, &text) && members.may_be_called_unnamed(&text);
        // A linter finds a missing name in its own file.
        let is_own = is_home && target.change.is_removal() && old.owners.is_empty();
        if (is_home || is_plausible())
            && !is_own
            && screen::may_be_broken(&text, &target.change, workspace.language, names_it, is_home)
            && (workspace.language.reaches)(path, &text, target.path)
            && !probes_for(&text, &old.name)
        {
            ranked.push((is_home, !names_it, path.clone()));
        }
    }
    ranked.sort();
    ranked.into_iter().take(MOST_FILES).map(|(.., path)| path).collect()
}

pub fn module_name(path: &str) -> &str {
    match stem_and_extension(path).0 {
        "index" | "mod" | "__init__" => folders(path).last().unwrap_or("index"),
        stem => stem.trim_suffix(".d"),
    }
}

/// Whether a file shares the target's folder, or names a folder or package that it is in.
fn is_near(target: &Target, path: &str, text: &str) -> bool {
    let folder = files::folder(target.path);
    files::below(folder, path).is_some()
        || has_word(text, module_name(target.path))
        || folders(target.path)
            .any(|name| holds(text, name) || holds(text, &name.replace('-', "_")))
        || target.old.outline.namespace.last().is_some_and(|name| has_word(text, name))
        || folder == "src"
        || holds(text, "crate::")
}

/// Code that asks whether a name exists can do without it.
fn probes_for(text: &str, name: &str) -> bool {
    const PROBES: &str =
        "hasattr getattr method_exists function_exists class_exists respond_to defined";
    text.lines().any(|line| has_word(line, name) && has_any_word(line, PROBES))
}

impl<'a> View<'a> {
    fn broken_import(&self) -> Option<usize> {
        let imports =
            self.source.outline.imports.iter().filter(|_| self.target.change.is_removal());
        let mut named = imports.filter(|import| self.ends_at_name(import));
        named
            .find(|import| !import.is_glob() && self.imports_target(import))
            .map(|import| import.at)
    }

    fn ends_at_name(&self, import: &Import) -> bool {
        let old = &self.target.change.old;
        import.path.last().map_or(old.is_default_export(), |last| *last == old.name)
    }

    fn imports_target(&self, import: &Import) -> bool {
        let old = &self.target.change.old;
        match &self.workspace.language.linking {
            Linking::Modules(modules) => {
                let reference = Reference::Import(import);
                old.owners.is_empty()
                    && (!import.path.is_empty() || !files::exists(self.target.path))
                    && modules::denotes(
                        self.workspace,
                        modules,
                        self.target,
                        self.source,
                        &reference,
                        &old.name,
                    )
            }
            Linking::Namespaces(_) => {
                !import.is_guarded && namespaces::imports(self.target, import, &old.chain())
            }
        }
    }

    fn broken_mention(&self, members: &Members) -> Option<usize> {
        let old = &self.target.change.old;
        let aliases = self
            .source
            .outline
            .imports
            .iter()
            .filter(|import| old.owners.is_empty() && self.ends_at_name(import));
        let spellings: BTreeSet<_> =
            aliases.map(|import| import.local.as_str()).chain([old.name.as_str()]).collect();
        let identifiers =
            spellings.into_iter().flat_map(|name| self.source.tree.root().named(name));
        let broken = identifiers.take(MOST_MENTIONS_A_FILE).filter(|&node| {
            let mention = (self.workspace.language.mention)(node, &self.source.path);
            mention.filter(|mention| !self.may_forward_more(mention)).is_some_and(|mention| {
                if old.owners.is_empty() {
                    self.breaks(node, &mention)
                } else {
                    members.breaks(self, node, &mention)
                }
            })
        });
        broken.map(Node::start).next()
    }

    /// Whether the change may have given `g` in `f(g())` other results.
    fn may_forward_more(&self, mention: &Mention) -> bool {
        let inner = mention.call.as_ref().and_then(|call| call.forwards);
        let declarations = |path: &str, side, name| {
            let text = repo::read(path, side).unwrap_or_default();
            let is_header =
                |line: &&str| (self.workspace.language.may_define)(line) && has_word(line, name);
            text.lines().filter(is_header).collect::<String>()
        };
        inner.filter(|_| !self.target.change.is_removal()).is_some_and(|name| {
            let holders = self.workspace.holding(name);
            let mut changed = holders.iter().filter(|path| repo::changed(path).is_some());
            changed.any(|path| {
                declarations(path, Side::Old, name) != declarations(path, Side::New, name)
            })
        })
    }

    pub fn breaks(&self, node: Node<'a>, mention: &Mention<'a>) -> bool {
        let path = match &mention.qualifier {
            Qualifier::None => vec![node.text()],
            Qualifier::Path(qualifier) | Qualifier::Scope(qualifier) => {
                [&qualifier[..], &[node.text()]].concat()
            }
            Qualifier::Value(_) => return false,
        };
        // A module as a whole only stands for its default export when it is called.
        (!self.target.change.old.is_default_export() || mention.call.is_some())
            && self.target.change.breaks(mention.call.as_ref(), true)
            && (matches!(mention.qualifier, Qualifier::Scope(_))
                || self.variable(path[0], node.start()).is_none())
            && self.denotes(&path, node.start(), &self.target.change.old.chain())
    }

    /// Whether a path means the item that `chain` names in the target's file.
    pub fn denotes(&self, path: &[&str], at: usize, chain: &[String]) -> bool {
        let Self { workspace, target, source, .. } = self;
        match (&workspace.language.linking, chain) {
            (Linking::Modules(modules), [name]) => {
                let reference = Reference::Path { segments: path, at };
                let denotes =
                    |name| modules::denotes(workspace, modules, target, source, &reference, name);
                denotes(name) || target.old.exports_as_default(name) && denotes("default")
            }
            (Linking::Modules(_), _) => false,
            (Linking::Namespaces(namespaces), _) => {
                namespaces::denotes(workspace, namespaces, target, source, path, chain)
            }
        }
    }

    /// The variable that a name means at an offset. Its type is known if all its bindings agree.
    pub fn variable(&self, name: &'a str, at: usize) -> Option<Binding<'a>> {
        let find = || {
            self.source
                .tree
                .root()
                .named(name)
                .filter_map(self.workspace.language.binding)
                .collect()
        };
        let bindings = self.bindings.borrow_mut().entry(name).or_insert_with(find).clone();
        let visible = || bindings.iter().filter(|binding| binding.scope.contains(&at));
        let innermost = visible().min_by_key(|binding| binding.scope.len())?;
        let mut alongside = visible().filter(|binding| binding.scope == innermost.scope);
        let is_agreed = alongside.all(|binding| binding.type_path == innermost.type_path);
        Some(Binding {
            scope: innermost.scope.clone(),
            type_path: innermost.type_path.clone().filter(|_| is_agreed),
        })
    }
}
