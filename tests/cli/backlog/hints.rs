use fake_forge::Kind;

use super::FILE;
use crate::ci::Pull;
use crate::support::{Repo, code, list, token};

fn tied(title: &str, file: &str) -> String {
    format!("- [ ] {title} <!-- squad: file={file} line=2 -->\n")
}

#[test]
fn a_review_recalls_the_open_items_of_its_files() {
    let items = [
        tied(&format!("Revoke {}", token(1)), "a.py"),
        tied("Split it", "old.py"),
        tied("Elsewhere", "b.py"),
        tied("Finished", "a.py").replace("[ ]", "[x]"),
    ];
    let repo = Repo::with(&[(FILE, &items.concat()), ("old.py", &code("old", 9))]);
    repo.write("a.py", "a = 1\n").git("mv old.py new.py");
    let review = repo.review("--mode thin");
    let titles: Vec<_> = list(&review.json["backlog"]).iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, [&format!("Revoke {}", "*".repeat(40)), "Split it"]);
    assert_eq!(review.outcome(), ("APPROVE", 0));
    for format in ["text", "markdown", "github"] {
        let shown = repo.run(&format!("review --format {format}")).stdout;
        assert!(shown.contains("`old.py:2`, Split it (") && !shown.contains(&token(1)), "{shown}");
    }

    let review = repo.write(FILE, "<<<<<<< HEAD\n").review("--mode thin a.py");
    assert_eq!(review.outcome(), ("APPROVE", 0));
    assert!(review.run.stderr.contains("the backlog is not shown"));
}

#[test]
fn a_pull_request_gets_those_of_its_base() {
    let (base, head) = (tied("Ask @maintainer", "a.py"), tied("Its own", "a.py"));
    let pull = Pull::open(Kind::GitHub, &[(FILE, &base)], &[(FILE, &head), ("a.py", "a = 1\n")]);
    pull.review("--post");
    let summary = &pull.forge.conversation()[0].body;
    assert!(summary.contains("**Backlog:** `a.py:2`, Ask `@maintainer`"), "{summary}");
    assert!(!summary.contains("Its own"));
}
