//! Compiles components, and keeps the machine code for the next run.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow};
use wasmtime::component::Component;
use wasmtime::{Config, Engine};

use super::call::MEMORY_BYTES;
use crate::digest;
use crate::state::Cache;

/// How often running plugins look at their deadline.
const TICK: Duration = Duration::from_millis(100);

pub(super) struct Sandbox {
    pub timeout: Duration,
    pub cache: Cache,
    engine: OnceLock<Result<Engine, String>>,
}

impl Sandbox {
    pub fn new(cache: Cache, timeout: Duration) -> Self {
        Self { timeout, cache, engine: OnceLock::new() }
    }

    pub fn compile(&self, wasm: &[u8]) -> Result<Component> {
        let engine =
            self.engine.get_or_init(|| start_engine().map_err(|error| format!("{error:#}")));
        let engine =
            engine.as_ref().map_err(|cause| anyhow!("the sandbox cannot start: {cause}"))?;
        // A hasher that changes with Rust's version only costs a miss.
        let mut engine_hash = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut engine_hash);
        let key = format!("{}-{:016x}", digest::of(wasm), engine_hash.finish());

        // SAFETY: `Cache::get` gives back only the bytes that were put under this key below, from
        // a folder outside the repository. Wasmtime's own cache has no checksum, and would run
        // damaged code.
        #[expect(unsafe_code)]
        let cached = self
            .cache
            .get(&key)
            .and_then(|code| unsafe { Component::deserialize(engine, code) }.ok());
        if let Some(component) = cached {
            return Ok(component);
        }
        let component = Component::from_binary(engine, wasm)?;
        self.cache.prune();
        self.cache.put(&key, &component.serialize()?);
        Ok(component)
    }
}

fn start_engine() -> Result<Engine> {
    let mut config = Config::new();
    config.epoch_interruption(true).wasm_backtrace_max_frames(None).generate_address_map(false);
    // The default reserves 4 GiB of addresses a call, which fails under `ulimit -v`.
    config
        .memory_reservation(MEMORY_BYTES as u64)
        .memory_may_move(false)
        .memory_guard_size(64 << 10);
    let engine = Engine::new(&config)?;
    let weak = engine.weak();
    std::thread::Builder::new().name("sandbox clock".into()).spawn(move || {
        while weak.upgrade().inspect(Engine::increment_epoch).is_some() {
            std::thread::sleep(TICK);
        }
    })?;
    Ok(engine)
}
