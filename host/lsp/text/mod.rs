//! A document's text: as the client edits it, and as the engine reads it.

mod buffer;
mod snapshot;

pub use buffer::{Buffer, Encoding};
pub use snapshot::Snapshot;
