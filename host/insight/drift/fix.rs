//! Writes the plugin's edits into the agents' files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{AgentDrift, Drift, Fixed, Options, Problem, check};
use crate::agents::{FILE_LIMIT, text_of};
use crate::change::{Text, decode, splice};
use crate::git::Workspace;
use crate::sandbox::{Plugins, SectionEdit};
use crate::session::Session;
use crate::{disk, state};

/// The time that a diff takes grows with the square of its lines.
const MOST_DIFF_LINES: usize = 5000;

/// Copies the drifted and missing sections, and gives what is left. A file that cannot be written
/// does not hold up the others.
pub fn fix(session: &Session, plugins: &Plugins, options: &Options) -> Result<Drift> {
    let (mut fixed, mut problems, mut has_failed) = (Vec::new(), Vec::new(), false);
    for agent in check(session, plugins, options)?.per_agent {
        match fix_file(session, &agent) {
            Ok(done) => fixed.extend(done),
            Err(error) => {
                has_failed |= error.root_cause().is::<std::io::Error>();
                let message = format!("was not fixed: {error:#}");
                problems.push(Problem { file: agent.file, line: None, message });
            }
        }
    }
    let mut drift = check(session, plugins, options)?;
    drift.problems.extend(problems);
    Ok(Drift { fixed, has_failed, ..drift })
}

fn fix_file(session: &Session, agent: &AgentDrift) -> Result<Option<Fixed>> {
    let edits = SectionEdit::in_order(agent.sections.iter().flat_map(|section| &section.edit));
    if edits.is_empty() {
        return Ok(None);
    }
    let (old, new) = (&agent.saved, with_edits(&agent.saved, &edits)?);
    let path = real_path(agent.path.as_ref().context("it is built in")?)?;
    let workspace = Workspace::around(path.parent().context("it is in no folder")?)?;
    let relative = path.strip_prefix(&workspace.root).context("it is outside its repository")?;
    let now = disk::read(&workspace.root, relative, FILE_LIMIT)?;
    ensure!(now.as_ref() == Some(old), "it changed while it was compared");

    let git = workspace.repository().ok();
    let is_restorable = git.is_some_and(|git| git.can_restore(&disk::report_name(relative), old));
    let backup = (!is_restorable).then(|| state::back_up(&path, old)).transpose();
    let backup = backup.context("cannot keep a backup")?;
    state::replace_in_repository(&workspace.root, relative, &new)?;

    let mut diff = diffy::DiffOptions::new();
    diff.set_original_filename(format!("a/{}", agent.file));
    diff.set_modified_filename(format!("b/{}", agent.file));
    let lines: usize = edits.iter().map(|it| it.count as usize + it.text.lines().count()).sum();
    let copied = agent.sections.iter().filter(|section| section.edit.is_some());
    Ok(Some(Fixed {
        file: agent.file.clone(),
        sections: copied.map(|section| section.section.clone()).collect(),
        diff: (lines <= MOST_DIFF_LINES)
            .then(|| diff.create_patch(&text_of(old), &text_of(&new)).to_string()),
        backup: backup
            .map(|it| session.workspace.relative(&it).unwrap_or(it).display().to_string()),
    }))
}

fn with_edits(bytes: &[u8], edits: &[&SectionEdit]) -> Result<Vec<u8>> {
    ensure!(
        !Text::new(&decode(bytes)).contains('\r'),
        "a line ends in a lone carriage return. Save it with LF or CRLF"
    );
    ensure!(
        edits.iter().all(|edit| !edit.text.contains(char::REPLACEMENT_CHARACTER)),
        "its reference has characters that cannot be read. Save that as UTF-8"
    );
    let lines = edits.iter().map(|it| (it.start..=it.start + it.count - 1, &*it.text));
    splice(bytes, &lines.collect::<Vec<_>>()).context("its encoding is not known. Save it as UTF-8")
}

/// A link of the user's own leads to the file to change. One in a repository may be anyone's.
fn real_path(path: &Path) -> Result<PathBuf> {
    for link in path.ancestors().filter(|it| it.is_symlink()) {
        let folder = link.parent().unwrap_or(link).canonicalize()?;
        ensure!(
            !Workspace::around(&folder)?.is_working_tree(),
            "{} is a symbolic link in a repository, which is never written through",
            link.display()
        );
    }
    Ok(path.canonicalize()?)
}
