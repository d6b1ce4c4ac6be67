//! How the squad performs, from the records of many projects.

mod period;
pub mod projects;

pub use period::Period;
