use fake_forge::{Fault, Kind, Trigger};

use super::{BOTH, Pull, SHELL, assert_says};

/// Where a comment on a line and the summary are posted.
fn routes(kind: Kind) -> [&'static str; 2] {
    match kind {
        Kind::GitLab => ["/discussions", "/notes"],
        _ => ["/reviews", "/comments"],
    }
}

#[test]
fn each_comment_lands_once_whatever_happens_to_its_write() {
    let faults = [
        Fault::RateLimit,
        Fault::PrimaryRateLimit,
        Fault::Status(503),
        Fault::LandsThenFails,
        Fault::LandsThenHangsUp,
    ];
    std::thread::scope(|scope| {
        for (kind, fault) in BOTH.into_iter().flat_map(|kind| faults.map(|fault| (kind, fault))) {
            scope.spawn(move || {
                let pull = Pull::open(kind, &[], &[("a.py", SHELL)]);
                routes(kind).iter().for_each(|route| pull.forge.fail_next("POST", route, fault));
                assert_eq!(pull.review("--post").outcome(), ("REVISE", 1));
                assert_eq!((pull.forge.conversation().len(), pull.threads().len()), (1, 1));
            });
        }
    });
}

#[test]
fn a_refused_review_loses_no_finding() {
    for kind in BOTH {
        let pull = Pull::open(kind, &[], &[("a.py", SHELL)]);
        pull.forge.fail_next("POST", routes(kind)[0], Fault::Status(422));
        let review = pull.review("--post");
        assert_eq!((review.outcome(), pull.threads().len()), (("REVISE", 1), 0));
        assert_says(&pull.summary(), &["`a.py:2`", "Fingerprint:", "got 422"]);
    }
}

#[test]
fn a_token_that_may_not_post_fails_the_job_and_keeps_the_report() {
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", "a = 1\n")]);
    pull.forge.fail_next("POST", "/comments", Fault::Status(403));
    let review = pull.review("--post");
    assert_eq!(review.outcome(), ("APPROVE", 2));
    assert_says(&review.run.stderr, &["pull-requests: write"]);
}

#[test]
fn a_fork_gets_annotations_and_the_offline_review() {
    let base = [(".review-squad/config.json", r#"{"providers": ["anthropic"]}"#)];
    let pull = Pull::open_from(Kind::GitHub, true, &base, &[("a.py", SHELL)]);
    let job = pull.job(Trigger::Push).env("ANTHROPIC_BASE_URL", &pull.forge.url());
    let review = job.review("--post");
    assert_eq!(review.outcome(), ("REVISE", 1));
    assert_says(
        &review.run.stderr,
        &["\n::error ", "file=a.py", "offline review only", "may not comment"],
    );
    assert!(pull.forge.conversation().is_empty());

    let pull = Pull::open_from(Kind::GitLab, true, &[], &[("a.py", SHELL)]);
    let review = pull.review("--post");
    assert_eq!(review.outcome(), ("REVISE", 1));
    assert!(!review.run.stderr.contains("::error"));
}
