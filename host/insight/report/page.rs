//! The report, for people.

use super::Report;
use crate::insight::signals::Tally;
use crate::output::Page;
use crate::state::day_of;
use crate::wording::{count, percent, usd};

pub const NO_DATA: &str = "no data";

impl Report {
    pub fn page(&self) -> Page {
        let mut page = Page::default();
        let projects = count(self.activity.projects.len(), "project");
        page.line(&match self.activity.has_data {
            true => format!("The squad in {}, over {projects}.", self.period.words()),
            false => format!(
                "There is no data for {}. Each `squad-host review` records some.",
                self.period.words()
            ),
        });
        self.notices.iter().for_each(|notice| page.line(notice));
        let none = self.priorities.is_empty().then(|| "Nothing here calls for action.".to_owned());
        page.list("This-month priorities", self.priorities.iter().cloned().chain(none));
        match &self.trend {
            Some(trend) => {
                let since = format!("Trend since {:.10}", trend.since);
                page.table("Overview", ["Signal", "Now", &since], self.overview());
            }
            None => {
                let rows = self.overview().into_iter().map(|[signal, now, _]| [signal, now]);
                page.table("Overview", ["Signal", "Now"], rows);
            }
        }

        let projects = self.activity.projects.iter().filter(|(_, tally)| tally.reviews > 0);
        let row = |(name, it): (&String, &Tally)| {
            [name.clone(), it.reviews.to_string(), verdicts(it), cost(it)]
        };
        page.table("Reviews", ["Project", "Reviews", "Verdicts", "Cost"], projects.map(row));
        let overturned = self.false_positives.iter().map(|it| {
            let record = &it.record;
            [
                record.reviewer.clone(),
                record.class.clone(),
                it.count.to_string(),
                record.overturned_by_people.to_string(),
                record.rate.zip(record.sample).map_or(NO_DATA.into(), |(rate, sample)| {
                    format!("{} of {}", percent(rate), sample)
                }),
                if record.flagged { "flagged" } else { "" }.into(),
            ]
        });
        let columns = ["Reviewer", "Class", "Overturned", "By people", "Rate", "Prompt"];
        page.table("False positives", columns, overturned);
        page
    }

    fn overview(&self) -> Vec<[String; 3]> {
        let figures = self.figures();
        let change = |key: &str| {
            let Some(&change) = self.trend.as_ref().and_then(|trend| trend.changes.get(key)) else {
                return String::new();
            };
            let sign = if change > 0.0 { "up" } else { "down" };
            match key {
                _ if change.abs() < 1e-9 => "same".into(),
                "cost_usd" => format!("{sign} {}", usd(change.abs())),
                "auto_fix_success_rate" => format!("{sign} {:.0} points", change.abs() * 100.0),
                _ => format!("{sign} {}", change.abs()),
            }
        };
        let row = |signal: &str, key: &str, now: Option<String>| {
            [signal.to_owned(), now.unwrap_or(NO_DATA.into()), change(key)]
        };
        let plain =
            |signal: &str, key: &str| row(signal, key, figures.get(key).map(f64::to_string));
        let total = &self.activity.total;
        let reviews =
            (total.reviews > 0).then(|| format!("{}: {}", total.reviews, verdicts(total)));
        vec![
            row("Invocations", "invocations", tally(self.activity.invocations.iter())),
            row("Reviews", "reviews", reviews),
            row("Cost", "cost_usd", Some(cost(total))),
            plain("Findings raised", "raised"),
            plain("Findings overturned", "overturned"),
            plain("Prompts flagged", "flagged_prompts"),
            row("Auto-fix", "auto_fix_success_rate", self.fixes()),
            row("Pattern library", "citations", Some(self.library())),
            row("Pattern promotion", "", self.promotion()),
            row("Drift", "drifted_agents", Some(self.drift_in_words())),
        ]
    }

    fn fixes(&self) -> Option<String> {
        let fixes = self.auto_fix.has_data.then_some(&self.auto_fix.counts)?;
        let mut words = count(fixes.rounds as usize, "round");
        words.extend(self.auto_fix.success_rate.map(|rate| {
            format!(", {} of {} fixes held", percent(rate), fixes.applied + fixes.undone)
        }));
        words.extend((fixes.rounds_reviewed > 0).then(|| {
            format!(", {} of {} next reviews passed", fixes.rounds_passing, fixes.rounds_reviewed)
        }));
        Some(words)
    }

    fn library(&self) -> String {
        let patterns = &self.patterns;
        format!(
            "{}, {}",
            count(patterns.patterns, "pattern"),
            count(patterns.citations, "citation")
        )
    }

    fn promotion(&self) -> Option<String> {
        let patterns = &self.patterns;
        let parts = [
            patterns.overdue.then(|| "overdue".to_owned()),
            patterns.last_run.map(|time| format!("last run {}", day_of(time))),
            patterns.last_promotion.map(|time| format!("last citation {}", day_of(time))),
            patterns.candidates.map(|waiting| count(waiting as usize, "candidate")),
        ];
        parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"))
    }

    fn drift_in_words(&self) -> String {
        let Some(drift) = &self.drift else { return "not checked".into() };
        format!("{} of {} drifted", drift.drifted().count(), count(drift.per_agent.len(), "agent"))
    }
}

/// `3 APPROVE, 1 REVISE`.
pub fn verdicts(of: &Tally) -> String {
    tally(of.verdicts.iter()).unwrap_or(NO_DATA.into())
}

pub fn cost(of: &Tally) -> String {
    match (of.cost_usd, of.reviews_of_unknown_cost) {
        (None, _) => NO_DATA.into(),
        (Some(cost), 0) => usd(cost),
        (Some(cost), unknown) => format!("{}, and unknown for {unknown}", usd(cost)),
    }
}

/// The most frequent first.
fn tally<'a>(counts: impl Iterator<Item = (&'a String, &'a u64)>) -> Option<String> {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|(_, times)| std::cmp::Reverse(**times));
    let each = counts.into_iter().map(|(name, times)| format!("{times} {name}"));
    let each: Vec<String> = each.collect();
    (!each.is_empty()).then(|| each.join(", "))
}
