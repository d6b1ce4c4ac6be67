//! How much work runs at once. Each piece takes a thread, and an editor may open or save hundreds
//! of files in one go.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub struct Lanes {
    /// A save waits for no other kind of check.
    pub saves: Lane,
    pub other_checks: Lane,
    /// One at a time, so that a core is left for the next save.
    pub slow_checks: Lane,
    /// Each holds a share of the day's budget while it runs.
    pub models_on_save: Lane,
}

pub struct Lane(Arc<Semaphore>);

impl Default for Lanes {
    fn default() -> Self {
        let lane = |width| Lane(Arc::new(Semaphore::new(width)));
        // At least two, so that one enormous file holds up no other.
        let cores = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        Self {
            saves: lane(cores),
            other_checks: lane(cores),
            slow_checks: lane(1),
            models_on_save: lane(2),
        }
    }
}

impl Lane {
    /// It lasts until it is dropped.
    pub async fn turn(&self) -> OwnedSemaphorePermit {
        self.0.clone().acquire_owned().await.expect("a lane is never closed")
    }
}
