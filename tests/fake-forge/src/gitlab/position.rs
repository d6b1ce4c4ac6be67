//! Checks where a new discussion is put.

use serde_json::Value;

use crate::call::{Outcome, Refusal, require};
use crate::forge::{Anchor, Forge};

pub fn anchor(forge: &Forge, position: &Value) -> Outcome<Anchor> {
    require(position["position_type"] == "text", 400, "position[position_type] must be text")?;
    for name in ["base_sha", "start_sha", "head_sha", "old_path", "new_path"] {
        require(position[name].is_string(), 400, &format!("position[{name}] is missing"))?;
    }
    let start_line = match &position["line_range"] {
        Value::Null => None,
        range => range_end(&range["end"]).and(range_end(&range["start"])).map(Some)?,
    };
    locate(forge, position, start_line).ok_or_else(|| {
        Refusal::new(400, r#"400 Bad request - Note {:line_code=>["can't be blank", "must be a valid line code"]}"#)
    })
}

fn locate(forge: &Forge, position: &Value, start_line: Option<u64>) -> Option<Anchor> {
    let version = forge.versions.iter().find(|version| {
        position["base_sha"] == version.merge_base
            && position["start_sha"] == version.base_tip
            && position["head_sha"] == version.head
    })?;
    let files = forge.repository.files(version);
    let file = files
        .iter()
        .find(|file| position["old_path"] == file.old_path && position["new_path"] == file.path)?;
    let pair = (position["old_line"].as_u64(), position["new_line"].as_u64());
    let line = file.lines.iter().find(|line| (line.old, line.new) == pair)?;
    Some(file.anchor(version, line, start_line))
}

/// The line that a code of the form `SHA1_OLD_NEW` names.
fn range_end(end: &Value) -> Outcome<u64> {
    let parts: Vec<_> = end["line_code"].as_str().unwrap_or_default().split('_').collect();
    let line = match (&parts[..], end["type"].as_str()) {
        ([hash, line, _], Some("old")) | ([hash, _, line], Some("new")) if hash.len() == 40 => {
            line.parse().ok()
        }
        _ => None,
    };
    line.ok_or_else(|| {
        Refusal::broken_rule(400, "each end of a line_range needs a type and a line_code")
    })
}
