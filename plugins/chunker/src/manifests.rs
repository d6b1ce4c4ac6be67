//! Reads the list of packages out of each kind of workspace manifest.

use jsonc_parser::{JsonObject, JsonValue};
use toml::de::DeTable;
use yaml_rust2::parser::{Event, Parser};

/// Globs of package folders. One that starts with `!` excludes.
pub type Members = Vec<String>;

pub struct Manifest {
    pub name: &'static str,
    /// Nothing if the text does not parse.
    pub members: fn(&str) -> Option<Members>,
    /// Files that make a folder a package.
    pub markers: &'static [&'static str],
}

const NODE: &[&str] = &["package.json"];

pub const MANIFESTS: [Manifest; 8] = [
    Manifest { name: "pnpm-workspace.yaml", members: pnpm, markers: NODE },
    Manifest { name: "package.json", members: npm, markers: NODE },
    Manifest { name: "lerna.json", members: lerna, markers: NODE },
    Manifest { name: "rush.json", members: rush, markers: NODE },
    Manifest { name: "nx.json", members: anywhere, markers: &["project.json", "package.json"] },
    Manifest { name: "turbo.json", members: anywhere, markers: NODE },
    Manifest { name: "Cargo.toml", members: cargo, markers: &["Cargo.toml"] },
    Manifest { name: "go.work", members: go, markers: &["go.mod"] },
];

/// No tree is built, as a few lines of aliases would make one of any size.
fn pnpm(text: &str) -> Option<Members> {
    let (mut parser, mut members) = (Parser::new_from_str(text), Members::new());
    // The nodes of the top mapping are keys and values in turn.
    let (mut depth, mut is_key, mut is_wanted) = (0, false, false);
    loop {
        let (event, _) = parser.next_token().ok()?;
        if depth == 1 {
            is_key = !is_key && event != Event::MappingEnd;
            is_wanted &= !is_key;
        }
        match event {
            Event::StreamEnd => return Some(members),
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(key, ..) if depth == 1 && is_key => is_wanted = key == "packages",
            Event::Scalar(glob, ..) if depth == 2 && is_wanted => members.push(glob),
            _ => {}
        }
    }
}

fn npm(text: &str) -> Option<Members> {
    Some(match json(text)?.get("workspaces") {
        Some(JsonValue::Object(yarn)) => strings(yarn.get("packages")),
        list => strings(list),
    })
}

fn lerna(text: &str) -> Option<Members> {
    Some(
        json(text)?
            .get("packages")
            .map_or_else(|| vec!["packages/*".to_owned()], |list| strings(Some(list))),
    )
}

fn rush(text: &str) -> Option<Members> {
    let settings = json(text)?;
    let projects = settings.get_array("projects").into_iter().flat_map(|projects| projects.iter());
    let folder = |project: &JsonValue| match project {
        JsonValue::Object(project) => {
            project.get_string("projectFolder").map(|folder| folder.to_string())
        }
        _ => None,
    };
    Some(projects.filter_map(folder).collect())
}

fn anywhere(_: &str) -> Option<Members> {
    Some(vec!["**".to_owned()])
}

fn cargo(text: &str) -> Option<Members> {
    let manifest = DeTable::parse(text).ok()?;
    let list = |key: &str| {
        let list = manifest
            .get_ref()
            .get("workspace")
            .and_then(|workspace| workspace.get_ref().get(key)?.get_ref().as_array());
        list.into_iter().flatten().filter_map(|glob| glob.get_ref().as_str())
    };
    Some(
        list("members")
            .map(str::to_owned)
            .chain(list("exclude").map(|glob| format!("!{glob}")))
            .collect(),
    )
}

fn go(text: &str) -> Option<Members> {
    let mut members = Members::new();
    let mut in_block = false;
    for line in text.lines().map(|line| line.split("//").next().unwrap_or(line).trim()) {
        let Some(rest) =
            line.strip_prefix("use").filter(|_| !in_block).or(in_block.then_some(line))
        else {
            continue;
        };
        in_block = (in_block || rest.contains('(')) && !rest.ends_with(')');
        let folder = rest.trim_matches(|c: char| c.is_whitespace() || "()\"`".contains(c));
        members.extend((!folder.is_empty()).then(|| folder.to_owned()));
    }
    Some(members)
}

fn json(text: &str) -> Option<JsonObject<'_>> {
    match jsonc_parser::parse_to_value(text, &Default::default()).ok()?? {
        JsonValue::Object(object) => Some(object),
        _ => None,
    }
}

fn strings(list: Option<&JsonValue>) -> Members {
    let Some(JsonValue::Array(list)) = list else { return Members::new() };
    list.iter()
        .filter_map(
            |item| if let JsonValue::String(text) = item { Some(text.to_string()) } else { None },
        )
        .collect()
}
