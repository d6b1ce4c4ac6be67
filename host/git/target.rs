//! What the user asked to have reviewed.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::Workspace;
use super::workspace::absolute;

#[derive(Clone)]
pub enum Target {
    /// From the merge base with this revision, or with the default branch, to the working tree.
    WorkingTree {
        since: Option<String>,
    },
    /// From the merge base of the two to `head`.
    Range {
        base: String,
        head: String,
    },
    Commit(String),
    /// One commit of a series. Of a merge, only the files that differ from all of its parents.
    Step(String),
    Staged,
    Patch {
        bytes: Vec<u8>,
        base: Option<String>,
    },
    /// Every line counts as changed.
    Paths(Vec<NamedPath>),
}

#[derive(Clone)]
pub struct NamedPath {
    pub absolute: PathBuf,
    pub lines: Option<RangeInclusive<u32>>,
    /// An editor's text, in place of the file's.
    pub buffer: Option<Arc<str>>,
}

impl Target {
    /// Reads the arguments typed in `folder`. With `before_dashes`, a name that is both a revision
    /// and a path is the revision, as in git.
    pub fn parse(
        arguments: &[OsString],
        before_dashes: bool,
        folder: &Path,
        workspace: &Workspace,
    ) -> Result<Self> {
        let [argument] = arguments else {
            return if arguments.is_empty() {
                Ok(Self::WorkingTree { since: None })
            } else {
                Self::paths(arguments, folder)
            };
        };
        let (Some(text), Ok(repository)) = (argument.to_str(), workspace.repository()) else {
            return Self::paths(arguments, folder);
        };
        let is_path = !text.is_empty() && NamedPath::find(argument, folder)?.is_some();
        if let Some((base, head)) =
            text.split_once("...").or(text.split_once("..")).filter(|_| !is_path)
        {
            // No revision ends with a slash or starts with one, but `../gone.py` would.
            if !base.ends_with('/') && !head.starts_with('/') {
                let or_head = |name: &str| if name.is_empty() { "HEAD" } else { name }.to_owned();
                return Ok(Self::Range { base: or_head(base), head: or_head(head) });
            }
        }
        // Git reads a name with these as more than a name, and may reject it loudly.
        let is_plainly_path = is_path && (text.contains(':') || text.starts_with('.'));
        let is_revision =
            text == "HEAD" || !is_plainly_path && repository.find_commit(text)?.is_some();
        match (is_revision, is_path) {
            (true, true) if !before_dashes => {
                bail!(
                    "`{text}` is both a revision and a path. Write `{text} --` for the revision or `./{text}` for the path"
                )
            }
            (false, true) => Self::paths(arguments, folder),
            (false, false)
                if !repository.is_shallow
                    || crate::change::FileKind::of(text) != crate::change::FileKind::Other =>
            {
                bail!(
                    "`{text}` is neither a revision nor a file or folder. Check the spelling, or `git fetch` it"
                )
            }
            _ => Ok(Self::WorkingTree { since: Some(text.to_owned()) }),
        }
    }

    fn paths(arguments: &[OsString], folder: &Path) -> Result<Self> {
        let hint = if arguments.len() > 1 {
            "To narrow a change, put paths after `--`; to compare two revisions, write `A..B`"
        } else {
            "A revision can be reviewed only inside a git repository"
        };
        let find = |argument: &OsString| {
            NamedPath::find(argument, folder)?.with_context(|| {
                format!("there is no file or folder `{}`. {hint}", argument.display())
            })
        };
        arguments.iter().map(find).collect::<Result<_>>().map(Self::Paths)
    }

    /// The workspace that holds the named paths, when `current` does not hold them all.
    pub fn other_workspace(&self, current: &Workspace) -> Result<Option<Workspace>> {
        let Self::Paths(paths) = self else { return Ok(None) };
        let outside = paths.iter().any(|path| current.relative(&path.absolute).is_none());
        // From a folder outside git, the paths may still lead into a repository.
        if !outside && current.repository().is_ok() {
            return Ok(None);
        }
        let holds_all = |folder: &&Path| {
            folder
                .symlink_metadata()
                .is_ok_and(|found| found.is_dir() || outside && folder.is_dir())
                && paths.iter().all(|path| path.absolute.starts_with(folder))
        };
        let common = paths[0]
            .absolute
            .ancestors()
            .find(holds_all)
            .context("the paths have no folder in common")?;
        let other = Workspace::around(&common.canonicalize()?)?;
        Ok((outside || other.repository().is_ok()).then_some(other))
    }
}

impl NamedPath {
    /// Reads `PATH`, `PATH:LINE` or `PATH:FROM-TO`. Nothing if there is no such path.
    fn find(argument: &OsStr, folder: &Path) -> Result<Option<Self>> {
        let existing = |path: &Path| {
            Some(absolute(folder, path)).filter(|path| path.symlink_metadata().is_ok())
        };
        if let Some(absolute) = existing(Path::new(argument)) {
            return Ok(Some(Self { absolute, lines: None, buffer: None }));
        }
        let Some((path, lines)) = argument.to_str().and_then(|text| text.rsplit_once(':')) else {
            return Ok(None);
        };
        let Some(absolute) = existing(Path::new(path)).filter(|_| !path.is_empty()) else {
            return Ok(None);
        };
        let (from, to) = lines.split_once('-').unwrap_or((lines, lines));
        match (from.parse(), to.parse()) {
            _ if absolute.is_dir() => bail!("`{path}` is a folder, so it has no lines `{lines}`"),
            (Ok(from @ 1..), Ok(to)) if from <= to => {
                Ok(Some(Self { absolute, lines: Some(from..=to), buffer: None }))
            }
            _ => bail!(
                "`{lines}` is not a range of lines. Write FROM-TO, counting from 1, as in `{path}:10-20`"
            ),
        }
    }
}
