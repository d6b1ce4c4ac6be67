//! The files that squad-host keeps.

mod cache;
mod case;
mod dismissals;
pub mod events;
mod folders;
mod history;
mod last_review;
mod memory;
mod project;
mod trust;
mod write;

pub use cache::Cache;
pub use case::Case;
pub use dismissals::Dismissals;
pub use events::Event;
pub use folders::UserFolders;
pub use history::{Habit, History};
pub use memory::{Learning, Memory};
pub use project::Project;
pub use trust::TrustStore;
pub use write::replace_in_repository;
