//! Writes fixes to the working tree, and keeps those with which `validate` passes.

use std::collections::HashMap;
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
    /// What was last put in each file.
    written: HashMap<&'a str, Vec<u8>>,
    pub notices: Vec<String>,
}

impl<'a, 'b> Trial<'a, 'b> {
    pub fn new(fixer: &'b Fixer<'b>, draft: Draft<'a>) -> Self {
        let written = draft.originals.iter().map(|(path, bytes)| (*path, bytes.clone())).collect();
        Self { fixer, draft, written, notices: Vec::new() }
    }

    /// Afterwards the draft's fixes are those that are on disk. An error or Ctrl-C leaves none there.
    pub fn run(&mut self) -> Result<()> {
        let outcome = self.keep_those_that_pass();
        if outcome.is_err() {
            self.write(&[])?;
        } else if self.fixer.cancel.is_cancelled() {
            self.undo("the run was interrupted")?;
        }
        outcome
    }

    pub fn undo(&mut self, reason: &str) -> Result<()> {
        let undone = std::mem::take(&mut self.draft.fixes).into_iter();
        self.draft.rejected.extend(undone.map(|it| (it, FixOutcome::Undone, reason.to_owned())));
        self.write(&[])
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
        failure.map(|failure| plugins.secrets().masked(&failure)).transpose()
    }

    fn write(&mut self, fixes: &[&Finding]) -> Result<()> {
        let Fixer { session, settings, .. } = *self.fixer;
        let root = &session.workspace.root;
        for (&path, written) in &mut self.written {
            let wanted = self.draft.fixed(path, fixes);
            if wanted == *written {
                continue;
            }
            // A person, or a formatter that `validate` runs, may have saved the file since.
            let found =
                disk::read(root, Path::new(path), limits::FILE_BYTES).context(path.to_owned())?;
            if let Some(found) = found.filter(|found| found != written) {
                let project = session.project(settings).context("there is no working tree")?;
                let copy =
                    project.back_up(&format!("{:.12}/{path}", digest::of(&found)), &found)?;
                self.notices.push(format!(
                    "{path} changed while its fixes were tried. That version is in {}",
                    copy.display()
                ));
            }
            state::replace_in_repository(root, Path::new(path), &wanted)
                .with_context(|| format!("cannot write {path}"))?;
            *written = wanted;
        }
        Ok(())
    }
}
