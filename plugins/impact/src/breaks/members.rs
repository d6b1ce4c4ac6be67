//! Decides whether `x.name()` calls the changed method, from what is known of `x`.

use std::cell::OnceCell;

use squad_sdk::paths::words;
use squad_sdk::reviewer::repo::{self, Side};

use super::callers::{View, module_name};
use super::lineage::Lineage;
use super::workspace::Workspace;
use super::{Target, modules, rivals};
use crate::languages::Linking;
use crate::model::{Kind, Mention, Qualifier};
use crate::text::{has_word, holds, identifiers, is_among, is_capitalised, occurrences};
use crate::tree::Node;

/// Words that say nothing of whose method it is.
const IDLE_WORDS: &str = "as get has into is mut ref set to try with";
const SELF: &str = "self this cls $this";

pub struct Members<'a> {
    workspace: &'a Workspace,
    target: &'a Target<'a>,
    is_common: bool,
    is_only_one: OnceCell<bool>,
    needs_its_owner: OnceCell<bool>,
}

enum Receiver<'a> {
    /// The object whose method holds the call.
    Own,
    /// A path that is no variable, such as a type or an import.
    Static(Vec<&'a str>),
    Typed(Vec<&'a str>),
    /// With its name, if it has one.
    Unknown(&'a str),
}

impl<'a> Members<'a> {
    pub fn new(workspace: &'a Workspace, target: &'a Target<'a>) -> Self {
        let is_common = rivals::is_common(&target.change.old.name);
        Self {
            workspace,
            target,
            is_common,
            is_only_one: OnceCell::new(),
            needs_its_owner: OnceCell::new(),
        }
    }

    fn name(&self) -> &str {
        &self.target.change.old.name
    }

    fn owner(&self) -> &str {
        self.target.change.old.owners.last().map_or("", String::as_str)
    }

    /// Whether a file that never names the owner can be found to call it.
    pub fn may_be_called_unnamed(&self, text: &str) -> bool {
        // Go's `NewCart()` gives a type without naming it.
        self.owner().is_empty()
            || !self.is_common && (holds(text, self.owner()) || !self.needs_its_owner())
    }

    /// A method that has a namesake is only recognised by its owner, who may go by another name.
    fn needs_its_owner(&self) -> bool {
        *self.needs_its_owner.get_or_init(|| {
            let (workspace, owner) = (self.workspace, self.owner());
            let renames = |path: &String| {
                let text = workspace.text(path);
                occurrences(&text, owner).any(|at| {
                    text[at + owner.len()..].trim_start().starts_with("as ")
                        || workspace.language.assigns_methods
                            && text[..at].trim_end().ends_with(['=', ':'])
                            && !text[at + owner.len()..].starts_with(['(', '.'])
                })
            };
            rivals::has_plain_namesake(workspace, self.target)
                && !self.target.old.exports_as_default(owner)
                && !workspace.holding(owner).iter().any(renames)
        })
    }

    pub fn breaks<'v>(&self, view: &View<'v>, node: Node<'v>, mention: &Mention<'v>) -> bool {
        let (change, at) = (&self.target.change, node.start());
        let breaks = |through_type| change.breaks(mention.call.as_ref(), through_type);
        let is_call = mention.call.is_some() && change.old.kind == Kind::Function;
        let Some(receiver) = receiver(view, node, mention) else {
            // A bare name is a static import, or a member of the type around it.
            return self.workspace.language.has_overloads
                && (is_call || change.old.kind == Kind::Type)
                && (self.breaks_unqualified(view, node) && breaks(false)
                    || !view
                        .source
                        .outline
                        .definitions
                        .iter()
                        .any(|other| other.name == self.name())
                        && view.breaks(node, mention));
        };
        match receiver {
            // An heir or a fellow mixin may supply what the class no longer has.
            Receiver::Own => {
                is_call
                    && breaks(false)
                    && self.is_inside_owner(view, node)
                    && (!change.is_removal() || self.is_only_one())
            }
            Receiver::Static(path) if path == ["Self"] => {
                breaks(true) && self.is_inside_owner(view, node)
            }
            Receiver::Static(path) => breaks(true) && view.denotes(&path, at, &change.old.owners),
            Receiver::Typed(path) => {
                is_call && breaks(false) && self.is_owner_or_heir(view, &path, at)
            }
            Receiver::Unknown(name) => is_call && breaks(false) && self.is_likely(view, name),
        }
    }

    fn breaks_unqualified(&self, view: &View, node: Node) -> bool {
        let is_imported = view
            .source
            .outline
            .imports
            .iter()
            .any(|import| import.is_glob() || import.local == self.name());
        // Once it is gone, an import or an outer class may supply the name.
        let is_offered = view.source.outline.definitions.iter().any(|other| {
            other.name == self.name() && other.owners != self.target.change.old.owners
        });
        let may_be_imported =
            is_imported && self.target.change.is_removal() && view.source.path == self.target.path;
        let has_moved_out = || {
            self.target.change.old.kind == Kind::Type
                && rivals::has_namesake(self.workspace, self.target, self.name())
        };
        !may_be_imported && !is_offered && self.is_inside_owner(view, node) && !has_moved_out()
    }

    fn is_inside_owner(&self, view: &View, node: Node) -> bool {
        let Some(name) = (self.workspace.language.enclosing_type)(node) else { return false };
        view.source.path == self.target.path && name == self.owner()
            || self.is_owner_or_heir(view, &[name], node.start())
    }

    fn is_owner_or_heir(&self, view: &View, path: &[&str], at: usize) -> bool {
        let is_at_home = view.source.path == self.target.path && path == [self.owner()];
        if is_at_home || view.denotes(path, at, &self.target.change.old.owners) {
            return true;
        }
        let Some(&name) = path.last() else { return false };
        if name == self.owner() {
            // It came by a way that is not followed. Two long names do not both match by chance.
            return words(name).len() > 1
                && words(name).len() + words(self.name()).len() > 3
                && self.is_likely(view, name);
        }
        if self.is_common || !self.is_only_one() {
            return false;
        }
        let lineage = Lineage::of(self.workspace, Some(view.source), name, self.name());
        // Another base may have it too, or the same base from outside the repository.
        lineage.ancestors.iter().any(|ancestor| ancestor == self.owner())
            && (!lineage.is_open || words(self.name()).len() > 1)
    }

    fn is_only_one(&self) -> bool {
        *self.is_only_one.get_or_init(|| rivals::is_only_member(self.workspace, self.target))
    }

    /// With no type to go by, the method's name must be its own, and the caller tied to its owner.
    fn is_likely(&self, view: &View, receiver: &str) -> bool {
        let owner_words = [words(self.owner()), words(module_name(self.target.path))].concat();
        let is_named_alike = words(receiver).last().is_some_and(|word| owner_words.contains(word));
        let names_owner = has_word(&view.source.tree.text, self.owner());
        let telling = words(self.name()).into_iter().filter(|word| !is_among(word, IDLE_WORDS));
        let evidence = telling.count() + usize::from(is_named_alike) + usize::from(names_owner);
        evidence >= 3
            && !self.is_common
            && !self.wraps_a_namesake()
            && !self.was_attended_to(view)
            && self.is_only_one()
    }

    /// A method that calls another of its name shows that some library has one too.
    fn wraps_a_namesake(&self) -> bool {
        let (old, name) = (self.target.old, self.name());
        let method = old.tree.at(self.target.change.old.at).parent();
        let body = method.text();
        occurrences(body, name).filter(|at| old.tree.is_code(method.start() + at)).any(|at| {
            let receiver = body[..at].strip_suffix('.').or_else(|| body[..at].strip_suffix("->"));
            let receiver = receiver.filter(|_| body[at + name.len()..].starts_with('('));
            receiver
                .is_some_and(|receiver| !receiver.ends_with("self") && !receiver.ends_with("this"))
        })
    }

    /// Where the author updated some calls, those that remain are probably of something else.
    fn was_attended_to(&self, view: &View) -> bool {
        if view.source.path == self.target.path {
            return false;
        }
        let calls = |text: &'_ str| -> Vec<String> {
            text.lines()
                .filter(|line| has_word(line, self.name()))
                .map(|line| line.trim().to_owned())
                .collect()
        };
        let before = repo::read(&view.source.path, Side::Old);
        before.is_none_or(|before| calls(&before) != calls(&view.source.tree.text))
    }
}

fn receiver<'a>(view: &View<'a>, node: Node<'a>, mention: &Mention<'a>) -> Option<Receiver<'a>> {
    let path = match &mention.qualifier {
        Qualifier::None => return None,
        Qualifier::Value(Some(known)) => return Some(Receiver::Typed(known.clone())),
        // A chain of calls goes by the name that it starts with, as a builder's does.
        Qualifier::Value(None) => {
            return Some(Receiver::Unknown(
                identifiers(node.parent().text()).next().unwrap_or_default(),
            ));
        }
        Qualifier::Scope(path) => return Some(Receiver::Static(path.clone())),
        Qualifier::Path(path) => path,
    };
    let (&first, &last) = path.first().zip(path.last())?;
    let typed = |name| view.variable(name, node.start()).map(|binding| binding.type_path);
    let is_imported = view.source.outline.imports.iter().any(|import| import.local == first);
    let is_own_object = || match &view.workspace.language.linking {
        Linking::Modules(linking) => modules::is_own_item(
            view.workspace,
            linking,
            view.target,
            view.source,
            path,
            node.start(),
        ),
        Linking::Namespaces(_) => false,
    };
    Some(match (is_among(first, SELF), path.len()) {
        (true, 1) => Receiver::Own,
        (true, _) => Receiver::Unknown(last),
        (false, length) => match typed(first) {
            Some(Some(known)) if length == 1 => Receiver::Typed(known),
            Some(_) => Receiver::Unknown(last),
            None if is_imported && !is_capitalised(last) && is_own_object() => {
                Receiver::Unknown(last)
            }
            // A constant of a type, as in `Parser.DEFAULT`, is likely an instance of it.
            None if length > 1
                && is_constant(last)
                && is_capitalised(path[length - 2])
                && !is_constant(path[length - 2]) =>
            {
                Receiver::Unknown(path[length - 2])
            }
            None if is_capitalised(last) || is_imported || first == "super" => {
                Receiver::Static(path.clone())
            }
            None => Receiver::Unknown(last),
        },
    })
}

fn is_constant(name: &str) -> bool {
    name.len() > 3 && !name.contains(char::is_lowercase)
}
