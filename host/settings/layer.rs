//! One source of settings, as JSON.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ParseOptions;
use serde_json::{Map, Value};

use super::{Settings, read_json};

pub type Layer = Map<String, Value>;

/// An empty file sets nothing.
pub fn parse(bytes: &[u8]) -> Result<Layer> {
    match read_json(bytes)? {
        Value::Object(layer) => Ok(layer),
        Value::Null => Ok(Layer::new()),
        _ => bail!("the settings must be one object, as in {{ \"ignore\": [\"dist/\"] }}"),
    }
}

pub fn to_settings(layer: &Layer) -> Result<Settings> {
    let settings: Settings = serde_path_to_error::deserialize(Value::Object(layer.clone()))
        .map_err(|error| {
            let (path, problem) = (error.path().to_string(), error.inner().to_string());
            // Serde's message quotes the unknown word, and then each one that it knows.
            let mut quoted = problem.split('`').skip(1).step_by(2);
            match quoted.next() {
                Some(key) if problem.starts_with("unknown field") => {
                    anyhow!("unknown key `{path}`. {}", suggest(key, quoted))
                }
                Some(value) if problem.starts_with("unknown variant") => {
                    anyhow!("`{path}` cannot be `{value}`. {}", suggest(value, quoted))
                }
                _ => anyhow!(
                    "`{path}`: {}",
                    problem.replace("a sequence", "a list").replace("f64", "a number")
                ),
            }
        })?;
    settings.check()?;
    Ok(settings)
}

/// The line of a settings file that a message is about: where the file stops being JSON, or else
/// the key that the message quotes first.
pub fn line_of(text: &str, message: &str) -> u32 {
    if let Err(error) = jsonc_parser::parse_to_value(text, &ParseOptions::default()) {
        return error.line_display() as u32;
    }
    let keys = message.split('`').nth(1).unwrap_or_default().split(['.', '[', ']']);
    let find =
        |from: usize, key| text[from..].find(&format!("\"{key}\"")).map_or(from, |at| from + at);
    text[..keys.fold(0, find)].matches('\n').count() as u32 + 1
}

fn suggest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.filter(|word| !word.starts_with('$')).collect();
    let likeness = |word: &str| strsim::jaro_winkler(&unknown.to_lowercase(), word);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(closest) if likeness(closest) > 0.8 => format!("Did you mean `{closest}`?"),
        _ => format!("Use one of: {}", known.join(", ")),
    }
}

/// Makes the paths of plugins absolute.
pub(super) fn anchor_paths(layer: &mut Layer, folder: &Path) {
    let plugins = layer.get_mut("plugins").and_then(Value::as_array_mut).into_iter().flatten();
    for path in plugins.filter_map(|plugin| plugin.get_mut("path")) {
        if let Some(relative) = path.as_str() {
            *path = folder.join(relative).to_string_lossy().into();
        }
    }
}

/// A stronger value replaces a weaker one, but objects merge and these lists add up.
pub(super) fn merge(weaker: &mut Layer, stronger: Layer) {
    const ADDING_LISTS: [&str; 3] = ["ignore", "plugins", "rules"];
    for (key, value) in stronger {
        match (weaker.get_mut(&key), value) {
            (Some(Value::Object(weaker)), Value::Object(stronger)) => merge(weaker, stronger),
            (Some(Value::Array(list)), Value::Array(more))
                if ADDING_LISTS.contains(&key.as_str()) =>
            {
                list.extend(more)
            }
            (_, value) => drop(weaker.insert(key, value)),
        }
    }
}
