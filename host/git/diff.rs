//! Asks git which files differ. Every option that a user's configuration could change is given.

use std::path::Path;

use anyhow::{Result, bail};

use super::entry::{Entry, Source};
use super::repository::{Repository, ScratchIndex, feed, fields, run};
use crate::change::{Content, decode, limits};
use crate::{disk, parallel};

const RAW: [&str; 5] = ["-z", "--raw", "--no-abbrev", "--find-renames", "-l2000"];
const SUBMODULE_COMMITS_ONLY: &str = "--ignore-submodules=dirty";

impl Repository {
    pub(super) fn diff_trees(&self, old: &str, new: &str) -> Result<Vec<Entry>> {
        let args =
            [&["diff-tree", "-r"], &RAW[..], &[SUBMODULE_COMMITS_ONLY, old, new, "--"]].concat();
        parse(&self.run(&args)?, None)
    }

    /// `commits` holds an id a line.
    pub(super) fn renames_in(&self, commits: &str) -> Result<Vec<Entry>> {
        let args = [&["diff-tree", "-r", "--stdin", "--no-commit-id", "--diff-filter=R"], &RAW[..]]
            .concat();
        parse(&feed(&mut self.command(&args), commits.as_bytes())?, None)
    }

    /// A file with an unresolved conflict has no one staged version, so the working tree's is read.
    pub(super) fn diff_index(&self, base: &str) -> Result<Vec<Entry>> {
        self.require_working_tree()?;
        let command = ["diff-index", "--cached", "--ita-invisible-in-index"];
        parse(
            &self.run(&[&command, &RAW[..], &[SUBMODULE_COMMITS_ONLY, base, "--"]].concat())?,
            None,
        )
    }

    /// For an untracked file that exists.
    pub(super) fn ignores(&self, relative: &Path) -> Result<bool> {
        let mut command =
            self.command(&["ls-files", "--others", "--ignored", "--exclude-standard", "--"]);
        Ok(!run(command.arg(relative))?.is_empty())
    }

    /// Untracked files count as added, unless git ignores them.
    pub(super) fn diff_working_tree(&self, base: &str) -> Result<Vec<Entry>> {
        self.require_working_tree()?;
        let index = ScratchIndex::copy(self)?;
        // Unlike `diff-index`, this drops files that were only touched, by git's own filters.
        let command = [
            "-c",
            "diff.autoRefreshIndex=true",
            "diff",
            "--no-color",
            "--no-ext-diff",
            "-O/dev/null",
        ];
        let args = [&command, &RAW[..], &[SUBMODULE_COMMITS_ONLY, base, "--"]].concat();
        let diff = || parse(&run(&mut index.command(&args))?, Some(&self.root));
        let (tracked, listed) = parallel::join(diff, || {
            self.run(&["ls-files", "-z", "--others", "--exclude-standard"])
        });
        let (mut entries, listed) = (tracked?, listed?);
        let mut untracked: Vec<&[u8]> = fields(&listed).collect();

        // A file moved without `git mv` is a rename too, which git sees once the index names it.
        if (1..=limits::FILES).contains(&untracked.len())
            && entries.iter().any(|entry| entry.new.is_none())
        {
            // Git never reads this object, as the entries have no file times and so look edited.
            let placeholder = "1".repeat(base.len());
            let files = untracked.extract_if(.., |path| !path.ends_with(b"/"));
            index.add(files.map(|path| (placeholder.as_str(), path)))?;
            entries = diff()?;
        }
        let untracked: Vec<Entry> = untracked.into_iter().map(Entry::untracked).collect();
        // A submodule that left the index but not the disk is both deleted and untracked.
        entries.retain(|entry| {
            entry.old != Some(Source::Ready(Content::Submodule))
                || untracked.iter().all(|other| other.path != entry.path)
        });
        entries.extend(untracked);
        self.undo_filters(&mut entries)?;
        Ok(entries)
    }
}

/// Records are `:MODE MODE ID ID STATUS`, a path, and a second path for a rename.
fn parse(output: &[u8], working_tree: Option<&Path>) -> Result<Vec<Entry>> {
    let mut fields = fields(output);
    let mut entries = Vec::new();
    while let (Some(record), Some(first_path)) = (fields.next(), fields.next()) {
        let record = decode(record);
        let parts: Vec<&str> = record.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = parts[..] else {
            bail!("git described a change as `{record}`, which is not its documented format");
        };
        let second_path = if status.starts_with('R') { fields.next() } else { None };
        let relative = disk::path_from_bytes(second_path.unwrap_or(first_path));
        let source = |mode, id: &str| match mode {
            "000000" => None,
            "120000" => Some(Source::Ready(Content::Symlink)),
            "160000" => Some(Source::Ready(Content::Submodule)),
            _ if id.bytes().all(|digit| digit == b'0') => Some(Source::Disk(relative.clone())),
            _ => Some(Source::Blob(id.to_owned())),
        };
        // Git may give the id of a working file that it never stored, so that is read from disk.
        // A sparse checkout's file is not there, and an equal id is the old object's.
        let is_on_disk =
            |root: &Path| new_id != old_id && root.join(&relative).symlink_metadata().is_ok();
        let new = match source(new_mode, new_id) {
            Some(Source::Blob(_)) if working_tree.is_some_and(is_on_disk) => {
                Some(Source::Disk(relative.clone()))
            }
            _ if status == "U" => Some(Source::Disk(relative.clone())),
            new => new,
        };
        entries.push(Entry {
            path: disk::report_name(&relative),
            old_path: second_path.map(|_| disk::report_name(&disk::path_from_bytes(first_path))),
            old: source(old_mode, old_id),
            new,
            selection: None,
        });
    }
    Ok(entries)
}
