//! `.report-log.jsonl`: the headline figures of each report, for the next to compare with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::digest;
use crate::insight::Period;
use crate::state::{PatternLibrary, events, records};

const REPORT_LOG: &str = ".report-log.jsonl";

#[derive(Serialize)]
pub struct Trend {
    /// When the earlier report was made.
    pub since: String,
    /// Each figure that both have, as now less then.
    pub changes: BTreeMap<String, f64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    ts: String,
    period: Option<Period>,
    /// A hash of the roots. Empty for the known projects.
    scope: String,
    figures: BTreeMap<String, f64>,
}

impl Report {
    /// Those for which there is data.
    pub(super) fn figures(&self) -> BTreeMap<String, f64> {
        let (total, has_data) = (&self.activity.total, self.activity.has_data);
        let flagged = self.false_positives.iter().filter(|it| it.record.flagged).count();
        let of_events = [
            ("invocations", self.activity.invocations.values().sum()),
            ("reviews", total.reviews),
            ("overturned", total.overturned),
            ("flagged_prompts", flagged as u64),
        ];
        let others = [
            ("raised", total.raised.map(|raised| raised as f64)),
            ("cost_usd", total.cost_usd),
            ("auto_fix_success_rate", self.auto_fix.success_rate),
            ("citations", Some(self.patterns.citations as f64)),
            ("drifted_agents", self.drift.as_ref().map(|it| it.drifted().count() as f64)),
        ];
        let of_events = of_events.map(|(key, number)| (key, has_data.then_some(number as f64)));
        let all = of_events.into_iter().chain(others);
        all.filter_map(|(key, figure)| Some((key.to_owned(), figure?))).collect()
    }
}

/// A log that cannot be kept costs only the trend.
pub(super) fn compare_and_log(report: &mut Report, library: &PatternLibrary, roots: &[PathBuf]) {
    let mut roots: Vec<String> = (roots.iter().flat_map(|root| root.canonicalize()))
        .map(|root| root.to_string_lossy().into_owned())
        .collect();
    roots.sort();
    let scope = roots.first().map(|_| format!("{:.16}", digest::of(roots.join("\n").as_bytes())));
    let own = Entry {
        ts: events::now(),
        period: Some(report.period),
        scope: scope.unwrap_or_default(),
        figures: report.figures(),
    };
    let mut compare = || -> Result<()> {
        let log = library.read_log(REPORT_LOG)?;
        let entries: Vec<Option<Entry>> = records(&log).collect();
        let unreadable = entries.iter().filter(|entry| entry.is_none()).count();
        report.notices.extend(
            (unreadable > 0).then(|| format!("Unreadable lines in {REPORT_LOG}: {unreadable}.")),
        );
        let is_alike = |it: &Entry| (it.period, &it.scope) == (own.period, &own.scope);
        report.trend = entries.into_iter().flatten().rfind(is_alike).map(|earlier| {
            let change =
                |(key, now): (&String, &f64)| Some((key.clone(), now - earlier.figures.get(key)?));
            Trend { changes: own.figures.iter().filter_map(change).collect(), since: earlier.ts }
        });
        library.append_log(REPORT_LOG, serde_json::to_string(&own)?)
    };
    if let Err(error) = compare() {
        report.notices.push(format!("This report was not logged: {error:#}."));
    }
}
