//! A person overturns a finding, or takes an overturn back.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Session;
use crate::change::{Text, decode, limits};
use crate::disk;
use crate::finding::Masker;
use crate::sandbox::Plugins;
use crate::settings::Settings;
use crate::state::events::{self, EVENTS_FILE, OVERTURNED, REINSTATED};
use crate::state::{Case, Dismissals, Event, History, Project};

pub struct Rulings<'a> {
    pub project: Project,
    pub dismissals: Dismissals,
    plugins: &'a Plugins,
    root: PathBuf,
}

impl<'a> Rulings<'a> {
    pub fn open(session: &Session, settings: &Settings, plugins: &'a Plugins) -> Result<Self> {
        let project = session
            .project(settings)
            .context("overturns are kept in a repository, and this is not a git working tree")?;
        let root = session.workspace.root.clone();
        Ok(Self { project, dismissals: Dismissals::load(&root), plugins, root })
    }

    /// Gives the case as it was recorded, and the file that is to be committed.
    pub fn overturn(&self, case: Case, reason: &str) -> Result<(Case, PathBuf)> {
        let (reason, _turn) = (self.mask_about(&case, reason)?, self.turn()?);
        let case = Case { by: "user".into(), reason, date: events::now(), ..case };
        let file = Dismissals::add(&self.root, &case)?;
        let mut log = self.project.lock(EVENTS_FILE)?;
        let is_new = !History::from_log(&log.text()?).holds("user", &case.fingerprint);
        log.append(
            is_new.then(|| Event::about(&self.project, "overturn", OVERTURNED, &case).line()),
        )?;
        Ok((case, file))
    }

    /// `case` is one of the dismissals, or else what Nando overturned. Gives the case as it was
    /// recorded, and what the person should know.
    pub fn reinstate(&self, case: Case, reason: &str) -> Result<(Case, String)> {
        let case = Case { reason: self.mask_about(&case, reason)?, ..case };
        let _turn = self.turn()?;
        // The log comes first: while the dismissal is there, an interrupted run can be repeated.
        let event = Event::about(&self.project, "reinstate", REINSTATED, &case);
        self.project.lock(EVENTS_FILE)?.append([event.line()])?;
        let next_step = if case.by == "user" {
            let file = Dismissals::remove(&self.root, &case)?;
            format!("Commit the removal of {} to share this.", file.display())
        } else {
            "It stands in your next review, whatever Nando rules.".to_owned()
        };
        Ok((case, next_step))
    }

    /// So that the files and the log agree on which of two rulings was the later.
    fn turn(&self) -> Result<impl Sized> {
        self.project.guard("rulings")
    }

    /// People paste a secret to say that it is not one, and this is about to be committed.
    fn mask_about(&self, case: &Case, reason: &str) -> Result<String> {
        let file = disk::read(&self.root, Path::new(&case.file), limits::FILE_BYTES).ok().flatten();
        let text = Text::new(&decode(file.as_deref().unwrap_or_default()));
        let file = file.as_deref().map(|bytes| (&*case.file, bytes));
        let reason = self.plugins.secrets().masked_about(reason.trim(), file)?;
        Ok(Masker::new(case.masked_in(&text)).mask(&reason))
    }

    pub fn mask(&self, text: &str) -> Result<String> {
        self.plugins.secrets().masked(text.trim())
    }
}
