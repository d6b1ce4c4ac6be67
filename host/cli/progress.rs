//! Shows progress on stderr, but only once the work turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::terminal;
use crate::output::one_line;
use crate::parallel;
use crate::review::Progress;

const TERMINAL_DELAY: Duration = Duration::from_millis(400);
const TERMINAL_TICK: Duration = Duration::from_millis(100);
/// A log gets a plain line this often.
const LOG_TICK: Duration = Duration::from_secs(5);

struct Terminal {
    bar: ProgressBar,
    /// `--yes` was given.
    agrees: bool,
}

impl Progress for Terminal {
    fn begin(&self, stage: &str, steps: usize) {
        let template = if steps == 0 { "{spinner} {msg}" } else { "{spinner} {msg} {pos}/{len}" };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.bar.set_message(one_line(stage));
        self.bar.set_position(0);
        self.bar.set_length(steps as u64);
    }

    fn step(&self) {
        self.bar.inc(1);
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| terminal::log(line));
    }

    fn confirm(&self, concern: &str) -> bool {
        let ask = || self.bar.suspend(|| terminal::ask(&format!("{concern}. Go on? [y/N]")));
        self.agrees || terminal::can_ask() && matches!(ask().as_str(), "y" | "yes")
    }
}

/// Nothing of the progress is left on the screen afterwards.
pub fn during<T>(agrees: bool, work: impl FnOnce(&dyn Progress) -> T) -> T {
    let progress = &Terminal { bar: ProgressBar::hidden(), agrees };
    let (working, finished) = mpsc::channel::<()>();
    let show = move || {
        let still_working_after =
            |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        if !io::stderr().is_terminal() {
            while still_working_after(LOG_TICK) {
                let steps = progress
                    .bar
                    .length()
                    .filter(|steps| *steps > 0)
                    .map(|steps| format!(" {}/{steps}", progress.bar.position()));
                terminal::log(&(progress.bar.message() + &steps.unwrap_or_default()));
            }
        } else if still_working_after(TERMINAL_DELAY) {
            progress.bar.set_draw_target(ProgressDrawTarget::stderr());
            while still_working_after(TERMINAL_TICK) {
                progress.bar.tick();
            }
            progress.bar.finish_and_clear();
        }
    };
    let work = move || {
        let _working = working;
        work(progress)
    };
    parallel::join(work, show).0
}
