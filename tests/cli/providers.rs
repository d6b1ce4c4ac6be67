//! Protocols, choice of model, failures and fallback.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fake_model::{Answer, Call, FakeModel};
use serde_json::json;

use crate::script::{SUM, calc, finding, quiet, says, status};
use crate::support::{Repo, code, list, text};

const NO_WAIT: &[(&str, &str)] = &[("retry-after", "0")];

fn jareds(model: &FakeModel) -> Vec<Call> {
    model.calls().into_iter().filter(|call| call.agent == "jared-review").collect()
}

fn jareds_models(model: &FakeModel) -> Vec<String> {
    jareds(model).into_iter().map(|call| call.model).collect()
}

/// Jared's first tries get these answers, and the rest succeed.
fn stumbling(answers: Vec<Option<Answer>>) -> FakeModel {
    let tries = AtomicUsize::new(0);
    FakeModel::start(move |call| {
        (call.agent == "jared-review")
            .then(|| answers.get(tries.fetch_add(1, Ordering::Relaxed)).cloned())
            .flatten()
            .flatten()
    })
}

#[test]
fn each_api_carries_a_whole_review_within_its_rules() {
    for provider in ["anthropic", "openai", "gemini"] {
        let model =
            FakeModel::start(|call| says(call, "jared-review", &[finding("calc.py", 2, SUM)]));
        let review = calc()
            .write("big.py", code("big", 900))
            .ask(&model, &format!("--provider {provider} --mode deep"));
        assert_eq!(
            (review.outcome(), review.places()),
            (("REVISE", 1), vec!["calc.py:2".to_owned()])
        );
        assert!(model.calls().iter().all(|call| call.provider == provider));
        assert_eq!(list(&review.json["reviewers"]).len(), 7);
        assert!(review.json["metadata"]["cost_estimate_usd"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn no_documented_fault_approves_and_the_final_ones_are_not_retried() {
    for fault in fake_model::faults() {
        let answer = fault.answer.clone();
        let model =
            FakeModel::start(move |call| (call.agent == "jared-review").then(|| answer.clone()));
        let review = calc()
            .write("calc.py", code("long", 400))
            .ask(&model, &format!("--provider {} --mode thin", fault.provider));
        review.assert_incomplete(&["jared-review"]);
        let (mut tried, name) =
            (jareds_models(&model), format!("{} {}", fault.provider, fault.name));
        let tries = tried.len();
        tried.sort();
        tried.dedup();
        match fault.kind {
            "unauthorized" | "no-credit" | "too-long" => assert_eq!(tries, 1, "{name}"),
            "model-unusable" | "refused" | "rejected" => {
                assert!(tries == tried.len() && tries <= 5, "{name}: {tried:?}")
            }
            "cut-off" => assert_eq!(tries, (2 * tried.len()).min(5), "{name}"),
            _ => assert_eq!(tries, 5, "{name}"),
        }
    }
}

#[test]
fn a_chain_alternates_never_climbs_and_ends_on_the_default() {
    let model = stumbling(vec![status(500, NO_WAIT); 4]);
    let repo = calc();
    repo.write(
        "../.config/squad-host/config.json",
        json!({"endpoints": {"anthropic": {"default_model": "house-model"}}}).to_string(),
    );
    let review = repo.ask(&model, "--provider anthropic --provider gemini");
    assert_eq!(
        jareds_models(&model),
        [
            "claude-sonnet-5-6",
            "gemini-helium",
            "claude-sonnet-5-5",
            "gemini-4-hydrogen",
            "house-model"
        ]
    );
    assert_eq!((review.outcome(), review.json["notices"].clone()), (("APPROVE", 0), json!([])));
    let fallbacks = repo.events("model-fallback");
    assert_eq!(
        json!([fallbacks.len(), fallbacks[0]["from"], fallbacks[0]["to"]]),
        json!([1, "claude-sonnet-5-6", "house-model"])
    );
}

#[test]
fn a_bad_reply_is_repaired_on_the_same_model() {
    let prose = stumbling(vec![Some(Answer::Text("Looks good!".into()))]);
    assert_eq!(calc().ask(&prose, "").outcome(), ("APPROVE", 0));
    assert_eq!(jareds_models(&prose), ["gpt-6.2-sol"; 2]);
    assert!(jareds(&prose)[1].text.contains("could not be used"));

    let cut = stumbling(vec![Some(Answer::CutOff(r#"{"findings": []}"#.into()))]);
    calc().ask(&cut, "");
    assert_eq!(
        jareds(&cut)
            .iter()
            .map(|call| call.body["max_completion_tokens"].clone())
            .collect::<Vec<_>>(),
        [12_000, 24_000]
    );
}

#[test]
fn retry_after_is_respected_and_a_silent_server_is_given_up() {
    let limited = stumbling(vec![status(429, &[("retry-after", "1")])]);
    assert_eq!(calc().ask(&limited, "").outcome(), ("APPROVE", 0));
    assert!(jareds(&limited)[1].at - jareds(&limited)[0].at >= Duration::from_secs(1));

    let silent = stumbling(vec![Some(Answer::Hang)]);
    assert_eq!(
        calc().env("SQUAD_REQUEST_TIMEOUT_SECONDS", "2").ask(&silent, "").outcome(),
        ("APPROVE", 0)
    );
}

#[test]
fn what_is_down_is_remembered_and_each_key_stays_with_its_provider() {
    let model = FakeModel::start(|call| status(401, &[]).filter(|_| call.provider == "anthropic"));
    let review =
        calc().ask(&model, "--provider anthropic --provider openai --mode deep --sequential");
    assert_eq!(review.outcome(), ("APPROVE", 0));
    assert_eq!(model.calls().iter().filter(|call| call.provider == "anthropic").count(), 1);
    calc()
        .ask(&model, "--provider anthropic")
        .assert_incomplete(&["does not accept the key in ANTHROPIC_API_KEY"]);
}

#[test]
fn a_missing_key_is_named() {
    let model = quiet();
    let review = calc().env("ANTHROPIC_BASE_URL", &model.url()).review("--provider anthropic");
    assert_eq!((review.outcome(), text(&review.json["reason"])), (("ABORTED", 2), "auth-missing"));
    let said = review.run.stderr;
    assert!(said.contains("Set ANTHROPIC_API_KEY") && !said.contains("reviewing"), "{said}");

    // Were a request made for the maker's own address, it would only reach this proxy.
    let proxy = quiet();
    let origin = proxy.url().rsplit_once('/').unwrap().0.to_owned();
    assert_eq!(
        calc().env("HTTPS_PROXY", &origin).review("--provider gemini").json["reason"],
        "auth-missing"
    );
    assert_eq!(proxy.calls().len(), 0);
}

#[test]
fn progress_and_the_estimate_name_the_model_that_is_asked() {
    let keyless = FakeModel::lenient(|_| None);
    let repo = calc().env("OPENAI_BASE_URL", &(keyless.url() + "/v1"));
    let providers = "--provider anthropic --provider openai --no-cache";
    let dry = repo.review(&format!("{providers} --dry-run"));
    assert_eq!(dry.json["plan"][0]["model"], "gpt-6.2-sol");
    let said = repo.review(providers).run.stderr;
    assert_eq!(said.matches("(gpt-6.2-sol) — reviewing").count(), 2, "{said}");
}

#[test]
fn every_agent_gets_the_default_once_the_chain_is_down() {
    let model = FakeModel::start(|call| {
        let body = json!({"error": {"code": "model_not_found", "message": "no such model"}});
        let unknown = Answer::Raw { status: 404, headers: Vec::new(), body: body.to_string() };
        (call.model == "retired").then_some(unknown)
    });
    let own = json!({"endpoints": {"openai": {"default_model": "house-model"}}});
    let review = calc()
        .write("../.config/squad-host/config.json", own.to_string())
        .ask(&model, "--model retired --sequential");
    assert_eq!(review.outcome(), ("APPROVE", 0));
    assert_eq!(jareds_models(&model), ["house-model"]);
}

#[test]
fn a_proxy_is_used_and_a_redirect_is_not_followed() {
    let (proxy, server) = (quiet(), quiet());
    let origin = |model: &FakeModel| model.url().rsplit_once('/').unwrap().0.to_owned();
    let behind = proxy.url().replace(&origin(&proxy), &origin(&server)) + "/v1";
    let review = calc()
        .using(&proxy)
        .env("HTTP_PROXY", &origin(&proxy))
        .env("OPENAI_BASE_URL", &behind)
        .review("--provider openai");
    assert_eq!((review.outcome(), proxy.calls().len()), (("APPROVE", 0), 2));

    let elsewhere = server.url() + "/v1/chat/completions";
    let redirecting = FakeModel::start(move |_| status(307, &[("location", &elsewhere)]));
    calc().ask(&redirecting, "").assert_incomplete(&["redirects"]);
    assert_eq!(server.calls().len(), 0);
}

#[test]
fn a_prompt_that_the_server_cuts_is_split_or_fails() {
    let ollama = FakeModel::start(|call| {
        (call.text.len() > 30_000).then(|| Answer::Billed {
            reply: json!({"findings": []}),
            input_tokens: 2050,
            output_tokens: 5,
        })
    });
    let repo = Repo::new();
    (0..4).for_each(|file| _ = repo.write(format!("m{file}.py"), code(&format!("v{file}"), 600)));
    assert_eq!(repo.ask(&ollama, "--model llama3 --mode thin").outcome(), ("APPROVE", 0));
    repo.write("m0.py", code("v0", 2000))
        .ask(&ollama, "--model llama3 --mode thin")
        .assert_incomplete(&["OLLAMA_CONTEXT_LENGTH"]);
}

#[test]
fn four_layers_choose_the_model() {
    let repo = Repo::with(&[
        (".squad/agents/pm-cory-review.md", "---\nmodel: gpt-6.1-terra\n---\nText"),
        (".squad/agents/scribe.md", "---\nmodes: [full]\nrole: scribe\n---\nText"),
    ]);
    let chosen = |words: &str| -> Vec<String> {
        let models = repo.run(&format!("models --json {words}")).into_review().json;
        let of =
            |agent| list(&models["agents"]).iter().find(|choice| choice["agent"] == agent).unwrap();
        ["pm-cory-review", "nando-review", "jared-review", "scribe", "jared-audit"]
            .map(|agent| text(&of(agent)["model"]).to_owned())
            .into()
    };
    assert_eq!(
        chosen("--provider openai"),
        ["gpt-6.1-terra", "gpt-6.3-astra", "gpt-6.2-sol", "gpt-6-luna", "gpt-6.3-astra"]
    );
    assert_eq!(
        chosen("--provider claude-cli --mode full"),
        [
            "claude-sonnet-5-6",
            "claude-opus-5-6",
            "claude-sonnet-5-6",
            "claude-haiku-5-5",
            "claude-sonnet-5-6"
        ]
    );
    assert_eq!(chosen("--model gemini-helium"), ["gemini-helium"; 5]);
    let own = json!({"agent_models": {"jared": "openai/meta/llama"}, "models": {"house": {"provider": "openai", "tier": "premium"}}});
    repo.write("../.config/squad-host/config.json", own.to_string());
    assert_eq!(
        chosen("--provider openai"),
        ["gpt-6.1-terra", "house", "meta/llama", "gpt-6-luna", "meta/llama"]
    );
    repo.run("models --model mystery").assert_refused(&["openai/mystery"]);
    assert!(repo.run("models --provider openai").stdout.contains("its role is lead"));
}

#[test]
fn another_makers_model_goes_only_to_a_gateway_and_not_silently() {
    let (repo, gateway) = (calc(), quiet());
    let review = repo.ask(&gateway, "--model claude-sonnet-5-6");
    assert_eq!((review.outcome(), jareds(&gateway)[0].provider), (("APPROVE", 0), "openai"));
    assert!(review.run.stderr.contains("is a model of anthropic, and is asked of openai"));
    assert_eq!(repo.ask(&gateway, "--model openai/claude-sonnet-5-6").json["notices"], json!([]));
    let unnamed = calc();
    unnamed.settings(&json!({"agent_models": {"jared": "gemini/gemini-9"}}));
    assert!(unnamed.ask(&gateway, "--trust").run.stderr.contains("`gemini/gemini-9` is not used"));

    for provider in ["openai", "codex-cli"] {
        let words = format!("--provider {provider} --model claude-sonnet-5-6");
        repo.run(&format!("review --dry-run {words}")).assert_refused(&["`--provider anthropic`"]);
        assert!(repo.run(&format!("doctor {words}")).stdout.contains("does not serve it"));
        assert!(repo.run(&format!("models {words}")).stdout.contains("must be a gateway"));
    }
    repo.run("review --model opus").assert_refused(&["is a tier"]);
}

#[test]
fn in_ci_a_model_may_route_but_not_below_deep() {
    let route = |repo: &Repo, ci: &str, answer: Option<Answer>| {
        let model =
            FakeModel::start(move |call| answer.clone().filter(|_| call.agent == "classifier"));
        let review =
            repo.env("CI", ci).env("SQUAD_CLASSIFIER", "model").ask(&model, "--provider anthropic");
        let asked = model
            .calls()
            .into_iter()
            .filter(|call| call.agent == "classifier")
            .map(|call| json!([call.model, call.body["max_tokens"]]));
        json!([review.json["routing_mode"], review.run.code, asked.collect::<Vec<_>>()])
    };
    let (word, asked) =
        (|word: &str| Some(Answer::Text(word.into())), json!([["claude-haiku-4-5", 10]]));
    assert_eq!(route(&calc(), "true", word("Full.")), json!(["full-mode", 0, asked]));
    assert_eq!(route(&calc(), "true", word("banana")), json!(["thin-mode", 0, asked]));
    assert_eq!(route(&calc(), "true", status(500, NO_WAIT)), json!(["thin-mode", 0, asked]));
    assert_eq!(route(&calc(), "false", word("full")), json!(["thin-mode", 0, []]));
    assert_eq!(
        route(calc().write("auth.py", "a = 1\n"), "true", word("skip")),
        json!(["deep-mode", 0, []])
    );
}
