//! A reviewer that flags Markdown links to files that the repository does not have.

use std::ops::Range;

use squad_sdk::reviewer::{Finding, Reviewer, Rule, Severity, repo};
use squad_sdk::{ChangedFile, Lines, paths};

const RULE: &str = "dead-link";
const CLASS: &str = "intent-mismatch";

struct DeadLinks;

squad_sdk::reviewer!(DeadLinks);

impl Reviewer for DeadLinks {
    /// The host drops findings on lines that the change did not touch.
    fn review(file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        if !file.path.ends_with(".md") {
            return Ok(Vec::new());
        }
        let lines = Lines::new(&text);
        let check = |bytes: Range<usize>| {
            let path = resolve(&file.path, &text[bytes.clone()]).filter(|path| !exists(path))?;
            let title = format!("This links to {path}, which does not exist");
            Some(Finding::new(RULE, CLASS, Severity::Recommended, lines.span(bytes), &title))
        };
        Ok(targets(&text).filter_map(check).collect())
    }

    fn rules() -> Vec<Rule> {
        vec![Rule {
            id: RULE.into(),
            class: CLASS.into(),
            severity: Severity::Recommended,
            language: "markdown".into(),
            title: "A link leads to a file that does not exist".into(),
            explanation: "Readers who follow it get an error page.".into(),
            bad: "See [the overview](REDAME.md).".into(),
            good: "See [the overview](README.md).".into(),
            has_fix: false,
            skips_tests: false,
        }]
    }
}

/// The path in each `[text](path#anchor "title")` outside code.
fn targets(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut backticks, mut counted) = (0, 0);
    text.match_indices("](").filter_map(move |(at, opening)| {
        backticks += text[counted..at].matches('`').count();
        counted = at;
        let start = at + opening.len();
        let length = text[start..].find([')', '#', '?', ' ', '\n'])?;
        (backticks % 2 == 0 && length > 0).then_some(start..start + length)
    })
}

/// From the repository root. Nothing for a URL, an escaped path, or one that leaves the repository.
fn resolve(page: &str, target: &str) -> Option<String> {
    if target.starts_with(['/', '<']) || target.contains([':', '%']) {
        return None;
    }
    let mut parts: Vec<&str> = paths::folders(page).collect();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// As a file or a folder.
fn exists(path: &str) -> bool {
    let is_it = |found: &String| found == path || found[path.len()..].starts_with('/');
    repo::paths(path, "").iter().any(is_it)
}
