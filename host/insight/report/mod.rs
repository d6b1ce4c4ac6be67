//! The five signals of the squad's health in one document, and what to do about them.

mod page;
mod priorities;
mod promotions;
mod trend;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

pub use page::{NO_DATA, cost, verdicts};

use super::Period;
use super::drift::{self, Drift};
use super::signals::{ClassRecord, Fixes, Log, Signals, Tally};
use crate::session::Session;
use crate::settings::Layer;
use promotions::Promotions;
use trend::Trend;

#[derive(Serialize)]
pub struct Report {
    pub period: Period,
    pub activity: Activity,
    pub verdicts: BTreeMap<String, u64>,
    pub auto_fix: AutoFix,
    /// Each reviewer and class with an overturn, the most overturned first.
    pub false_positives: Vec<FalsePositive>,
    pub patterns: Promotions,
    /// Null with `--no-drift`, or if it could not be checked.
    pub drift: Option<Drift>,
    /// Null unless an earlier report had the same period and roots.
    pub trend: Option<Trend>,
    pub priorities: Vec<String>,
    pub unreadable_records: u64,
    pub undated_records: u64,
    pub notices: Vec<String>,
}

#[derive(Serialize)]
pub struct Activity {
    pub has_data: bool,
    /// By command.
    pub invocations: BTreeMap<String, u64>,
    #[serde(flatten)]
    pub total: Tally,
    pub projects: BTreeMap<String, Tally>,
}

#[derive(Serialize)]
pub struct AutoFix {
    pub has_data: bool,
    #[serde(flatten)]
    pub counts: Fixes,
    /// Of the fixes that were tried, the share that was not undone.
    pub success_rate: Option<f64>,
}

#[derive(Serialize)]
pub struct FalsePositive {
    pub count: u64,
    #[serde(flatten)]
    pub record: ClassRecord,
}

impl Report {
    /// Logs itself, for the next one's trend.
    pub fn make(
        session: &Session,
        roots: &[PathBuf],
        period: Period,
        with_drift: bool,
    ) -> Result<Self> {
        let logs = Log::find(session, roots)?;
        let signals = Signals::read(&logs, period);
        let library = session.pattern_library()?;
        let patterns = Promotions::of(&library, signals.first)?;
        let mut notices = signals.caveats(period);
        let check_drift = || {
            let settings = session.settings(Layer::new(), false)?.settings;
            let threshold = settings.drift_threshold;
            let options = drift::Options { agents: None, agent: None, canonical: None, threshold };
            drift::check(session, &session.plugins(&settings)?, &options)
        };
        let drift = with_drift.then(check_drift).transpose().unwrap_or_else(|error| {
            notices.push(format!("Drift was not checked: {error:#}."));
            None
        });
        let problems = drift.iter().flat_map(|drift| &drift.problems);
        notices.extend(
            problems.map(|it| format!("Drift was not checked in {}: {}.", it.file, it.message)),
        );
        notices.extend((patterns.unreadable_runs > 0).then(|| {
            format!("Unreadable lines in the log of `learnings`: {}.", patterns.unreadable_runs)
        }));

        let has_data = signals.has_data();
        let Signals { total, projects, classes, commands, fixes, unreadable, undated, .. } =
            signals;
        let tried = fixes.applied + fixes.undone;
        let overturned = classes.into_iter().filter(|record| record.overturned > 0);
        let mut report = Self {
            period,
            verdicts: total.verdicts.clone(),
            activity: Activity { has_data, invocations: commands, total, projects },
            auto_fix: AutoFix {
                has_data: fixes.rounds + tried > 0,
                success_rate: (tried > 0).then(|| fixes.applied as f64 / tried as f64),
                counts: fixes,
            },
            false_positives: overturned
                .map(|record| FalsePositive { count: record.overturned, record })
                .collect(),
            patterns,
            drift,
            trend: None,
            priorities: Vec::new(),
            unreadable_records: unreadable,
            undated_records: undated,
            notices,
        };
        report.priorities = priorities::of(&report, session);
        trend::compare_and_log(&mut report, &library, roots);
        Ok(report)
    }
}
