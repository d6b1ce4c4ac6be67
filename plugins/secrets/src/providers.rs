//! The shapes of the tokens that providers issue.

use Alphabet::{Alnum, Base64, Digits, Hex, Lower, Tilde, Upper, Url};
use Part::{Maybe, Padding, Run, Text};

use crate::text::{is_base64, is_base64url};

#[derive(Clone, Copy, PartialEq)]
pub struct Provider {
    pub rule: &'static str,
    pub name: &'static str,
}

pub struct Shape {
    pub provider: Provider,
    pub prefixes: &'static [&'static str],
    /// What follows the prefix. The longest run is the part that has to be random.
    pub body: &'static [Part],
    pub start: Start,
}

/// Where the secret starts.
pub enum Start {
    AtPrefix,
    /// The prefix only labels the secret.
    AfterPrefix,
    /// The fixed text is in the middle, after at least and at most this many characters.
    Before(Alphabet, usize, usize),
}

pub enum Part {
    Text(&'static str),
    /// All the characters of the alphabet that follow, with their least and greatest number.
    Run(Alphabet, usize, usize),
    Maybe(&'static [Part]),
    /// The `=` signs, if any, that end base64.
    Padding,
}

#[derive(Clone, Copy)]
pub enum Alphabet {
    Digits,
    Hex,
    /// Lower-case letters and digits.
    Lower,
    /// Upper-case letters and digits.
    Upper,
    Alnum,
    Base64,
    /// Letters, digits, `-` and `_`.
    Url,
    /// `Url`, with `~` and `.`.
    Tilde,
}

impl Alphabet {
    pub fn has(self, byte: u8) -> bool {
        match self {
            Digits => byte.is_ascii_digit(),
            Hex => byte.is_ascii_hexdigit(),
            Lower => byte.is_ascii_lowercase() || byte.is_ascii_digit(),
            Upper => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Alnum => byte.is_ascii_alphanumeric(),
            Base64 => is_base64(byte),
            Url => is_base64url(byte),
            Tilde => is_base64url(byte) || matches!(byte, b'~' | b'.'),
        }
    }
}

const fn provider(rule: &'static str, name: &'static str) -> Provider {
    Provider { rule, name }
}

impl Provider {
    const fn shape(self, prefixes: &'static [&'static str], body: &'static [Part]) -> Shape {
        Shape { provider: self, prefixes, body, start: Start::AtPrefix }
    }
}

impl Shape {
    const fn starting(self, start: Start) -> Self {
        Self { start, ..self }
    }
}

const fn exactly(alphabet: Alphabet, length: usize) -> Part {
    Run(alphabet, length, length)
}

/// For providers that have lengthened their tokens, or say that they may.
const fn at_least(alphabet: Alphabet, length: usize) -> Part {
    Run(alphabet, length, 8192)
}

pub const AWS_KEY_ID: Provider = provider("aws-access-key", "AWS access key ID");
/// Has no prefix, so it is known by its name or by the key ID before it.
pub const AWS_SECRET: Provider = provider("aws-secret-key", "AWS secret access key");

const GITHUB: Provider = provider("github-token", "GitHub token");
const GITLAB: Provider = provider("gitlab-token", "GitLab token");
const SLACK: Provider = provider("slack-token", "Slack token");
const SLACK_WEBHOOK: Provider = provider("slack-webhook", "Slack webhook URL");
const OPENAI: Provider = provider("openai-key", "OpenAI API key");
const GRAFANA: Provider = provider("grafana-token", "Grafana token");
const SENTRY: Provider = provider("sentry-token", "Sentry token");
const SUPABASE: Provider = provider("supabase-key", "Supabase secret key");
const SQUARE: Provider = provider("square-token", "Square token");
const VAULT: Provider = provider("vault-token", "Vault token");

const DASH: Part = Text("-");
const DOT: Part = Text(".");
const SLASH: Part = Text("/");
const UNDERSCORE: Part = Text("_");
const SLACK_ID: Part = Maybe(&[Run(Digits, 1, 14), DASH]);
const GITLAB_ROUTING: Part = Maybe(&[DOT, Maybe(&[exactly(Lower, 2), DOT]), exactly(Lower, 9)]);

/// Where two shapes fit, the first wins.
#[rustfmt::skip]
pub static SHAPES: &[Shape] = &[
    // Code hosts and package registries.
    GITHUB.shape(&["ghs_"], &[Run(Digits, 1, 20), UNDERSCORE, at_least(Url, 16), DOT, at_least(Url, 16), DOT, at_least(Url, 32)]),
    GITHUB.shape(&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], &[Run(Alnum, 36, 251)]),
    GITHUB.shape(&["github_pat_"], &[Maybe(&[exactly(Alnum, 22), UNDERSCORE]), Run(Url, 59, 244)]),
    GITLAB.shape(&["glpat-", "gldt-", "glrt-", "glrtr-", "glptt-", "glcbt-", "glft-", "glimt-", "gloas-", "glsoat-", "glagent-", "glffct-"], &[at_least(Url, 20), GITLAB_ROUTING]),
    GITLAB.shape(&["GR1348941"], &[exactly(Url, 20)]),
    provider("atlassian-token", "Atlassian token").shape(&["ATATT3", "ATCTT3"], &[at_least(Url, 100), Maybe(&[Text("="), exactly(Hex, 8)])]),
    provider("npm-token", "npm token").shape(&["npm_"], &[Run(Alnum, 36, 48)]),
    provider("pypi-token", "PyPI token").shape(&["pypi-AgE"], &[at_least(Url, 50)]),
    provider("rubygems-key", "RubyGems API key").shape(&["rubygems_"], &[exactly(Hex, 48)]),
    provider("crates-io-token", "crates.io token").shape(&["cio"], &[exactly(Alnum, 32)]),
    provider("nuget-key", "NuGet API key").shape(&["oy2"], &[exactly(Lower, 43)]),
    provider("docker-token", "Docker Hub token").shape(&["dckr_pat_", "dckr_oat_"], &[Run(Url, 27, 64)]),
    provider("artifactory-key", "Artifactory API key").shape(&["AKCp"], &[exactly(Alnum, 69)]),
    provider("circleci-token", "CircleCI token").shape(&["CCIPAT_", "CCIPRJ_"], &[Run(Alnum, 20, 24), UNDERSCORE, exactly(Hex, 40)]),
    provider("buildkite-token", "Buildkite token").shape(&["bkua_"], &[Run(Alnum, 40, 64)]),
    provider("sonar-token", "SonarQube token").shape(&["squ_", "sqp_", "sqa_"], &[exactly(Hex, 40)]),

    // Clouds and infrastructure.
    AWS_KEY_ID.shape(&["AKIA", "ASIA"], &[exactly(Upper, 16)]),
    provider("aws-bedrock-key", "Amazon Bedrock API key").shape(&["ABSKQmVkcm9ja0FQSUtleS"], &[at_least(Base64, 60), Padding]),
    provider("google-api-key", "Google API key").shape(&["AIza"], &[exactly(Url, 35)]),
    provider("google-client-secret", "Google OAuth client secret").shape(&["GOCSPX-"], &[exactly(Url, 28)]),
    provider("google-access-token", "Google OAuth access token").shape(&["ya29."], &[Maybe(&[exactly(Lower, 1), DOT]), at_least(Url, 50)]),
    provider("azure-key", "Azure access key").shape(&["AccountKey=", "SharedAccessKey="], &[Run(Base64, 43, 88), Padding]).starting(Start::AfterPrefix),
    provider("azure-client-secret", "Microsoft Entra client secret").shape(&["7Q~", "8Q~"], &[Run(Tilde, 31, 34)]).starting(Start::Before(Tilde, 3, 3)),
    provider("alibaba-access-key", "Alibaba Cloud access key ID").shape(&["LTAI"], &[exactly(Alnum, 20)]),
    provider("digitalocean-token", "DigitalOcean token").shape(&["dop_v1_", "doo_v1_", "dor_v1_"], &[exactly(Hex, 64)]),
    provider("heroku-key", "Heroku API key").shape(&["HRKU-"], &[Run(Url, 36, 80)]),
    provider("netlify-token", "Netlify token").shape(&["nfp_"], &[exactly(Alnum, 36)]),
    provider("fly-token", "Fly.io token").shape(&["fm2_"], &[at_least(Base64, 100), Padding]),
    provider("tailscale-key", "Tailscale key").shape(&["tskey-auth-", "tskey-api-", "tskey-client-"], &[Run(Alnum, 8, 20), DASH, Run(Alnum, 22, 64)]),
    provider("terraform-token", "Terraform Cloud token").shape(&[".atlasv1."], &[Run(Url, 60, 90)]).starting(Start::Before(Alnum, 14, 14)),
    provider("pulumi-token", "Pulumi token").shape(&["pul-"], &[exactly(Hex, 40)]),
    provider("databricks-token", "Databricks token").shape(&["dapi"], &[exactly(Hex, 32), Maybe(&[DASH, exactly(Digits, 1)])]),
    provider("planetscale-token", "PlanetScale credential").shape(&["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], &[Run(Url, 32, 64)]),
    SUPABASE.shape(&["sbp_"], &[exactly(Hex, 40)]),
    SUPABASE.shape(&["sb_secret_"], &[Run(Url, 31, 64)]),

    // Secret stores and key files.
    VAULT.shape(&["hvs.", "hvb.", "hvr."], &[at_least(Url, 50)]),
    VAULT.shape(&["hvs."], &[exactly(Alnum, 24)]),
    provider("doppler-token", "Doppler token").shape(&["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], &[Maybe(&[Run(Url, 2, 35), DOT]), Run(Alnum, 40, 44)]),
    provider("1password-token", "1Password service account token").shape(&["ops_eyJ"], &[at_least(Base64, 200), Padding]),
    provider("age-key", "age secret key").shape(&["AGE-SECRET-KEY-1"], &[exactly(Upper, 58)]),
    // A whole PEM block in base64, as Kubernetes keeps it: PKCS #8, RSA, EC and OpenSSH.
    provider("private-key", "Private key").shape(&[
        "LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0t",
        "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVkt",
        "LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0t",
        "LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUgS0VZ",
    ], &[Run(Base64, 120, 20_000), Padding]),

    // Models.
    provider("anthropic-key", "Anthropic API key").shape(&["sk-ant-"], &[Run(Lower, 3, 10), DASH, at_least(Url, 40)]),
    provider("openrouter-key", "OpenRouter API key").shape(&["sk-or-v1-"], &[exactly(Hex, 64)]),
    OPENAI.shape(&["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-None-"], &[at_least(Url, 40)]),
    OPENAI.shape(&["sk-"], &[exactly(Alnum, 48)]),
    provider("model-api-key", "DeepSeek or DashScope API key").shape(&["sk-"], &[exactly(Hex, 32)]),
    provider("huggingface-token", "Hugging Face token").shape(&["hf_", "api_org_"], &[Run(Alnum, 34, 40)]),
    provider("groq-key", "Groq API key").shape(&["gsk_"], &[exactly(Alnum, 52)]),
    provider("xai-key", "xAI API key").shape(&["xai-"], &[exactly(Alnum, 80)]),
    provider("perplexity-key", "Perplexity API key").shape(&["pplx-"], &[exactly(Alnum, 48)]),
    provider("replicate-token", "Replicate token").shape(&["r8_"], &[exactly(Alnum, 37)]),
    provider("langsmith-key", "LangSmith API key").shape(&["lsv2_pt_", "lsv2_sk_"], &[exactly(Hex, 32), UNDERSCORE, exactly(Hex, 10)]),

    // Messaging and mail.
    SLACK.shape(&["xoxe.xoxb-", "xoxe.xoxp-", "xoxe-"], &[exactly(Digits, 1), DASH, at_least(Alnum, 100)]),
    SLACK.shape(&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-"], &[Run(Digits, 1, 14), DASH, SLACK_ID, SLACK_ID, SLACK_ID, Run(Alnum, 20, 128)]),
    SLACK.shape(&["xapp-"], &[exactly(Digits, 1), DASH, Run(Upper, 8, 14), DASH, SLACK_ID, Run(Alnum, 32, 128)]),
    SLACK_WEBHOOK.shape(&["https://hooks.slack.com/services/"], &[Run(Upper, 8, 14), SLASH, Run(Upper, 8, 14), SLASH, Run(Alnum, 23, 32)]),
    SLACK_WEBHOOK.shape(&["https://hooks.slack.com/workflows/", "https://hooks.slack.com/triggers/"], &[Run(Upper, 8, 14), SLASH, Maybe(&[Run(Upper, 8, 20), SLASH]), Maybe(&[Run(Digits, 8, 20), SLASH]), Run(Alnum, 23, 32)]),
    provider("discord-webhook", "Discord webhook URL").shape(&["https://discord.com/api/webhooks/", "https://discordapp.com/api/webhooks/"], &[Run(Digits, 17, 20), SLASH, Run(Url, 60, 80)]),
    provider("telegram-token", "Telegram bot token").shape(&[":AA"], &[Run(Url, 32, 33)]).starting(Start::Before(Digits, 8, 11)),
    provider("twilio-key", "Twilio API key").shape(&["SK"], &[exactly(Hex, 32)]),
    provider("sendgrid-key", "SendGrid API key").shape(&["SG."], &[exactly(Url, 22), DOT, exactly(Url, 43)]),
    provider("mailchimp-key", "Mailchimp API key").shape(&["-us"], &[Run(Digits, 1, 2)]).starting(Start::Before(Hex, 32, 32)),
    provider("brevo-key", "Brevo API key").shape(&["xkeysib-", "xsmtpsib-"], &[exactly(Hex, 64), DASH, exactly(Alnum, 16)]),

    // Payments.
    provider("stripe-key", "Stripe secret key").shape(&["sk_live_", "rk_live_", "sk_test_", "rk_test_"], &[Run(Alnum, 24, 247)]),
    provider("stripe-webhook-secret", "Webhook signing secret").shape(&["whsec_"], &[Run(Base64, 32, 88), Padding]),
    provider("shopify-token", "Shopify token").shape(&["shpat_", "shpca_", "shppa_", "shpss_"], &[exactly(Hex, 32)]),
    SQUARE.shape(&["sq0atp-"], &[exactly(Url, 22)]),
    SQUARE.shape(&["sq0csp-"], &[exactly(Url, 43)]),

    // Monitoring and work tools.
    GRAFANA.shape(&["glsa_"], &[exactly(Alnum, 32), UNDERSCORE, exactly(Hex, 8)]),
    GRAFANA.shape(&["glc_eyJ"], &[at_least(Base64, 40), Padding]),
    SENTRY.shape(&["sntryu_"], &[exactly(Hex, 64)]),
    SENTRY.shape(&["sntrys_eyJ"], &[at_least(Base64, 40), Padding, UNDERSCORE, exactly(Base64, 43)]),
    provider("new-relic-key", "New Relic API key").shape(&["NRAK-"], &[exactly(Upper, 27)]),
    provider("dynatrace-token", "Dynatrace token").shape(&["dt0c01."], &[exactly(Upper, 24), DOT, exactly(Upper, 64)]),
    provider("postman-key", "Postman API key").shape(&["PMAK-"], &[exactly(Hex, 24), DASH, exactly(Hex, 34)]),
    provider("linear-key", "Linear API key").shape(&["lin_api_"], &[exactly(Alnum, 40)]),
    provider("notion-token", "Notion token").shape(&["ntn_"], &[exactly(Alnum, 46)]),
    provider("figma-token", "Figma token").shape(&["figd_"], &[Run(Url, 40, 64)]),
    provider("airtable-token", "Airtable token").shape(&["pat"], &[exactly(Alnum, 14), DOT, exactly(Hex, 64)]),
];
