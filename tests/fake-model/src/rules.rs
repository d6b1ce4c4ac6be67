//! The rules that all providers have, and the words to state the others in.

use serde_json::Value;

use crate::Call;
use crate::call::prompt_texts;
use crate::protocol::{self, Protocol};

/// An error says which rule was broken.
pub type Verdict = Result<(), String>;

pub fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Sampling parameters, tools and misspelt names all fail here.
pub fn only_members(object: &Value, allowed: &[&str]) -> Verdict {
    let mut names = object.as_object().into_iter().flat_map(|object| object.keys());
    let unknown = names.find(|name| !allowed.contains(&name.as_str()));
    unknown.map_or(Ok(()), |name| Err(format!("`{name}` is not supported")))
}

pub fn absent_or_among(object: &Value, name: &str, allowed: &[&str]) -> Verdict {
    let is_allowed = |value: &Value| allowed.iter().any(|allowed| value == allowed);
    require(
        object.get(name).is_none_or(is_allowed),
        &format!("`{name}` cannot be {}", object[name]),
    )
}

pub fn positive(object: &Value, name: &str) -> Verdict {
    require(object[name].as_u64() > Some(0), &format!("`{name}` must be a positive integer"))
}

pub fn conversation(messages: &Value, roles: &[&str]) -> Verdict {
    for message in items(messages) {
        absent_or_among(message, "role", roles)?;
        require(!prompt_texts(message).is_empty(), "a message has no content")?;
    }
    let ends_with_user = items(messages).last().is_some_and(|last| last["role"] == "user");
    require(ends_with_user, "the last message must be the user's: prefill is not supported")
}

/// The objects, at any depth, that have this member.
pub fn count_holders(value: &Value, name: &str) -> usize {
    let below =
        value.as_object().into_iter().flat_map(|object| object.values()).chain(items(value));
    usize::from(value.get(name).is_some()) + below.map(|v| count_holders(v, name)).sum::<usize>()
}

/// The headers that carry a key to any of the providers.
pub fn keys(call: &Call) -> Vec<&(String, String)> {
    let is_key = |name: &str| protocol::ALL.iter().any(|other| other.key_headers.contains(&name));
    call.headers.iter().filter(|(name, _)| is_key(name)).collect()
}

pub fn check_key(protocol: &Protocol, call: &Call) -> Verdict {
    let [(name, value)] = keys(call)[..] else { return Err("send only one key".to_owned()) };
    require(protocol.key_headers.contains(&name.as_str()), &format!("`{name}` is not read here"))?;
    let key = if name == "authorization" { value.strip_prefix("Bearer ") } else { Some(&**value) };
    let key = key.filter(|key| !key.is_empty()).ok_or(format!("`{name}` is malformed"))?;
    let owner = protocol::ALL.into_iter().find(|other| other.dummy_key() == key);
    require(owner.is_none_or(|owner| owner.name == protocol.name), "the key is another provider's")
}

pub fn check_request(protocol: &Protocol, call: &Call) -> Verdict {
    let is_json = call.header("content-type").is_some_and(|it| it.starts_with("application/json"));
    require(is_json && call.body.is_object(), "the body must be a JSON object, and say so")?;
    let has_blank = prompt_texts(&call.body).iter().any(|text| text.trim().is_empty());
    require(!has_blank, "text blocks must not be empty")?;
    (protocol.check)(call)
}
