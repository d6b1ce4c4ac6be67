//! A provider can serve a prompt from its cache only once the first answer to it has begun. So of
//! the requests that share a prompt and a model, one goes first.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::parallel::lock;

/// Past this, the saving is not worth the wait.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Warmup {
    is_warm: Mutex<bool>,
    warmed: Condvar,
}

#[derive(Clone, Copy)]
pub enum Turn<'a> {
    Alone,
    First(&'a Warmup),
    After(&'a Warmup),
}

impl Turn<'_> {
    pub(super) fn is_shared(self) -> bool {
        !matches!(self, Self::Alone)
    }

    pub(super) fn wait(self) {
        if let Self::After(warmup) = self {
            let is_warm = lock(&warmup.is_warm);
            drop(warmup.warmed.wait_timeout_while(is_warm, LONGEST_WAIT, |is_warm| !*is_warm));
        }
    }

    /// Lets the others go.
    pub fn release(self) {
        if let Self::First(warmup) = self {
            *lock(&warmup.is_warm) = true;
            warmup.warmed.notify_all();
        }
    }
}
