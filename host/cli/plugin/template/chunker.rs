//! A chunker that keeps `docs/` apart from the rest. `wit/chunker.wit` documents its records.

wit_bindgen::generate!("chunker" in "wit");

use exports::squad::plugin::plan::{Chunk, ChunkPlan, Guest, Split, Strategy};

struct Plugin;

impl Guest for Plugin {
    /// Each path must be in exactly one chunk.
    fn plan(paths: Vec<String>) -> Result<ChunkPlan, String> {
        let (docs, rest): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| path.starts_with("docs/"));
        let split = (!docs.is_empty() && !rest.is_empty()).then(|| Split {
            strategy: Strategy::PathSegment,
            chunks: vec![
                Chunk { label: "docs".into(), files: docs },
                Chunk { label: "code".into(), files: rest },
            ],
        });
        Ok(ChunkPlan { split, notice: None })
    }
}

export!(Plugin);
