use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wasmtime::component::{HasSelf, InstancePre, Linker};

use super::bindings::chunker::exports::squad::plugin::plan as wit;
use super::bindings::chunker::squad::plugin::manifests;
use super::bindings::chunker::{Chunker as Bindings, ChunkerPre};
use super::call::Call;
use super::plugin::{Plugin, World};
use crate::change::{Side, Surroundings};

const ASKED_ABOVE_FILES: usize = 20;
const MOST_CHUNKS: usize = 8;
const MANIFESTS: &str = "Cargo.toml composer.json go.mod go.work lerna.json nx.json package.json \
    pnpm-workspace.yaml pom.xml project.json pyproject.toml rush.json settings.gradle \
    settings.gradle.kts turbo.json turbo.jsonc";

#[derive(Default)]
pub struct ChunkPlan {
    /// Nothing when the change is reviewed as one piece, and `chunks` is empty.
    pub strategy: Option<Strategy>,
    pub chunks: Vec<Chunk>,
    pub notice: Option<String>,
}

pub struct Chunk {
    pub label: String,
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    Monorepo,
    PathSegment,
}

pub struct Chunker(pub(super) Plugin<Imports>);

pub(super) struct Imports(Arc<dyn Surroundings>);

impl World for Imports {
    const NAME: &str = "chunker";
    type Checked = ChunkerPre<Call<Self>>;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()> {
        Bindings::add_to_linker::<_, HasSelf<_>>(linker, |call| call)
    }

    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked> {
        ChunkerPre::new(linked)
    }

    fn serve(call: &mut Call<Self>, function: &str, arguments: Value) -> Result<Option<Value>> {
        if function != "manifests.read" {
            return Ok(None);
        }
        let (path,) = serde_json::from_value(arguments)?;
        Ok(Some(manifests::Host::read(call, path).into()))
    }
}

impl manifests::Host for Call<Imports> {
    fn read(&mut self, path: String) -> Option<String> {
        let name = path.rsplit('/').next()?;
        MANIFESTS.split(' ').find(|manifest| *manifest == name)?;
        let text =
            [Side::New, Side::Old].into_iter().find_map(|side| self.imports.0.read(&path, side))?;
        Some(text.to_string())
    }
}

impl Chunker {
    pub fn plan(
        &self,
        paths: &[String],
        surroundings: &Arc<dyn Surroundings>,
    ) -> Result<ChunkPlan> {
        if paths.len() <= ASKED_ABOVE_FILES {
            return Ok(ChunkPlan::default());
        }
        let input_bytes = paths.iter().map(String::len).sum();
        let wit::ChunkPlan { split, notice } = self.0.call(
            Imports(surroundings.clone()),
            input_bytes,
            ("plan", [paths]),
            |plugin, store| {
                plugin.instantiate(&mut *store)?.squad_plugin_plan().call_plan(store, paths)
            },
        )?;
        let Some(split) = split else { return Ok(ChunkPlan { notice, ..ChunkPlan::default() }) };
        check_partition(&split.chunks, paths).map_err(|problem| self.0.nonsense(problem))?;
        let strategy = match split.strategy {
            wit::Strategy::Monorepo => Strategy::Monorepo,
            wit::Strategy::PathSegment => Strategy::PathSegment,
        };
        let chunks = split
            .chunks
            .into_iter()
            .map(|wit::Chunk { label, files }| Chunk { label, files })
            .collect();
        Ok(ChunkPlan { strategy: Some(strategy), chunks, notice })
    }
}

fn check_partition(chunks: &[wit::Chunk], paths: &[String]) -> Result<()> {
    ensure!(
        chunks.len() <= MOST_CHUNKS,
        "its plan has {} chunks, and {MOST_CHUNKS} is the most",
        chunks.len()
    );
    let mut unplaced: BTreeSet<&String> = paths.iter().collect();
    let mut labels = HashSet::new();
    for wit::Chunk { label, files } in chunks {
        ensure!(
            !label.is_empty() && labels.insert(label),
            "its plan has an empty or repeated label `{label}`"
        );
        ensure!(!files.is_empty(), "its chunk `{label}` is empty");
        for file in files {
            ensure!(unplaced.remove(file), "its plan repeats or invents {file}");
        }
    }
    match unplaced.first() {
        Some(dropped) => bail!("its plan drops {dropped}"),
        None => Ok(()),
    }
}
