use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Severity;

// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    /// There was nothing to review, or only documentation with no finding.
    Skipped,
    Approve,
    ConditionalApprove,
    Revise,
    Block,
    /// The review could not start or finish.
    Aborted,
}

impl Verdict {
    /// The verdict of a finished review whose worst finding is this.
    pub fn of(worst: Option<Severity>) -> Self {
        match worst {
            Some(Severity::Blocker) => Self::Block,
            Some(Severity::MustFix) => Self::Revise,
            Some(Severity::Recommended) => Self::ConditionalApprove,
            Some(Severity::Nit | Severity::Boyscout) | None => Self::Approve,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "SKIPPED",
            Self::Approve => "APPROVE",
            Self::ConditionalApprove => "CONDITIONAL_APPROVE",
            Self::Revise => "REVISE",
            Self::Block => "BLOCK",
            Self::Aborted => "ABORTED",
        }
    }
}

/// How much review a change gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, ValueEnum)]
pub enum Mode {
    #[serde(rename = "skip-mode")]
    Skip,
    #[serde(rename = "thin-mode")]
    Thin,
    #[serde(rename = "full-mode")]
    Full,
    #[serde(rename = "deep-mode")]
    Deep,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Thin => "thin",
            Self::Full => "full",
            Self::Deep => "deep",
        }
    }
}

/// The least severity that fails a review.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    Blocker,
    #[default]
    MustFix,
    Recommended,
    Never,
}

impl FailOn {
    pub fn fails(self, severity: Severity) -> bool {
        match self {
            Self::Blocker => severity >= Severity::Blocker,
            Self::MustFix => severity >= Severity::MustFix,
            Self::Recommended => severity >= Severity::Recommended,
            Self::Never => false,
        }
    }
}
