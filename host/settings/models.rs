//! The types of the settings that concern models.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Anthropic,
    #[serde(rename = "openai")]
    #[value(name = "openai")]
    OpenAi,
    Gemini,
    ClaudeCli,
    CodexCli,
    GeminiCli,
    Command,
    Plugin,
}

impl Provider {
    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Gemini => "gemini",
            Self::ClaudeCli => "claude-cli",
            Self::CodexCli => "codex-cli",
            Self::GeminiCli => "gemini-cli",
            Self::Command => "command",
            Self::Plugin => "plugin",
        }
    }

    /// Whose models it runs.
    pub fn maker(self) -> Self {
        match self {
            Self::ClaudeCli => Self::Anthropic,
            Self::CodexCli => Self::OpenAi,
            Self::GeminiCli => Self::Gemini,
            other => other,
        }
    }
}

/// From least to most capable.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Fast,
    #[default]
    Standard,
    Premium,
}

impl Tier {
    pub const BEST_FIRST: [Self; 3] = [Self::Premium, Self::Standard, Self::Fast];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Standard => "standard",
            Self::Premium => "premium",
        }
    }
}

/// A model of the catalogue. For one that is built in, only the keys that differ are needed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSetting {
    /// Needed for a new model.
    pub provider: Option<Provider>,
    /// By default, `standard`.
    pub tier: Option<Tier>,
    pub max_input_tokens: Option<u32>,
    pub max_output_tokens: Option<u32>,
    /// USD for a million tokens. Without this and `output_price`, its cost is unknown.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
    pub cached_input_price: Option<f64>,
    /// It accepts images.
    pub vision: Option<bool>,
    /// It accepts a setting for reasoning effort.
    pub effort: Option<bool>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Endpoint {
    /// As the maker's SDK takes it: with `/v1` for `openai`, and without for the others.
    pub base_url: Option<String>,
    /// The model of the last try, after the others have failed.
    pub default_model: Option<String>,
}

/// Who chooses the mode of a review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClassifierKind {
    #[default]
    Rules,
    /// In CI, a fast model. It cannot lower `deep`.
    Model,
}

/// The most that a change without high risk gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MaxMode {
    #[serde(alias = "thin-mode")]
    Thin,
    #[default]
    #[serde(alias = "full-mode")]
    Full,
}
