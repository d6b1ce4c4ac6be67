//! A provider can serve a prompt from its cache only once the first answer to it has begun. So of
//! the requests that share a prompt and a model, one goes first.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

/// Past this, the saving is not worth the wait.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Warmup {
    is_warm: Mutex<bool>,
    warmed: Condvar,
}

#[derive(Clone, Copy, Default)]
pub enum Turn<'a> {
    #[default]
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
            let is_warm = warmup.is_warm.lock().unwrap_or_else(PoisonError::into_inner);
            drop(warmup.warmed.wait_timeout_while(is_warm, LONGEST_WAIT, |is_warm| !*is_warm));
        }
    }

    /// Lets the others go.
    pub fn release(self) {
        if let Self::First(warmup) = self {
            *warmup.is_warm.lock().unwrap_or_else(PoisonError::into_inner) = true;
            warmup.warmed.notify_all();
        }
    }
}
