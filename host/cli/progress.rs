//! Shows progress on stderr, but only once the work turns out to be long.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::parallel;
use crate::review::Progress;

const TERMINAL_DELAY: Duration = Duration::from_millis(400);
const TERMINAL_TICK: Duration = Duration::from_millis(100);
/// A log gets a plain line this often.
const LOG_TICK: Duration = Duration::from_secs(5);

struct Bar(ProgressBar);

impl Progress for Bar {
    fn begin(&self, stage: &str, steps: usize) {
        let template = if steps == 0 { "{spinner} {msg}" } else { "{spinner} {msg} {pos}/{len}" };
        self.0.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.0.set_message(stage.to_owned());
        self.0.set_position(0);
        self.0.set_length(steps as u64);
    }

    fn step(&self) {
        self.0.inc(1);
    }
}

/// Nothing of the progress is left on the screen afterwards.
pub fn during<T>(work: impl FnOnce(&dyn Progress) -> T) -> T {
    let bar = &Bar(ProgressBar::hidden());
    let (working, finished) = mpsc::channel::<()>();
    let show = move || {
        let still_working_after =
            |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        if !io::stderr().is_terminal() {
            while still_working_after(LOG_TICK) {
                let steps = bar
                    .0
                    .length()
                    .filter(|steps| *steps > 0)
                    .map(|steps| format!(" {}/{steps}", bar.0.position()));
                let _ = writeln!(io::stderr(), "{}{}", bar.0.message(), steps.unwrap_or_default());
            }
        } else if still_working_after(TERMINAL_DELAY) {
            bar.0.set_draw_target(ProgressDrawTarget::stderr());
            while still_working_after(TERMINAL_TICK) {
                bar.0.tick();
            }
            bar.0.finish_and_clear();
        }
    };
    let work = move || {
        let _working = working;
        work(bar)
    };
    parallel::join(work, show).0
}
