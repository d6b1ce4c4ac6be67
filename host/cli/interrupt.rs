//! Ctrl-C, for a command that starts programs or calls models.

use std::time::Duration;

use anyhow::Result;

use super::Exit;
use crate::models::Cancel;

/// After Ctrl-C, for printing what was found so far.
const GRACE: Duration = Duration::from_secs(2);

/// Child processes have their own groups, so the terminal's Ctrl-C does not reach them.
pub fn cancel_on_interrupt() -> Result<Cancel> {
    let cancel = Cancel::default();
    let signalled = cancel.clone();
    ctrlc::set_handler(move || {
        signalled.cancel();
        std::thread::sleep(GRACE);
        std::process::exit(Exit::Failed as i32);
    })?;
    Ok(cancel)
}
