//! One call of a plugin: a fresh instance with a deadline and a memory cap.

use std::time::{Duration, Instant};

use wasmtime::{Engine, ResourceLimiter, Store, Trap, UpdateDeadline};

use super::bindings::{log, types};
use super::wasi::Wasi;
use crate::syntax::Overrun;

pub(super) const MEMORY_BYTES: usize = 256 << 20;
const TABLE_ELEMENTS: usize = 100_000;
const MESSAGE_CHARS: usize = 500;

/// What a running plugin can reach. `imports` is what its world adds.
pub(super) struct Call<I> {
    pub imports: I,
    pub deadline: Instant,
    pub wasi: Option<Box<Wasi>>,
    last_message: Option<String>,
    memory_was_refused: bool,
}

/// Runs `call` in a new store. An error completes a sentence that starts with the plugin's name.
pub(super) fn run<I: Send + 'static, T>(
    engine: &Engine,
    imports: I,
    allowed: Duration,
    call: impl FnOnce(&mut Store<Call<I>>) -> wasmtime::Result<Result<T, String>>,
) -> Result<T, String> {
    let mut store = Store::new(engine, Call::new(imports, allowed));
    store.limiter(|call| call);
    // A result can point many times at one string, so the memory cap alone would not bound it.
    store.set_hostcall_fuel(MEMORY_BYTES);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|store| {
        Ok(if Instant::now() < store.data().deadline {
            UpdateDeadline::Continue(1)
        } else {
            UpdateDeadline::Interrupt
        })
    });

    let error = match call(&mut store) {
        // Its sleep was cut short, so it has not done what it meant to.
        Ok(_) if store.data().wasi.is_some() && Instant::now() >= store.data().deadline => {
            Trap::Interrupt.into()
        }
        Ok(answer) => return answer.map_err(|message| format!("failed: {}", shorten(&message))),
        Err(error) => error,
    };
    let call = store.into_data();
    Err(if call.memory_was_refused {
        out_of_memory()
    } else if error.downcast_ref() == Some(&Trap::Interrupt) {
        out_of_time(allowed)
    } else if let Some(overrun) = error.downcast_ref::<Overrun>() {
        format!("gave up, as {overrun}. To accept that, name it under `ignore` in the settings")
    } else {
        format!("crashed: {}", call.last_message.unwrap_or_else(|| error.root_cause().to_string()))
    })
}

pub(super) fn out_of_memory() -> String {
    format!("needed more than its {} MiB of memory", MEMORY_BYTES >> 20)
}

pub(super) fn out_of_time(allowed: Duration) -> String {
    format!("did not finish in {:.1} s (`plugin_timeout_seconds` sets this)", allowed.as_secs_f64())
}

pub(super) fn shorten(message: &str) -> String {
    message.chars().take(MESSAGE_CHARS).collect()
}

impl<I: Send> ResourceLimiter for Call<I> {
    fn memory_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.allow(desired <= MEMORY_BYTES)
    }

    fn table_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.allow(desired <= TABLE_ELEMENTS)
    }

    fn memories(&self) -> usize {
        1
    }

    fn tables(&self) -> usize {
        16
    }

    fn instances(&self) -> usize {
        128
    }
}

impl<I> Call<I> {
    pub fn new(imports: I, allowed: Duration) -> Self {
        let deadline = Instant::now() + allowed;
        Self { imports, deadline, wasi: None, last_message: None, memory_was_refused: false }
    }

    /// A refusal traps. If it only failed, the guest's abort would look like any other crash.
    fn allow(&mut self, fits: bool) -> wasmtime::Result<bool> {
        self.memory_was_refused |= !fits;
        if fits { Ok(true) } else { Err(wasmtime::Error::msg("out of memory")) }
    }
}

impl<I> log::Host for Call<I> {
    fn write(&mut self, message: String) {
        self.last_message = Some(shorten(&message));
    }
}

impl<I> types::Host for Call<I> {}
