//! Asks for the mode of the change and of each of its chunks.

use std::sync::Arc;

use anyhow::Result;

use super::Engine;
use crate::change::{Change, ChangedFile, LeftOut};
use crate::finding::Mode;
use crate::sandbox::{Chunk, Plugins, Route, Strategy};
use crate::settings::MaxMode;

#[derive(Default)]
pub(super) struct Routing {
    /// Nothing if the classifier failed.
    pub route: Option<Route>,
    pub strategy: Option<Strategy>,
    pub chunks: Vec<RoutedChunk>,
    pub notice: Option<String>,
    pub error: Option<String>,
}

pub(super) struct RoutedChunk {
    pub label: String,
    /// Sorted by path.
    pub files: Vec<Arc<ChangedFile>>,
    pub route: Route,
}

impl Routing {
    /// Only full is lowered: deep is for changes too risky to save on.
    pub fn cap(&mut self, most: MaxMode) {
        let chunks = self.chunks.iter_mut().map(|chunk| &mut chunk.route);
        for route in self.route.iter_mut().chain(chunks) {
            if most == MaxMode::Thin && route.mode == Mode::Full {
                route.mode = Mode::Thin;
                route.reason += "; `max_mode` caps full to thin";
            }
        }
    }
}

pub(super) fn route(change: &Change, engine: &Engine, forced: Option<Mode>) -> Routing {
    let mut routing = Routing::default();
    let outcome = fill(&mut routing, change, engine.plugins, forced);
    if forced.is_none() {
        routing.cap(engine.max_mode);
    }
    Routing { error: outcome.err().map(|error| format!("{error:#}")), ..routing }
}

fn fill(
    routing: &mut Routing,
    change: &Change,
    plugins: &Plugins,
    forced: Option<Mode>,
) -> Result<()> {
    let classify = |files: &[Arc<ChangedFile>]| match forced {
        Some(mode) => Ok(Route { mode, rule: "user-mode".into(), reason: "set by --mode".into() }),
        None if files.is_empty() => Ok(Route {
            mode: Mode::Skip,
            rule: "no-files".into(),
            reason: "no file to route".into(),
        }),
        None => plugins.classifier.classify(files, &change.commits),
    };
    let files: Vec<_> = change
        .files
        .iter()
        .filter(|file| file.left_out != Some(LeftOut::Ignored))
        .cloned()
        .collect();
    routing.route = Some(classify(&files)?);

    let paths: Vec<String> = files.iter().map(|file| file.path.clone()).collect();
    let plan = plugins.chunker.plan(&paths, &change.surroundings)?;
    let routed = |Chunk { label, files: mut chunk_paths }| {
        chunk_paths.sort();
        let indexes = chunk_paths.iter().flat_map(|path| paths.binary_search(path));
        let files: Vec<_> = indexes.map(|index| files[index].clone()).collect();
        Ok(RoutedChunk { label, route: classify(&files)?, files })
    };
    routing.chunks = plan.chunks.into_iter().map(routed).collect::<Result<_>>()?;
    (routing.strategy, routing.notice) = (plan.strategy, plan.notice);
    Ok(())
}
