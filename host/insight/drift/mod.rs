//! How far agents have drifted from their canonical references. The `drift` plugin compares them;
//! this finds the files, and writes the fixes.

mod fix;
mod folder;
mod result;
mod set;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use fix::fix;
pub use result::{AgentDrift, Drift, Fixed, Problem, Section, Status};

use crate::disk::Stamp;
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::wording::some_of;
use folder::Folder;
use set::{Prompt, Set};

const NAMES_SHOWN: usize = 30;

pub struct Options {
    /// Without it, the first of the usual folders that has an agent with a reference.
    pub agents: Option<PathBuf>,
    pub agent: Option<String>,
    pub canonical: Option<String>,
    pub threshold: u8,
}

pub fn check(session: &Session, plugins: &Plugins, options: &Options) -> Result<Drift> {
    let (set, mut drift) = match &options.agents {
        Some(path) => in_named_folder(session, plugins, path, options.threshold)?,
        None => in_usual_folders(session, plugins, options.threshold)?,
    };
    if let Some(wanted) = &options.agent {
        let Prompt { name, file, .. } = named(&set.agents, wanted, "agent", &drift)?;
        drift.per_agent.retain(|it| it.file == *file);
        let reference = drift.per_agent.first().map(|it| &it.canonical_file);
        drift.problems.retain(|it| it.file == *file || Some(&it.file) == reference);
        ensure!(
            drift.has_subject(),
            "`{name}` belongs to no reference. Name one with `canonical:` in its front matter"
        );
    }
    if let Some(wanted) = &options.canonical {
        let Prompt { name, file, .. } = named(&set.references, wanted, "reference", &drift)?;
        drift.per_agent.retain(|it| it.canonical_file == *file);
        let is_kept = |other: &String| drift.per_agent.iter().any(|it| it.file == *other);
        drift.problems.retain(|it| it.file == *file || is_kept(&it.file));
        let who = options.agent.as_ref().map_or(String::new(), |it| format!(" named `{it}`"));
        ensure!(drift.has_subject(), "no agent{who} in {} belongs to `{name}`", drift.place());
    }
    Ok(drift)
}

/// One agent as an editor holds it, against the references that are saved for its folder.
pub fn check_buffer(
    session: &Session,
    plugins: &Plugins,
    file: &Path,
    text: &str,
    threshold: u8,
) -> Result<Option<Drift>> {
    let folder = Folder::at(session, file.parent().unwrap_or(file));
    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    let set = Set::of_one(folder, &file_name, text.as_bytes())?;
    set.map(|set| set.compare(plugins, threshold)).transpose()
}

/// It differs once a reference of that agent's folder has changed.
pub fn references_stamp(file: &Path) -> Stamp {
    let listed = file.with_file_name(folder::SHARED).read_dir().into_iter().flatten().flatten();
    Stamp::of(listed.map(|entry| entry.path()))
}

fn in_named_folder(
    session: &Session,
    plugins: &Plugins,
    path: &Path,
    threshold: u8,
) -> Result<(Set, Drift)> {
    let (folder, shown) = (Folder::at(session, path), path.display());
    ensure!(folder.path().is_dir(), "{shown} is not a folder");
    let set = Set::read(folder).with_context(|| format!("cannot read {shown}"))?;
    let Some(set) = set else { bail!("{shown} has no reference in `_shared/` to compare with") };
    let drift = set.compare(plugins, threshold)?;
    ensure!(
        drift.has_subject(),
        "no agent in {shown} belongs to a reference. Name one with `canonical:` in its front matter"
    );
    Ok((set, drift))
}

fn in_usual_folders(session: &Session, plugins: &Plugins, threshold: u8) -> Result<(Set, Drift)> {
    let (mut notices, mut problems) = (Vec::new(), Vec::new());
    let mut chosen = None;
    for folder in Folder::usual(session) {
        let (shown, holds_squad) = (folder.shown.clone(), folder.holds_squad());
        let reason = match Set::read(folder) {
            Ok(None) => "it has no reference in `_shared/`".to_owned(),
            Ok(Some(set)) => {
                let drift = set.compare(plugins, threshold)?;
                if drift.has_subject() {
                    chosen = Some((set, drift));
                    break;
                }
                "no agent there belongs to a reference".to_owned()
            }
            Err(error) if holds_squad => {
                problems.push(Problem::unreadable(&shown, &format!("{error:#}")));
                continue;
            }
            Err(error) => format!("{error:#}"),
        };
        notices.push(format!("`{shown}` was passed over: {reason}"));
    }
    let built_in = || {
        let set = Set::built_in();
        set.compare(plugins, threshold).map(|drift| (set, drift))
    };
    let (set, mut drift) = chosen.map_or_else(built_in, Ok)?;
    drift.notices.extend(notices);
    drift.problems.extend(problems);
    Ok((set, drift))
}

/// A file's name or path does as well as the name alone.
fn named<'a>(all: &'a [Prompt], wanted: &str, kind: &str, drift: &Drift) -> Result<&'a Prompt> {
    let file_name = wanted.trim().rsplit(['/', '\\']).next().unwrap_or_default();
    let name = crate::agents::name_of(file_name).unwrap_or(file_name).to_lowercase();
    all.iter().find(|it| it.name.to_lowercase() == name).with_context(|| {
        let names: Vec<&str> = all.iter().map(|it| &*it.name).collect();
        let (place, names) = (drift.place(), some_of(&names, NAMES_SHOWN));
        format!("there is no {kind} `{wanted}` in {place}, only {names}")
    })
}
