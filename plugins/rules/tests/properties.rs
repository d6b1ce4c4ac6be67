use squad_rules::{by_line, conflicts};
use squad_sdk::reviewer::Finding;
use squad_sdk::{ChangedFile, FileKind, Position};

/// Every finding lies in the text, and neither CRLF nor blank lines at the end change any.
fn check(path: &str, find: fn(&ChangedFile, &str) -> Vec<Finding>, samples: &[&str]) {
    let file = ChangedFile::added(path, FileKind::Config, 1 << 30);
    assert!(samples.iter().all(|sample| !find(&file, sample).is_empty()));
    mangle::check(1000, samples, |text| {
        let lines: Vec<&str> = text.split('\n').collect();
        let place = |Position { line, column }| {
            assert!(lines[line as usize - 1].is_char_boundary(column as usize));
            (line, column)
        };
        for finding in find(&file, text) {
            assert!(place(finding.span.start) <= place(finding.span.end));
        }
        let starts = |text: &str| {
            Vec::from_iter(find(&file, text).into_iter().map(|it| (it.rule, it.span.start)))
        };
        let (unix, windows) = mangle::unix_and_windows(text);
        assert_eq!(starts(&unix), starts(&windows));
        assert_eq!(starts(&format!("{unix}\n")), starts(&format!("{unix}\n\n\n")));
    });
}

#[test]
fn dockerfiles() {
    let samples = [
        "FROM a AS b\nARG NPM_TOKEN\nENV T=${NPM_TOKEN} U=$X\nRUN cd /app\nCMD ['a', 'b']\n",
        "# escape=`\nRUN curl -fsSLk `\n  # why\n  https://a.io && b\nENTRYPOINT [\"a\" \"b\\\"\"]\n",
        "RUN <<-\"EOF\" bash\nwget --no-check-certificate a \\\n b\nEOF\nrun export A=1\n",
    ];
    check("Dockerfile", by_line::find, &samples);
}

#[test]
fn sql_migrations() {
    let samples = [
        "-- +goose Up\nALTER TABLE IF EXISTS \"s\".[a] DROP COLUMN b, ADD c int NOT NULL;\n\
         CREATE INDEX i ON a (b, c);\n-- +goose Down\nDROP TABLE a;\n",
        "/* ; */ CREATE TABLE n AS SELECT 'it\\'s;' FROM o;\nDO $f$ DROP TABLE x; $f$;\nGO\n\
         # note\nALTER TABLE `a` RENAME b TO c, ALTER d TYPE int;\nDELETE FROM e;",
    ];
    check("postgres/migrations/1.sql", by_line::find, &samples);
}

#[test]
fn workflows() {
    let samples = [
        "on: [pull_request_target]\njobs:\n  a:\n    steps:\n    - uses: actions/checkout@v4\n      \
         with:\n        ref: ${{ github.head_ref }} # x\n    - run: &r |\n        make\n",
        "env:\n  T: \"${{ github.event.issue.title }}\"\njobs:\n  'b':\n    needs: a\n    \
         if: ${{ needs.c.result }} == 'x'\n    steps:\n      - id: s\n        run:\n          \
         echo ${{ !contains(env.T, 'a') && toJSON(env.T) }} ${{ steps.t.outputs.x }}\n",
    ];
    check(".github/workflows/a.yml", by_line::find, &samples);
}

#[test]
fn conflict_markers() {
    let samples =
        ["a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n", ">>>>>>>>> é\n<<<<<<< SEARCH\n"];
    check("a.txt", conflicts::find, &samples);
}
