//! The review engine and its front ends. `docs/architecture.md` is the map.

pub mod agents;
pub mod change;
pub mod ci;
pub mod cli;
pub mod dashboard;
mod digest;
pub mod disk;
pub mod finding;
pub mod fix;
pub mod forge;
pub mod git;
mod http;
pub mod insight;
pub mod linters;
pub mod lsp;
pub mod models;
pub mod output;
mod parallel;
mod process;
pub mod review;
pub mod sandbox;
pub mod session;
pub mod settings;
pub mod state;
pub mod syntax;
pub mod team;
mod wording;
