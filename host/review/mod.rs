//! The pipeline, from a change to its report. It knows no terminal, editor or wasmtime.

mod conclude;
mod offline;
mod present;
mod report;
mod routing;

use std::time::Instant;

pub use report::{ChunkReport, Findings, NotReviewed, Reason, Report};

use crate::change::Change;
use crate::finding::Mode;
use crate::parallel;
use crate::sandbox::Plugins;

pub struct Options {
    /// Overrides the classifier.
    pub mode: Option<Mode>,
    pub project: String,
    /// What the user should know about the set-up.
    pub notices: Vec<String>,
    pub started: Instant,
}

/// Hears how far a review has come.
pub trait Progress: Sync {
    /// `steps` is 0 when their number is not known.
    fn begin(&self, stage: &str, steps: usize);
    fn step(&self);
}

/// Whatever fails on the way is in the report, whose verdict is then `ABORTED`.
pub fn review(
    change: &Change,
    plugins: &Plugins,
    options: Options,
    progress: &dyn Progress,
) -> Report {
    let (scan, routing) = parallel::join(
        || offline::scan(change, plugins, progress),
        || routing::route(change, plugins, options.mode),
    );
    conclude::report(change, plugins, options, routing, &scan)
}
