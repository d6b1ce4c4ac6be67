//! The dashboard: one page, served with live updates or exported as a file.

mod activity;
mod chart;
mod follow;
mod page;
mod server;
mod spans;
mod watch;

use std::path::PathBuf;

use anyhow::Result;

pub use server::Server;

use crate::insight::Period;
use crate::insight::signals::{Log, Signals};
use crate::session::Session;
use page::{Edition, Figures};

/// What the dashboard is about.
pub struct Scope {
    pub session: Session,
    pub roots: Vec<PathBuf>,
    pub period: Period,
}

pub struct Export {
    pub html: String,
    /// What could not be read. They name files, so the page only counts them.
    pub notices: Vec<String>,
}

impl Scope {
    pub fn export(&self) -> Result<Export> {
        let mut logs = self.logs()?;
        // Their folders are named after paths of this machine.
        for (index, log) in logs.iter_mut().filter(|log| log.repository.is_none()).enumerate() {
            log.project = format!("Review Squad log {}", index + 1);
        }
        let mut figures = self.figures(&logs, Signals::read(&logs, self.period));
        let notices = figures.withhold_notices();
        Ok(Export { html: page::whole(&figures.sections(), Edition::Exported), notices })
    }

    fn logs(&self) -> Result<Vec<Log>> {
        Log::find(&self.session, &self.roots)
    }

    fn figures(&self, logs: &[Log], mut signals: Signals) -> Figures {
        // A project that was quiet in the period is still listed.
        for log in logs.iter().filter(|log| log.repository.is_some()) {
            signals.projects.entry(log.project.clone()).or_default();
        }
        let library = self.session.pattern_library();
        let patterns = library.map(|library| library.patterns).unwrap_or_else(|error| {
            signals.notices.push(format!("Could not read the pattern library: {error:#}."));
            Vec::new()
        });
        Figures { signals, patterns, period: self.period }
    }
}
