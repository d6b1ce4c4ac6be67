//! What became of each reviewer's findings, by class.

use std::collections::BTreeMap;

use maud::{Html, html};

use super::parts::Column::{Numbers, Words};
use super::parts::{self, clipped, grouped, number_cell, or_no_data};
use crate::dashboard::chart::Tone;
use crate::insight::signals::ClassRecord;
use crate::state::OVERTURNS_TO_LEARN;

pub fn render(classes: &[ClassRecord]) -> Html {
    let explanation = format!(
        "Findings by class. {OVERTURNS_TO_LEARN} overturns on one class flag the reviewer’s prompt"
    );
    let mut reviewers: BTreeMap<&str, Vec<&ClassRecord>> = BTreeMap::new();
    classes.iter().for_each(|record| reviewers.entry(&record.reviewer).or_default().push(record));
    let reviewers = Vec::from_iter(reviewers);
    let (reviewers, other_reviewers) = parts::first_of(&reviewers, "reviewer");
    let (classes, other_rows) = parts::first_of(classes, "row");
    let columns = [
        Words("Class"),
        Words("Reviewer"),
        Numbers("Raised"),
        Numbers("Upheld"),
        Numbers("Overturned"),
        Numbers("Overturn rate"),
        Words("Prompt"),
    ];
    let filter = (!classes.is_empty()).then_some("Filter classes and reviewers");
    html! {
        (parts::heading("Reviewers", &explanation, filter))
        @if classes.is_empty() {
            (parts::empty("No data", "No finding was raised or overturned. Dismiss a false one with `squad-host overturn`."))
        } @else {
            ul.reviewers { @for (name, records) in reviewers { (card(name, records)) } }
            (other_reviewers)
            .card.framed {
                (parts::table("Findings by class", &columns, html! { @for record in classes { (row(record)) } }))
            }
            (other_rows)
        }
    }
}

/// Pressing it leaves only this reviewer in the table.
fn card(name: &str, records: &[&ClassRecord]) -> Html {
    let sum = |of: fn(&ClassRecord) -> u64| records.iter().map(|record| of(record)).sum::<u64>();
    let (sample, upheld) = (sum(|it| it.sample.unwrap_or(0)), sum(|it| it.upheld));
    let flagged = sum(|it| it.flagged.into());
    let figures = [
        ("raised", (sample > 0).then_some(sample)),
        ("upheld", (sample > 0).then_some(upheld)),
        ("overturned", Some(sum(|it| it.overturned))),
    ];
    html! {
        li data-key=(name) {
            button.card data-group=(name) aria-pressed="false" {
                span.beside {
                    strong.clipped title=(name) { (name) }
                    @if flagged > 0 { span.badge.bad { (flagged) " flagged" } }
                }
                (meter(upheld, sample))
                span.beside { @for (word, number) in figures {
                    small { b { (or_no_data(number.map(grouped))) } " " (word) }
                } }
            }
        }
    }
}

fn row(record: &ClassRecord) -> Html {
    let ClassRecord { reviewer, class, sample, upheld, overturned, rate, flagged, .. } = record;
    html! {
        tr.flagged[*flagged] data-key={ (reviewer) " " (class) } data-group=(reviewer) {
            th scope="row" { (clipped(class)) }
            td.words { (clipped(reviewer)) }
            (number_cell(*sample))
            (number_cell(rate.and(Some(*upheld))))
            (number_cell(Some(*overturned)))
            (parts::share_cell(*rate, meter(*upheld, sample.unwrap_or(0))))
            td.words { @if *flagged { span.badge.bad { "Flagged" } } }
        }
    }
}

/// An overturn whose raising was not logged is in no sample.
fn meter(upheld: u64, sample: u64) -> Html {
    let overturned = sample - upheld;
    let parts = [(Tone::Bad, overturned), (Tone::Good, upheld)];
    let description = match sample {
        0 => "no data".to_owned(),
        _ => format!("{} upheld, {} overturned", grouped(upheld), grouped(overturned)),
    };
    parts::meter(&parts, &description)
}
