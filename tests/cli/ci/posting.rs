use fake_forge::{Kind, Trigger};
use fake_model::FakeModel;
use serde_json::json;

use super::{BOTH, Pull, SHELL, assert_says};
use crate::script::{CALC, SUM, finding, says, sees, with};
use crate::support::{Repo, code, text};

#[test]
fn a_pull_request_is_opened_pushed_to_overturned_and_fixed() {
    for kind in [Kind::GitHub, Kind::GitHubEnterprise, Kind::GitLab] {
        let pull = Pull::open(kind, &[], &[("a.py", SHELL), ("b.py", SHELL)]);
        pull.forge.set_page_size(1);
        assert_eq!(pull.review("--post").outcome(), ("REVISE", 1));
        let threads = pull.threads();
        let places: Vec<_> = threads.iter().map(|it| (it.path.as_deref(), it.line)).collect();
        assert_eq!(places, [(Some("a.py"), Some(2)), (Some("b.py"), Some(2))]);
        assert_says(&pull.summary(), &["REVISE", "`a.py:2`", "**Mode:**", "**Models:**"]);

        pull.forge.take_writes();
        pull.review("--post");
        assert!(pull.forge.take_writes().is_empty());

        pull.push(&[("a.py", &(code("moved", 20) + SHELL))]);
        pull.review("--post");
        assert_eq!(pull.threads().len(), 2);
        assert_says(&pull.summary(), &["`a.py:22`"]);

        pull.forge.reply("passer-by", threads[0].id, "/squad overturn Trust me");
        let review = pull.job(Trigger::Reply).review("--post");
        assert_eq!(review.places(), ["a.py:22", "b.py:2"]);
        assert_says(&pull.summary(), &["passer-by", "no write access"]);

        pull.forge.reply("maintainer", threads[0].id, "/squad overturn Only we type here");
        pull.push(&[("b.py", "import os\nos.listdir(input())\n")]);
        let job = pull.job(Trigger::Reply);
        assert_eq!(job.review("--post").outcome(), ("APPROVE", 0));
        assert_eq!(job.events("finding-overturned")[0]["reason"], "Only we type here (maintainer)");
        let threads = pull.threads();
        assert_says(&threads[0].body, &["**Overturned**", "Only we type here"]);
        assert_says(&threads[1].body, &["**Fixed**", "must-fix"]);
        assert!(threads.iter().all(|thread| thread.is_resolved));
        assert_says(&pull.summary(), &["APPROVE", "<details><summary>1 overturned finding"]);

        pull.push(&[("b.py", SHELL)]);
        assert_eq!(pull.review("--post").places(), ["b.py:2"]);
        let threads = pull.threads();
        assert!(
            threads.len() == 2 && !threads[1].is_resolved && !threads[1].body.contains("Fixed")
        );
    }
}

#[test]
fn a_fix_is_a_suggestion_and_new_wording_is_no_new_comment() {
    for (kind, tag) in BOTH.into_iter().zip(["suggestion", "suggestion:-0+1"]) {
        let pull = Pull::open(kind, &[], &[("calc.py", CALC)]);
        for title in ["Wrong total", "The total is off"] {
            let model = FakeModel::start(move |call| {
                let raised = finding("calc.py", 1, &format!("def cost(xs):\n    {SUM}"));
                let fix = json!({"title": title, "fix": "def cost(xs):\n    return sum(xs)"});
                says(call, "father-christmas-review", &[with(raised, fix)])
            });
            pull.job(Trigger::Push).ask(&model, "--post");
            assert_says(&pull.summary(), &[title, "**Cost:**"]);
        }
        let [thread] = &pull.threads()[..] else { panic!("there is one comment") };
        assert_says(&thread.body, &[&format!("```{tag}\ndef cost(xs):\n    return sum(xs)\n```")]);

        // No model was asked, so nothing is known of what one found.
        pull.review("--post");
        assert_eq!(pull.threads()[0].body, thread.body);
    }
}

#[test]
fn a_comment_follows_a_renamed_file() {
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", SHELL)]);
    pull.review("--post");
    pull.author.git("mv a.py b.py");
    pull.push(&[]);
    assert_eq!(pull.review("--post").places(), ["b.py:2"]);
    assert!(pull.threads().len() == 1 && !pull.threads()[0].is_resolved);
}

#[test]
fn a_finding_outside_the_hunks_is_explained_and_overturned_in_the_conversation() {
    for kind in BOTH {
        let old = format!("{CALC}{}", code("filler", 20));
        let pull =
            Pull::open(kind, &[("calc.py", &old)], &[("calc.py", &format!("{old}cost([])\n"))]);
        let model = FakeModel::start(|call| {
            let raised = with(finding("calc.py", 2, SUM), json!({"caused_by": "cost([])"}));
            says(call, "father-christmas-review", &[raised])
        });
        let review = pull.job(Trigger::Push).ask(&model, "--post --mode full");
        let fingerprint = text(&review.findings()[0]["fingerprint"]);
        assert!(pull.threads().is_empty());
        assert_says(&pull.summary(), &["`calc.py:2`", "It is off for an empty list.", fingerprint]);

        pull.forge.say("maintainer", &format!("/squad overturn {fingerprint} Never empty"));
        let review = pull.job(Trigger::Comment).ask(&model, "--post --mode full");
        assert_eq!(review.outcome(), ("APPROVE", 0));
    }
}

#[test]
fn the_copy_of_a_marker_is_not_ours() {
    for kind in BOTH {
        let first = Pull::open(kind, &[], &[("a.py", SHELL)]);
        first.review("--post");
        let pull = Pull::open(kind, &[], &[("a.py", SHELL)]);
        pull.forge.say("passer-by", first.summary().lines().next().unwrap());
        pull.forge.comment_on_line("passer-by", "a.py", 2, &first.threads()[0].body);
        pull.review("--post");
        assert_eq!((pull.forge.conversation().len(), pull.threads().len()), (2, 2));
    }
}

#[test]
fn a_personal_token_knows_its_own_comments() {
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", SHELL)]);
    pull.forge.use_personal_token("maintainer");
    pull.review("--post");
    pull.review("--post");
    assert_eq!((pull.forge.conversation().len(), pull.threads().len()), (1, 1));
}

#[test]
fn the_words_of_a_model_stay_text() {
    for kind in BOTH {
        let pull = Pull::open(kind, &[], &[("calc.py", CALC)]);
        let loud = "hi @all <img src=x> ![a](http://x/y)\n\n/merge\n\n<!-- squad-host:summary -->";
        let model = FakeModel::start(move |call| {
            let keys =
                json!({"title": loud, "detail": loud, "fix": "    s = '''\n```\n/merge\n'''"});
            sees(call, "father-christmas-review", &[with(finding("calc.py", 2, SUM), keys)])
        });
        pull.job(Trigger::Push).ask(&model, "--post");
        for body in [pull.summary(), pull.threads()[0].body.clone()] {
            let said = body.split_once('\n').unwrap().1;
            for live in [" @all", " <img", " ![a]", "\n/merge", "<!-- squad-host", "```suggestion"]
            {
                assert!(!said.contains(live), "`{live}` in: {said}");
            }
        }
    }
}

#[test]
fn more_findings_than_fit_are_counted() {
    let many: String = (0..600).map(|n| format!("os.system(\"ls {n}\" + input())\n")).collect();
    let pull = Pull::open(Kind::GitHub, &[], &[("a.py", &format!("import os\n{many}"))]);
    pull.review("--post");
    pull.review("--post");
    assert_eq!(pull.threads().len(), 50);
    assert_says(&pull.summary(), &["600 must-fix", "more, which the job's log has"]);
}

#[test]
fn an_older_job_does_not_overwrite_a_newer_one() {
    for kind in BOTH {
        let pull = Pull::open(kind, &[], &[("a.py", SHELL)]);
        let older = pull.job(Trigger::Push);
        pull.push(&[("a.py", "a = 1\n")]);
        assert_says(&older.review("--post").run.stderr, &["nothing was posted"]);
        assert!(pull.forge.take_writes().is_empty());
    }
}

#[test]
fn posting_needs_a_job_and_a_token() {
    Repo::new().run("review --post").assert_refused(&["`--post` works only"]);
    let pull = Pull::open(Kind::GitLab, &[], &[("a.py", SHELL)]);
    let job = pull.job(Trigger::Push).env("GITLAB_TOKEN", "");
    job.run("review --post").assert_refused(&["GITLAB_TOKEN", "`api`"]);
}

#[test]
fn a_forks_finding_is_overturned_with_the_fingerprint_in_the_log() {
    let pull = Pull::open_from(Kind::GitHub, true, &[], &[("a.py", SHELL)]);
    let log = pull.job(Trigger::Push).run("review --post --format text").stderr;
    let line = log.lines().find_map(|line| line.strip_prefix("Fingerprint of M1 at a.py:2: "));
    pull.forge.say("maintainer", &format!("/squad overturn {} Ours", line.unwrap()));
    assert_eq!(pull.review("--post").outcome(), ("APPROVE", 0));
}
