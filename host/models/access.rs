//! How each provider is reached: its address and key, or its program.

use anyhow::{Context, Result, ensure};
use reqwest::Url;

use crate::process::SHELL;
use crate::settings::{Provider, Settings};

pub enum Access {
    Api(Api),
    Program { program: String, arguments: Vec<String> },
}

pub struct Api {
    pub(super) base_url: Url,
    /// The base URL is the maker's own, which is of no use without a key.
    pub is_maker: bool,
    /// Where a key is looked for, in order.
    pub key_variables: Vec<&'static str>,
    pub key: Option<Key>,
    pub(super) headers: Vec<(&'static str, String)>,
}

pub struct Key {
    pub variable: &'static str,
    pub(super) value: String,
}

struct Maker {
    base_url: &'static str,
    base_url_variable: &'static str,
    /// A variable, the header that carries it, and what goes before it there.
    keys: &'static [(&'static str, &'static str, &'static str)],
    /// A variable and its header.
    accounts: &'static [(&'static str, &'static str)],
}

const ANTHROPIC: Maker = Maker {
    base_url: "https://api.anthropic.com",
    base_url_variable: "ANTHROPIC_BASE_URL",
    keys: &[
        ("ANTHROPIC_API_KEY", "x-api-key", ""),
        ("ANTHROPIC_AUTH_TOKEN", "authorization", "Bearer "),
    ],
    accounts: &[],
};
const OPENAI: Maker = Maker {
    base_url: "https://api.openai.com/v1",
    base_url_variable: "OPENAI_BASE_URL",
    keys: &[("OPENAI_API_KEY", "authorization", "Bearer ")],
    accounts: &[("OPENAI_ORG_ID", "openai-organization"), ("OPENAI_PROJECT_ID", "openai-project")],
};
const GEMINI: Maker = Maker {
    base_url: "https://generativelanguage.googleapis.com",
    base_url_variable: "GOOGLE_GEMINI_BASE_URL",
    keys: &[("GOOGLE_API_KEY", "x-goog-api-key", ""), ("GEMINI_API_KEY", "x-goog-api-key", "")],
    accounts: &[],
};

/// It has no address of its own.
const PLUGIN: Maker = Maker {
    base_url: "",
    base_url_variable: "SQUAD_PLUGIN_BASE_URL",
    keys: &[("SQUAD_PLUGIN_API_KEY", "authorization", "Bearer ")],
    accounts: &[],
};

impl Access {
    pub fn to(
        provider: Provider,
        settings: &Settings,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let program = |program: &str, arguments: &[&str]| {
            Ok(Self::Program {
                program: program.into(),
                arguments: arguments.iter().map(|&word| word.into()).collect(),
            })
        };
        let maker = match provider {
            Provider::Anthropic => ANTHROPIC,
            Provider::OpenAi => OPENAI,
            Provider::Gemini => GEMINI,
            Provider::Plugin => PLUGIN,
            Provider::ClaudeCli => return program("claude", &[]),
            Provider::CodexCli => return program("codex", &[]),
            Provider::GeminiCli => return program("gemini", &[]),
            Provider::Command => {
                let command = settings.command.as_deref().context(
                    "the provider `command` needs SQUAD_COMMAND or the `command` setting",
                )?;
                return program(SHELL[0], &[SHELL[1], command]);
            }
        };
        let variable = |name: &str| {
            variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let configured =
            settings.endpoints.get(&provider).and_then(|endpoint| endpoint.base_url.clone());
        let origin = if configured.is_some() {
            &format!("`endpoints.{}.base_url`", provider.name())
        } else {
            maker.base_url_variable
        };
        let base_url = configured
            .or_else(|| variable(maker.base_url_variable))
            .unwrap_or_else(|| maker.base_url.into());
        let base_url =
            Url::parse(&base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let example =
            Some(maker.base_url).filter(|url| !url.is_empty()).unwrap_or("https://example.com");
        let base_url =
            base_url.with_context(|| format!("{origin} must be a URL such as {example}"))?;

        let mut headers: Vec<_> = maker
            .accounts
            .iter()
            .filter_map(|&(name, header)| Some((header, variable(name)?)))
            .collect();
        let found = maker
            .keys
            .iter()
            .find_map(|&(name, header, prefix)| Some((name, header, prefix, variable(name)?)));
        let key = found.map(|(variable, header, prefix, value)| {
            ensure!(
                value.bytes().all(|byte| byte.is_ascii_graphic()),
                "{variable} holds a space or another character that no key has"
            );
            headers.push((header, format!("{prefix}{value}")));
            Ok(Key { variable, value })
        });
        Ok(Self::Api(Api {
            key: key.transpose()?,
            is_maker: base_url.as_str().trim_end_matches('/') == maker.base_url,
            key_variables: maker.keys.iter().map(|(name, ..)| *name).collect(),
            base_url,
            headers,
        }))
    }

    /// Tells one endpoint's answers from another's in the cache. It may hold a credential.
    pub(super) fn identity(&self) -> String {
        match self {
            Self::Api(api) => api.base_url.to_string(),
            Self::Program { program, arguments } => format!("{program} {arguments:?}"),
        }
    }

    /// Safe to show: a URL's user, path and query may hold a credential.
    pub fn place(&self) -> String {
        match self {
            Self::Api(api) => api.base_url.origin().ascii_serialization(),
            Self::Program { program, .. } => format!("`{program}`"),
        }
    }

    /// What to do about a key that is missing, if one is.
    pub fn missing_key(&self) -> Option<String> {
        let Self::Api(api @ Api { key: None, .. }) = self else { return None };
        Some(format!("there is no key. Set {}", api.key_variables.join(" or ")))
    }

    /// Providers quote a bad key back.
    pub(super) fn without_key(&self, message: &str) -> String {
        match self {
            Self::Api(Api { key: Some(key), .. }) if key.value.len() >= 8 => {
                message.replace(&key.value, "********")
            }
            _ => message.to_owned(),
        }
    }
}
