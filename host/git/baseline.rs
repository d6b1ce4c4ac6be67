//! An editor's buffer as a change of one file, against the branch's merge base.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::comparison::Fork;
use super::entry::{Entry, Source};
use super::snapshot::Snapshot;
use super::{Workspace, load};
use crate::change::{Change, Content, Origin};
use crate::disk::{self, Stamp};

pub struct Baseline {
    workspace: Arc<Workspace>,
    fork: Fork,
    pub branch: Option<String>,
    seen: Stamp,
}

/// What the base knows of one file.
#[derive(Clone)]
pub struct Original {
    entry: Entry,
    declared: HashMap<String, Origin>,
}

impl Baseline {
    /// Outside git, and before the first commit, every file is new.
    pub fn find(workspace: &Arc<Workspace>) -> Self {
        let files = watched_files(workspace);
        let repository = workspace.repository().ok().filter(|_| workspace.is_working_tree());
        let fork = repository.map(|repository| {
            Fork::find(repository, None).unwrap_or_else(|error| Fork {
                notices: vec![format!("only the uncommitted work counts as changed, as {error:#}")],
                ..Fork::find(repository, Some("HEAD")).unwrap_or_default()
            })
        });
        let fork = fork.unwrap_or_default();
        Self {
            workspace: workspace.clone(),
            branch: repository.and_then(|repository| repository.current_branch().ok()?),
            seen: files,
            fork,
        }
    }

    /// Why the base is not the merge base.
    pub fn notices(&self) -> &[String] {
        &self.fork.notices
    }

    /// Starts no process, so it can be asked on every save.
    pub fn is_current(&self) -> bool {
        let Ok(repository) = self.workspace.repository() else { return true };
        let tips = Fork::tips(repository, &self.fork.since).unwrap_or_default();
        !self.workspace.is_working_tree()
            || tips == self.fork.tips && watched_files(&self.workspace) == self.seen
    }

    /// Nothing if git ignores the file, or keeps it for itself.
    pub fn original(&self, relative: &Path) -> Result<Option<Original>> {
        let path = disk::report_name(relative);
        let mut entry =
            Entry { path, new: Some(Source::Disk(relative.to_owned())), ..Entry::default() };
        let mut declared = HashMap::new();
        let Ok(repository) = self.workspace.repository() else {
            return Ok(Some(Original { entry, declared }));
        };
        if !self.workspace.is_working_tree() {
            return Ok(None);
        }
        let base = self.fork.base.as_deref();
        let in_base = base.map(|base| repository.object_id(&format!("{base}:{}", entry.path)));
        if let Some(id) = in_base.transpose()?.flatten() {
            entry.old = Some(Source::Blob(id));
            repository.undo_filters(std::slice::from_mut(&mut entry))?;
        } else if repository.ignores(relative)? {
            return Ok(None);
        } else if let Some(base) = base {
            let mut changed = repository.diff_working_tree(base)?.into_iter();
            entry = changed.find(|changed| changed.path == entry.path).unwrap_or(entry);
        }
        if let Some(base) = base {
            declared = repository.declared_origins(base, &entry.paths().collect::<Vec<_>>())?;
        }
        let is_source = Content::is_source(entry.old_path.as_ref().unwrap_or(&entry.path), None);
        let old = entry.old.as_ref().and_then(|old| old.read(&self.workspace, is_source));
        Ok(Some(Original { entry: Entry { old: old.map(Source::Ready), ..entry }, declared }))
    }

    /// With `is_whole`, every line counts as changed.
    pub fn change(
        &self,
        original: &Original,
        buffer: &str,
        is_whole: bool,
        is_ignored: &dyn Fn(&str) -> bool,
    ) -> Change {
        let mut entry = Entry { new: Some(Source::typed(buffer)), ..original.entry.clone() };
        if is_whole {
            (entry.old_path, entry.selection) =
                (None, Some(std::iter::once(1..u32::MAX).collect()));
        }
        let file = load::read(&self.workspace, &entry, &original.declared, is_ignored);
        let around = Snapshot::new(self.workspace.clone(), self.fork.base.clone(), &[entry], &[]);
        Change {
            description: format!("the changes to {}", file.path),
            files: vec![Arc::new(file)],
            commits: Vec::new(),
            surroundings: Arc::new(around.with_uncommitted_work()),
            branch: self.branch.clone(),
            head: self.fork.head.clone(),
            notices: Vec::new(),
        }
    }
}

impl Original {
    /// For text that is in no file.
    pub fn none(path: &str) -> Self {
        Self {
            entry: Entry { path: path.to_owned(), ..Entry::default() },
            declared: HashMap::new(),
        }
    }

    /// A file that the base lacks may yet turn out renamed or ignored.
    pub fn is_in_base(&self) -> bool {
        self.entry.old.is_some()
    }
}

/// These change with the branch, with the set of remote branches, and with what is ignored.
fn watched_files(workspace: &Workspace) -> Stamp {
    let files = workspace.repository().into_iter().flat_map(|repository| {
        let in_common = ["packed-refs", "config", "shallow", "info/exclude"];
        (in_common.map(|name| repository.common_dir.join(name)).into_iter())
            .chain(["HEAD", "FETCH_HEAD"].map(|name| repository.git_dir.join(name)))
            .chain([workspace.root.join(".gitignore")])
    });
    Stamp::of(files)
}
