//! Writes fixes to the working tree, and keeps those with which `validate` passes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Fixer;
use super::draft::Draft;
use crate::change::limits;
use crate::finding::Finding;
use crate::linters::confined;
use crate::review::FixOutcome;
use crate::{digest, disk, state};

pub(super) struct Trial<'a, 'b> {
    fixer: &'b Fixer<'b>,
    pub draft: Draft<'a>,
    /// What was last put in each file, without what others have saved there.
    written: HashMap<&'a str, Vec<u8>>,
    /// Those whose saved version had to go to a backup.
    displaced: BTreeSet<&'a str>,
    pub notices: Vec<String>,
}

impl<'a, 'b> Trial<'a, 'b> {
    pub fn new(fixer: &'b Fixer<'b>, draft: Draft<'a>) -> Self {
        let written = draft.originals.iter().map(|(path, bytes)| (*path, bytes.clone())).collect();
        Self { fixer, draft, written, displaced: BTreeSet::new(), notices: Vec::new() }
    }

    /// Afterwards the draft's fixes are those that are on disk. An error or Ctrl-C leaves none there.
    pub fn run(&mut self) -> Result<()> {
        let outcome = self.keep_those_that_pass();
        if outcome.is_err() {
            self.restore()?;
        } else if self.fixer.cancel.is_cancelled() {
            self.undo("the run was interrupted")?;
        }
        outcome
    }

    pub fn undo(&mut self, reason: &str) -> Result<()> {
        let undone = std::mem::take(&mut self.draft.fixes).into_iter();
        self.draft.rejected.extend(undone.map(|it| (it, FixOutcome::Undone, reason.to_owned())));
        self.restore()
    }

    fn restore(&mut self) -> Result<()> {
        self.write(&[]).context("fixes that were tried are still in the working tree")
    }

    /// The fixed files that someone else has changed since they were read.
    pub fn saved_meanwhile(&self) -> Result<BTreeSet<&'a str>> {
        let mut saved = self.displaced.clone();
        for path in self.draft.fixes.iter().map(|fix| fix.file.as_str()).collect::<BTreeSet<_>>() {
            saved.extend((self.read(path)?.as_ref() != Some(&self.written[path])).then_some(path));
        }
        Ok(saved)
    }

    /// An editor that had the file open before may have saved it without its fixes.
    pub fn drop_those_saved_over(&mut self, path: &str) -> Result<()> {
        let (found, written) = (self.read(path)?, &self.written[path]);
        let is_gone = |fix: &&Finding| {
            let others: Vec<_> =
                self.draft.fixes.iter().copied().filter(|it| !std::ptr::eq(*it, *fix)).collect();
            let without = self.draft.fixed(path, &others);
            fix.file == path
                && found.as_ref().is_none_or(|found| {
                    match diffy::merge_bytes(written, found, &without) {
                        Ok(merged) => merged == *found,
                        Err(_) => !holds_edit(found, &without, written),
                    }
                })
        };
        let (gone, kept): (Vec<_>, _) = self.draft.fixes.iter().copied().partition(is_gone);
        let undone = |fix| (fix, FixOutcome::Undone, "the file was saved without it".into());
        self.draft.rejected.extend(gone.into_iter().map(undone));
        self.draft.fixes = kept;
        Ok(())
    }

    /// Usually all pass together, which takes one run.
    fn keep_those_that_pass(&mut self) -> Result<()> {
        let all = self.draft.fixes.clone();
        let Some(first_failure) = self.failure_with(&all)? else { return Ok(()) };
        if self.fixer.cancel.is_cancelled() {
            return Ok(());
        } else if let Some(failure) = self.failure_with(&[])? {
            return self.undo(&format!("even with no fix, `validate` {failure}"));
        }
        let (mut kept, mut broken) = (Vec::new(), Vec::new());
        for &fix in &all {
            if self.fixer.cancel.is_cancelled() {
                return Ok(());
            }
            kept.push(fix);
            let is_known = kept.len() == all.len();
            let failure =
                if is_known { Some(first_failure.clone()) } else { self.failure_with(&kept)? };
            if let Some(failure) = failure {
                kept.pop();
                broken.push((fix, FixOutcome::Undone, format!("`validate` {failure}")));
            }
        }
        self.write(&kept)?;
        self.draft.fixes = kept;
        self.draft.rejected.extend(broken);
        Ok(())
    }

    fn failure_with(&mut self, fixes: &[&Finding]) -> Result<Option<String>> {
        self.write(fixes)?;
        let Fixer { session, settings, plugins, progress, cancel, .. } = *self.fixer;
        let Some(validate) = &settings.validate else { return Ok(None) };
        progress.begin("Validating the fixes", 0);
        let timeout = Duration::from_secs_f64(settings.validate_timeout_seconds);
        let failure = confined::validate(validate, &session.workspace.root, &[], timeout, cancel);
        let files = self.written.iter().map(|(path, bytes)| (*path, &**bytes));
        failure.map(|failure| plugins.secrets().masked_about(&failure, files)).transpose()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        disk::read(&self.fixer.session.workspace.root, Path::new(path), limits::FILE_BYTES)
            .with_context(|| format!("cannot read {path}"))
    }

    fn write(&mut self, fixes: &[&Finding]) -> Result<()> {
        for path in Vec::from_iter(self.draft.originals.keys().copied()) {
            let wanted = self.draft.fixed(path, fixes);
            if wanted != self.written[path] {
                self.replace(path, &wanted)?;
                self.written.insert(path, wanted);
            }
        }
        Ok(())
    }

    /// A person, or a formatter that `validate` runs, may have saved or removed the file since.
    fn replace(&mut self, path: &'a str, wanted: &[u8]) -> Result<()> {
        let Fixer { session, settings, .. } = *self.fixer;
        let (Some(found), written) = (self.read(path)?, &self.written[path]) else { return Ok(()) };
        let merged = (found != *written).then(|| diffy::merge_bytes(written, &found, wanted));
        if let Some(Err(_)) = merged {
            let project = session.project(settings).context("there is no working tree")?;
            let copy = project.back_up(&format!("{:.12}/{path}", digest::of(&found)), &found)?;
            self.displaced.insert(path);
            self.notices.push(format!(
                "the lines of a fix in {path} changed while it was tried. That version is in {}",
                copy.display()
            ));
        }
        let merged = merged.and_then(Result::ok);
        let bytes = merged.as_deref().unwrap_or(wanted);
        state::replace_in_repository(&session.workspace.root, Path::new(path), bytes)
            .with_context(|| format!("cannot write {path}"))
    }
}

/// Whether `found` has each line that came with the edit from `before` to `after`, and none that went.
fn holds_edit(found: &[u8], before: &[u8], after: &[u8]) -> bool {
    let [found, before, after] = [found, before, after]
        .map(|text| text.split(|byte| *byte == b'\n').collect::<HashSet<_>>());
    after.symmetric_difference(&before).all(|line| found.contains(line) == after.contains(line))
}
