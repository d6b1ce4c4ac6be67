use anyhow::Result;
use wasmtime::component::{HasSelf, InstancePre, Linker};

pub use super::bindings::linter::exports::squad::plugin::lint::{
    Diagnostic, Level, Point, Preset, Reading, Unit,
};
use super::bindings::linter::{Linter as Bindings, LinterPre};
use super::call::Call;
use super::plugin::{Plugin, World};

pub struct LinterFormats(pub(super) Plugin<Imports>);

pub(super) struct Imports;

impl World for Imports {
    const NAME: &str = "linter";
    type Checked = LinterPre<Call<Self>>;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()> {
        Bindings::add_to_linker::<_, HasSelf<_>>(linker, |call| call)
    }

    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked> {
        LinterPre::new(linked)
    }
}

impl LinterFormats {
    pub fn preset_of(&self, name: &str) -> Result<Option<Preset>> {
        self.0.call(Imports, 0, ("preset_of", [name]), |plugin, store| {
            plugin.instantiate(&mut *store)?.squad_plugin_lint().call_preset_of(store, name).map(Ok)
        })
    }

    /// The inner error says why the output is not in that format.
    pub fn read(&self, format: &str, output: &str) -> Result<Result<Reading, String>> {
        self.0.call(Imports, output.len(), ("read", [format, output]), |plugin, store| {
            plugin
                .instantiate(&mut *store)?
                .squad_plugin_lint()
                .call_read(store, format, output)
                .map(Ok)
        })
    }
}
