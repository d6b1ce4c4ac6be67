//! Looks at the logs again and again, and publishes the sections that change.
//!
//! Polling also works on network drives and in containers, and for files that do not exist yet.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::watch::{self, Receiver, Sender};

use super::Scope;
use super::activity::Activity;
use super::follow::Follower;
use super::page::{self, Sections};
use crate::parallel::lock;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const BETWEEN_SEARCHES: Duration = Duration::from_secs(1);
const BETWEEN_LIBRARY_READS: Duration = Duration::from_secs(5);
/// A slow job rests this many times as long as it took, so that it cannot keep a core busy.
const REST_PER_WORK: u32 = 4;

/// Returns once all has been read. Each job has a thread, so that a long search or recount holds up
/// no live event.
pub fn start(scope: Scope) -> Result<Receiver<Sections>> {
    let logs = scope.logs()?;
    let (mut activity, mut follower) = (Activity::default(), Follower::new(scope.period, &logs));
    activity.catch_up(&logs);
    let (mut signals, mut drawn) = (follower.signals(), Instant::now());
    let mut sections = scope.figures(&logs, signals.clone()).sections();
    sections.extend(page::activity(&activity.latest()));
    let (sender, receiver) = watch::channel(sections);
    let (scope, logs) = (Arc::new(scope), Arc::new(Mutex::new(Arc::new(logs))));

    repeat(BETWEEN_SEARCHES, {
        let (scope, logs) = (scope.clone(), logs.clone());
        // A root that has gone may come back. Until then, its logs read as missing.
        move || _ = scope.logs().map(|found| *lock(&logs) = Arc::new(found))
    })?;
    repeat(BETWEEN_LOOKS, {
        let (sender, logs) = (sender.clone(), logs.clone());
        move || {
            let logs = lock(&logs).clone();
            if activity.catch_up(&logs) {
                publish(&sender, page::activity(&activity.latest()));
            }
        }
    })?;
    repeat(BETWEEN_LOOKS, move || {
        let logs = lock(&logs).clone();
        let has_changed = follower.catch_up(&logs);
        if has_changed {
            signals = follower.signals();
        }
        if has_changed || drawn.elapsed() > BETWEEN_LIBRARY_READS {
            publish(&sender, scope.figures(&logs, signals.clone()).sections());
            drawn = Instant::now();
        }
    })?;
    Ok(receiver)
}

fn publish(sender: &Sender<Sections>, new: Sections) {
    sender.send_modify(|sections| sections.extend(new));
}

fn repeat(least_rest: Duration, mut job: impl FnMut() + Send + 'static) -> Result<()> {
    let mut took = Duration::ZERO;
    thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(least_rest.max(took * REST_PER_WORK));
            let started = Instant::now();
            job();
            took = started.elapsed();
        }
    })?;
    Ok(())
}
