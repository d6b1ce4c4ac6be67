//! Holds a JSON Schema to the subset that a provider takes.

use serde_json::Value;

use crate::rules::{Verdict, absent_or_among, items, only_members, require};

const COMMON_KEYWORDS: &str = "type title description enum properties required additionalProperties items minItems format anyOf $ref $defs";
const STRING_FORMATS: [&str; 10] =
    ["date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid"];

/// `keywords` are those beyond the common ones, and `check_node` sees every subschema.
pub fn check(schema: &Value, keywords: &[&str], check_node: fn(&Value) -> Verdict) -> Verdict {
    require(schema.is_object(), "a schema must be an object")?;
    let allowed: Vec<_> = COMMON_KEYWORDS.split(' ').chain(keywords.iter().copied()).collect();
    only_members(schema, &allowed).map_err(|problem| format!("in the schema, {problem}"))?;
    check_node(schema)?;
    let named = ["properties", "$defs"].into_iter().filter_map(|name| schema[name].as_object());
    let listed = ["anyOf", "allOf", "oneOf", "prefixItems"].map(|name| items(&schema[name]));
    let below = named.flat_map(|map| map.values()).chain(listed.into_iter().flatten());
    below.chain(schema.get("items")).try_for_each(|child| check(child, keywords, check_node))
}

/// What Anthropic and OpenAI both ask of a subschema.
pub fn check_strict(node: &Value) -> Verdict {
    absent_or_among(node, "format", &STRING_FORMATS)?;
    let is_object = node["type"] == "object" || node["properties"].is_object();
    let is_closed = node["additionalProperties"] == false;
    require(!is_object || is_closed, "every object needs `additionalProperties: false`")
}
