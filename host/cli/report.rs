//! `report` and `metrics`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::insight::Period;
use crate::insight::report::{self, Report};
use crate::insight::signals::{Log, Signals, Tally};
use crate::output::Page;
use crate::session::Session;

#[derive(Args)]
pub struct Scope {
    /// Folders to search for projects [default: this one, and those that were reviewed before]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,

    /// The last 7, 30 or 90 days, or all time
    #[arg(long, default_value = "month", ignore_case = true)]
    period: Period,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scope: Scope,

    /// Do not compare the agents with their references
    #[arg(long)]
    no_drift: bool,
}

pub fn report(Arguments { scope, no_drift }: &Arguments) -> Result<Exit> {
    let report = Report::make(&Session::open()?, &scope.roots, scope.period, !no_drift)?;
    terminal::show(scope.json, &report, || report.page())?;
    Ok(Exit::Fine)
}

pub fn metrics(Scope { roots, period, json }: &Scope) -> Result<Exit> {
    let signals = Signals::read(&Log::find(&Session::open()?, roots)?, *period);
    let document = json!({
        "period": period, "has_data": signals.has_data(), "total": signals.total,
        "projects": signals.projects, "events": signals.events, "commands": signals.commands,
        "findings": signals.classes, "auto_fix": signals.fixes,
        "unreadable_records": signals.unreadable, "undated_records": signals.undated,
        "notices": signals.caveats(*period),
    });
    terminal::show(*json, &document, || tally(&signals, *period))?;
    Ok(Exit::Fine)
}

fn tally(signals: &Signals, period: Period) -> Page {
    let mut page = Page::default();
    let start = if signals.has_data() { "What was logged in" } else { "There is no data for" };
    page.line(&format!("{start} {}.", period.words()));
    signals.caveats(period).iter().for_each(|caveat| page.line(caveat));
    let project = |(name, tally): (&String, &Tally)| {
        let [reviews, overturned] = [tally.reviews, tally.overturned].map(|it| it.to_string());
        let raised = tally.raised.map_or(report::NO_DATA.into(), |raised| raised.to_string());
        [name.clone(), reviews, report::verdicts(tally), report::cost(tally), raised, overturned]
    };
    let columns = ["Project", "Reviews", "Verdicts", "Cost", "Raised", "Overturned"];
    page.table("Projects", columns, signals.projects.iter().map(project));
    let rows = |counts: &BTreeMap<String, u64>| -> Vec<_> {
        counts.iter().map(|(name, times)| [name.clone(), times.to_string()]).collect()
    };
    page.table("Commands", ["Command", "Times"], rows(&signals.commands));
    page.table("Verdicts", ["Verdict", "Times"], rows(&signals.total.verdicts));
    page.table("Events", ["Event", "Times"], rows(&signals.events));
    page
}
