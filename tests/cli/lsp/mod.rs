//! The language server, as an editor sees it.

mod backlog;
mod drift;
mod editor;
mod limits;
mod on_save;
mod places;
mod protocol;
mod reviews;
mod rulings;
mod scans;
mod surroundings;
mod together;
