//! Dates and times as people, models and other programs have written them.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::TimeZone;
use serde_json::Value;

const WITH_MONTH_NAME: [&str; 6] =
    ["%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%a %b %d %Y"];
/// As seconds this is in the year 5138, and as milliseconds in 1973.
const MILLISECONDS_FROM: f64 = 1e11;
/// In 1973. A smaller number is no time of ours.
const SECONDS_FROM: f64 = 1e8;

/// Text, or a number of seconds or milliseconds since 1970.
pub fn time_in(value: &Value) -> Option<Timestamp> {
    match value {
        Value::String(text) => parse_time(text),
        Value::Number(number) => parse_time(&number.to_string()),
        _ => None,
    }
}

/// With no offset, a time is in UTC. Nothing for a date such as `01/02/2027`, which could be either.
pub fn parse_time(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    if let Ok(time) = text.parse() {
        return Some(time);
    } else if let Some(number) = text.parse::<f64>().ok().filter(|number| *number >= SECONDS_FROM) {
        let seconds = if number >= MILLISECONDS_FROM { number / 1000.0 } else { number };
        return Timestamp::from_second(seconds as i64).ok();
    }
    let civil = text.trim_end_matches(" UTC").parse::<DateTime>().ok();
    let civil = civil.or_else(|| Some(in_digits(text).or_else(|| with_month_name(text))?.into()));
    let in_utc = civil.and_then(|civil| TimeZone::UTC.to_timestamp(civil).ok());
    in_utc.or_else(|| rfc2822::DateTimeParser::new().parse_timestamp(text).ok())
}

/// `2027-01-02`.
pub fn day_of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

fn in_digits(text: &str) -> Option<Date> {
    let date = text.split([' ', 'T', ',']).next()?;
    let parts = date.split(['-', '/', '.']).map(|part| part.parse::<i16>().ok());
    let (year, month, day) = match parts.collect::<Option<Vec<_>>>()?[..] {
        [year @ 1000..=9999, month, day] => (year, month, day),
        // Nobody puts the month first between dots.
        [day, month, year @ 1000..=9999] if day > 12 || day == month || date.contains('.') => {
            (year, month, day)
        }
        [month, day @ 13..=31, year @ 1000..=9999] => (year, month, day),
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// What follows the year is passed over.
fn with_month_name(text: &str) -> Option<Date> {
    let text = text.replace(',', " ");
    WITH_MONTH_NAME.iter().find_map(|format| {
        let date = strtime::BrokenDownTime::parse_prefix(format, &text).ok()?.0.to_date().ok();
        date.filter(|date| date.year() >= 1000)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day() {
        let spellings = "2027-01-14|2027-01-14T10:00:00Z|2027-01-15T01:00:00+02:00|2027-01-14 10:00|\
            2027-01-14 10:00:00 UTC|2027/1/14|20270114|14.01.2027|14/01/2027|1/14/2027 10:00|\
            January 14, 2027|14 Jan 2027 10:00|14-Jan-2027|Thu, 14 Jan 2027 10:00:00 GMT|1799920800|\
            1799920800000";
        for text in spellings.split('|') {
            let day = parse_time(text).map(|time| day_of(time).to_string());
            assert_eq!(day.as_deref(), Some("2027-01-14"), "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_not_guessed() {
        for text in ["01/02/2027", "1/2/27", "", "soon", "7", "2027-13-01"] {
            assert_eq!(parse_time(text), None, "{text}");
        }
    }
}
