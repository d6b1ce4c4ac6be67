//! What the worlds have in common: loading on first use, and errors that name the plugin.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use wasmtime::Store;
use wasmtime::component::{InstancePre, Linker};

use super::call::{self, Call};
use super::engine::Sandbox;

/// Implemented by the imports of each WIT world.
pub(super) trait World: Sized + Send + 'static {
    const NAME: &str;
    /// A component whose imports and exports were checked against the world.
    type Checked: Send + Sync;

    /// Adds the world's imports, and no others: there is no WASI to reach the machine through.
    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()>;
    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked>;
}

pub(super) struct Plugin<W: World> {
    pub name: String,
    wasm: Cow<'static, [u8]>,
    sandbox: Arc<Sandbox>,
    loaded: OnceLock<Result<(wasmtime::Engine, W::Checked), String>>,
}

impl<W: World> Plugin<W> {
    pub fn new(sandbox: &Arc<Sandbox>, name: &str, wasm: Cow<'static, [u8]>) -> Self {
        Self { name: name.to_owned(), wasm, sandbox: sandbox.clone(), loaded: OnceLock::new() }
    }

    fn load(&self) -> Result<&(wasmtime::Engine, W::Checked)> {
        let load = || -> Result<_> {
            let component = self.sandbox.compile(&self.wasm)?;
            let mut linker = Linker::new(component.engine());
            W::link(&mut linker)?;
            Ok((component.engine().clone(), W::check(linker.instantiate_pre(&component)?)?))
        };
        let loaded = self.loaded.get_or_init(|| load().map_err(|error| format!("{error:#}")));
        loaded
            .as_ref()
            .map_err(|cause| self.error(format!("cannot be loaded as a {}: {cause}", W::NAME)))
    }

    /// `input_bytes` lengthens the deadline, so that a large job is not taken for a hang.
    pub fn call<T>(
        &self,
        imports: W,
        input_bytes: usize,
        call: impl FnOnce(&W::Checked, &mut Store<Call<W>>) -> wasmtime::Result<Result<T, String>>,
    ) -> Result<T> {
        let (engine, checked) = self.load()?;
        let allowed = self.sandbox.timeout.mul_f64(1.0 + input_bytes as f64 / f64::from(1 << 20));
        call::run(engine, imports, allowed, |store| call(checked, store))
            .map_err(|what| self.error(what))
    }

    /// For an answer that has the right type, but cannot be true.
    pub fn nonsense(&self, problem: anyhow::Error) -> anyhow::Error {
        self.error(format!("gave an invalid result: {problem}"))
    }

    fn error(&self, what: String) -> anyhow::Error {
        anyhow!("plugin `{}` {what}", self.name)
    }
}
