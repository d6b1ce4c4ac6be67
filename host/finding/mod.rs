//! Findings and verdicts as plain data.

mod class;
mod excuse;
mod mask;
#[cfg(test)]
mod properties;
mod scene;
mod verdict;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use class::{as_published, is_security_class, published_classes};
pub use excuse::NO_REASON;
pub use mask::{KnownSecrets, Masker};
pub use scene::Scene;
pub use verdict::{FailOn, Mode, Verdict};

use crate::change::Text;

/// From least to most serious.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// On a line that the change did not touch.
    Boyscout,
    Nit,
    Recommended,
    MustFix,
    Blocker,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Boyscout => "boyscout",
            Self::Nit => "nit",
            Self::Recommended => "recommended",
            Self::MustFix => "must-fix",
            Self::Blocker => "blocker",
        }
    }

    /// What the ids of such findings start with.
    pub fn id_prefix(self) -> &'static str {
        match self {
            Self::Boyscout => "S",
            Self::Nit => "N",
            Self::Recommended => "R",
            Self::MustFix => "M",
            Self::Blocker => "B",
        }
    }
}

/// What a reviewer says about some bytes of a file's new side, before the host scopes and masks it.
#[derive(Clone)]
pub struct Claim {
    pub raised_by: String,
    pub rule: Option<String>,
    pub class: String,
    pub severity: Severity,
    pub bytes: Range<usize>,
    pub title: String,
    pub detail: String,
    /// The text that replaces `bytes`.
    pub fix: Option<String>,
    /// `bytes` is exactly a secret.
    pub secret: bool,
    /// It stands even if the change did not touch its lines.
    pub caused_by_change: bool,
    /// What it is about, if that is not the code at `bytes`.
    pub subject: Option<String>,
    pub related: Vec<Related>,
}

/// Other code that a finding is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    pub file: String,
    pub line: u32,
    pub message: String,
}

/// A problem that stands. Secrets are masked in all of its text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// Such as `M1`. It holds for this review only.
    pub id: String,
    /// The same across runs and reviewers, until the flagged statement changes.
    pub fingerprint: String,
    pub severity: Severity,
    /// The kind of problem.
    pub class: String,
    pub raised_by: String,
    /// Other reviewers who raised the same.
    pub also_raised_by: Vec<String>,
    /// The offline check that raised it.
    pub rule: Option<String>,
    /// Relative to the repository root, with `/`. Empty for missing work that has no file.
    pub file: String,
    /// On the new side, from 1.
    pub line: Option<u32>,
    /// Inclusive.
    pub end_line: Option<u32>,
    /// In Unicode characters, from 1.
    pub column: Option<u32>,
    /// The column after the last flagged character.
    pub end_column: Option<u32>,
    pub title: String,
    pub detail: String,
    /// The text that replaces the lines from `line` to `end_line`, without a final line end.
    pub fix: Option<String>,
    pub related: Vec<Related>,
    /// Nando's reason for letting it stand.
    pub upheld_because: Option<String>,
    /// With `--incremental`, the commit whose lines these are. Null for the end state.
    pub commit: Option<String>,
    /// The reason in a dismissal or `squad-ignore` comment that a fork adds, which does not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overturn_requested: Option<String>,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    /// The reason in a `squad-ignore` comment on it.
    #[serde(skip)]
    pub excuse: Option<String>,
    /// The text that its lines are counted in, not masked.
    #[serde(skip)]
    pub source: Option<Text>,
    /// The fingerprint without the path, by which a dismissal follows a rename.
    #[serde(skip)]
    pub anchor: String,
    #[serde(skip)]
    pub scene: Scene,
    /// The file of the change that answers for it, though it may lie in a caller.
    #[serde(skip)]
    pub changed_file: String,
}

impl Finding {
    /// `src/a.py:12`.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None if self.file.is_empty() => "the stated intent".into(),
            None => self.file.clone(),
        }
    }

    /// The flagged bytes of `source`.
    pub fn bytes(&self) -> Option<Range<usize>> {
        let text = self.source.as_ref()?;
        let offset = |line, column: u32| {
            let before = text.line(line).chars().take((column as usize).saturating_sub(1));
            text.line_range(line).start + before.map(char::len_utf8).sum::<usize>()
        };
        let start = offset(self.line?, self.column?);
        Some(start..offset(self.end_line?, self.end_column?).max(start))
    }

    /// For secrets that came to light after it was made.
    pub fn mask(&mut self, masker: &Masker) {
        let code = self.excerpt.iter_mut().map(|excerpt| &mut excerpt.text);
        for text in [&mut self.title, &mut self.detail]
            .into_iter()
            .chain(code)
            .chain(&mut self.upheld_because)
            .chain(&mut self.excuse)
            .chain(&mut self.overturn_requested)
            .chain(self.related.iter_mut().map(|related| &mut related.message))
        {
            *text = masker.mask(text);
        }
        self.fix.take_if(|fix| masker.mask(fix) != *fix);
    }

    /// Of two with one fingerprint. A review that only passed by the code does not outweigh one
    /// that was about it.
    pub fn replaces(&self, earlier: &Self) -> bool {
        self.severity != Severity::Boyscout || earlier.severity == Severity::Boyscout
    }

    /// One item of a list.
    pub fn brief(&self) -> String {
        format!("- {} at {}: {}", self.class, self.place(), self.title)
    }
}

/// The code to show with a finding: masked, and shortened if it is long.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    /// It starts on the finding's first line.
    pub text: String,
    /// The flagged bytes of `text`.
    pub flagged: Range<usize>,
    /// How much of its first line is left out.
    pub columns_before: usize,
    /// It holds exactly the finding's lines, so a fix can be shown against it.
    pub is_whole: bool,
}
