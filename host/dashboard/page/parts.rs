//! Pieces that several sections use.

use maud::{Html, html};

use crate::dashboard::chart::Tone;
use crate::insight::signals::Tally;
use crate::wording::{percent, usd};

/// A browser would choke on a page with many more, which only a damaged log or library gives.
const MOST_LISTED: usize = 1000;

/// A heading of a table, with whether its column holds words or numbers.
pub enum Column<'a> {
    Words(&'a str),
    Numbers(&'a str),
}

/// With a box that filters the section's table, if there is a `filter` to name it.
pub fn heading(title: &str, explanation: &str, filter: Option<&str>) -> Html {
    html! {
        header {
            div { h2 { (title) } p.quiet { (explanation) } }
            @if let Some(filter) = filter {
                input type="search" placeholder=(filter) aria-label=(filter);
            }
        }
    }
}

/// Text between backticks in `advice` is shown as code.
pub fn empty(title: &str, advice: &str) -> Html {
    html! { .card.empty { h3 { (title) } p { (with_code(advice)) } } }
}

pub fn with_code(text: &str) -> Html {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (index, piece) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        } @else { (text) }
    }
}

pub fn table(name: &str, columns: &[Column], rows: Html) -> Html {
    html! {
        .scroll tabindex="0" role="region" aria-label=(name) {
            table {
                thead { tr { @for column in columns {
                    @let (Column::Words(name) | Column::Numbers(name)) = column;
                    th.words[matches!(column, Column::Words(_))] scope="col" { button { (name) } }
                } } }
                tbody { (rows) }
            }
            .no-match.empty hidden { p { "Nothing matches." } }
        }
    }
}

/// As many as a page can list, and a line that counts the rest.
pub fn first_of<'a, T>(all: &'a [T], noun: &str) -> (&'a [T], Html) {
    let (shown, rest) = all.split_at(all.len().min(MOST_LISTED));
    let rest = (!rest.is_empty()).then(|| counted(rest.len() as u64, &format!("more {noun}")));
    (shown, html! { @if let Some(rest) = rest { p.quiet { "Not shown: " (rest) "." } } })
}

/// A name that may be too long for its place.
pub fn clipped(name: &str) -> Html {
    html! { span.clipped title=(name) { (name) } }
}

/// One bar, shared out among its parts.
pub fn meter(parts: &[(Tone, u64)], description: &str) -> Html {
    let total: u64 = parts.iter().map(|(_, number)| number).sum();
    let starts =
        parts.iter().scan(0, |sum, (_, number)| Some(std::mem::replace(sum, *sum + number)));
    html! {
        svg.meter viewBox={ "0 0 " (total.max(1)) " 1" } preserveAspectRatio="none" role="img" {
            title { (description) }
            @for ((tone, number), start) in parts.iter().zip(starts).filter(|(part, _)| part.1 > 0) {
                rect.(tone.class()) x=(start) width=(number) height="1" {}
            }
        }
    }
}

pub fn or_no_data(text: Option<String>) -> Html {
    html! { @if let Some(text) = text { (text) } @else { span.quiet { "no data" } } }
}

/// `value` is what the column is sorted by.
pub fn cell(value: Option<impl ToString>, text: Option<String>) -> Html {
    let value = value.map(|value| value.to_string()).unwrap_or_default();
    html! { td.quiet[value == "0"] data-value=(value) { (or_no_data(text)) } }
}

pub fn number_cell(number: Option<u64>) -> Html {
    cell(number, number.map(grouped))
}

pub fn cost_cell(tally: &Tally) -> Html {
    cell(tally.cost_usd, cost(tally))
}

/// A sum that lacks some reviews is only a floor.
pub fn cost(tally: &Tally) -> Option<String> {
    let floor = if tally.reviews_of_unknown_cost > 0 { "≥ " } else { "" };
    tally.cost_usd.map(|cost| format!("{floor}{}", dollars(cost)))
}

pub fn dollars(amount: f64) -> String {
    if amount >= 1000.0 { format!("${}", grouped(amount.round() as u64)) } else { usd(amount) }
}

/// `12,345`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1,200 reviews`.
pub fn counted(number: u64, noun: &str) -> String {
    crate::wording::count(number as usize, noun).replacen(&number.to_string(), &grouped(number), 1)
}

pub fn has_data(tally: &Tally) -> bool {
    tally.last.is_some() || tally.raised.is_some() || tally.reviews + tally.overturned > 0
}

/// A percentage, with a bar that shows it.
pub fn share_cell(share: Option<f64>, meter: Html) -> Html {
    let Some(share) = share else { return number_cell(None) };
    html! { td data-value=(share) { .share { (meter) span { (percent(share)) } } } }
}
