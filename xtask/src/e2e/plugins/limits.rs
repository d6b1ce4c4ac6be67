//! What the sandbox allows a guest. The probes in `guests/` do what the reviewed file tells them.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::e2e::project::Project;
use crate::e2e::review::Review;
use crate::e2e::server::HOST;
use crate::e2e::step;

const ORDERS: &str = "orders.txt";
/// A probe sleeps for an hour. This leaves a busy machine time to compile the plugins.
const LONGEST_REVIEW: Duration = Duration::from_secs(60);

/// Each order, the seconds that it gets, and how it must end.
const MISDEEDS: [(&str, u32, &str); 4] = [
    ("sleep", 2, "did not finish in 2.0 s"),
    ("loop", 2, "did not finish in 2.0 s"),
    ("hoard", 50, "needed more than its 256 MiB"),
    ("fail", 50, "failed: As ordered"),
];

pub fn check(language: &str, project: &Project) -> Result<()> {
    step(&format!("{language} sees no files, variables or network"), || is_blind(project))?;
    for (order, seconds, end) in MISDEEDS {
        step(&format!("{language}, told to {order}, is stopped and named"), || {
            project.set_user_settings(&json!({"plugin_timeout_seconds": seconds}))?;
            project.write(ORDERS, order)?;
            let started = Instant::now();
            project.review(&[])?.expect_aborted(&[&format!("plugin `own` {end}")])?;
            ensure!(started.elapsed() < LONGEST_REVIEW, "it took {:?}", started.elapsed());
            Ok(())
        })?;
    }
    Ok(())
}

/// The probe also prints, which would spoil the verdict document if it reached stdout.
fn is_blind(project: &Project) -> Result<()> {
    let listener = TcpListener::bind((HOST, 0))?;
    let file = project.folder.join(ORDERS);
    project.write(ORDERS, &format!("look\n{}\n{}\n", listener.local_addr()?, file.display()))?;
    let review = Review::from(project.squad_host(&["review", "--json"]).env("CANARY", "yellow"))?;
    review.expect_findings(&[json!({"raised_by": "own", "title": "Saw: nothing"})])?;
    expect_no_caller(&listener)
}

/// Extism has a client of its own, beside WASI.
pub fn has_no_http(project: &Project) -> Result<()> {
    let listener = TcpListener::bind((HOST, 0))?;
    project.write(ORDERS, &format!("fetch\n{}\n", listener.local_addr()?))?;
    project.review(&[])?.expect_aborted(&["plugin `own` failed", "is not allowed"])?;
    expect_no_caller(&listener)
}

fn expect_no_caller(listener: &TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    ensure!(listener.accept().is_err(), "the guest connected");
    Ok(())
}
