//! How the squad performs, from the records of many projects.

mod clones;
pub mod drift;
pub mod learnings;
mod period;
pub mod projects;
pub mod report;
pub mod signals;

pub use period::Period;
