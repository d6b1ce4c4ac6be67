//! Finds real bugs by their syntax, unresolved conflicts, and files that no longer parse.

pub mod conflicts;
mod packs;
mod syntax_error;

use squad_sdk::reviewer::{Finding, Reviewer, syntax};
use squad_sdk::{ChangedFile, Origin};

pub struct Rules;

impl Reviewer for Rules {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        // A tool does not leave conflicts in a lockfile, but a merge often does.
        let mut findings = if file.origin == Origin::Vendored {
            Vec::new()
        } else {
            conflicts::find(&file, &text)
        };
        let Some(language) = syntax::language().filter(|_| file.origin == Origin::Authored) else {
            return Ok(findings);
        };
        // A conflict does not parse either, and is said once.
        if findings.is_empty() {
            findings.extend(syntax_error::find(&file, &text));
        }
        findings.extend(packs::find(&file, &language)?);
        Ok(findings)
    }
}

squad_sdk::reviewer!(Rules);
