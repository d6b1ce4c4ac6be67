//! GitHub's merge queue.

use fake_forge::{Kind, Trigger};

use super::{Pull, SHELL, assert_says};
use crate::support::text;

#[test]
fn the_queue_judges_as_the_pull_request_did_and_changes_nothing() {
    let excused = SHELL.replace("())", "())  # squad-ignore: command-injection Ours");
    let lenient = (".review-squad/config.json", r#"{"fail_on": "never"}"#);
    for is_fork in [false, true] {
        let head = [("a.py", SHELL), ("b.py", &excused), lenient];
        let pull = Pull::open_from(Kind::GitHub, is_fork, &[], &head);
        pull.push_to_base(&[("theirs.py", SHELL)]);
        let review = pull.job(Trigger::Queued).review("--post --fix --push");
        let places = &["a.py:2", "b.py:2"][..if is_fork { 2 } else { 1 }];
        assert_eq!(review.places(), places);
        assert_eq!(review.run.code, 1);
        assert_says(&review.run.stderr, &["job of a merge queue", "not fixed", "::error"]);
        assert!(pull.forge.conversation().is_empty() && pull.threads().is_empty());

        let fingerprint = text(&review.findings()[0]["fingerprint"]);
        pull.forge.say("maintainer", &format!("/squad overturn {fingerprint} Harmless"));
        assert_eq!(pull.job(Trigger::Queued).review("").places(), places[1..]);
    }
}
