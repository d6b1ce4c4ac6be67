//! A reviewer that flags a marker. `wit/reviewer.wit` documents all that it can use.

wit_bindgen::generate!("reviewer" in "wit");

use exports::squad::plugin::review::{ChangedFile, Finding, Guest, Rule, Severity, Span};
use squad::plugin::types::Position;

// In two halves, or the plugin would flag its own source.
const MARKER: &str = concat!("DO NOT", " MERGE");

struct Plugin;

impl Guest for Plugin {
    /// The host drops findings on lines that the change did not touch.
    fn review(_file: ChangedFile, text: String) -> Result<Vec<Finding>, String> {
        let found =
            text.lines().zip(1..).filter_map(|(code, line)| Some((line, code.find(MARKER)?)));
        Ok(found.map(|(line, column)| finding(line, column as u32)).collect())
    }

    /// What `squad-host rules` lists.
    fn rules() -> Vec<Rule> {
        Vec::new()
    }
}

fn finding(line: u32, column: u32) -> Finding {
    Finding {
        rule: "do-not-merge".into(),
        class: "debug-leftover".into(),
        severity: Severity::MustFix,
        span: Span {
            start: Position { line, column },
            end: Position { line, column: column + MARKER.len() as u32 },
        },
        title: "This line says that it must not be merged".into(),
        detail: "Finish or remove what it marks.".into(),
        fix: None,
        secret: false,
        caused_by_change: false,
        subject: None,
        related: Vec::new(),
    }
}

export!(Plugin);
