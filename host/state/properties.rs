use serde_json::{Value, json};

use super::*;

const LOGS: [&str; 2] = [
    "{\"ts\":\"2027-01-02T10:00:00Z\",\"event\":\"finding-overturned\",\"detail\":{\"fingerprint\":\"f\",\"by\":\"user\"}}\n\
     {\"ts\":1799920800,\"command\":null,\"event\":\"finding-overturned\",\"detail\":{\"finding_class\":\"c\"}}\n\
     {\n  \"ts\": \"14 Jan 2030\",\n  \"event\": \"finding-reinstated\"\n}\n",
    "{\"Date\":20270102,\"learning\":\" a \",\"files\":\"b\"}{\"learning\":\"c\",\"files\":[1,\"d\"]}\n[1]\n{\"learning\":\n",
];

#[test]
fn a_record_that_is_added_to_any_log_is_read() {
    mangle::check(1000, &LOGS, |log| {
        let last = json!({"event": "finding-overturned", "learning": "z",
            "detail": {"fingerprint": "z", "finding_class": "of its own"}});
        let log = format!("{log}\n{last}\n");
        assert_eq!(records::<Value>(&log).last().flatten(), Some(last));
        assert_eq!(Learning::all_in(&log).last().flatten().unwrap().learning, "z");
        assert_eq!(Event::about_findings(&log).last().unwrap().case().fingerprint, "z");
        assert!(History::from_log(&log).holds("nando", "z"));
    });
}

#[test]
fn overturns_are_the_same_whatever_the_line_ends() {
    let overturns = |log: &str| json!(Vec::from_iter(History::from_log(log).overturns()));
    assert_eq!(overturns(LOGS[0]).as_array().unwrap().len(), 1);
    assert_eq!(overturns(LOGS[0])[0]["date"], "2027-01-14T10:00:00Z");
    mangle::check(500, &LOGS, |log| {
        let (unix, windows) = mangle::unix_and_windows(log);
        for saved in [format!("\u{feff}{windows}"), unix.replace('\n', "\r")] {
            assert_eq!(overturns(&saved), overturns(&unix));
        }
    });
}

#[test]
fn very_many_records_on_a_line_or_reinstatements_are_read_at_once() {
    let line = format!("{{}}{}", " ".repeat(30)).repeat(100_000);
    assert_eq!(mangle::quickly(|| records::<Value>(&line).flatten().count()), 100_000);
    let events = "{\"event\":\"finding-overturned\",\"detail\":{\"finding_class\":\"a\"}}\n\
                  {\"event\":\"finding-reinstated\"}\n";
    let history = mangle::quickly(|| History::from_log(&events.repeat(20_000)));
    assert_eq!(history.overturns().count(), 20_000);
}

#[test]
fn a_time_that_was_read_is_read_the_same_as_we_write_it() {
    let samples = [
        "2027-01-15T01:00:00.5+02:00",
        "2027-01-14 10:00:00 UTC",
        "14.01.2027, 1/14/2027",
        "January 14, 2027",
        "Thu, 14 Jan 2027 10:00:00 GMT",
        "1799920800000",
    ];
    mangle::check(3000, &samples, |text| {
        let Some(time) = parse_time(text) else { return };
        assert_eq!(parse_time(&time.to_string()), Some(time));
        assert_eq!(parse_time(&format!(" {text}\r\n")), Some(time));
        assert_eq!(day_of(time).to_string(), time.to_string().split('T').next().unwrap());
    });
}

#[test]
fn a_directive_is_one_plain_file_and_is_kept_once() {
    mangle::check(1000, &["Don’t use `Eval` in ../src/, ever!", "空指针."], |text| {
        let mut directives = Directives::default();
        let file = directives.add(text).0.file.clone();
        let name = file.strip_prefix(DIRECTIVES_FOLDER).unwrap()[1..].strip_suffix(".md").unwrap();
        assert!(name.len() < 64 && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-'));
        assert!(!directives.add(&format!(" {}.", text.replace(' ', "\t "))).1);
    });
}
