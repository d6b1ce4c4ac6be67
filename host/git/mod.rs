//! Reads a change from git, a patch or plain files. Only `checkout`, `remote`, `shelf` and `worktrees` write anything.

mod attributes;
mod baseline;
mod checkout;
mod commit_files;
mod comparison;
mod diff;
mod entry;
mod filters;
mod load;
mod named;
mod narrow;
mod objects;
mod patch;
mod remote;
mod repository;
mod revisions;
mod shelf;
mod snapshot;
mod target;
mod workspace;
mod worktrees;

pub use baseline::{Baseline, Original};
pub use checkout::{Tracked, fold_case};
pub use commit_files::CommitFiles;
pub use load::load_change;
pub use remote::{Login, Remote};
pub use repository::Repository;
pub use shelf::Shelf;
pub use target::{NamedPath, Target};
pub use workspace::{Workspace, absolute};
