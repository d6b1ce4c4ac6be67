//! A row for each project.

use std::cmp::Reverse;

use maud::{Html, html};

use super::parts::Column::{Numbers, Words};
use super::parts::{self, cell, clipped, cost_cell, meter, number_cell};
use super::verdicts;
use crate::insight::signals::{Signals, Tally};

pub fn render(signals: &Signals) -> Html {
    let mut projects: Vec<_> = signals.projects.iter().collect();
    projects.sort_by_key(|(_, tally)| Reverse(tally.reviews));
    let (projects, rest) = parts::first_of(&projects, "project");
    let columns = [
        Words("Project"),
        Numbers("Reviews"),
        Numbers("Approved"),
        Numbers("Raised"),
        Numbers("Overturned"),
        Numbers("Cost"),
        Numbers("Last event"),
    ];
    let filter = (!projects.is_empty()).then_some("Filter projects");
    html! {
        (parts::heading("Projects", "Verdicts, findings and cost", filter))
        @if projects.is_empty() {
            (parts::empty("No data", "A project is listed once `squad-host review` has run in it."))
        } @else {
            .card.framed {
                (parts::table("Projects", &columns, html! { @for (name, tally) in projects { (row(name, tally)) } }))
            }
            (rest)
        }
    }
}

fn row(name: &str, tally: &Tally) -> Html {
    let has_data = parts::has_data(tally);
    let shares: Vec<_> = verdicts::shares(tally).iter().map(|it| (it.tone, it.reviews)).collect();
    let approval = verdicts::approval(tally);
    let last = tally.last.map(|time| time.strftime("%b %-d, %Y").to_string());
    html! {
        tr data-key=(name) {
            th scope="row" { (clipped(name)) }
            (number_cell(has_data.then_some(tally.reviews)))
            (parts::share_cell(approval, meter(&shares, &verdicts::in_words(tally))))
            (number_cell(tally.raised))
            (number_cell(has_data.then_some(tally.overturned)))
            (cost_cell(tally))
            (cell(tally.last.map(|time| time.as_second()), last))
        }
    }
}
