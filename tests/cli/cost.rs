//! The budget, and paying once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use fake_model::{Answer, FakeModel};
use serde_json::json;

use crate::script::{SUM, agents, calc, finding, quiet, sees, sent, status};
use crate::support::{Repo, code, list};

fn many_files(count: usize, lines: usize) -> Repo {
    let repo = Repo::new();
    (0..count).for_each(|file| {
        _ = repo.write(format!("d{}/m{file}.py", file % 4), code(&format!("v{file}"), lines))
    });
    repo
}

#[test]
fn a_dry_run_and_a_refusal_send_nothing() {
    let (repo, model) = (calc(), quiet());
    let dry = repo.ask(&model, "--dry-run");
    assert_eq!(
        (dry.outcome(), &dry.json["reason"], list(&dry.json["plan"]).len()),
        (("SKIPPED", 0), &json!("dry-run"), 3)
    );
    assert!(!repo.path.join(".review-squad").exists());

    let refused = repo.ask(&model, "--max-cost 0.001");
    assert_eq!(
        (refused.outcome(), &refused.json["reason"]),
        (("ABORTED", 2), &json!("budget-exceeded"))
    );
    assert_eq!(
        refused.json["metadata"]["cost_estimate_usd"],
        dry.json["metadata"]["cost_estimate_usd"]
    );
    assert_eq!(model.calls().len(), 0);
    assert_eq!(repo.ask(&model, "--max-cost 0.001 --yes").outcome(), ("APPROVE", 0));
}

#[test]
fn a_refused_estimate_is_not_recorded_as_spent() {
    let model = FakeModel::start(|_| Some(Answer::Text("full".into())));
    let repo = calc().env("CI", "true").env("SQUAD_CLASSIFIER", "model");
    let review = repo.ask(&model, "--max-cost 0.01");
    assert_eq!((&review.json["reason"], model.calls().len()), (&json!("budget-exceeded"), 1));
    let spent = repo.events("verdict")[0]["cost_usd"].as_f64().unwrap();
    assert!(spent > 0.0 && spent < 0.01, "{spent}");
}

#[test]
fn the_cap_holds_against_real_usage() {
    // Each reply is as long as it is allowed to be.
    let model = FakeModel::start(|call| {
        let output_tokens = call.body["max_completion_tokens"].as_u64().unwrap();
        Some(Answer::Billed {
            reply: json!({"findings": []}),
            input_tokens: call.text.len() as u64 / 3,
            output_tokens,
        })
    });
    let repo = many_files(40, 5);
    let estimate =
        repo.ask(&model, "--dry-run").json["metadata"]["cost_estimate_usd"].as_f64().unwrap();
    let review = repo.ask(&model, "--max-cost 0 --yes");
    let spent = review.json["metadata"]["cost_estimate_usd"].as_f64().unwrap();
    assert_eq!(review.json["reason"], "budget-exceeded");
    assert!(estimate < spent && spent <= 1.5 * estimate, "{spent} of {estimate}");
}

#[test]
fn a_reply_that_never_came_counts_against_the_cap_at_its_longest() {
    let model = FakeModel::start(|_| Some(Answer::Hang));
    let repo = calc().env("SQUAD_REQUEST_TIMEOUT_SECONDS", "1").env("SQUAD_MAX_TOKENS", "40000");
    let review = repo.ask(&model, "--model llama3");
    let allowed: u64 =
        model.calls().iter().map(|call| call.body["max_tokens"].as_u64().unwrap()).sum();
    assert!(allowed <= 40_000, "{allowed}");
    assert_eq!(review.json["reason"], "budget-exceeded");
    assert!(review.json["errors"].to_string().contains("no full answer in 1 s"));
}

#[test]
fn a_reply_that_broke_off_counts_against_the_cap() {
    let model = FakeModel::start(|_| {
        let body = format!("data: {}\n\n", json!({"choices": [{"delta": {"content": "word"}}]}));
        let headers = vec![("content-type".into(), "text/event-stream".into())];
        Some(Answer::Raw { status: 200, headers, body })
    });
    let review = calc().env("SQUAD_MAX_TOKENS", "40000").ask(&model, "--model llama3");
    let written: u64 =
        model.calls().iter().map(|call| call.body["max_tokens"].as_u64().unwrap()).sum();
    assert!(written <= 40_000, "{written}");
    assert!(review.json["reviewers"][0]["input_tokens"].as_u64() > Some(0));
}

#[test]
fn a_stream_that_ends_in_an_error_at_once_leaves_room_for_another_try() {
    let has_broken = AtomicBool::new(false);
    let model = FakeModel::start(move |_| {
        let body =
            format!("data: {}\n\n", json!({"error": {"type": "server_error", "message": "busy"}}));
        let headers = vec![("content-type".into(), "text/event-stream".into())];
        (!has_broken.swap(true, Ordering::SeqCst)).then_some(Answer::Raw {
            status: 200,
            headers,
            body,
        })
    });
    assert_eq!(calc().ask(&model, "--max-cost 0.01 --yes").outcome(), ("APPROVE", 0));
}

#[test]
fn the_cap_holds_for_a_table_of_numbers() {
    let model = FakeModel::start(|call| {
        let input_tokens = 2 * call.text.matches("7,").count() as u64;
        Some(Answer::Billed { reply: json!({"findings": []}), input_tokens, output_tokens: 10 })
    });
    let repo = Repo::new().env("SQUAD_MAX_REQUEST_TOKENS", "100000");
    repo.write("a.c", format!("int T[] = {{\n{}}};\n", ("7,".repeat(50) + "\n").repeat(400)));
    let estimate = repo.ask(&model, "--mode thin --dry-run").json["metadata"]["cost_estimate_usd"]
        .as_f64()
        .unwrap();
    let review = repo.ask(&model, &format!("--mode thin --max-cost {}", 1.1 * estimate));
    let spent = review.json["metadata"]["cost_estimate_usd"].as_f64().unwrap();
    assert!(spent <= 1.1 * estimate, "{spent} of {estimate}");
}

#[test]
fn answers_that_cannot_be_kept_are_said_to_be() {
    let (repo, model) = (calc(), quiet());
    assert!(!repo.ask(&model, "--no-cache").run.stderr.contains("pay for"));
    let repo = repo.env("XDG_CACHE_HOME", &repo.home().join("cache").to_string_lossy());
    repo.write("../cache/squad-host/answers", "not a folder");
    assert!(repo.ask(&model, "").run.stderr.contains("pay for these answers again"));
}

#[test]
fn a_model_with_no_price_has_a_token_cap() {
    let (repo, model) = (calc(), quiet());
    assert_eq!(
        repo.env("SQUAD_MAX_TOKENS", "100").ask(&model, "--model llama3").json["reason"],
        "budget-exceeded"
    );
    let review = repo.ask(&model, "--model llama3 --max-cost 0");
    assert_eq!(
        (review.outcome(), &review.json["metadata"]["cost_estimate_usd"]),
        (("APPROVE", 0), &json!(null))
    );
}

#[test]
fn requests_overlap_up_to_the_number_of_jobs() {
    for (flags, most) in [("--jobs 3", 3), ("--sequential", 1)] {
        let model = FakeModel::start(|_| {
            std::thread::sleep(Duration::from_millis(150));
            None
        });
        many_files(32, 2).ask(&model, flags);
        assert!(model.most_at_once() <= most && (most == 1 || model.most_at_once() > 1), "{flags}");
    }
}

#[test]
fn a_rate_limit_narrows_the_requests_in_flight_until_they_pass() {
    let in_flight = AtomicUsize::new(0);
    let model = FakeModel::start(move |_| {
        if in_flight
            .try_update(Ordering::SeqCst, Ordering::SeqCst, |it| (it < 1).then_some(it + 1))
            .is_err()
        {
            return status(429, &[("retry-after-ms", "50")]);
        }
        std::thread::sleep(Duration::from_millis(1500));
        in_flight.fetch_sub(1, Ordering::SeqCst);
        None
    });
    assert_eq!(
        many_files(2, 2).ask(&model, "--mode full --max-cost 100").outcome(),
        ("APPROVE", 0)
    );
}

#[test]
fn one_request_warms_the_providers_cache_for_the_others() {
    let model = FakeModel::start(|call| {
        std::thread::sleep(Duration::from_millis(if call.agent.starts_with("father") {
            300
        } else {
            0
        }));
        None
    });
    many_files(2, 900).ask(&model, "--provider anthropic --mode thin");
    let [first, second] = &model.calls()[..] else { panic!() };
    assert!(second.at - first.at >= Duration::from_millis(300));
    assert!([first, second].iter().all(|call| call.body.to_string().contains("cache_control")));
}

#[test]
fn a_rerun_pays_only_for_what_changed() {
    let repo = many_files(5, 20);
    let model = FakeModel::start(|call| {
        sees(call, "jared-review", &[finding("d1/m1.py", 1, "v1_0 = 0")]).or(sees(
            call,
            "emily-review",
            &[finding("d2/m2.py", 1, "v2_0 = 0")],
        ))
    });
    let first = repo.ask(&model, "");
    assert_eq!(first.places(), ["d1/m1.py:1", "d2/m2.py:1"]);
    model.take_calls();

    let again = repo.ask(&model, "--max-cost 0");
    assert_eq!((model.calls().len(), &again.json["findings"]), (0, &first.json["findings"]));
    assert!(list(&again.json["reviewers"]).iter().all(|reviewer| reviewer["cached"] == true));

    assert_eq!(
        repo.write("d3/m3.py", "edited = 1\n").ask(&model, "").json["findings"],
        first.json["findings"]
    );
    assert!(sent(&model, "").contains("edited = 1") && !sent(&model, "").contains("|v"));
    assert!(!agents(&model.take_calls()).contains("nando-review"));
    repo.ask(&model, "--no-cache");
    assert!(sent(&model, "jared").contains("v4_0"));
}

#[test]
fn whatever_shaped_an_answer_reopens_it() {
    let callee = |value: u32| format!("def unit_price(item):\n    return {value}\n");
    let repo = Repo::with(&[("price.py", &callee(1)), ("notes.txt", "one\n")]);
    let model = FakeModel::start(|call| {
        (call.agent == "jared-review")
            .then(|| Answer::Json(json!({"findings": [], "needs": ["notes.txt"]})))
    });
    repo.write("cart.py", "from price import unit_price\ntotal = unit_price(None)\n");
    let asked_after = |name: &str, text: &str, flags: &str| {
        repo.write(name, text).ask(&model, &format!("{flags} -- cart.py"));
        Vec::from_iter(agents(&model.take_calls())).join(" ")
    };
    let both = "father-christmas-review jared-review";
    assert_eq!(asked_after("other.py", "a = 1\n", ""), both);
    assert_eq!(
        asked_after("price.py", &format!("a = 1\n\n{}", callee(1)), ""),
        "",
        "a callee that only moved"
    );
    assert_eq!(
        asked_after(".review-squad/shop/learnings.jsonl", "{\"learning\": \"x\"}\n", ""),
        ""
    );
    assert_eq!(asked_after("price.py", &callee(2), ""), both);
    assert_eq!(asked_after("notes.txt", "two\n", ""), "jared-review");
    assert_eq!(asked_after("REVIEW.md", "Be strict.\n", ""), both);
    assert_eq!(asked_after(".squad/agents/jared-review.md", "Be Jared.\n", ""), "jared-review");
    assert_eq!(asked_after("other.py", "a = 2\n", "--model gpt-6-luna"), both);
}

#[test]
fn a_failed_review_resumes() {
    let is_down = Arc::new(AtomicBool::new(true));
    let down = is_down.clone();
    let model = FakeModel::start(move |call| {
        status(400, &[]).filter(|_| call.agent == "jared-review" && down.load(Ordering::Relaxed))
    });
    let repo = calc();
    assert_eq!(repo.ask(&model, "").left_out(), [("calc.py", "failed")]);
    is_down.store(false, Ordering::Relaxed);
    model.take_calls();
    assert_eq!(repo.ask(&model, "").outcome(), ("APPROVE", 0));
    assert!(model.calls().len() == 1 && sent(&model, "jared").contains(SUM));
}

#[test]
fn the_cache_is_bounded() {
    let repo = calc();
    let folder = repo.home().join("cache/squad-host/answers");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::File::create(folder.join("old")).unwrap().set_len(300 << 20).unwrap();
    repo.env("XDG_CACHE_HOME", repo.home().join("cache").to_str().unwrap()).ask(&quiet(), "");
    assert_eq!((folder.join("old").exists(), folder.read_dir().unwrap().count()), (false, 2));
}
