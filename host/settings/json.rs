//! JSON as people write it.

use std::collections::HashSet;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use serde_json::Value;

use crate::change::decode;

/// Comments and trailing commas are allowed. A key that is given twice is not, as one would be lost.
pub fn read_json(bytes: &[u8]) -> Result<Value> {
    read_part(bytes, |_| true)
}

/// The same with only some keys of the outermost object. The others may be repeated, or hold repeats.
pub(super) fn read_part(bytes: &[u8], is_wanted: fn(&str) -> bool) -> Result<Value> {
    let text = decode(bytes);
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &ParseOptions::default());
    let parsed = parsed.map_err(|error| match text[error.range().start..].chars().next() {
        Some('“' | '”' | '‘' | '’') => anyhow!("{error}. Use straight quotes"),
        _ => error.into(),
    })?;
    let Some(mut value) = parsed.value else { return Ok(Value::Null) };
    if let ast::Value::Object(object) = &mut value {
        object.properties.retain(|it| is_wanted(it.name.as_str()));
    }
    if let Some(again) = repeated_key(&value) {
        let line = text[..again.name.start()].matches('\n').count() + 1;
        bail!("`{}` is given again on line {line}. Keep one of the two", again.name.as_str());
    }
    Ok(value.into())
}

fn repeated_key<'a>(value: &'a ast::Value<'a>) -> Option<&'a ast::ObjectProp<'a>> {
    match value {
        ast::Value::Array(array) => array.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let (mut seen, all) = (HashSet::new(), &object.properties);
            let here = all.iter().find(|it| !seen.insert(it.name.as_str()));
            here.or_else(|| all.iter().find_map(|it| repeated_key(&it.value)))
        }
        _ => None,
    }
}

#[test]
fn comments_and_line_ends_change_nothing_that_is_read() {
    let sample = "// a\n[{\"title\": \"A\\n\\u00e9\", /* b */ \"files\": [\"a\",],\n\"n\": [1, -2.5e3, null, true]},\n]";
    mangle::check(2000, &[sample], |text| {
        let Ok(value) = read_json(text.as_bytes()) else { return };
        let saved_again = format!("\u{feff}/* c */\r\n{value:#} // d");
        assert_eq!(read_json(saved_again.replace('\n', "\r\n").as_bytes()).unwrap(), value);
    });
}
