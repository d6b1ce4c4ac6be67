//! Reads a change from git, a patch or plain files. Nothing here writes to the repository.

mod attributes;
mod baseline;
mod comparison;
mod diff;
mod entry;
mod filters;
mod load;
mod named;
mod narrow;
mod objects;
mod patch;
mod repository;
mod revisions;
mod snapshot;
mod target;
mod workspace;

pub use baseline::{Baseline, Original};
pub use load::load_change;
pub use repository::Repository;
pub use target::{NamedPath, Target};
pub use workspace::{Workspace, absolute};
