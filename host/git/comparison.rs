//! Which two states of the repository each kind of target compares.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::entry::{Entry, Source};
use super::repository::fields;
use super::revisions::{branch_name, short};
use super::{NamedPath, Repository, Target, Workspace, named, patch};
use crate::change::{Commit, Text, decode};
use crate::{disk, parallel};

#[derive(Default)]
pub(super) struct Comparison {
    pub description: String,
    /// The commit of the old side. Nothing before the first commit, or outside git.
    pub base: Option<String>,
    pub head: Option<String>,
    pub entries: Vec<Entry>,
    pub commits: Vec<Commit>,
    pub notices: Vec<String>,
    /// The other entries are only surroundings.
    pub only: Option<HashSet<String>>,
}

impl Comparison {
    pub fn of(workspace: &Workspace, target: &Target) -> Result<Self> {
        match target {
            Target::WorkingTree { since } => {
                working_tree(workspace.repository()?, since.as_deref())
            }
            Target::Range { base, head } => range(workspace.repository()?, base, head),
            Target::Commit(revision) => commit(workspace.repository()?, revision),
            Target::Step(revision) => step(workspace.repository()?, revision),
            Target::Staged => staged(workspace.repository()?),
            Target::Patch { bytes, base } => patched(workspace, bytes, base.as_deref()),
            Target::Paths(paths) => whole_files(workspace, paths),
        }
    }
}

/// Where the work that is checked out parts from another branch.
#[derive(Default)]
pub(super) struct Fork {
    pub since: String,
    /// Both are nothing before the first commit.
    pub base: Option<String>,
    pub head: Option<String>,
    /// What `base` was found from.
    pub tips: Vec<Option<String>>,
    pub notices: Vec<String>,
}

impl Fork {
    pub fn tips(repository: &Repository, since: &str) -> Result<Vec<Option<String>>> {
        ["HEAD", "MERGE_HEAD", since].into_iter().map(|name| repository.object_id(name)).collect()
    }

    /// `since` is the default branch, unless it is given.
    pub fn find(repository: &Repository, since: Option<&str>) -> Result<Self> {
        let mut notices = Vec::new();
        let since = match since
            .map_or_else(|| repository.default_branch(), |since| Ok(Some(since.to_owned())))?
        {
            Some(since) => since,
            // A clone of one branch has no base, and its commits would pass unread.
            None if repository.ask(&["for-each-ref", "--count=1", "refs/remotes"])?.is_some()
                || repository.is_shallow =>
            {
                let deepen = if repository.is_shallow { " --unshallow" } else { "" };
                let remedy = format!(
                    "Run `git remote set-branches origin '*' && git fetch{deepen}`, or name a base, such as `HEAD`"
                );
                if repository.is_shallow {
                    bail!(
                        "this shallow clone lacks the default branch, so there is no merge base. {remedy}"
                    );
                }
                notices.push(format!(
                "no default branch was found, so only the uncommitted work is reviewed. {remedy}"
            ));
                "HEAD".into()
            }
            None => "HEAD".into(),
        };
        let tips = Self::tips(repository, &since).unwrap_or_default();
        let Some(head) = repository.find_commit("HEAD")? else {
            if since != "HEAD" {
                repository.commit(&since)?;
            }
            return Ok(Self { since, tips, ..Self::default() });
        };
        // In the middle of a merge, the working tree already holds what is being merged in.
        let ours: Vec<String> =
            [head.clone()].into_iter().chain(repository.find_commit("MERGE_HEAD")?).collect();
        let names = (branch_name(&since), "HEAD");
        let base = repository.merge_base(&repository.commit(&since)?, &ours, names)?;
        Ok(Self { since, base: Some(base), head: Some(head), tips, notices })
    }
}

fn working_tree(repository: &Repository, since: Option<&str>) -> Result<Comparison> {
    let Fork { since, base, head, notices, .. } = Fork::find(repository, since)?;
    let Some((base, head)) = base.zip(head) else {
        return Ok(Comparison {
            description: "all files, before the first commit".into(),
            entries: repository.diff_working_tree(&repository.empty_tree()?)?,
            ..Comparison::default()
        });
    };
    let name = branch_name(&since);
    let commits =
        || if base == head { Ok(Vec::new()) } else { repository.commits(&[&head, "--not", &base]) };
    let (entries, commits) = parallel::join(|| repository.diff_working_tree(&base), commits);
    let description = if base == head {
        "the uncommitted work".to_owned()
    } else {
        format!("the working tree against {name} ({})", short(&base))
    };
    Ok(Comparison {
        description,
        entries: entries?,
        commits: commits?,
        base: Some(base),
        head: Some(head),
        notices,
        only: None,
    })
}

fn range(repository: &Repository, base_name: &str, head_name: &str) -> Result<Comparison> {
    let (target, head) = (repository.commit(base_name)?, repository.commit(head_name)?);
    let diff = || -> Result<_> {
        let base =
            repository.merge_base(&target, std::slice::from_ref(&head), (base_name, head_name))?;
        Ok((repository.diff_trees(&base, &head)?, base))
    };
    let (diff, commits) = parallel::join(diff, || repository.commits(&[&head, "--not", &target]));
    let (entries, base) = diff?;
    let description = format!("{base_name}..{head_name}");
    Ok(Comparison {
        description,
        base: Some(base),
        head: Some(head),
        entries,
        commits: commits?,
        ..Comparison::default()
    })
}

fn commit(repository: &Repository, revision: &str) -> Result<Comparison> {
    let head = repository.commit(revision)?;
    let base = repository.first_parent(&head)?;
    let old_tree = base.clone().map_or_else(|| repository.empty_tree(), Ok)?;
    let (entries, commits) = parallel::join(
        || repository.diff_trees(&old_tree, &head),
        || repository.commits(&["--max-count=1", &head]),
    );
    let description = format!("commit {}", short(&head));
    Ok(Comparison {
        description,
        base,
        head: Some(head),
        entries: entries?,
        commits: commits?,
        ..Comparison::default()
    })
}

fn step(repository: &Repository, revision: &str) -> Result<Comparison> {
    let mut comparison = commit(repository, revision)?;
    if repository.find_commit(&format!("{revision}^2"))?.is_some() {
        let listed = repository.run(&[
            "diff-tree",
            "-r",
            "-c",
            "-z",
            "--no-commit-id",
            "--name-only",
            revision,
            "--",
        ])?;
        let own: HashSet<String> =
            fields(&listed).map(|path| disk::report_name(&disk::path_from_bytes(path))).collect();
        comparison.only = Some(own);
    }
    Ok(comparison)
}

fn staged(repository: &Repository) -> Result<Comparison> {
    let head = repository.find_commit("HEAD")?;
    let entries =
        repository.diff_index(&head.clone().map_or_else(|| repository.empty_tree(), Ok)?)?;
    let unresolved = entries.iter().filter(|entry| matches!(entry.new, Some(Source::Disk(_))));
    let notice = |entry: &Entry| {
        format!("{} has an unresolved conflict, so the working tree's copy was read", entry.path)
    };
    let notices = unresolved.map(notice).collect();
    Ok(Comparison {
        description: "the staged changes".into(),
        base: head.clone(),
        head,
        entries,
        notices,
        ..Comparison::default()
    })
}

fn patched(workspace: &Workspace, bytes: &[u8], base_name: Option<&str>) -> Result<Comparison> {
    let repository = workspace.repository()?;
    let base = match base_name {
        Some(name) => Some(repository.commit(name)?),
        None => repository.find_commit("HEAD")?,
    };
    let (patch, base_name) = (Text::new(&decode(bytes)), base_name.unwrap_or("HEAD"));
    // An editor may only have trimmed it.
    let may_be_cut =
        !patch.ends_with('\r') && patch.rsplit('\n').next().is_some_and(|it| it.starts_with('+'));
    Ok(Comparison {
        description: format!("a patch to {base_name}"),
        entries: patch::apply(workspace, &patch, base.as_deref(), base_name)?,
        commits: patch::commits(&patch),
        notices: Vec::from_iter(may_be_cut.then(|| {
            "the patch has no final line end, so its last line may have been cut off".into()
        })),
        head: base.clone(),
        base,
        ..Comparison::default()
    })
}

fn whole_files(workspace: &Workspace, paths: &[NamedPath]) -> Result<Comparison> {
    let head =
        workspace.repository().map_or(Ok(None), |repository| repository.find_commit("HEAD"))?;
    let entries = named::entries(workspace, paths, head.as_deref())?;
    Ok(Comparison {
        description: "the named paths".into(),
        base: head.clone(),
        head,
        entries,
        ..Comparison::default()
    })
}
