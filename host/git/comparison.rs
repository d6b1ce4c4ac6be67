//! Which two states of the repository each kind of target compares.

use anyhow::Result;

use super::entry::{Entry, Source};
use super::revisions::{branch_name, short};
use super::{NamedPath, Repository, Target, Workspace, named, patch};
use crate::change::{Commit, Text, decode};
use crate::parallel;

#[derive(Default)]
pub(super) struct Comparison {
    pub description: String,
    /// The commit of the old side. Nothing before the first commit, or outside git.
    pub base: Option<String>,
    pub head: Option<String>,
    pub entries: Vec<Entry>,
    pub commits: Vec<Commit>,
    pub notices: Vec<String>,
}

impl Comparison {
    pub fn of(workspace: &Workspace, target: &Target) -> Result<Self> {
        match target {
            Target::WorkingTree { since } => {
                working_tree(workspace.repository()?, since.as_deref())
            }
            Target::Range { base, head } => range(workspace.repository()?, base, head),
            Target::Commit(revision) => commit(workspace.repository()?, revision),
            Target::Staged => staged(workspace.repository()?),
            Target::Patch { bytes, base } => patched(workspace, bytes, base.as_deref()),
            Target::Paths(paths) => whole_files(workspace, paths),
        }
    }
}

fn working_tree(repository: &Repository, since: Option<&str>) -> Result<Comparison> {
    let since = match since {
        Some(since) => since.to_owned(),
        None => repository.default_branch()?.unwrap_or_else(|| "HEAD".into()),
    };
    let Some(head) = repository.find_commit("HEAD")? else {
        if since != "HEAD" {
            repository.commit(&since)?;
        }
        let entries = repository.diff_working_tree(&repository.empty_tree()?)?;
        return Ok(Comparison {
            description: "all files, before the first commit".into(),
            entries,
            ..Comparison::default()
        });
    };
    // In the middle of a merge, the working tree already holds what is being merged in.
    let tips: Vec<String> =
        [head.clone()].into_iter().chain(repository.find_commit("MERGE_HEAD")?).collect();
    let name = branch_name(&since);
    let base = repository.merge_base(&repository.commit(&since)?, &tips, (name, "HEAD"))?;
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
        notices: Vec::new(),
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
        notices: Vec::new(),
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
        notices: Vec::new(),
    })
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
        commits: Vec::new(),
        notices,
    })
}

fn patched(workspace: &Workspace, bytes: &[u8], base_name: Option<&str>) -> Result<Comparison> {
    let repository = workspace.repository()?;
    let base = match base_name {
        Some(name) => Some(repository.commit(name)?),
        None => repository.find_commit("HEAD")?,
    };
    let (patch, base_name) = (Text::new(&decode(bytes)), base_name.unwrap_or("HEAD"));
    Ok(Comparison {
        description: format!("a patch to {base_name}"),
        entries: patch::apply(workspace, &patch, base.as_deref(), base_name)?,
        commits: patch::commits(&patch),
        head: base.clone(),
        base,
        notices: Vec::new(),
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
