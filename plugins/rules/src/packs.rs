//! Runs the YAML rules in `packs/`.

use squad_sdk::reviewer::syntax::{self, Level, RuleMatch};
use squad_sdk::reviewer::{Finding, Severity};
use squad_sdk::{ChangedFile, paths};

const PACKS: &[(&str, &[&str])] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

pub fn find(file: &ChangedFile, language: &str) -> Result<Vec<Finding>, String> {
    let pack = if matches!(language, "typescript" | "tsx") { "javascript" } else { language };
    let Some((_, rules)) = PACKS.iter().find(|(name, _)| *name == pack) else {
        return Ok(Vec::new());
    };
    let rules: Vec<String> = rules.iter().map(|rule| (*rule).to_owned()).collect();
    let mut matches = syntax::match_rules(&rules)?;
    if paths::is_test(&file.path) {
        matches.retain(|found| metadata(found, "tests") != Some("skip"));
    }
    Ok(matches.into_iter().map(finding).collect())
}

fn metadata<'a>(found: &'a RuleMatch, key: &str) -> Option<&'a str> {
    found.metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
}

fn finding(found: RuleMatch) -> Finding {
    Finding {
        class: metadata(&found, "class").unwrap_or(&found.id).to_owned(),
        rule: found.id,
        severity: match found.level {
            Level::Error => Severity::MustFix,
            Level::Warning => Severity::Recommended,
            Level::Info | Level::Hint => Severity::Nit,
        },
        span: found.span,
        title: found.message,
        detail: found.note.unwrap_or_default(),
        fix: found.fix,
        secret: false,
        caused_by_change: false,
        subject: None,
        related: Vec::new(),
    }
}
