//! The files that squad-host keeps.

mod allowance;
pub mod backlog;
mod cache;
mod case;
mod dates;
mod directives;
mod dismissals;
pub mod events;
mod folders;
mod history;
mod kept;
mod known;
mod last_review;
mod lines;
mod memory;
mod patterns;
mod project;
#[cfg(test)]
mod properties;
mod trust;
mod write;

pub use allowance::Allowance;
pub use cache::Cache;
pub use case::{Case, is_fingerprint};
pub use dates::{day_of, parse_time, time_in};
pub use directives::{DIRECTIVES_FOLDER, Directive, Directives};
pub use dismissals::{DISMISSALS_FOLDER, Dismissals};
pub use events::Event;
pub use folders::UserFolders;
pub use history::{Habit, History, Judges, OVERTURNS_TO_LEARN};
pub use kept::Kept;
pub use lines::records;
pub use memory::{HISTORY_FILE, LEARNINGS_FILE, Learning, Memory, NOTES_FOLDER};
pub use patterns::{
    Citation, Keywords, LEARNINGS_LOG, Pattern, PatternHome, PatternLibrary, STARTING_LIBRARY,
};
pub use project::{Project, STATE_FOLDER};
pub use trust::TrustStore;
pub use write::{back_up, replace_in_repository, replace_output};
