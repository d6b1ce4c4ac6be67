//! Stores the directives and backlog items of a split, each once.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

use anyhow::Result;
use serde::Serialize;

use super::owner::paths_in;
use super::{Kind, Split};
use crate::disk::{self, Found};
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::Settings;
use crate::state::Directives;
use crate::team::backlog::{self, Backlog, NewItem, Status};
use crate::wording::single_spaced;

pub struct Keeper<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
    /// It says what it would store, and writes nothing.
    pub is_dry: bool,
}

#[derive(Serialize)]
pub struct KeptDirective {
    pub text: String,
    pub file: String,
    pub new: bool,
}

#[derive(Serialize)]
pub struct KeptItem {
    pub title: String,
    /// Nothing for a new item in a dry run.
    pub id: Option<String>,
    pub file: Option<String>,
    pub new: bool,
}

impl Keeper<'_> {
    pub fn directives(&self, split: &Split) -> Result<Vec<KeptDirective>> {
        let root = &self.session.workspace.root;
        let mut known = Directives::load(root);
        let mut keep = |text: &str| {
            let (directive, new) = known.add(text);
            let file =
                if new && !self.is_dry { directive.write(root)? } else { directive.file.clone() };
            Ok(KeptDirective { text: text.to_owned(), file, new })
        };
        split.of(Kind::Directive).map(|part| keep(&part.text)).collect()
    }

    pub fn backlog_items(&self, split: &Split) -> Result<Vec<KeptItem>> {
        let mut titles: Vec<String> =
            split.of(Kind::Backlog).map(|part| title(&part.text)).collect();
        let mut seen = HashSet::new();
        titles.retain(|title| seen.insert(title.to_lowercase()));
        if titles.is_empty() {
            return Ok(Vec::new());
        }
        // Two notes that both find an item missing would both add it.
        let lock = || backlog::locks(self.session, self.settings)?.guard("note");
        let _one_at_a_time = (!self.is_dry).then(lock).transpose()?;
        let known = Backlog::load(&self.session.workspace.root)?;
        let waiting = known
            .items()
            .iter()
            .filter(|item| matches!(item.status, Status::Open | Status::Approved));
        let waiting: HashMap<_, _> =
            waiting.map(|item| (item.title.to_lowercase(), item)).collect();
        let describe = |title: String| match waiting.get(&title.to_lowercase()) {
            Some(item) => {
                KeptItem { title, id: Some(item.id.clone()), file: item.file.clone(), new: false }
            }
            None => KeptItem { file: self.file_in(&title), title, id: None, new: true },
        };
        let mut items: Vec<KeptItem> = titles.into_iter().map(describe).collect();

        let new: Vec<NewItem> = (items.iter().filter(|item| item.new))
            .map(|item| NewItem {
                title: item.title.clone(),
                file: item.file.clone(),
                ..NewItem::default()
            })
            .collect();
        if !self.is_dry && !new.is_empty() {
            let added = backlog::add(self.session, self.settings, self.plugins, &new)?;
            for (item, added) in items.iter_mut().filter(|item| item.new).zip(added) {
                item.id = Some(added.id);
            }
        }
        Ok(items)
    }

    /// The first file of the repository that the title names.
    fn file_in(&self, title: &str) -> Option<String> {
        let is_file = |path: &Path| {
            path.components().all(|part| matches!(part, Component::Normal(_)))
                && matches!(disk::find(&self.session.workspace.root, path), Ok(Found::File(_)))
        };
        paths_in(title).find(|path| is_file(Path::new(path))).map(str::to_owned)
    }
}

fn title(text: &str) -> String {
    single_spaced(text.trim_end_matches(['.', '!']))
}
