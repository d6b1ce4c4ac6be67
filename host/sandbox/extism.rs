//! Runs an Extism module in a component's place, with the same records as JSON.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use extism::{CompiledPlugin, DebugOptions, Manifest, PTR, PluginBuilder, UserData};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::{self, Call, MEMORY_BYTES};
use super::plugin::World;
use crate::parallel::{STACK_BYTES, lock};

const PAGE_BYTES: usize = 64 << 10;

/// Answers a guest's call of one of its world's imports.
type Host = Mutex<Box<dyn FnMut(&str) -> Result<String> + Send>>;

#[derive(Deserialize)]
struct Import {
    function: String,
    #[serde(default)]
    arguments: Vec<Value>,
}

pub(super) struct Module {
    wasm: Vec<u8>,
    /// Stopping one instance stops all that were compiled together, so each call borrows its own.
    idle: Mutex<Vec<CompiledPlugin>>,
}

impl Module {
    pub fn new(wasm: &[u8], role: &str) -> Result<Self> {
        let function = match role {
            "adapter" => "encode",
            "chunker" => "plan",
            "classifier" => "classify",
            "drift" => "compare",
            _ => "review",
        };
        // Exports are named in the bytes, and making an instance to ask would run the module's code.
        let export = [&[function.len() as u8], function.as_bytes(), &[0]].concat();
        ensure!(memchr::memmem::find(wasm, &export).is_some(), "it does not export `{function}`");
        Ok(Self { idle: Mutex::new(vec![compile(wasm)?]), wasm: wasm.to_vec() })
    }

    /// An error completes a sentence that starts with the plugin's name.
    pub fn call<W: World, T: DeserializeOwned>(
        &self,
        imports: W,
        allowed: Duration,
        function: &'static str,
        input: &impl Serialize,
    ) -> Result<T, String> {
        let crashed = |error: anyhow::Error| {
            format!("crashed: {}", call::shorten(&error.root_cause().to_string()))
        };
        let compiled = lock(&self.idle).pop();
        let compiled = compiled.map_or_else(|| compile(&self.wasm), Ok).map_err(crashed)?;
        let mut plugin = extism::Plugin::new_from_compiled(&compiled).map_err(crashed)?;
        let (stop, input) = (
            plugin.cancel_handle(),
            serde_json::to_vec(input).map_err(|error| crashed(error.into()))?,
        );
        let mut state = Call::new(imports, allowed);
        let deadline = state.deadline;
        let host: Arc<Host> = Arc::new(Mutex::new(Box::new(move |request| {
            let Import { function, arguments } = serde_json::from_str(request)?;
            let answer = W::serve(&mut state, &function, arguments.into())?;
            Ok(answer
                .ok_or_else(|| anyhow!("a {} has no import `{function}`", W::NAME))?
                .to_string())
        })));

        // On a thread that can be left behind, as nothing interrupts a guest that sleeps.
        let (sender, receiver) = mpsc::channel();
        let run = move || {
            let output = match function {
                "rules" if !plugin.function_exists(function) => Ok(b"[]".to_vec()),
                _ => plugin.call_with_host_context::<_, Vec<u8>, _>(function, input, host),
            };
            let _ = sender.send(output);
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(run)
            .map_err(|error| crashed(error.into()))?;
        match receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Ok(output)) => {
                lock(&self.idle).push(compiled);
                serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&output))
                    .map_err(|error| {
                        format!("gave an invalid result: {}", call::shorten(&error.to_string()))
                    })
            }
            Ok(Err(error)) if error.root_cause().to_string() == "oom" => Err(call::out_of_memory()),
            Ok(Err(error)) => {
                Err(format!("failed: {}", call::shorten(&error.root_cause().to_string())))
            }
            Err(_) => {
                let _ = stop.cancel();
                Err(call::out_of_time(allowed))
            }
        }
    }
}

/// With no folder, host or setting, and none of the dumps that the environment could turn on.
fn compile(wasm: &[u8]) -> Result<CompiledPlugin> {
    let manifest =
        Manifest::new([wasm.to_vec()]).with_memory_max((MEMORY_BYTES / PAGE_BYTES) as u32);
    let quiet = DebugOptions {
        profiling_strategy: extism_wasmtime::ProfilingStrategy::None,
        coredump: None,
        memdump: None,
        debug_info: false,
    };
    PluginBuilder::new(manifest.disallow_all_hosts())
        .with_wasi(true)
        .with_cache_disabled()
        .with_debug_options(quiet)
        .with_function(
            "squad_host",
            [PTR],
            [PTR],
            UserData::new(()),
            |guest, inputs, outputs, _| {
                let request: String = guest.memory_get_val(&inputs[0])?;
                let answer = lock(guest.host_context::<Arc<Host>>()?)(&request)?;
                guest.memory_set_val(&mut outputs[0], answer)
            },
        )
        .compile()
}
