use squad_sdk::reviewer::Severity;
use squad_sdk::{ChangedFile, Origin};

use crate::support::{Random, assert_passes, covered, file, scan, secrets, severities};

/// A rule, and a pattern for `Random::fill`.
const SHAPES: &str = "
    github-token ghp_<a36>
    github-token gho_<a36>
    github-token ghu_<a36>
    github-token ghs_<a36>
    github-token ghr_<a76>
    github-token ghs_<d7>_eyJ<u33>.eyJ<u300>.<u86>
    github-token github_pat_<a22>_<a59>
    gitlab-token glpat-<u20>
    gitlab-token glpat-<u34>.01.<l9>
    gitlab-token glrt-<u27>.<l9>
    gitlab-token GR1348941<u20>
    atlassian-token ATATT3<u177>=<h8>
    npm-token npm_<a36>
    pypi-token pypi-AgEIcHlwaS5vcmc<u150>
    rubygems-key rubygems_<h48>
    crates-io-token cio<a32>
    nuget-key oy2<l43>
    docker-token dckr_pat_<u27>
    artifactory-key AKCp<a69>
    circleci-token CCIPAT_<a22>_<h40>
    buildkite-token bkua_<h40>
    sonar-token squ_<h40>
    aws-access-key AKIA<B16>
    aws-access-key ASIA<U16>
    aws-bedrock-key ABSKQmVkcm9ja0FQSUtleS<b109>=
    google-api-key AIza<u35>
    google-client-secret GOCSPX-<u28>
    google-access-token ya29.<u160>
    azure-client-secret <a3>8Q~<u34>
    alibaba-access-key LTAI<a20>
    digitalocean-token dop_v1_<h64>
    heroku-key HRKU-<u60>
    netlify-token nfp_<a36>
    fly-token fm2_<b200>
    tailscale-key tskey-auth-<a12>-<a32>
    terraform-token <a14>.atlasv1.<a67>
    pulumi-token pul-<h40>
    databricks-token dapi<h32>-2
    planetscale-token pscale_pw_<u43>
    supabase-key sbp_<h40>
    supabase-key sb_secret_<u31>
    vault-token hvs.<a24>
    vault-token hvs.<u95>
    doppler-token dp.st.prd.<a43>
    1password-token ops_eyJ<a300>
    age-key AGE-SECRET-KEY-1<U58>
    private-key LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0t<a200>==
    anthropic-key sk-ant-api03-<u93>AA
    openrouter-key sk-or-v1-<h64>
    openai-key sk-proj-<u74>T3BlbkFJ<u74>
    openai-key sk-<a48>
    model-api-key sk-<h32>
    huggingface-token hf_<L34>
    groq-key gsk_<a52>
    xai-key xai-<a80>
    perplexity-key pplx-<a48>
    replicate-token r8_<a37>
    langsmith-key lsv2_pt_<h32>_<h10>
    slack-token xoxb-<d12>-<d13>-<a24>
    slack-token xoxb-1234567890-1234567890123-<a24>
    slack-token xoxp-<d12>-<d12>-<d13>-<h32>
    slack-token xoxe.xoxp-1-<a160>
    slack-token xapp-1-<U11>-<d13>-<h64>
    slack-webhook https://hooks.slack.com/services/T<U8>/B<U10>/<a24>
    slack-webhook https://hooks.slack.com/triggers/T<U8>/<d13>/<h32>
    discord-webhook https://discord.com/api/webhooks/<d19>/<u68>
    telegram-token <d10>:AA<u33>
    twilio-key SK<h32>
    sendgrid-key SG.<u22>.<u43>
    mailchimp-key <h32>-us14
    brevo-key xkeysib-<h64>-<a16>
    stripe-key sk_live_<a24>
    stripe-key rk_test_<a99>
    stripe-webhook-secret whsec_<a32>
    shopify-token shpat_<h32>
    square-token sq0atp-<u22>
    square-token sq0csp-<u43>
    grafana-token glsa_<a32>_<h8>
    grafana-token glc_eyJ<b100>=
    sentry-token sntryu_<h64>
    sentry-token sntrys_eyJ<b120>=_<b43>
    new-relic-key NRAK-<U27>
    dynatrace-token dt0c01.<B24>.<B64>
    postman-key PMAK-<h24>-<h34>
    linear-key lin_api_<a40>
    notion-token ntn_<d11><a35>
    figma-token figd_<u40>
    airtable-token pat<a14>.<h64>";

fn shapes() -> impl Iterator<Item = (&'static str, &'static str)> {
    SHAPES.trim().lines().map(|line| line.trim().split_once(' ').unwrap())
}

#[test]
fn each_shape_is_one_blocker_that_covers_exactly_the_token() {
    let mut random = Random(1);
    for (rule, pattern) in shapes() {
        let token = random.fill(pattern);
        let text = format!("// é\nconst apiToken = \"{token}\";\n");
        let [finding] = &scan("src/app.js", &text)[..] else { panic!("not one finding: {text}") };
        assert_eq!((&*finding.rule, covered(&text, finding)), (rule, &*token));
        assert_eq!((&*finding.class, finding.severity), ("hardcoded-secret", Severity::Blocker));
        assert!(finding.secret && !finding.caused_by_change && finding.fix.is_none());
        let shown = format!("{} {}", finding.title, finding.detail);
        assert!(!shown.contains(&token[token.len() - 8..]));
    }
}

#[test]
fn no_random_token_is_taken_for_a_placeholder() {
    let mut random = Random(2);
    for (_, pattern) in shapes() {
        for _ in 0..2_000 {
            let token = random.fill(pattern);
            assert_eq!(secrets("a.js", &token), [&token]);
        }
    }
}

#[test]
fn a_token_is_found_whatever_surrounds_it() {
    let mut random = Random(3);
    for context in [
        "@",
        "'@'",
        "`@`",
        "Use @.",
        "_@_",
        "# old: @, revoked?",
        r"one\n@\ntwo",
        r"\u0022@\u0022",
        "Bearer%20@%0A",
        "next=a%253D@",
        "\x1b[32m@\x1b[0m",
        "令牌@です",
        "${TOKEN:-@}",
        "TOKEN_@",
        "https://api.acme.io/v1/organizations/engineering/repositories/@/settings",
        "example_placeholder_hash = \"@\"",
    ] {
        for pattern in ["ghp_<a36>", "AKIA<B16>", "sk_live_<a24>"] {
            let token = random.fill(pattern);
            assert_eq!(secrets("a.py", &context.replace('@', &token)), [&token], "{context}");
        }
    }
}

#[test]
fn a_token_is_a_blocker_in_any_file() {
    let token = Random(4).fill("ghp_<a36>");
    for path in ["README.md", "tests/login.py"] {
        assert_eq!(severities(path, &token), [Severity::Blocker]);
    }
    for origin in [Origin::Lockfile, Origin::Generated, Origin::Vendored] {
        let found = squad_secrets::scan(&ChangedFile { origin, ..file("a.json") }, &token);
        assert_eq!(found[0].severity, Severity::Blocker);
    }
}

#[test]
fn tokens_in_a_row_are_each_found() {
    let mut random = Random(5);
    let tokens: Vec<_> = (0..5).map(|_| random.fill("ghp_<a36>")).collect();
    for separator in [",", " ", "/", r"\n"] {
        assert_eq!(secrets("a.js", &tokens.join(separator)), tokens);
    }
}

#[test]
fn a_label_is_not_part_of_the_secret() {
    let mut random = Random(6);
    let key = random.fill("<b86>==");
    assert_eq!(secrets("a.cs", &format!("\"AccountName=shop;AccountKey={key};\"")), [key]);
    let token = random.fill("<d10>:AA<u33>");
    assert_eq!(secrets("a.sh", &format!("https://api.telegram.org/bot{token}/getMe")), [token]);
}

#[test]
fn an_aws_secret_is_known_by_its_name_or_its_key_id() {
    let mut random = Random(7);
    let (id, key) = (random.fill("AKIA<B16>"), random.fill("<b40>"));
    assert_eq!(secrets("a.java", &format!("new Login(\"{id}\", \"{key}\")")), [&id, &key]);
    assert_eq!(severities("a.env", &format!("AWS_SECRET_ACCESS_KEY={key}")), [Severity::Blocker]);
    assert_passes("a.java", &format!("check(\"{key}\")"));
}

#[test]
fn placeholders_and_documented_examples_pass() {
    for (prefix, rest) in [
        ("ghp_", &*"x".repeat(36)),
        ("ghp_", &"0".repeat(36)),
        ("ghp_", "abcdefghijklmnopqrstuvwxyz0123456789"),
        ("ghp_", "1234567890abcdef1234567890abcdef1234"),
        ("ghp_", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"),
        ("ghp_", "YourPersonalAccessTokenGoesRightHere"),
        ("ghp_", "16C7e42F292c6912E7710c838347Ae178B4a"),
        ("glpat-", "your_access_token_here"),
        ("AKIA", "IOSFODNN7EXAMPLE"),
        ("sk-proj-", "put-your-own-project-key-here-before-you-run-this"),
        ("sk_test_", "4eC39HqLyjWDarjtT1zdp7dc"),
        ("https://hooks.slack.com/services/", &format!("T00000000/B00000000/{}", "X".repeat(24))),
    ] {
        assert_passes("a.py", &format!("token = '{prefix}{rest}'"));
    }
}

#[test]
fn public_keys_and_wrong_lengths_pass() {
    let mut random = Random(8);
    for pattern in [
        "stripe_key = 'pk_live_<a24>'",
        "ghp_<a35>",
        "AKIA<B17>",
        "task-<a48>",
        "?X-Amz-Credential=AKIA<B16>%2F20240101",
    ] {
        assert_passes("a.py", &random.fill(pattern));
    }
}

#[test]
fn a_shape_inside_a_blob_passes() {
    let mut random = Random(9);
    for pattern in [
        "data:image/png;base64,<b200>/AKIA<B16>+<b200>",
        "sha512-<b30>+AIza<a35>/<b15>==",
        "<u90>-hf_<a34>_<u90>",
        "<a40>SK<h32>",
        "<b100000>",
        "<u100000>",
        "<h100000>",
    ] {
        assert_passes("a.json", &random.fill(pattern));
    }
}
