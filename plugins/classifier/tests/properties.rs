use squad_classifier::route;
use squad_sdk::classifier::{Candidate, Commit, Edits, Mode};
use squad_sdk::{ChangedFile, FileKind, Status};

/// A path, the lines that were removed, those that were added, and a commit's message.
const SAMPLES: [&str; 4] = [
    "package.json\x0c  \"a\": \"^1.2.3\",\n\x0c  \"a\": \"~2.0.0-rc.1\",\n\x0cBump a",
    "requirements-dev.txt\x0cb >= 1 --hash=1\nc==2\n\x0cb >= 2 --hash=2\nc==3\n\x0cSigned-off-by: CVE",
    "ci/build.yml\x0cuses: a@v3\nimage: b:1.2\n\x0cuses: a@v4\nimage: b:1.3\n\x0cFix CVE-2027-1",
    "docs/agents/DBMigrations/userSchema.md\x0c\x0cwords\n\x0c",
];

#[test]
fn new_code_is_never_skipped_or_taken_for_a_version_bump() {
    mangle::check(2000, &SAMPLES, |text| {
        let [path, removed, added, message] = mangle::parts(text);
        let commits = [Commit { sha: "é".repeat(20), message: message.into() }];
        for kind in [FileKind::Code, FileKind::Config, FileKind::Prose] {
            let route = |removed: String, added: String| {
                let file =
                    ChangedFile { status: Status::Modified, ..ChangedFile::added(path, kind, 1) };
                route(&[Candidate { file, edits: Some(Edits { removed, added }) }], &commits)
            };
            let plain = route(removed.into(), added.into());
            let is_picture = path.to_lowercase().contains("doc");
            assert!(plain.mode != Mode::Skip || kind == FileKind::Prose || is_picture);
            let with_code = route(format!("{removed} 1\n"), format!("{added} 2; run()\n"));
            assert_ne!(with_code.rule, "dependencies");
        }
    });
}
