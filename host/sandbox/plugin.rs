//! What the worlds have in common: loading on first use, and errors that name the plugin.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasmtime::Store;
use wasmtime::component::{InstancePre, Linker};

use super::call::{self, Call};
use super::engine::Sandbox;
use super::format::{self, Format};
use super::wasi;

/// Implemented by the imports of each WIT world.
pub(super) trait World: Sized + Send + 'static {
    const NAME: &str;
    /// A component whose imports and exports were checked against the world.
    type Checked: Send + Sync;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()>;
    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked>;

    /// The same imports for an Extism module, by name and with JSON. Nothing for an unknown name.
    #[cfg_attr(not(feature = "extism"), expect(dead_code))]
    fn serve(_call: &mut Call<Self>, _function: &str, _arguments: Value) -> Result<Option<Value>> {
        Ok(None)
    }
}

pub(super) struct Plugin<W: World> {
    pub name: String,
    /// Borrowed if it is built in.
    wasm: Cow<'static, [u8]>,
    sandbox: Arc<Sandbox>,
    loaded: OnceLock<Result<Loaded<W>, String>>,
}

enum Loaded<W: World> {
    Component(wasmtime::Engine, W::Checked),
    #[cfg(feature = "extism")]
    Extism(super::extism::Module),
}

impl<W: World> Plugin<W> {
    pub fn new(sandbox: &Arc<Sandbox>, name: &str, wasm: Cow<'static, [u8]>) -> Self {
        Self { name: name.to_owned(), wasm, sandbox: sandbox.clone(), loaded: OnceLock::new() }
    }

    pub fn verify(&self) -> Result<()> {
        self.load().map(drop)
    }

    fn load(&self) -> Result<&Loaded<W>> {
        let loaded =
            self.loaded.get_or_init(|| self.prepare().map_err(|error| format!("{error:#}")));
        loaded.as_ref().map_err(|cause| {
            self.error(format!("cannot be loaded in the role {}: {cause}", W::NAME))
        })
    }

    fn prepare(&self) -> Result<Loaded<W>> {
        match Format::of(&self.wasm)? {
            Format::Component => {}
            #[cfg(feature = "extism")]
            Format::Extism => {
                return Ok(Loaded::Extism(super::extism::Module::new(&self.wasm, W::NAME)?));
            }
            #[cfg(not(feature = "extism"))]
            Format::Extism => bail!(
                "it is an Extism module, and this squad-host was built without them. In its sources, run \
                 `cargo install --locked --path . --features extism`"
            ),
            Format::Unwrapped => {
                bail!("it is a core module. `squad-host plugin add` makes a component of it")
            }
        }
        let component = self.sandbox.compile(&self.wasm)?;
        if let Cow::Owned(_) = self.wasm {
            let role = format::role_of(&component)?.name();
            ensure!(role == W::NAME, "it was built for the role {role}");
        }
        let (engine, kind) = (component.engine(), component.component_type());
        let mut linker = Linker::new(engine);
        W::link(&mut linker)?;
        if kind.imports(engine).any(|(name, _)| name.starts_with("wasi:")) {
            wasi::link(&mut linker)?;
        }
        Ok(Loaded::Component(engine.clone(), W::check(linker.instantiate_pre(&component)?)?))
    }

    /// `input_bytes` lengthens the deadline, so that a large job is not taken for a hang. `by_name`
    /// is the same call for an Extism module: the function, and its arguments.
    #[cfg_attr(not(feature = "extism"), expect(unused_variables))]
    pub fn call<T: DeserializeOwned>(
        &self,
        imports: W,
        input_bytes: usize,
        by_name: (&'static str, impl Serialize),
        call: impl FnOnce(&W::Checked, &mut Store<Call<W>>) -> wasmtime::Result<Result<T, String>>,
    ) -> Result<T> {
        let allowed = self.sandbox.timeout.mul_f64(1.0 + input_bytes as f64 / f64::from(1 << 20));
        let outcome = match self.load()? {
            Loaded::Component(engine, checked) => {
                call::run(engine, imports, allowed, |store| call(checked, store))
            }
            #[cfg(feature = "extism")]
            Loaded::Extism(module) => module.call(imports, allowed, by_name.0, &by_name.1),
        };
        outcome.map_err(|what| self.error(what))
    }

    /// For an answer that has the right type, but cannot be true.
    pub fn nonsense(&self, problem: anyhow::Error) -> anyhow::Error {
        self.error(format!("gave an invalid result: {problem}"))
    }

    fn error(&self, what: String) -> anyhow::Error {
        anyhow!("plugin `{}` {what}", self.name)
    }
}
