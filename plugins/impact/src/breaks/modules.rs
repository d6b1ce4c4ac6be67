//! Follows a name through imports and re-exports, in languages where each file is a module.

use std::cell::Cell;

use squad_sdk::paths::stem_and_extension;

use super::Target;
use super::workspace::{Source, Workspace};
use crate::files;
use crate::languages::{Known, Modules};
use crate::model::{Import, KnownIn};
use crate::text::{holds, is_among};

/// Modules can import each other in circles.
const MOST_STEPS: usize = 120;

#[derive(Clone, PartialEq, Eq)]
enum Meaning {
    Module(String),
    Item {
        file: String,
        name: String,
    },
    /// Certainly nothing.
    Missing,
    Unknown,
}

struct Resolver<'a> {
    workspace: &'a Workspace,
    modules: &'a Modules,
    target: &'a Target<'a>,
    steps: Cell<usize>,
}

/// How a file refers to something.
pub enum Reference<'a> {
    Path { segments: &'a [&'a str], at: usize },
    Import(&'a Import),
}

/// Whether a reference means the item called `name` in the target's file.
pub fn denotes(
    workspace: &Workspace,
    modules: &Modules,
    target: &Target,
    source: &Source,
    reference: &Reference,
    name: &str,
) -> bool {
    let resolver = Resolver { workspace, modules, target, steps: Cell::new(0) };
    let meaning = match reference {
        Reference::Path { segments, at } => resolver.path(source, segments, *at),
        Reference::Import(import) => resolver.import(source, import, false),
    };
    match &meaning {
        // `require` gives the module itself, which may be a function or a class.
        Meaning::Module(file) => {
            name == "default" && resolver.export(file, name, false) == item(target.path, name)
        }
        Meaning::Item { .. } if meaning == item(target.path, name) => true,
        // Methods can be added to a type that their file imports.
        Meaning::Item { .. } if !target.change.old.owners.is_empty() => {
            let home = workspace.outlined(target.path);
            home.is_some_and(|home| resolver.path(&home, &[name], 0) == meaning)
        }
        _ => false,
    }
}

/// Whether a path leads to something that the repository defines, and not to a module or a library.
pub fn is_own_item(
    workspace: &Workspace,
    modules: &Modules,
    target: &Target,
    source: &Source,
    path: &[&str],
    at: usize,
) -> bool {
    let resolver = Resolver { workspace, modules, target, steps: Cell::new(0) };
    matches!(resolver.path(source, path, at), Meaning::Item { .. })
}

fn item(file: &str, name: &str) -> Meaning {
    Meaning::Item { file: file.to_owned(), name: name.to_owned() }
}

impl Resolver<'_> {
    fn known(&self) -> Known<'_> {
        Known(self.target.path)
    }

    fn is_lost(&self) -> bool {
        self.steps.replace(self.steps.get() + 1) > MOST_STEPS
    }

    fn path(&self, source: &Source, segments: &[&str], at: usize) -> Meaning {
        let Some((first, rest)) = segments.split_first() else { return Meaning::Unknown };
        let mut definitions = source.outline.definitions.iter();
        if definitions.any(|own| own.known_in == KnownIn::OtherFiles && own.name == *first) {
            return Meaning::Unknown;
        }
        let sees = |import: &Import| import.scope.contains(&at);
        let module =
            (self.modules.needs_no_import && !rest.is_empty()).then(|| self.locate(source, first));
        let start = module
            .filter(|module| *module != Meaning::Unknown)
            .unwrap_or_else(|| self.within(source, first, !rest.is_empty(), &sees));
        self.descend(start, rest, false)
    }

    fn locate(&self, source: &Source, module: &str) -> Meaning {
        (self.modules.locate)(&source.path, module, &self.known())
            .map_or(Meaning::Unknown, Meaning::Module)
    }

    fn import(&self, source: &Source, import: &Import, wants_module: bool) -> Meaning {
        if import.is_guarded || self.is_lost() {
            return Meaning::Unknown;
        }
        let path: Vec<_> = import.path.iter().map(String::as_str).collect();
        self.descend(self.locate(source, &import.source), &path, wants_module)
    }

    fn descend(&self, start: Meaning, path: &[&str], wants_module: bool) -> Meaning {
        path.iter().enumerate().fold(start, |meaning, (index, name)| match meaning {
            Meaning::Module(module) => {
                self.export(&module, name, wants_module || index + 1 < path.len())
            }
            _ => Meaning::Unknown,
        })
    }

    /// What another file gets when it asks a module for a name.
    fn export(&self, module: &str, name: &str, wants_module: bool) -> Meaning {
        let submodule = || (self.modules.submodule)(module, name, &self.known());
        // The name of a submodule that is gone may now be that of an import.
        if let Some(file) = wants_module.then(submodule).flatten()
            && (files::exists(&file) || !self.may_import(module, name))
        {
            return Meaning::Module(file);
        }
        let meaning = match self.workspace.outlined(module) {
            Some(source) => {
                match self.within(&source, name, wants_module, &|import| import.is_exported) {
                    Meaning::Missing if source.outline.is_open => Meaning::Unknown,
                    meaning => meaning,
                }
            }
            None if files::exists(module) => Meaning::Unknown,
            None => Meaning::Missing,
        };
        if meaning != Meaning::Missing {
            return meaning;
        }
        let Target { change, path, .. } = self.target;
        let is_target = module == *path && change.old.chain()[0] == name && change.is_removal();
        let otherwise = if is_target { item(module, name) } else { Meaning::Missing };
        submodule().map_or(otherwise, Meaning::Module)
    }

    /// Whether a module may take a name from another one.
    fn may_import(&self, module: &str, name: &str) -> bool {
        self.workspace.outlined(module).is_some_and(|source| {
            let is_own = |import: &Import| {
                import.path == [name]
                    && self.locate(&source, &import.source) == Meaning::Module(module.to_owned())
            };
            source.outline.imports.iter().any(|import| {
                import.is_exported && (import.is_glob() || import.local == name && !is_own(import))
            })
        })
    }

    fn within(
        &self,
        source: &Source,
        name: &str,
        wants_module: bool,
        sees: &dyn Fn(&Import) -> bool,
    ) -> Meaning {
        let outline = &source.outline;
        let visible = || outline.imports.iter().filter(|import| sees(import));
        let mut meanings = visible()
            .filter(|import| import.local == name)
            .map(|import| self.import(source, import, wants_module));
        // An `__init__.py` lists what it imports among its definitions too, at the same place.
        let is_defined = outline.definitions.iter().any(|definition| {
            definition.owners.is_empty()
                && definition.name == name
                && definition.known_in != KnownIn::OwnFile
                && !outline.imports.iter().any(|import| import.at == definition.at)
        });
        match (meanings.next(), is_defined) {
            (None, true) => item(&source.path, name),
            (Some(first), false)
                if first != Meaning::Missing && meanings.all(|other| other == first) =>
            {
                first
            }
            (Some(_), _) => Meaning::Unknown,
            (None, false) if is_among(name, self.workspace.language.builtins) => Meaning::Unknown,
            (None, false) => self.among_globs(
                source,
                visible().filter(|import| import.is_glob()),
                name,
                wants_module,
            ),
        }
    }

    fn among_globs<'a>(
        &self,
        source: &Source,
        globs: impl Iterator<Item = &'a Import>,
        name: &str,
        wants_module: bool,
    ) -> Meaning {
        let mut found = Meaning::Missing;
        for glob in globs {
            let meaning = match self.import(source, glob, true) {
                Meaning::Module(module) if self.may_offer(&module, name) => {
                    self.export(&module, name, wants_module)
                }
                Meaning::Module(_) => Meaning::Missing,
                _ => Meaning::Unknown,
            };
            if found == Meaning::Missing {
                found = meaning;
            } else if meaning != Meaning::Missing && meaning != found {
                return Meaning::Unknown;
            }
        }
        found
    }

    /// Spares parsing each of the many modules behind a barrel.
    fn may_offer(&self, module: &str, name: &str) -> bool {
        let has_globs = |text: String| {
            ["export *", "import *", "::*", "exports"].iter().any(|sign| holds(&text, sign))
        };
        module == self.target.path
            || stem_and_extension(self.target.path).0 == name
            || self.workspace.holds(module, name)
            || has_globs(self.workspace.text(module))
    }
}
