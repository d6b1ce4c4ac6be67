use super::{markdown_prose, read_tag};

#[test]
fn a_tag_is_read_with_all_its_fields_and_all_its_words() {
    let samples =
        ["- **REVIEWER:** `Jared` | Class: sql-injection | FINDING: a \\* `b\\|c` | <d> e"];
    assert_eq!(read_tag(samples[0]).unwrap(), ["jared", "sql-injection", "a * `b\\|c` | <d> e"]);
    mangle::check(2000, &samples, |line| {
        assert!(read_tag(line).is_none_or(|[_, _, finding]| !finding.is_empty()));
        let finding = format!("See {line}");
        let written = format!("- REVIEWER: a | CLASS: b | FINDING: {}", markdown_prose(&finding));
        let [reviewer, class, read] = read_tag(&written).unwrap();
        assert_eq!([reviewer, class], ["a", "b"]);
        let mut letters = read.chars();
        assert!(finding.chars().filter(|c| c.is_alphanumeric()).all(|c| letters.any(|it| it == c)));
    });
}
