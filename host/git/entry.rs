//! A changed file before its content is read.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::change::{Content, Status};
use crate::disk::{self, Found};

/// Where one side of a file is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    /// An object that must exist.
    Blob(String),
    /// `COMMIT:PATH` or the id that it has, which may not exist.
    InCommit(String),
    /// Relative to the root.
    Disk(PathBuf),
    Ready(Content),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub path: String,
    /// The path before a rename.
    pub old_path: Option<String>,
    pub old: Option<Source>,
    pub new: Option<Source>,
    /// Lines that count as changed, in place of those that differ.
    pub selection: Option<Vec<Range<u32>>>,
}

impl Entry {
    /// A file that the base does not have. Git lists a nested repository with a final `/`.
    pub fn untracked(listed: &[u8]) -> Self {
        let relative = disk::path_from_bytes(listed);
        let path = disk::report_name(&relative);
        Self { path, new: Some(Source::Disk(relative)), ..Self::default() }
    }

    pub fn status(&self) -> Status {
        Status::of(self.old.is_some(), self.new.is_some(), self.old_path.is_some())
    }

    /// Its path, and the one before a rename.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.path.as_str()).chain(self.old_path.as_deref())
    }
}

impl Source {
    /// What an editor holds is text, whatever bytes are in it.
    pub fn typed(buffer: &str) -> Self {
        let content = Content::read(&mut buffer.as_bytes(), buffer.len() as u64, true);
        Self::Ready(content.expect("memory can be read"))
    }

    /// Nothing if the file does not exist.
    pub fn read(&self, workspace: &Workspace, is_source: bool) -> Option<Content> {
        let blob = |name| workspace.repository()?.blob(name, is_source);
        let content = match self {
            Self::Ready(content) => Ok(Some(content.clone())),
            Self::InCommit(name) => blob(name),
            Self::Blob(id) => blob(id).and_then(|found| match found {
                None => Err(anyhow::anyhow!("git does not have the object {id}")),
                found => Ok(found),
            }),
            Self::Disk(relative) => {
                read_disk(&workspace.root, relative, is_source).map_err(Into::into)
            }
        };
        content.unwrap_or_else(|error| Some(Content::Unreadable(format!("{error:#}"))))
    }
}

fn read_disk(root: &Path, relative: &Path, is_source: bool) -> std::io::Result<Option<Content>> {
    Ok(match disk::find(root, relative)? {
        Found::File(mut file) => {
            let size = file.metadata()?.len();
            Some(Content::read(&mut file, size, is_source)?)
        }
        // Git lists a folder only when it is a repository of its own.
        Found::Folder => Some(Content::Submodule),
        Found::Symlink => Some(Content::Symlink),
        Found::Missing => None,
    })
}
