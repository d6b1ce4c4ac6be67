//! The rules that all reviewers share, and the list of every check.

use anyhow::Result;
use serde::Serialize;

use super::Plugins;
use crate::finding::Severity;
use crate::settings::Grades;
use crate::syntax::{Level, RuleCache, TeamRule};

#[derive(Default)]
pub struct Rulebook {
    pub(super) cache: RuleCache,
    pub team: Vec<TeamRule>,
    pub grades: Grades,
}

/// `wit/reviewer.wit` describes it.
#[derive(Serialize)]
pub struct Rule {
    pub id: String,
    pub reviewer: String,
    pub class: String,
    pub severity: Severity,
    pub language: String,
    pub title: String,
    pub explanation: String,
    pub bad: String,
    pub good: String,
    pub has_fix: bool,
    pub skips_tests: bool,
}

impl Plugins {
    /// Each reviewer's own, and then the team's.
    pub fn all_rules(&self) -> Result<Vec<Rule>> {
        let own =
            self.reviewers.iter().map(|reviewer| reviewer.rules()).collect::<Result<Vec<_>>>()?;
        Ok(own.into_iter().flatten().chain(self.rules.team.iter().map(Rule::from)).collect())
    }
}

impl From<&TeamRule> for Rule {
    fn from(rule: &TeamRule) -> Self {
        let first = |key: &str| {
            rule.metadata[key].as_str().or(rule.metadata[key][0].as_str()).map(str::to_owned)
        };
        Self {
            id: rule.id.clone(),
            reviewer: "rules".into(),
            class: first("class").unwrap_or(rule.id.clone()),
            severity: match rule.level {
                Level::Error => Severity::MustFix,
                Level::Warning => Severity::Recommended,
                _ => Severity::Nit,
            },
            language: rule.language.name.into(),
            title: if rule.message.trim().is_empty() { &rule.id } else { &rule.message }.clone(),
            explanation: format!("{}\n\nIt is in `{}`.", rule.note, rule.place),
            bad: first("bad").unwrap_or_default(),
            good: first("good").unwrap_or_default(),
            has_fix: rule.has_fix,
            skips_tests: rule.metadata["tests"] == "skip",
        }
    }
}
