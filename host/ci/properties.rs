use super::marker::{FINDING, Marker};
use super::replies::command;
use crate::forge::{Author, Comment};

const BODIES: [&str; 2] = [
    "<!-- squad-host:finding anchor=a1 fingerprint=f=2 -->\nText\n",
    "> quoted\n\n /Squad  overturn: `abc` it is\nfine",
];

fn marker(body: &str, is_own: bool) -> Option<String> {
    let (author, thread) = (Author { id: 1, name: "a".into() }, String::new());
    let comment = Comment { id: 1, thread, author, is_own, body: body.into(), path: None };
    Some(Marker::of(FINDING, &comment)?.to_string())
}

#[test]
fn a_marker_counts_only_on_our_first_line_and_is_written_as_it_is_read() {
    mangle::check(2000, &BODIES, |body| {
        assert_eq!([marker(body, false), marker(&format!("\n{body}"), true)], [None, None]);
        if let Some(written) = marker(body, true) {
            assert_eq!(marker(&format!("{written}\n{body}"), true), Some(written));
        }
    });
}

#[test]
fn a_quoted_command_is_none_and_a_reason_is_one_line() {
    mangle::check(2000, &BODIES, |body| {
        let quoted: String = body.lines().map(|line| format!("> {line}\n")).collect();
        assert_eq!([command(&quoted), command(&format!("No {body}"))], [None, None]);
        assert_eq!(command(&format!("{quoted}\n{body}")), command(body));
        assert!(command(body).is_none_or(|words| !words.contains(['\n', '\r'])));
    });
}
