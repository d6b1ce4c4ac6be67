//! Groups days into few enough spans to draw a bar for each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;

use crate::insight::signals::Tally;

const MOST_SPANS: usize = 92;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Day,
    Week,
    Month,
    Year,
}

pub struct Spans {
    pub unit: Unit,
    /// By first day, in order, and with those in which nothing happened.
    pub all: Vec<(Date, Tally)>,
}

impl Spans {
    /// They cover at least `period`.
    pub fn of(days: &BTreeMap<Date, Tally>, period: RangeInclusive<Date>) -> Self {
        let first = *days.keys().fold(period.start(), Ord::min);
        let last = *days.keys().fold(period.end(), Ord::max);
        let starts = |unit: Unit| {
            unit.start_of(first).series(unit.length()).take_while(move |start| *start <= last)
        };
        let fits = |unit: &Unit| starts(*unit).nth(MOST_SPANS).is_none();
        let unit = [Unit::Day, Unit::Week, Unit::Month].into_iter().find(fits);
        let unit = unit.unwrap_or(Unit::Year);
        let mut all: BTreeMap<_, _> = starts(unit).map(|day| (day, Tally::default())).collect();
        for (day, tally) in days {
            add(all.entry(unit.start_of(*day)).or_default(), tally);
        }
        Self { unit, all: all.into_iter().collect() }
    }

    /// As short as is clear on an axis.
    pub fn tick(&self, index: usize) -> String {
        let format = match self.unit {
            Unit::Day => "%b %-d",
            Unit::Week if self.all.len() < 52 => "%b %-d",
            Unit::Week | Unit::Month => "%b %Y",
            Unit::Year => "%Y",
        };
        self.all[index].0.strftime(format).to_string()
    }
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "Day",
            Self::Week => "Week",
            Self::Month => "Month",
            Self::Year => "Year",
        }
    }

    pub fn label(self, start: Date) -> String {
        let format = match self {
            Self::Day | Self::Week => "%b %-d, %Y",
            Self::Month => "%b %Y",
            Self::Year => "%Y",
        };
        start.strftime(format).to_string()
    }

    fn start_of(self, day: Date) -> Date {
        match self {
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        }
    }

    fn length(self) -> jiff::Span {
        match self {
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Year => 1.year(),
        }
    }
}

/// Only what the timeline shows.
fn add(sum: &mut Tally, more: &Tally) {
    sum.reviews += more.reviews;
    sum.reviews_of_unknown_cost += more.reviews_of_unknown_cost;
    sum.cost_usd = sum.cost_usd.into_iter().chain(more.cost_usd).reduce(|a, b| a + b);
    for (verdict, number) in &more.verdicts {
        *sum.verdicts.entry(verdict.clone()).or_default() += number;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn longer_histories_get_longer_spans_and_lose_nothing() {
        let today = jiff::civil::date(2027, 1, 6);
        let cases = [
            (30, Unit::Day, "2026-12-08"),
            (200, Unit::Week, "2026-06-15"),
            (1500, Unit::Month, "2022-11-01"),
            (4000, Unit::Year, "2016-01-01"),
        ];
        for (number, unit, first) in cases {
            let one = Tally { reviews: 1, ..Tally::default() };
            let days = today.series(-1.day()).take(number).map(|day| (day, one.clone()));
            let spans = Spans::of(&days.collect(), today..=today);
            assert_eq!((spans.unit, spans.all[0].0.to_string().as_str()), (unit, first));
            assert_eq!(spans.all.iter().map(|(_, sum)| sum.reviews).sum::<u64>(), number as u64);
            assert!(spans.all.iter().all(|(_, sum)| sum.cost_usd.is_none()));
        }
    }
}
