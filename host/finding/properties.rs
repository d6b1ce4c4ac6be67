use serde_json::json;

use super::*;

#[test]
fn an_excuse_names_the_class_and_is_one_line_whatever_the_line_ends() {
    let samples = [
        "# Squad-Ignore: other, null-safety - it is set\n/* squad-ignore: x */\nuse(a)",
        "f::<'a>(\"# \\\"\", '//') // squad-ignore: null-safety: <!-- why -->",
    ];
    let finding = json!({"id": "", "fingerprint": "", "severity": "nit", "class": "null-safety",
        "raised_by": "", "also_raised_by": [], "file": "", "title": "", "detail": "", "related": []});
    let finding: Finding = serde_json::from_value(finding).unwrap();
    let excuse = |text: &str| {
        let text = Text::new(text);
        let line = Some(text.line_count().max(1));
        Finding { line, end_line: line, ..finding.clone() }.excuse_in(&text, &text)
    };
    assert_eq!(excuse(samples[0]).unwrap(), "it is set");
    mangle::check(2000, &samples, |text| {
        if let Some(reason) = excuse(text) {
            assert!(text.to_lowercase().contains("null-safety"));
            assert!(!reason.is_empty() && !reason.contains('\n'));
        }
        let (unix, windows) = mangle::unix_and_windows(text);
        assert_eq!(excuse(&unix), excuse(&windows));
    });
}
