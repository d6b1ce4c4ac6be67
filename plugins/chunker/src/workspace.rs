//! Which package a file belongs to.

use std::collections::HashMap;

use glob::{MatchOptions, Pattern};

use crate::Read;
use crate::manifests::{MANIFESTS, Members};

pub struct Workspace<'a> {
    read: Read<'a>,
    declared: Vec<Declared>,
    /// Manifests that exist, but do not parse.
    pub unreadable: Vec<&'static str>,
    is_package: HashMap<String, bool>,
}

struct Declared {
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
    markers: &'static [&'static str],
}

impl<'a> Workspace<'a> {
    pub fn read(read: Read<'a>) -> Self {
        let mut workspace =
            Self { read, declared: Vec::new(), unreadable: Vec::new(), is_package: HashMap::new() };
        for manifest in &MANIFESTS {
            // Turborepo leaves the list to the package manager, so it only speaks when none does.
            let is_needed = manifest.name != "turbo.json" || workspace.declared.is_empty();
            match is_needed
                .then(|| read(manifest.name))
                .flatten()
                .map(|text| (manifest.members)(&text))
            {
                Some(Some(members)) if !members.is_empty() => {
                    workspace.declared.push(Declared::new(&members, manifest.markers))
                }
                Some(None) => workspace.unreadable.push(manifest.name),
                _ => {}
            }
        }
        workspace
    }

    /// The folder of the innermost package that holds the file.
    pub fn package_of<'p>(&mut self, path: &'p str) -> Option<&'p str> {
        path.rmatch_indices('/').map(|(at, _)| &path[..at]).find(|folder| {
            let holds = || self.declared.iter().any(|declared| declared.holds(folder, self.read));
            *self.is_package.entry((*folder).to_owned()).or_insert_with(holds)
        })
    }
}

impl Declared {
    fn new(members: &Members, markers: &'static [&'static str]) -> Self {
        let pattern = |glob: &str| {
            Pattern::new(glob.replace('\\', "/").trim_start_matches("./").trim_end_matches('/'))
                .ok()
        };
        Self {
            included: members
                .iter()
                .filter(|glob| !glob.starts_with('!'))
                .filter_map(|glob| pattern(glob))
                .collect(),
            excluded: members.iter().filter_map(|glob| pattern(glob.strip_prefix('!')?)).collect(),
            markers,
        }
    }

    fn holds(&self, folder: &str, read: Read) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let matches = |pattern: &Pattern| pattern.matches_with(folder, options);
        let is_excluded = |pattern: &Pattern| {
            matches(pattern)
                || pattern.matches_with(&format!("{folder}/"), options)
                    && pattern.as_str().ends_with("/**")
        };
        // `**` matches every folder inside a package too, so only a manifest tells them apart.
        let has_marker =
            || self.markers.iter().any(|marker| read(&format!("{folder}/{marker}")).is_some());
        !self.excluded.iter().any(is_excluded)
            && self.included.iter().any(|pattern| {
                matches(pattern) && (!pattern.as_str().contains("**") || has_marker())
            })
    }
}
