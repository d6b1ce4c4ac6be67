//! The files that squad-host keeps.

mod cache;
mod folders;
mod trust;
mod write;

pub use cache::Cache;
pub use folders::UserFolders;
pub use trust::TrustStore;
