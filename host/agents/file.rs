//! Reads an agent's Markdown file.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Agent, Role};
use crate::finding::Mode;
use crate::typed::{self, bare};
use crate::wording::single_spaced;

/// For the comparison with the reference, or for Claude Code, which shares the format.
const OTHERS_KEYS: [&str; 3] = ["canonical", "tools", "color"];

#[derive(Default, Deserialize)]
struct FrontMatter {
    name: Option<String>,
    reviewer: Option<String>,
    title: Option<String>,
    emoji: Option<String>,
    description: Option<serde_json::Value>,
    topics: Option<List>,
    role: Option<String>,
    model: Option<String>,
    modes: Option<List>,
    #[serde(alias = "globs")]
    paths: Option<List>,
    high_risk_only: Option<bool>,
    #[serde(flatten)]
    other: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list, such as [full, deep]")]
enum List {
    Items(Vec<String>),
    Text(String),
}

/// `base` with what the file says.
pub(super) fn read(mut base: Agent, text: &str, notices: &mut Vec<String>) -> Result<Agent> {
    let (front, body) = split(text)?;
    let front: Option<FrontMatter> =
        serde_saphyr::from_str(front).map_err(|error| anyhow!("the front matter: {error}"))?;
    let front = front.unwrap_or_default();
    ensure!(!body.trim().is_empty(), "there is no prompt below the front matter");
    let source = base.source.as_ref().unwrap_or(&base.name);
    let unknown = front.other.keys().filter(|key| !OTHERS_KEYS.contains(&key.as_str()));
    notices.extend(unknown.map(|key| format!("{source}: the key `{key}` has no effect")));

    // A built-in agent keeps its credit, which its record of findings is filed under.
    let name = front.name.filter(|_| base.body.is_empty());
    base.title = front.title.or(name.clone()).unwrap_or(base.title);
    base.reviewer = front.reviewer.or(name).unwrap_or(base.reviewer);
    base.emoji = front.emoji.unwrap_or(base.emoji);
    let description = front.description.as_ref().and_then(|it| it.as_str());
    base.description = description.map_or(base.description, single_spaced);
    base.topics = match front.topics {
        None => base.topics,
        Some(List::Items(topics)) => topics,
        Some(List::Text(topics)) => vec![topics],
    };
    let model = front.model.as_deref().map(bare).filter(|it| !it.eq_ignore_ascii_case("inherit"));
    base.model = model.map(str::to_owned).or(base.model);
    base.high_risk_only = front.high_risk_only.unwrap_or(base.high_risk_only);
    if let Some(role) = front.role {
        base.role = Some(
            serde_json::from_value::<Role>(bare(&role).to_lowercase().into()).context("`role`")?,
        );
    }
    base.modes = match front.modes {
        None => base.modes,
        Some(List::Items(modes)) => modes.iter().map(|name| mode(name)).collect::<Result<_>>()?,
        Some(List::Text(modes)) => modes.split(',').map(mode).collect::<Result<_>>()?,
    };
    base.paths = match front.paths {
        None => base.paths,
        Some(List::Items(globs)) => Some(glob_set(&globs)?),
        Some(List::Text(globs)) => Some(glob_set(&listed_globs(&globs))?),
    };
    Ok(Agent { body: body.trim().to_owned(), ..base })
}

/// For a prompt that may be Claude Code's, whose front matter need not be YAML.
pub(super) fn read_loosely(base: Agent, text: &str) -> Result<Agent> {
    let (front, body) = split(text)?;
    let is_ours = |line: &&str| ["model:", "role:"].iter().any(|key| line.starts_with(key));
    let front: String = front.lines().filter(is_ours).flat_map(|line| [line, "\n"]).collect();
    read(base, &format!("---\n{front}---\n{body}"), &mut Vec::new())
}

/// The front matter, with its opening line so that errors have the file's line numbers, and the rest.
fn split(text: &str) -> Result<(&str, &str)> {
    let is_rule = |line: &str| line.trim_end() == "---";
    let start = text.len() - text.trim_start().len();
    let mut lines = text[start..].split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| is_rule(line)) else { return Ok(("", text)) };
    let mut end = start + opening.len();
    for line in lines {
        if is_rule(line) {
            return Ok((&text[..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    Err(anyhow!("the front matter has no closing `---` line"))
}

fn mode(name: &str) -> Result<Mode> {
    let mode = Mode::from_str(bare(name).to_lowercase().trim_end_matches("-mode"), false).ok();
    mode.filter(|mode| *mode != Mode::Skip)
        .with_context(|| format!("`modes` takes thin, full and deep, not `{}`", name.trim()))
}

/// A comma parts them, unless it is in braces.
fn listed_globs(globs: &str) -> Vec<String> {
    let mut depth = 0;
    let is_between = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let globs = globs.trim_end_matches([',', ' ']).split(is_between);
    globs.map(str::to_owned).collect()
}

/// As in `.gitignore`, a glob with no `/` matches at any depth, and a folder holds its files.
fn glob_set(globs: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let glob = typed::glob(glob).context("`paths`")?;
        ensure!(
            !glob.starts_with('!'),
            "`paths` cannot leave out `{glob}`. List what is to be read"
        );
        let glob = glob.trim_end_matches('/');
        let glob = if glob.contains('/') {
            glob.trim_start_matches('/').to_owned()
        } else {
            format!("**/{glob}")
        };
        for glob in [format!("{glob}/**"), glob] {
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().context("`paths`")?);
        }
    }
    Ok(set.build()?)
}
