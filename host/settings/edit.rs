//! Changes the repository's settings file, keeping its comments and layout.

use std::path::Path;

use anyhow::{Context, Result};
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::load::FILE_LIMIT;
use super::{Layer, REPOSITORY_FILE};
use crate::change::decode;
use crate::disk;

const NEW_FILE: &str = "\
// `squad-host doctor` shows what is in effect, and `squad-host schema settings` every key.
{
  \"ignore\": []
}
";

/// The file's text with `wanted` set, unless that is what it holds already.
pub fn edit_repository_file(root: &Path, wanted: &Layer) -> Result<Option<String>> {
    let (old, new) = edit(root, |file| set(file, wanted))?;
    Ok(Some(new).filter(|new| old.as_ref() != Some(new)))
}

/// The file's text with `entry` in the list under `key`, in place of one with the same `identity`.
pub fn put_in_list(root: &Path, key: &str, identity: &str, entry: &Value) -> Result<String> {
    let put = |file: &CstObject| {
        let list = file.array_value_or_set(key);
        let is_same = |old: &CstObject| {
            let named = old.get(identity).and_then(|property| property.value()?.to_serde_value());
            named.as_ref() == entry.get(identity)
        };
        match (list.elements().iter().filter_map(CstNode::as_object).find(is_same), entry) {
            (Some(old), Value::Object(fields)) => set(&old, fields),
            _ => drop(list.append(input(entry))),
        }
    };
    Ok(edit(root, put)?.1)
}

/// The text before, if there is a file, and after.
fn edit(root: &Path, change: impl FnOnce(&CstObject)) -> Result<(Option<String>, String)> {
    let bytes =
        disk::read(root, Path::new(REPOSITORY_FILE), FILE_LIMIT).context(REPOSITORY_FILE)?;
    let old = bytes.map(|bytes| decode(&bytes).into_owned());
    let file = CstRootNode::parse(old.as_deref().unwrap_or(NEW_FILE), &Default::default())
        .context(REPOSITORY_FILE)?;
    change(&file.object_value_or_set());
    Ok((old, file.to_string()))
}

fn set(object: &CstObject, wanted: &Layer) {
    for (key, value) in wanted {
        match (value, object.get(key)) {
            (Value::Object(inner), _) => set(&object.object_value_or_set(key), inner),
            (_, Some(property)) => property.set_value(input(value)),
            (_, None) => drop(object.append(key, input(value))),
        }
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
