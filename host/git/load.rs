//! Turns a target into a change: finds its base, lists its files, and reads them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};

use super::comparison::Comparison;
use super::entry::{Entry, Source};
use super::snapshot::Snapshot;
use super::{Target, Workspace, narrow};
use crate::change::{Change, ChangedFile, Content, FileKind, LeftOut, Origin, Versions, limits};
use crate::parallel;

/// Reviewing these would make each dismissal a change to review. Their text is masked when written.
const DISMISSALS: &str = ".squad/overturned/";
const MAKE_IT_SMALLER: &str =
    "Narrow it with `-- PATH`, or list folders under `ignore` in the settings";

/// `narrow_to` holds paths as typed in `folder`. `is_ignored` applies the `ignore` setting.
pub fn load_change(
    workspace: &Arc<Workspace>,
    target: &Target,
    narrow_to: &[PathBuf],
    folder: &Path,
    is_ignored: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Change> {
    let current_branch = || workspace.repository().ok()?.current_branch().ok()?;
    let (comparison, branch) = parallel::join(|| Comparison::of(workspace, target), current_branch);
    let Comparison { description, base, head, entries, commits, notices, only } = comparison?;

    let selected = narrow::selected(&entries, narrow_to, folder, workspace)?;
    let is_dismissal =
        |path: &str| path.strip_prefix(DISMISSALS).is_some_and(|name| name.ends_with(".json"));
    let (ignored, wanted): (Vec<&Entry>, Vec<&Entry>) = (entries.iter().zip(selected))
        .filter_map(|(entry, selected)| {
            (selected
                && only.as_ref().is_none_or(|only| only.contains(&entry.path))
                && !entry.paths().all(is_dismissal))
            .then_some(entry)
        })
        .partition(|entry| is_ignored(&entry.path));
    if wanted.len() > limits::FILES || ignored.len() > 9 * limits::FILES {
        bail!("the change has more than the limit of {} files. {MAKE_IT_SMALLER}", limits::FILES);
    }

    let mut files = read_all(workspace, base.as_deref(), &wanted, is_ignored)?;
    files.extend(ignored.into_iter().map(|entry| unread(entry, LeftOut::Ignored)));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Change {
        description,
        files: files.into_iter().map(Arc::new).collect(),
        surroundings: Arc::new(Snapshot::new(workspace.clone(), base, &entries, &commits)),
        commits,
        branch,
        head,
        notices,
    })
}

fn read_all(
    workspace: &Workspace,
    base: Option<&str>,
    entries: &[&Entry],
    is_ignored: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Vec<ChangedFile>> {
    let declared = match workspace.steering_commit.get().map(String::as_str).or(base) {
        Some(base) => {
            let paths: Vec<&str> = entries.iter().flat_map(|entry| entry.paths()).collect();
            workspace.repository()?.declared_origins(base, &paths)?
        }
        None => HashMap::new(),
    };
    let total_bytes = AtomicUsize::new(0);
    let files = parallel::map(entries, |entry| {
        let file = (total_bytes.load(Ordering::Relaxed) <= limits::TOTAL_BYTES)
            .then(|| read(workspace, entry, &declared, is_ignored))?;
        total_bytes.fetch_add(
            file.old.iter().chain(&file.new).map(|text| text.len()).sum(),
            Ordering::Relaxed,
        );
        Some(file)
    });
    if total_bytes.into_inner() > limits::TOTAL_BYTES {
        bail!(
            "the change holds more than the limit of {} MiB of text. {MAKE_IT_SMALLER}",
            limits::TOTAL_BYTES >> 20
        );
    }

    let files: Vec<ChangedFile> = files.into_iter().flatten().collect();
    for (entry, file) in entries.iter().zip(&files) {
        let (Some(selection), Some(text)) = (&entry.selection, &file.new) else { continue };
        if let Some(lines) = selection.iter().find(|lines| lines.start > text.line_count().max(1)) {
            bail!(
                "{} ends at line {}, so it has no line {}",
                file.path,
                text.line_count(),
                lines.start
            );
        }
    }
    Ok(files)
}

pub(super) fn read(
    workspace: &Workspace,
    entry: &Entry,
    declared: &HashMap<String, Origin>,
    is_ignored: &dyn Fn(&str) -> bool,
) -> ChangedFile {
    let old_path = entry.old_path.as_ref().unwrap_or(&entry.path);
    // What was never reviewed as code under its old name is new under this one.
    let was_unreviewed = entry.old_path.is_some()
        && (is_ignored(old_path)
            || FileKind::of(&entry.path) == FileKind::Code
                && matches!(FileKind::of(old_path), FileKind::Prose | FileKind::Data));
    let old = entry.old.as_ref().filter(|_| !was_unreviewed);
    if entry.old_path.is_some() && matches!(old, Some(Source::Blob(_))) && old == entry.new.as_ref()
    {
        return unread(entry, LeftOut::RenamedOnly);
    }
    let old = old.and_then(|source| source.read(workspace, Content::is_source(old_path, None)));
    let is_source = Content::is_source(&entry.path, old.as_ref());
    let new = match &old {
        // Without its base, old lines would be blamed on the change.
        Some(Content::Unreadable(_)) if entry.new.is_some() => old.clone(),
        _ => entry.new.as_ref().and_then(|source| source.read(workspace, is_source)),
    };
    // Moving a file to where the attribute applies does not excuse it.
    let declared_origin =
        declared.get(&entry.path).filter(|origin| declared.get(old_path) == Some(origin)).copied();
    let Entry { path, old_path, selection, .. } = entry.clone();
    ChangedFile::new(Versions { path, old_path, old, new, selection, declared_origin })
}

fn unread(entry: &Entry, reason: LeftOut) -> ChangedFile {
    ChangedFile::unread(entry.path.clone(), entry.old_path.clone(), entry.status(), Some(reason))
}
