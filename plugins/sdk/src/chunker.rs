//! The world that splits a large change.

use crate::bindings::chunker::exports::squad::plugin::plan::Guest;
pub use crate::bindings::chunker::exports::squad::plugin::plan::{
    Chunk, ChunkPlan, Split, Strategy,
};
pub use crate::bindings::chunker::squad::plugin::manifests;

pub trait Chunker {
    /// An error is shown to the user, and the review does not pass.
    fn plan(paths: Vec<String>) -> Result<ChunkPlan, String>;
}

impl<T: Chunker> Guest for T {
    fn plan(paths: Vec<String>) -> Result<ChunkPlan, String> {
        crate::report_panics();
        <T as Chunker>::plan(paths)
    }
}

/// Makes a type that implements [`Chunker`] the chunker of this component.
#[macro_export]
macro_rules! chunker {
    ($plugin:ident) => {
        #[cfg(target_family = "wasm")]
        $crate::bindings::chunker::export_chunker!($plugin);
    };
}
