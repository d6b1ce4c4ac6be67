//! Names, merge bases and commit messages.

use std::io::Read;

use anyhow::{Result, anyhow, bail};

use super::repository::{Repository, fields};
use crate::change::{Commit, decode};

const USUAL_DEFAULT_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

impl Repository {
    pub(super) fn find_commit(&self, revision: &str) -> Result<Option<String>> {
        // In two steps, because a suffix would become part of a search such as `:/fix`.
        // A name such as `@{u}` can make git give up, and only `rev-parse` then says why.
        let explain = |error| {
            self.run(&["rev-parse", "--verify", "--end-of-options", revision])
                .err()
                .unwrap_or(error)
        };
        let Some(id) = self.object_id(revision).map_err(explain)? else { return Ok(None) };
        self.object_id(&format!("{id}^{{commit}}"))
    }

    pub fn commit(&self, revision: &str) -> Result<String> {
        self.find_commit(revision)?.ok_or_else(|| {
            let next_step = if self.is_shallow {
                "This clone is shallow; `git fetch --unshallow` brings its history, and \
                 `git remote set-branches origin '*' && git fetch` the other branches"
            } else {
                "Check the spelling, or `git fetch` it"
            };
            anyhow!("`{revision}` is not a commit in this repository. {next_step}")
        })
    }

    /// Where `base` and `tips` part. Several tips count as their merge.
    pub(super) fn merge_base(
        &self,
        base: &str,
        tips: &[String],
        names: (&str, &str),
    ) -> Result<String> {
        if tips.iter().any(|tip| tip == base) {
            return Ok(base.to_owned());
        }
        let mut args = vec!["merge-base", base];
        args.extend(tips.iter().map(String::as_str));
        self.ask(&args)?.ok_or_else(|| {
            let (base, tip) = names;
            if self.is_shallow {
                anyhow!(
                    "this clone is too shallow to hold the merge base of `{base}` and `{tip}`. Run \
                     `git fetch --unshallow` (with actions/checkout, set `fetch-depth: 0`)"
                )
            } else {
                anyhow!("`{base}` and `{tip}` share no history. Name another base, or use `--commit REV`")
            }
        })
    }

    /// Read from the commit itself, because a shallow clone pretends that its oldest has none.
    pub fn first_two_parents(&self, commit: &str) -> Result<Vec<String>> {
        let read = |_, body: &mut dyn Read| {
            let mut start = Vec::new();
            body.take(256).read_to_end(&mut start)?;
            let start = decode(&start);
            let parents = start.lines().skip(1).map_while(|line| line.strip_prefix("parent "));
            Ok(parents.take(2).map(str::to_owned).collect())
        };
        Ok(self.object(commit, read)?.unwrap_or_default())
    }

    pub fn first_parent(&self, commit: &str) -> Result<Option<String>> {
        let Some(parent) = self.first_two_parents(commit)?.into_iter().next() else {
            return Ok(None);
        };
        if self.object_id(&parent)?.is_none() {
            bail!(
                "this clone is too shallow to hold the parent of {}. Run `git fetch --deepen=1`",
                short(commit)
            );
        }
        Ok(Some(parent))
    }

    pub(super) fn empty_tree(&self) -> Result<String> {
        self.ask(&["hash-object", "-t", "tree", "--stdin"])?
            .ok_or_else(|| anyhow!("git cannot name the empty tree"))
    }

    /// The full name of the branch that a pull request would go to.
    pub(super) fn default_branch(&self) -> Result<Option<String>> {
        let names = || std::iter::once("HEAD").chain(USUAL_DEFAULT_BRANCHES);
        let patterns: Vec<String> = names()
            .flat_map(|name| [format!("refs/remotes/*/{name}"), format!("refs/heads/{name}")])
            .collect();
        let mut args = vec!["for-each-ref", "--format=%(refname) %(symref)"];
        args.extend(patterns.iter().map(String::as_str));
        let output = self.run(&args)?;
        let output = decode(&output);
        let ranked = output.lines().filter_map(|line| {
            let (reference, target) = line.split_once(' ')?;
            let (owner, name) = reference.rsplit_once('/')?;
            let owner_rank = match owner {
                "refs/remotes/origin" => 0,
                "refs/remotes/upstream" => 1,
                "refs/heads" => 3,
                other if other.starts_with("refs/remotes/") => 2,
                _ => return None,
            };
            let rank = (owner_rank, names().position(|usual| usual == name)?);
            Some((rank, if target.is_empty() { reference } else { target }))
        });
        Ok(ranked.min().map(|(_, reference)| reference.to_owned()))
    }

    pub fn current_branch(&self) -> Result<Option<String>> {
        Ok(self
            .ask(&["symbolic-ref", "--quiet", "HEAD"])?
            .map(|name| branch_name(&name).to_owned()))
    }

    /// The commits that `git rev-list` selects with these arguments, oldest first.
    pub fn commits(&self, selection: &[&str]) -> Result<Vec<Commit>> {
        let options = [
            "rev-list",
            "--reverse",
            "--topo-order",
            "--encoding=UTF-8",
            "--format=%x00%H%x00%B%x00",
        ];
        let output = self.run(&[&options, selection, &["--"]].concat())?;
        let fields: Vec<&[u8]> = fields(&output).collect();
        let commit = |[_, sha, message]: &[&[u8]; 3]| Commit {
            sha: decode(sha).into_owned(),
            message: decode(message).trim().to_owned(),
        };
        Ok(fields.as_chunks().0.iter().map(commit).collect())
    }
}

pub(super) fn short(id: &str) -> &str {
    &id[..id.len().min(10)]
}

pub(super) fn branch_name(reference: &str) -> &str {
    reference
        .strip_prefix("refs/heads/")
        .or(reference.strip_prefix("refs/remotes/"))
        .unwrap_or(reference)
}
