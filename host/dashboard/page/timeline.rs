//! Reviews, verdicts and cost over time.

use jiff::Timestamp;
use maud::{Html, html};

use super::parts::{self, Column, cost_cell, counted, dollars, grouped, number_cell};
use super::verdicts::{self, shares};
use crate::dashboard::chart::{Bar, Chart, Tone};
use crate::dashboard::spans::{Spans, Unit};
use crate::insight::Period;
use crate::insight::signals::{Signals, Tally};
use crate::state::day_of;

pub fn render(signals: &Signals, period: Period) -> Html {
    if signals.days.values().all(|day| day.reviews == 0) {
        return html! {
            (parts::heading("Timeline", "Reviews, verdicts and cost", None))
            (parts::empty("No data", "The chart begins with the first review in this period."))
        };
    }
    let now = Timestamp::now();
    let spans = Spans::of(&signals.days, day_of(period.start().unwrap_or(now))..=day_of(now));
    let unit = spans.unit.name().to_lowercase();
    html! {
        (parts::heading("Timeline", &format!("Reviews, verdicts and cost by {unit}, in UTC"), None))
        .card.framed.timeline {
            .stack.padded { (reviews(&spans, &signals.total)) (costs(&spans)) }
            (table(&spans))
        }
    }
}

fn reviews(spans: &Spans, total: &Tally) -> Html {
    let bars = bars(spans, |tally| {
        let parts = shares(tally).iter().map(|it| (it.tone, it.reviews as f64)).collect();
        (parts, format!("{}\n{}", counted(tally.reviews, "review"), verdicts::in_words(tally)))
    });
    let label = |value: f64| (value.fract() == 0.0).then(|| grouped(value as u64));
    let title = "Reviews by verdict";
    html! {
        figure {
            figcaption {
                h3 { (title) }
                ul.legend { @for share in shares(total).iter().filter(|share| share.reviews > 0) {
                    li { span.dot.(share.tone.class()) {} (share.name) }
                } }
            }
            (Chart { title, bars, height: 230, label }.render())
        }
    }
}

fn costs(spans: &Spans) -> Html {
    let bars = bars(spans, |tally| {
        let words = parts::cost(tally).unwrap_or("no data".into());
        (Vec::from_iter(tally.cost_usd.map(|cost| (Tone::Accent, cost))), words)
    });
    let highest = spans.all.iter().filter_map(|(_, tally)| tally.cost_usd).reduce(f64::max);
    let label = |value| Some(dollars(value).trim_end_matches(".00").to_owned());
    html! {
        figure {
            figcaption { h3 { "Cost" } }
            @match highest {
                None => p.quiet { "No data: no review says what it cost." },
                Some(0.0) => p.quiet { "No review says that it cost anything." },
                Some(_) => (Chart { title: "Cost", bars, height: 140, label }.render()),
            }
        }
    }
}

fn bars(spans: &Spans, measure: impl Fn(&Tally) -> (Vec<(Tone, f64)>, String)) -> Vec<Bar> {
    let lead = if spans.unit == Unit::Week { "Week of " } else { "" };
    let bar = |(index, (start, tally)): (usize, &(_, Tally))| {
        let (parts, words) = measure(tally);
        let tooltip = format!("{lead}{}: {words}", spans.unit.label(*start));
        Bar { parts, tick: spans.tick(index), tooltip }
    };
    spans.all.iter().enumerate().map(bar).collect()
}

fn table(spans: &Spans) -> Html {
    let reviewed = || spans.all.iter().rev().filter(|(_, tally)| tally.reviews > 0);
    let kinds = shares(&Tally::default());
    let occurs = |kind: &usize| reviewed().any(|(_, tally)| shares(tally)[*kind].reviews > 0);
    let shown: Vec<usize> = (0..kinds.len()).filter(occurs).collect();
    let mut columns =
        vec![Column::Words(spans.unit.name()), Column::Numbers("Reviews"), Column::Numbers("Cost")];
    columns.extend(shown.iter().map(|kind| Column::Numbers(kinds[*kind].name)));
    let rows = html! {
        @for (start, tally) in reviewed() {
            @let shares = shares(tally);
            tr data-key=(start) {
                th scope="row" data-value=(start) { (spans.unit.label(*start)) }
                (number_cell(Some(tally.reviews)))
                (cost_cell(tally))
                @for kind in &shown { (number_cell(Some(shares[*kind].reviews))) }
            }
        }
    };
    parts::table("The figures of the timeline", &columns, rows)
}
