//! An empty WASI, for components from languages whose runtimes import it: no files, variables,
//! network or stdio.

use std::time::Instant;

use wasmtime::component::{HasSelf, Linker, Resource, ResourceTable};
use wasmtime_wasi::clocks::WasiClocksView;
use wasmtime_wasi::p2::DynPollable;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock::{self, Host as Clock};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::call::Call;

/// Resources live in the host's memory, which the guest's cap does not cover.
const MOST_RESOURCES: usize = 10_000;

pub(super) struct Wasi {
    context: WasiCtx,
    table: ResourceTable,
}

pub(super) fn link<I: Send + 'static>(linker: &mut Linker<Call<I>>) -> wasmtime::Result<()> {
    wasmtime_wasi::p2::add_to_linker_sync(linker)?;
    monotonic_clock::add_to_linker::<_, HasSelf<_>>(linker.allow_shadowing(true), |call| call)
}

impl<I: Send> WasiView for Call<I> {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let Wasi { context, table } = &mut **self.wasi.get_or_insert_with(|| {
            let mut table = ResourceTable::new();
            table.set_max_capacity(MOST_RESOURCES);
            let mut builder = WasiCtx::builder();
            let context =
                builder.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false).build();
            Box::new(Wasi { context, table })
        });
        WasiCtxView { ctx: context, table }
    }
}

/// A guest that sleeps runs no code that could be interrupted, so no sleep outlasts the deadline.
impl<I: Send> Clock for Call<I> {
    fn now(&mut self) -> wasmtime::Result<u64> {
        self.clocks().now()
    }

    fn resolution(&mut self) -> wasmtime::Result<u64> {
        self.clocks().resolution()
    }

    fn subscribe_instant(&mut self, when: u64) -> wasmtime::Result<Resource<DynPollable>> {
        let nanoseconds = when.saturating_sub(self.now()?);
        self.subscribe_duration(nanoseconds)
    }

    fn subscribe_duration(&mut self, nanoseconds: u64) -> wasmtime::Result<Resource<DynPollable>> {
        let left = self.deadline.saturating_duration_since(Instant::now()).as_nanos();
        self.clocks().subscribe_duration(nanoseconds.min(left as u64))
    }
}
