use serde_json::json;

use super::*;

const LIBRARIES: [&str; 3] = [
    "# Patterns\n\n## 1. Null checks\n\n**Pattern:** A value\nis missing.\n**Keywords:** nil, `time zone`\n\n\
     **Seen in:**\n- `shop` (2027-01-02) — one\n  more\n\n**Check:** it\n\n---\n## 2. Two\n\nText\n",
    "Title\n-----\n- <b>Severity</b>: high. Seen in: a, [b](u) (2027); c\n  1. d — x\n\n```\n## no\n```\n<!-- c -->",
    "### **Wide**\n> Description: d\n\n#### Projects (2)\n\n| Project | When |\n|---|---|\n| a | 2027 |\n",
];

#[test]
fn the_patterns_are_the_same_however_the_file_was_saved() {
    mangle::check(150, &LIBRARIES, |text| {
        let (unix, windows) = mangle::unix_and_windows(text);
        let wide = write::encoded_like(&[0xff, 0xfe], &format!("\u{feff}{windows}"));
        let patterns = patterns_in(&wide);
        assert_eq!(json!(patterns), json!(patterns_in(unix.as_bytes())));
        assert!(Keywords::of(&patterns).bearing_on(text).iter().all(|at| *at < patterns.len()));
    });
}

#[test]
fn a_citation_is_read_back_and_takes_no_byte_away() {
    let new = Citation { project: "new".into(), dates: "2027-02-03".into(), summary: "so".into() };
    mangle::check(200, &LIBRARIES, |text| {
        let before = patterns_in(text.as_bytes());
        let Ok(cited) = cite::add(text.as_bytes(), &before, &vec![vec![new.clone()]; before.len()])
        else {
            return assert!(!LIBRARIES.contains(&text));
        };
        let mut rest = cited.iter();
        assert!(text.bytes().all(|byte| rest.any(|kept| *kept == byte)));
        let after = patterns_in(&cited);
        assert_eq!(after.len(), before.len());
        for (after, before) in after.iter().zip(&before) {
            assert!(after.cites("new") && after.title == before.title);
        }
    });
}

#[test]
fn a_citation_that_would_make_another_heading_the_pattern_is_refused() {
    let text = b"# One\n**Keywords:** a\n\n## Notes\n";
    let new = Citation { project: "new".into(), ..Citation::default() };
    assert!(cite::add(text, &patterns_in(text), &[vec![new]]).is_err());
}
