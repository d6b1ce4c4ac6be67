//! Changes the backlog, one writer at a time, queries it, and pushes it to GitHub.

mod destination;
mod known;
mod push;
mod query;
mod subject;

use anyhow::{Result, ensure};

pub use push::{Manner, Pushed, push};
pub use query::{Rows, query};

use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::Settings;
use crate::state::Project;
pub use crate::state::backlog::{BACKLOG_FILE, Backlog, Item, NewItem, Status};

const TITLE_BYTES: usize = 10_000;
pub const NAME_CHARACTERS: usize = 40;

/// Adds all of `items` or none, with secrets masked, and gives them in the same order. One that is
/// already open at the same place in a file is given as it is.
pub fn add(
    session: &Session,
    settings: &Settings,
    plugins: &Plugins,
    items: &[NewItem],
) -> Result<Vec<Item>> {
    add_here(session, settings, plugins, items)
        .map(|items| followed(items, session, settings, plugins))
}

/// The same, for a caller that will `follow` later.
pub fn add_here(
    session: &Session,
    settings: &Settings,
    plugins: &Plugins,
    items: &[NewItem],
) -> Result<Vec<Item>> {
    let items = items.iter().map(|item| checked(item, plugins)).collect::<Result<Vec<_>>>()?;
    change(session, settings, |backlog| {
        let add = |new: &NewItem| {
            let is_same = |item: &&Item| {
                (item.status, &item.title, &item.file, item.line)
                    == (Status::Open, &new.title, &new.file, new.line)
            };
            match new.file.as_ref().and_then(|_| backlog.items().iter().find(is_same)) {
                Some(known) => Ok(known.clone()),
                None => backlog.add(new).and_then(|id| backlog.find(&id).cloned()),
            }
        };
        items.iter().map(add).collect()
    })
}

/// Each of `which` is an id or its start. If one is unknown, nothing changes.
pub fn set_status(
    session: &Session,
    settings: &Settings,
    plugins: &Plugins,
    which: &[String],
    status: Status,
) -> Result<Vec<Item>> {
    change(session, settings, |backlog| {
        let set = |which: &String| {
            let item = backlog.find(which)?.clone();
            if item.status != status {
                backlog.update(&item.id, |item| item.status = status);
            }
            Ok(Item { status, ..item })
        };
        which.iter().map(set).collect()
    })
    .map(|items| followed(items, session, settings, plugins))
}

/// Pushes if the settings ask for that. A failure is silent, and the next push makes up for it.
pub fn follow(session: &Session, settings: &Settings, plugins: &Plugins) -> Option<Pushed> {
    settings.backlog.github.then(|| push(session, settings, plugins, Manner::Automatic).ok())?
}

/// The items that have changed, with the issues that they then got.
fn followed(
    mut items: Vec<Item>,
    session: &Session,
    settings: &Settings,
    plugins: &Plugins,
) -> Vec<Item> {
    let pushed = if items.is_empty() { None } else { follow(session, settings, plugins) };
    let changes = pushed.unwrap_or_default().changes;
    for item in &mut items {
        item.issue = changes
            .iter()
            .find(|step| step.source == item.id)
            .map_or(item.issue, |step| step.issue);
    }
    items
}

fn checked(item: &NewItem, plugins: &Plugins) -> Result<NewItem> {
    ensure!(!item.title.trim().is_empty(), "an item needs a title");
    ensure!(item.title.len() <= TITLE_BYTES, "a title is over the limit of {TITLE_BYTES} bytes");
    let name = |what: &str, name: &Option<String>| {
        let Some(name) = name.as_deref().map(str::trim) else { return Ok(None) };
        ensure!(
            (1..=NAME_CHARACTERS).contains(&name.chars().count()),
            "a {what} has from 1 to {NAME_CHARACTERS} characters"
        );
        plugins.secrets().masked(name).map(Some)
    };
    Ok(NewItem {
        title: plugins.secrets().masked(&item.title)?,
        kind: name("kind", &item.kind)?,
        sprint: name("sprint", &item.sprint)?,
        ..item.clone()
    })
}

/// The file is written only if an item has changed.
fn change<T>(
    session: &Session,
    settings: &Settings,
    edit: impl FnOnce(&mut Backlog) -> Result<T>,
) -> Result<T> {
    let _lock = locks(session, settings)?.guard("backlog")?;
    let root = &session.workspace.root;
    let mut backlog = Backlog::load(root)?;
    let before = backlog.items().to_vec();
    let result = edit(&mut backlog)?;
    if backlog.items() != before {
        backlog.save(root)?;
    }
    Ok(result)
}

/// The project's folder ignores itself, so a lock there never shows in `git status`.
pub(super) fn locks(session: &Session, settings: &Settings) -> Result<Project> {
    let workspace = &session.workspace;
    ensure!(
        workspace.is_working_tree() || workspace.repository().is_err(),
        "the backlog is a file of the working tree, and there is none here"
    );
    Ok(Project::new(workspace.main_root(), session.project_name(settings)))
}
