//! Ctrl-C. Child processes have their own groups, so the terminal's signal does not reach them.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use super::Exit;
use crate::models::Cancel;
use crate::parallel::lock;

/// For printing what was done so far.
const GRACE: Duration = Duration::from_secs(2);

/// From the first call on, a signal cancels this instead of ending the process at once.
pub fn cancel() -> Result<Cancel> {
    static CANCEL: Mutex<Option<Cancel>> = Mutex::new(None);
    let mut slot = lock(&CANCEL);
    if slot.is_none() {
        let signalled = slot.insert(Cancel::default()).clone();
        ctrlc::set_handler(move || {
            signalled.cancel();
            std::thread::sleep(GRACE);
            std::process::exit(Exit::Failed as i32);
        })?;
    }
    Ok(slot.clone().unwrap_or_default())
}
