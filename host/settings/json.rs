//! JSON as people write it.

use std::collections::HashSet;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use serde_json::Value;

use crate::change::decode;

/// Comments and trailing commas are allowed. A key that is given twice is not, as one would be lost.
pub fn read_json(bytes: &[u8]) -> Result<Value> {
    let (text, options) = (decode(bytes), ParseOptions::default());
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &options);
    let parsed = parsed.map_err(|error| match text[error.range().start..].chars().next() {
        Some('“' | '”' | '‘' | '’') => anyhow!("{error}. Use straight quotes"),
        _ => error.into(),
    })?;
    if let Some(again) = parsed.value.as_ref().and_then(repeated_key) {
        let line = text[..again.name.start()].matches('\n').count() + 1;
        bail!("`{}` is given again on line {line}. Keep one of the two", again.name.as_str());
    }
    Ok(jsonc_parser::parse_to_serde_value(&text, &options)?)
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
