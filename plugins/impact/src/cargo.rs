//! The dependencies in a `Cargo.toml`, in any of the ways to write them.

use crate::toml::{self, Entry};

/// One entry about a dependency. A dependency with a table of its own has several.
pub struct Dependency<'a> {
    pub name: &'a str,
    /// The workspace offers it to its members.
    pub is_shared: bool,
    /// Empty when `value` is all of it.
    field: &'a str,
    value: &'a str,
}

pub fn dependencies<'a>(entries: &'a [Entry]) -> impl Iterator<Item = Dependency<'a>> {
    entries.iter().filter_map(|&Entry { table, key, ref value }| {
        let (name, field) = match table.rsplit_once("dependencies")? {
            (kind, _) if kind.contains("metadata") => return None,
            (_, "") => key.split_once('.').unwrap_or((key, "")),
            (_, name) => (name.trim_start_matches('.'), key),
        };
        Some(Dependency { name, is_shared: table.starts_with("workspace"), field, value })
    })
}

impl<'a> Dependency<'a> {
    pub fn string(&self, field: &str) -> Option<&'a str> {
        let is_bare = self.field.is_empty() && !self.value.starts_with('{');
        if self.field == field || is_bare && field == "version" {
            toml::strings(self.value).next()
        } else {
            toml::field(self.value, field)
        }
    }

    /// Whether it is taken from the workspace.
    pub fn is_inherited(&self) -> bool {
        self.field == "workspace" || self.field.is_empty() && self.value.contains("workspace")
    }
}
