//! Finds what only a diff can show: callers left behind, checks and tests taken away, a lockfile
//! that was forgotten, and a migration rewritten. When unsure, it stays silent.

mod breaks;
mod cargo;
mod edit;
mod files;
mod json;
mod languages;
mod lockfiles;
mod migrations;
mod model;
mod rules;
mod text;
mod toml;
mod tree;
mod weakened;

use squad_sdk::reviewer::{Finding, Reviewer, Rule};
use squad_sdk::{ChangedFile, Origin, Status};

use crate::edit::Edit;

pub struct Impact;

impl Reviewer for Impact {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        if file.status == Status::Added || file.origin != Origin::Authored {
            return Ok(Vec::new());
        }
        let language = languages::of(file.old_path.as_ref().unwrap_or(&file.path));
        let is_known = weakened::is_source(&file.path)
            || lockfiles::is_manifest(&file.path)
            || migrations::is_one(&file);
        if language.is_none() && !is_known {
            return Ok(Vec::new());
        }
        // A file that only moved can break nothing but imports.
        let has_only_moved = file.status != Status::Deleted && file.hunks.is_empty();
        if has_only_moved && !language.is_some_and(|language| breaks::has_left(&file, language)) {
            return Ok(Vec::new());
        }
        let Some(edit) = Edit::read(file, Some(text)) else {
            return Ok(vec![rules::not_reviewed(
                "The old version is too large to read, or is not text",
            )]);
        };
        let mut findings = Vec::new();
        if let Some(language) = language {
            findings.extend(breaks::find(&edit, language));
        }
        findings.extend(weakened::find(&edit));
        findings.extend(lockfiles::find(&edit));
        findings.extend(migrations::find(&edit));
        Ok(findings)
    }

    fn rules() -> Vec<Rule> {
        rules::ALL.iter().map(|check| check.describe()).collect()
    }
}

squad_sdk::reviewer!(Impact);
