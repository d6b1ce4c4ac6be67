use serde_json::json;
use squad_linters::Linters;
use squad_sdk::linter::Linter;

/// `PATH LINE:COLUMN LEVEL CODE MESSAGE` for each.
fn read(format: &str, output: impl ToString) -> Vec<String> {
    let reading = Linters::read(format.into(), output.to_string()).unwrap();
    let row = |it: &squad_sdk::linter::Diagnostic| {
        let (path, line, column) = (&it.path, it.start.line, it.start.column.unwrap_or(0));
        format!("{path} {line}:{column} {:?} {} {}", it.level, it.code, it.message)
            .replace("Level::", "")
    };
    reading.diagnostics.iter().map(row).collect()
}

#[test]
fn lines_as_several_tools_print_them() {
    let output = "a.py:3:7: E501 line too long\r\nC:\\src\\b.py:4: error: Bad: type  [arg-type]\n\
                  c.c:1:2: note: see [the manual]\nFound 2 errors in 1 file: done\n";
    let wanted = [
        "a.py 3:7 Warning E501 line too long",
        "C:\\src\\b.py 4:0 Error arg-type Bad: type",
        "c.c 1:2 Note  see [the manual]",
    ];
    assert_eq!(read("lines", output), wanted);
}

#[test]
fn sarif_with_defaults_indexes_and_suppressions() {
    let at = |file| json!([{"physicalLocation": {"artifactLocation": file, "region": {"startLine": 2}}}]);
    let run = json!({
        "tool": {"driver": {"rules": [{"id": "R1", "defaultConfiguration": {"level": "error"}}]}},
        "artifacts": [{"location": {"uri": "listed.py"}}],
        "results": [
            {"ruleIndex": 0, "message": {"text": "a"}, "locations": at(json!({"uri": "a%20%C3%A9%.py"}))},
            {"ruleId": "R2", "message": {"text": "b"}, "locations": at(json!({"index": 0}))},
            {"ruleId": "R1", "message": {"text": "c"}, "suppressions": [{"kind": "inSource"}]},
            {"ruleId": "R1", "message": {"text": "d"}, "kind": "pass"},
        ],
    });
    assert_eq!(
        read("sarif", json!({"runs": [run]})),
        ["a é%.py 2:0 Error R1 a", "listed.py 2:0 Warning R2 b"]
    );
}

#[test]
fn rdjson_whole_or_by_line() {
    let one = json!({"message": "m", "location": {"path": "a", "range": {"start": {"line": 1, "column": 2}}}});
    assert_eq!(
        read("rdjson", json!({"severity": "ERROR", "diagnostics": [one]})),
        ["a 1:2 Error  m"]
    );
    assert_eq!(read("rdjson", format!("{one}\n{one}\n")), ["a 1:2 Warning  m"; 2]);
}

#[test]
fn other_output_is_not_a_clean_result() {
    for format in ["cargo", "eslint", "sarif", "shellcheck"] {
        for output in ["", "{}", "Traceback"] {
            assert!(Linters::read(format.into(), output.into()).is_err(), "{format}: {output}");
        }
    }
    let failed =
        Linters::read("cargo".into(), r#"{"reason":"build-finished","success":false}"#.into());
    assert!(failed.unwrap().failure.is_some());
}

#[test]
fn a_file_that_the_linter_gave_up_on_is_a_failure() {
    let fatal = json!([{"filePath": "/a/b.js", "messages": [{"fatal": true, "line": 2, "message": "Bad"}]}]);
    let unparsed =
        json!({"comments": [{"file": "./b.sh", "line": 3, "code": 1072, "message": "Bad"}]});
    for (format, output, wanted) in [
        ("eslint", fatal.to_string(), Some("b.js:2: Bad")),
        ("shellcheck", unparsed.to_string(), Some("b.sh:3: Bad")),
        ("lines", "b.py:1:5: invalid-syntax: Bad".into(), Some("b.py:1: Bad")),
        ("lines", "b.py:1:1: invalid-syntax: No (syntax was added in Python 3.10)".into(), None),
        ("lines", "b.py:1:8: F401 [*] Unused".into(), None),
    ] {
        assert_eq!(Linters::read(format.into(), output).unwrap().failure.as_deref(), wanted);
    }
}
