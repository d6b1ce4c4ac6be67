//! Finds real bugs by their syntax, unresolved conflicts, and files that no longer parse.

pub mod by_line;
mod catalogue;
pub mod conflicts;
mod dockerfile;
mod migration;
mod packs;
mod syntax_error;
mod test_code;
mod workflow;

use squad_sdk::reviewer::{Finding, Reviewer, Rule, syntax};
use squad_sdk::{ChangedFile, Origin};

pub struct Rules;

impl Reviewer for Rules {
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        if text.is_empty() || file.origin == Origin::Vendored {
            return Ok(Vec::new());
        }
        // A tool does not leave conflicts in a lockfile, but a merge often does.
        let mut findings = conflicts::find(&file, &text);
        if file.origin != Origin::Authored {
            return Ok(findings);
        }
        let Some(language) = syntax::language() else {
            findings.extend(by_line::find(&file, &text));
            return Ok(findings);
        };
        // A conflict does not parse either, and is said once.
        if findings.is_empty() {
            findings.extend(syntax_error::find(&file, &text, &language));
        }
        findings.extend(packs::find(&file, &text, &language)?);
        Ok(findings)
    }

    fn rules() -> Vec<Rule> {
        catalogue::rules()
    }
}

squad_sdk::reviewer!(Rules);
