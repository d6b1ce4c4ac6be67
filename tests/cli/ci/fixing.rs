use fake_forge::{Kind, Trigger};

use super::{BOTH, Pull, assert_says};
use crate::fixing::{LIMIT, renamer};

const STEPS: [(&str, &str); 1] = [("limit = 1000", "limit = 1_000")];

#[test]
fn a_fix_is_pushed_once_and_the_comments_follow_it() {
    for kind in BOTH {
        let pull = Pull::open(kind, &[], &[("a.py", LIMIT)]);
        pull.push_to_base(&[("other.py", "other = 1\n")]);
        let model = renamer(&STEPS);
        assert_eq!(pull.job(Trigger::Push).ask(&model, "--post --fix").outcome(), ("REVISE", 1));
        assert_eq!(pull.log(), "Work\n");
        assert_says(&pull.summary(), &["REVISE", "not pushed"]);

        let review = pull.job(Trigger::Push).ask(&model, "--post --fix --push");
        assert_eq!(review.outcome(), ("APPROVE", 0));
        assert_eq!(pull.log(), "chore(auto-fix): round 1\nWork\n");
        assert_says(&pull.summary(), &["APPROVE", "**Fixed:**"]);
        assert_says(&pull.threads()[0].body, &["**Fixed**"]);

        let never_content = renamer(&[("limit = 1_000", "limit = 1000")]);
        let review = pull.job(Trigger::Push).ask(&never_content, "--post --fix --push");
        assert_eq!(review.outcome(), ("REVISE", 1));
        assert_eq!(pull.log(), "chore(auto-fix): round 1\nWork\n");
    }
}

#[test]
fn a_push_never_replaces_what_came_in_between() {
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", LIMIT)]);
    let job = pull.job(Trigger::Push);
    pull.push(&[("later.py", "later = 1\n")]);
    let review = job.ask(&renamer(&STEPS), "--fix --push");
    assert_eq!((review.outcome(), pull.log().as_str()), (("REVISE", 2), "Work\nWork\n"));
    assert_says(&review.run.stderr, &["could not be pushed"]);
}

#[test]
fn a_fork_is_not_fixed_or_validated() {
    let base = [(".review-squad/config.json", r#"{"validate": "touch ran"}"#)];
    let pull = Pull::open_from(Kind::GitHub, true, &base, &[("a.py", LIMIT)]);
    let job = pull.job(Trigger::Push);
    assert_eq!(job.ask(&renamer(&STEPS), "--fix --push").outcome(), ("REVISE", 1));
    assert_eq!(job.git("status --porcelain"), "");
}
