use squad_linters::Linters;
use squad_sdk::linter::Linter;

const FORMATS: [&str; 6] = ["cargo", "eslint", "lines", "rdjson", "sarif", "shellcheck"];

const OUTPUTS: [&str; 6] = [
    r#"{"reason":"compiler-message","message":{"level":"error","message":"m","code":{"code":"clippy::x"},"children":[{"level":"help","message":"h"}],"spans":[{"is_primary":true,"file_name":"a.rs","line_start":1,"column_start":2,"line_end":1,"column_end":3}]}}
{"reason":"build-finished","success":false}
"#,
    r#"[{"filePath":"a.js","messages":[{"line":1,"column":0,"endLine":2,"severity":2,"ruleId":"x","message":"m"},{"fatal":true}]}]"#,
    "C:\\a.py:1:2: E501 [*] long\nb.c:0: warning: odd [-Wall]\nc.py:3:0: E999: stop\nFound 3.\n",
    r#"{"source":{"name":"ruff"},"diagnostics":[{"message":"m","location":{"path":"a.py","range":{"start":{"line":1,"column":1}}}}]}
"#,
    r#"{"runs":[{"tool":{"driver":{"rules":[{"id":"x","helpUri":"u"}]}},"artifacts":[{"location":{"uri":"a%20b.py"}}],"results":[{"ruleId":"x","message":{"text":"m"},"locations":[{"physicalLocation":{"artifactLocation":{"index":0},"region":{"startLine":1,"endColumn":4}}}]}]}]}"#,
    r#"{"comments":[{"file":"a.sh","line":1,"column":1,"level":"style","code":1072,"message":"m"}]}"#,
];

#[test]
fn places_count_from_1_whatever_the_line_ends() {
    for (format, output) in FORMATS.into_iter().zip(OUTPUTS) {
        assert!(!Linters::read(format.into(), output.into()).unwrap().diagnostics.is_empty());
    }
    mangle::check(1000, &OUTPUTS, |output| {
        let (unix, windows) = mangle::unix_and_windows(output);
        for format in FORMATS {
            let read = |output: &str| Linters::read(format.into(), output.into()).ok();
            for found in read(output).into_iter().flat_map(|reading| reading.diagnostics) {
                let mut points = found.end.into_iter().chain([found.start]);
                assert!(points.all(|point| point.line > 0 && point.column != Some(0)));
            }
            assert_eq!(format!("{:?}", read(&unix)), format!("{:?}", read(&windows)));
        }
    });
}

#[test]
fn each_of_very_many_results_finds_its_rule() {
    let all = |one: fn(usize) -> String| (0..20_000).map(one).collect::<Vec<_>>().join(",");
    let rules = all(|number| format!(r#"{{"id":"r{number}","helpUri":"{number}"}}"#));
    let results = all(|number| format!(r#"{{"ruleId":"r{number}"}}"#));
    let log = format!(
        r#"{{"runs":[{{"tool":{{"driver":{{"rules":[{rules}]}}}},"results":[{results}]}}]}}"#
    );
    let reading = mangle::quickly(|| Linters::read("sarif".into(), log)).unwrap();
    assert_eq!(reading.diagnostics[19_999].help, "19999");
}
