use squad_rules::conflicts;
use squad_sdk::reviewer::Severity;
use squad_sdk::{ChangedFile, FileKind};

/// In `text`, each of `<`, `=` and `>` stands for seven. Only the first `touched` lines changed.
fn find(kind: FileKind, touched: u32, text: &str) -> Vec<(u32, u32, Severity)> {
    let text: String = text
        .chars()
        .flat_map(|c| std::iter::repeat_n(c, if "<=>".contains(c) { 7 } else { 1 }))
        .collect();
    let findings = conflicts::find(&ChangedFile::added("a", kind, touched), &text);
    findings
        .iter()
        .map(|finding| (finding.span.start.line, finding.span.end.line, finding.severity))
        .collect()
}

#[test]
fn a_whole_conflict_or_a_leftover_marker_blocks() {
    let found = find(FileKind::Code, 99, "a\n< HEAD\nb\n=\nc\n> topic\n> other\n");
    assert_eq!(found, [(2, 6, Severity::Blocker), (7, 7, Severity::Blocker)]);
}

#[test]
fn look_alikes_pass() {
    assert_eq!(
        find(FileKind::Prose, 99, "Install\n=\nUse\n>\n< SEARCH\n> REPLACE\n> loud >\n  < HEAD\n"),
        []
    );
    assert_eq!(find(FileKind::Code, 1, "a\n< HEAD\n=\n> topic\n"), []);
}

#[test]
fn a_conflict_in_a_code_fence_blocks() {
    assert_eq!(
        find(FileKind::Prose, 99, "```\n< HEAD\n=\n> topic\n```\n"),
        [(2, 4, Severity::Blocker)]
    );
}

#[test]
fn longer_markers_block() {
    assert_eq!(find(FileKind::Code, 99, "<< HEAD\n==\n>> topic\n"), [(1, 3, Severity::Blocker)]);
    assert_eq!(find(FileKind::Code, 99, "<<\n>> loud <<\n"), []);
}
