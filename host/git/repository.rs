use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, anyhow, bail};

use super::objects::Objects;
use crate::{disk, parallel};

/// A hook's environment may hold these, which then name the user's repository everywhere.
pub(super) const LOCATING_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

/// A git repository, and the way to run git in it.
pub struct Repository {
    /// The top of the working tree, or the git folder when there is none.
    pub root: PathBuf,
    /// The git folder that all linked worktrees share.
    pub common_dir: PathBuf,
    pub(super) has_working_tree: bool,
    pub(super) is_shallow: bool,
    pub(super) index: PathBuf,
    pub(super) git_dir: PathBuf,
    pub(super) objects: Objects,
    pub(super) runs_hooks: AtomicBool,
}

impl Repository {
    /// The repository that holds `folder`, if any does.
    pub fn discover(folder: &Path) -> Result<Option<Self>> {
        let found = Self::discover_with(git(folder), folder)?;
        let is_inside =
            |it: &&Self| folder.starts_with(&it.git_dir) && !it.git_dir.ends_with(".git");
        Ok(found.as_ref().filter(is_inside).and_then(Self::carrier).or(found))
    }

    /// The repository that has this one's git folder among its files. Git takes any folder with the
    /// right files for a repository, and would run the filters that a stranger's `config` names.
    fn carrier(&self) -> Option<Self> {
        let outer = Self::discover(self.git_dir.parent()?).ok()??;
        let mut command = outer.command(&["ls-files", "--"]);
        let tracked = run(command.arg(self.git_dir.strip_prefix(&outer.root).ok()?));
        (outer.has_working_tree && !tracked.is_ok_and(|it| it.is_empty())).then_some(outer)
    }

    /// The linked worktree at `folder`.
    pub fn of_worktree(folder: &Path) -> Result<Self> {
        let mut command = git(folder);
        LOCATING_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        let found = folder.join(".git").exists().then(|| Self::discover_with(command, folder));
        found.transpose()?.flatten().context("its worktree is gone")
    }

    fn discover_with(mut command: Command, folder: &Path) -> Result<Option<Self>> {
        command.args(["rev-parse", "--is-inside-work-tree", "--is-shallow-repository"]);
        command.args(["--git-dir", "--git-common-dir", "--git-path", "index", "--show-cdup"]);
        let output = command.output().map_err(cannot_start)?;
        if String::from_utf8_lossy(&output.stderr).contains("not a git repository (or any") {
            return Ok(None);
        }
        let output = checked(output)?;
        let lines: Vec<&[u8]> = output.split(|byte| *byte == b'\n').collect();
        let [inside, shallow, git_dir, common_dir, index, up, ..] = lines[..] else {
            bail!("git gave an unexpected answer about {}", folder.display());
        };
        let absolute = |path: &[u8]| folder.join(disk::path_from_bytes(path));
        let canonical = |path: &[u8]| {
            absolute(path).canonicalize().context("cannot find the repository's folder")
        };
        let has_working_tree = inside == b"true";
        Ok(Some(Self {
            root: canonical(if has_working_tree { up } else { git_dir })?,
            common_dir: canonical(common_dir)?,
            has_working_tree,
            is_shallow: shallow == b"true",
            index: absolute(index),
            git_dir: absolute(git_dir),
            objects: Objects::default(),
            runs_hooks: true.into(),
        }))
    }

    /// A bare repository of our own at `folder`, made if need be, in which no hook runs.
    pub(super) fn private(folder: &Path) -> Result<Self> {
        let at = |folder: &Path| Self {
            root: folder.to_owned(),
            common_dir: folder.to_owned(),
            has_working_tree: false,
            is_shallow: false,
            index: folder.join("index"),
            git_dir: folder.to_owned(),
            objects: Objects::default(),
            runs_hooks: false.into(),
        };
        if !folder.join("HEAD").exists() {
            let new = tempfile::tempdir_in(folder.parent().expect("it is in a folder"))?;
            at(new.path()).run(&["init", "--quiet", "--bare", "--template="])?;
            let _ = std::fs::remove_dir_all(folder);
            std::fs::rename(new.keep(), folder)?;
        }
        Ok(at(folder))
    }

    /// Runs at the root, so the paths that a hook's environment may hold are made absolute.
    pub(super) fn command(&self, args: &[&str]) -> Command {
        let mut command = git(&self.root);
        command.env("GIT_DIR", &self.git_dir).env("GIT_INDEX_FILE", &self.index).args(args);
        if self.has_working_tree {
            command.env("GIT_WORK_TREE", &self.root);
        } else {
            command.env_remove("GIT_WORK_TREE");
        }
        command
    }

    pub(super) fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        run(&mut self.command(args))
    }

    /// The first line of the answer. Nothing if git says no, which it does by exit code 1.
    pub(super) fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.command(args).output().map_err(cannot_start)?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        Ok(String::from_utf8_lossy(&checked(output)?).lines().next().map(str::to_owned))
    }

    /// The same for the clones of one repository, however they spell its address: the folder or
    /// `host/path` of `origin`. With no origin, it is this one's own folder.
    pub fn origin_identity(&self) -> String {
        let url = self.ask(&["config", "--get", "remote.origin.url"]).ok().flatten();
        let url = url.unwrap_or_default();
        let address = url.split_once("://").map_or(url.as_str(), |(_, address)| address);
        if let Ok(folder) = self.root.join(address).canonicalize() {
            return folder.to_string_lossy().trim_end_matches("/.git").to_owned();
        }
        let address = address.split_once('@').map_or(address, |(_, address)| address);
        address.trim_end_matches('/').trim_end_matches(".git").replace(':', "/").to_lowercase()
    }

    pub(super) fn require_working_tree(&self) -> Result<()> {
        if !self.has_working_tree {
            bail!(
                "{} has no working tree. Review a range such as `main..topic`, or `--commit REV`",
                self.root.display()
            );
        }
        Ok(())
    }
}

/// An index of our own, so that git can refresh or add to it while the user's stays as it is.
pub(super) struct ScratchIndex<'a> {
    repository: &'a Repository,
    folder: tempfile::TempDir,
}

impl<'a> ScratchIndex<'a> {
    pub fn empty(repository: &'a Repository) -> Result<Self> {
        let folder = tempfile::tempdir()
            .context("cannot make a temporary folder. Set TMPDIR to a writable one")?;
        Ok(Self { repository, folder })
    }

    pub fn copy(repository: &'a Repository) -> Result<Self> {
        let scratch = Self::empty(repository)?;
        let copy = || {
            let mut original = std::fs::File::open(&repository.index)?;
            let mut copy = std::fs::File::create(scratch.path())?;
            io::copy(&mut original, &mut copy)?;
            // Git compares this time with each entry's to see edits made in the same instant.
            copy.set_modified(original.metadata()?.modified()?)
        };
        match copy() {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(error).context("cannot copy git's index")
            }
            _ => Ok(scratch),
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.repository.command(&[]);
        for setting in
            ["core.splitIndex=false", "core.ignoreStat=false", "core.hooksPath=/dev/null"]
        {
            command.args(["-c", setting]);
        }
        command.env("GIT_INDEX_FILE", self.path()).args(args);
        command
    }

    /// Adds regular files, each given as its object id and its path.
    pub fn add<'b>(&self, files: impl Iterator<Item = (&'b str, &'b [u8])>) -> Result<()> {
        let records = files.flat_map(|(id, path)| [b"100644 ", id.as_bytes(), b"\t", path, b"\0"]);
        let input = records.collect::<Vec<_>>().concat();
        feed(&mut self.command(&["update-index", "-z", "--index-info"]), &input).map(drop)
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("index")
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    command.args(["--literal-pathspecs", "-c", "core.fsmonitor=false"]);
    // Messages are matched in English, and git must neither prompt nor take locks.
    command.envs([("LANGUAGE", "en"), ("GIT_TERMINAL_PROMPT", "0"), ("GIT_OPTIONAL_LOCKS", "0")]);
    for variable in
        ["GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_FLUSH"]
    {
        command.env_remove(variable);
    }
    command
}

pub(super) fn run(command: &mut Command) -> Result<Vec<u8>> {
    checked(command.output().map_err(cannot_start)?)
}

pub(super) fn feed(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_start)?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    // If git stops reading, its exit code says why.
    let (output, _) = parallel::join(|| child.wait_with_output(), move || stdin.write_all(input));
    checked(output?)
}

/// The fields of `-z` output.
pub(super) fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_inclusive(|byte| *byte == 0).map(|field| field.trim_suffix(b"\0"))
}

/// The path and object id of each entry in the output of `ls-tree -z`.
pub(super) fn tree_entries(output: &[u8]) -> impl Iterator<Item = (String, String)> {
    fields(output).filter_map(|entry| {
        let entry = String::from_utf8_lossy(entry);
        let (about, path) = entry.split_once('\t')?;
        Some((path.to_owned(), about.rsplit_once(' ')?.1.to_owned()))
    })
}

fn checked(output: Output) -> Result<Vec<u8>> {
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        bail!("git failed: {}", said.trim().trim_start_matches("fatal: "));
    }
    Ok(output.stdout)
}

pub(super) fn cannot_start(error: io::Error) -> anyhow::Error {
    anyhow!("cannot run `git`: {error}. Install git and put it on PATH")
}
