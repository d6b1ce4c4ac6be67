//! What the readers of JSON share.

use serde_json::Value;
use squad_sdk::linter::{Level, Point};

pub fn parse(output: &str) -> Result<Value, String> {
    serde_json::from_str(output).map_err(|error| error.to_string())
}

/// For a list that the format requires, so that other JSON is not taken for a clean result.
pub fn required<'a>(list: &'a Value, name: &str) -> Result<&'a [Value], String> {
    list.as_array().map(Vec::as_slice).ok_or_else(|| format!("it has no list of {name}"))
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn point(line: &Value, column: &Value) -> Option<Point> {
    let number = |value: &Value| u32::try_from(value.as_u64()?).ok().filter(|number| *number > 0);
    Some(Point { line: number(line)?, column: number(column) })
}

/// Where a diagnostic about a whole file is shown.
pub const TOP: Point = Point { line: 1, column: None };

pub fn level(word: &str) -> Option<Level> {
    match word.to_lowercase().as_str() {
        "error" | "fatal" | "fatal error" => Some(Level::Error),
        "warning" | "warn" => Some(Level::Warning),
        "note" | "info" | "style" | "hint" | "help" | "none" => Some(Level::Note),
        _ => None,
    }
}

pub fn level_of(value: &Value) -> Level {
    value.as_str().and_then(level).unwrap_or(Level::Warning)
}
