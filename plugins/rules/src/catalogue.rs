//! What the files in `packs/` say of each rule.

use squad_sdk::Span;
use squad_sdk::reviewer::{Finding, Rule, Severity};

pub static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

pub struct Entry {
    pub id: &'static str,
    /// Its folder in `packs/`.
    pub pack: &'static str,
    pub class: &'static str,
    pub severity: Severity,
    pub title: &'static str,
    pub explanation: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
    pub has_fix: bool,
    pub skips_tests: bool,
    pub skips_scripts: bool,
    /// Trying it on one node can cost as much as reading the file.
    pub searches_file: bool,
    /// It cannot match a file that holds none of these. Empty if it can match any.
    pub words: &'static [&'static str],
    /// Its ast-grep YAML. Empty if it is matched in Rust.
    pub matcher: &'static str,
}

pub fn rules() -> Vec<Rule> {
    let rule = |entry: &Entry| Rule {
        id: entry.id.into(),
        class: entry.class.into(),
        severity: entry.severity,
        language: if entry.pack == "any" { "" } else { entry.pack }.into(),
        title: entry.title.into(),
        explanation: entry.explanation.into(),
        bad: entry.bad.into(),
        good: entry.good.into(),
        has_fix: entry.has_fix,
        skips_tests: entry.skips_tests,
    };
    ENTRIES.iter().map(rule).collect()
}

pub fn entry(id: &str) -> &'static Entry {
    ENTRIES.iter().find(|entry| entry.id == id).expect("each rule has a file in `packs/`")
}

impl Entry {
    pub fn finding(&self, span: Span) -> Finding {
        Finding {
            detail: self.explanation.into(),
            ..Finding::new(self.id, self.class, self.severity, span, self.title)
        }
    }
}
