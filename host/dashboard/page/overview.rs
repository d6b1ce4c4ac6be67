//! The headline figures, or how to get some.

use maud::{Html, html};

use super::parts::{self, counted, dollars, grouped, or_no_data};
use super::verdicts;
use crate::insight::Period;
use crate::insight::signals::Signals;
use crate::wording::{percent, usd};

const FIRST_STEPS: [(&str, &str, &str); 3] = [
    ("Review a change", "Each review in a git repository is recorded.", "squad-host review"),
    ("Look in other folders", "Every project below them is found.", "squad-host dashboard ~/code"),
    ("Look further back", "Older reviews are kept.", "squad-host dashboard --period all"),
];

pub fn render(signals: &Signals, period: Period) -> Html {
    let has_data = parts::has_data(&signals.total);
    let caveats = signals.caveats(period);
    let steps = &FIRST_STEPS[..if period == Period::All { 2 } else { 3 }];
    html! {
        header { div {
            @if has_data {
                h1 { "How the squad is doing" }
                p.quiet { (counted(signals.projects.len() as u64, "project")) ", over " (period.words()) }
            } @else if signals.first.is_some() {
                h1 { "No reviews in " (period.words()) }
                p.quiet { "There are older ones." }
            } @else {
                h1 { "No reviews yet" }
                p.quiet { "Verdicts, costs and each reviewer’s record will appear here." }
            }
        } }
        @if has_data { (tiles(signals)) } @else {
            ul.steps { @for (title, text, command) in steps {
                li.card.padded { h3 { (title) } p.quiet { (text) } code { (command) } }
            } }
        }
        @if !caveats.is_empty() { ul.notes { @for caveat in caveats { li { (caveat) } } } }
    }
}

fn tiles(signals: &Signals) -> Html {
    let total = &signals.total;
    let active = signals.projects.values().filter(|project| project.reviews > 0).count();
    let priced = total.reviews - total.reviews_of_unknown_cost;
    let cost_note = match (total.cost_usd, total.reviews_of_unknown_cost) {
        (None, _) => "No review says what it cost".to_owned(),
        (Some(cost), 0) => format!("{} a review", usd(cost / priced as f64)),
        (Some(_), unknown) => format!("Without {} of unknown cost", counted(unknown, "review")),
    };
    let tiles = [
        (
            "Reviews",
            (total.reviews > 0).then(|| grouped(total.reviews)),
            format!("In {}", counted(active as u64, "project")),
        ),
        ("Approved", verdicts::approval(total).map(percent), "With or without conditions".into()),
        (
            "Findings raised",
            total.raised.map(grouped),
            format!("{} overturned", grouped(total.overturned)),
        ),
        ("Cost", total.cost_usd.map(dollars), cost_note),
    ];
    html! {
        dl.tiles { @for (name, figure, note) in tiles {
            .card.padded { dt { (name) } dd.figure { (or_no_data(figure)) } dd.quiet { (note) } }
        } }
    }
}
