use fake_forge::Trigger;

use super::{BOTH, Pull, assert_says};
use crate::script::{CALC, quiet};
use crate::support::{Repo, code};

const LABEL: &str = "squad:approve-budget";

#[test]
fn the_label_approves_one_head_commit() {
    for kind in BOTH {
        let (pull, model) = (Pull::open(kind, &[], &[("calc.py", CALC)]), quiet());
        let run = |trigger| {
            let review = pull.job(trigger).ask(&model, "--post --no-cache --max-cost 0.00001");
            (review.run.code, model.take_calls().is_empty())
        };
        assert_eq!(run(Trigger::Push), (2, true));
        assert_says(&pull.summary(), &["ABORTED", "would cost about", LABEL]);

        pull.forge.add_label(LABEL);
        assert_eq!(run(Trigger::Labeled(LABEL)), (0, false));
        assert_eq!(run(Trigger::Push), (0, false));

        // A label that is there before the question does not answer it.
        pull.forge.add_label(LABEL);
        pull.push(&[("more.py", &code("more", 5))]);
        assert_eq!(run(Trigger::Push), (2, true));
        assert_eq!(run(Trigger::Labeled("bug")), (2, true));
        assert!(pull.forge.labels().is_empty());
    }
}

#[test]
fn max_mode_caps_full_and_never_deep() {
    let repo = Repo::new().env("SQUAD_MAX_MODE", "thin");
    (0..6).for_each(|n| _ = repo.write(format!("m{n}.py"), code("m", 60)));
    let mode = |repo: &Repo, words| repo.review(words).json["routing_mode"].clone();
    assert_eq!(mode(&repo.env("SQUAD_MAX_MODE", ""), ""), "full-mode");
    assert_eq!(mode(&repo, ""), "thin-mode");
    assert_eq!(mode(&repo, "--mode full"), "full-mode");
    repo.write("auth/login.py", code("login", 5));
    assert_eq!(mode(&repo, ""), "deep-mode");
}
