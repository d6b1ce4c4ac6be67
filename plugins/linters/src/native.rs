//! The formats of single tools.

use serde_json::Value;
use squad_sdk::linter::{Diagnostic, Level, Reading, Unit};

use crate::json::{TOP, items, level_of, parse, point, required, text};
use crate::unfinished::{INVALID_SYNTAX, describe};

pub fn cargo(output: &str) -> Result<Reading, String> {
    let (mut diagnostics, mut success) = (Vec::new(), None);
    // A procedural macro may print among them.
    for event in output.lines().filter_map(|line| parse(line).ok()) {
        if event["reason"] == "build-finished" {
            success = event["success"].as_bool();
        } else if event["reason"] == "compiler-message" {
            diagnostics.extend(compiler_message(&event["message"]));
        }
    }
    let is_built = success.ok_or("it does not say that the build finished")?;
    let cause = diagnostics.iter().find(|it| matches!(it.level, Level::Error));
    let cause = cause.map(|error| format!(". {}", describe(error))).unwrap_or_default();
    let failure = (!is_built)
        .then(|| format!("the code does not compile, so not all of it was linted{cause}"));
    Ok(Reading { diagnostics, failure })
}

fn compiler_message(message: &Value) -> Option<Diagnostic> {
    let mut span = items(&message["spans"]).iter().find(|span| span["is_primary"] == true)?;
    // Inside a macro, the place that the author can mend is its call.
    while span["expansion"]["span"].is_object() {
        span = &span["expansion"]["span"];
    }
    let is_help = |child: &&Value| {
        child["level"] == "help" && !text(&child["message"]).starts_with("to override")
    };
    let helps =
        items(&message["children"]).iter().filter(is_help).map(|child| text(&child["message"]));
    Some(Diagnostic {
        path: text(&span["file_name"]),
        start: point(&span["line_start"], &span["column_start"])?,
        end: point(&span["line_end"], &span["column_end"]),
        unit: Unit::Characters,
        level: level_of(&message["level"]),
        code: text(&message["code"]["code"]).trim_start_matches("clippy::").to_owned(),
        message: text(&message["message"]),
        help: helps.collect::<Vec<_>>().join("\n\n"),
    })
}

pub fn eslint(output: &str) -> Result<Reading, String> {
    let (files, mut diagnostics) = (parse(output)?, Vec::new());
    for file in required(&files, "files")? {
        // One with no line only says that the file is ignored.
        let placed =
            items(&file["messages"]).iter().filter(|it| it["line"].is_u64() || it["fatal"] == true);
        diagnostics.extend(placed.map(|message| Diagnostic {
            path: text(&file["filePath"]),
            start: point(&message["line"], &message["column"]).unwrap_or(TOP),
            end: point(&message["endLine"], &message["endColumn"]),
            unit: Unit::Utf16,
            level: if message["severity"] == 2 { Level::Error } else { Level::Warning },
            code: if message["fatal"] == true {
                INVALID_SYNTAX.into()
            } else {
                text(&message["ruleId"])
            },
            message: text(&message["message"]),
            help: String::new(),
        }));
    }
    Ok(Reading { diagnostics, failure: None })
}

pub fn shellcheck(output: &str) -> Result<Reading, String> {
    let diagnostic = |comment: &Value| Diagnostic {
        path: text(&comment["file"]),
        start: point(&comment["line"], &comment["column"]).unwrap_or(TOP),
        end: point(&comment["endLine"], &comment["endColumn"]),
        unit: Unit::Characters,
        level: level_of(&comment["level"]),
        code: format!("SC{}", comment["code"]),
        message: text(&comment["message"]),
        help: format!("https://www.shellcheck.net/wiki/SC{}", comment["code"]),
    };
    let diagnostics =
        required(&parse(output)?["comments"], "comments")?.iter().map(diagnostic).collect();
    Ok(Reading { diagnostics, failure: None })
}
