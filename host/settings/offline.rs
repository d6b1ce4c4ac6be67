//! The types of the settings that concern the offline reviewers.

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::{Claim, Severity};

/// Patterns in the syntax of `.gitignore`.
pub struct PathSet(Gitignore);

impl PathSet {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            builder.add_line(None, &crate::typed::glob(pattern)?)?;
        }
        Ok(Self(builder.build()?))
    }

    pub fn holds(&self, path: &str) -> bool {
        self.0.matched_path_or_any_parents(path, false).is_ignore()
    }
}

/// Turns some offline findings off, or gives them another severity.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleSetting {
    /// Ids of rules, classes, or names of offline reviewers.
    #[serde(rename = "match")]
    pub names: Vec<String>,
    /// In the syntax of `.gitignore`. By default, everywhere.
    #[serde(default)]
    pub paths: Option<Vec<String>>,
    pub severity: Grade,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    Off,
    Nit,
    Recommended,
    MustFix,
    Blocker,
}

/// The `rules` setting, ready to apply.
#[derive(Default)]
pub struct Grades(Vec<(RuleSetting, Option<PathSet>)>);

impl Grades {
    pub fn new(settings: &[RuleSetting]) -> Result<Self> {
        let compile = |(setting, index): (&RuleSetting, usize)| {
            ensure!(!setting.names.is_empty(), "`rules[{index}].match` names nothing");
            let paths = setting.paths.as_deref().map(PathSet::new).transpose();
            Ok((setting.clone(), paths.with_context(|| format!("`rules[{index}].paths`"))?))
        };
        settings.iter().zip(0..).map(compile).collect::<Result<_>>().map(Self)
    }

    /// The entries that name any of these, in order.
    pub fn naming<'a>(
        &'a self,
        names: [&'a str; 3],
    ) -> impl DoubleEndedIterator<Item = &'a (RuleSetting, Option<PathSet>)> {
        let is_named =
            move |name: &String| names.iter().any(|own| own.eq_ignore_ascii_case(name.trim()));
        self.0.iter().filter(move |(setting, _)| setting.names.iter().any(is_named))
    }

    /// The last entry that applies decides. Nothing if that turns it off.
    pub fn severity(&self, claim: &Claim, path: &str) -> Option<Severity> {
        let names = [claim.rule.as_deref().unwrap_or_default(), &claim.class, &claim.raised_by];
        let deciding = self
            .naming(names)
            .rfind(|(_, paths)| paths.as_ref().is_none_or(|paths| paths.holds(path)));
        match deciding.map(|(setting, _)| setting.severity) {
            None => Some(claim.severity),
            Some(Grade::Off) => None,
            Some(Grade::Nit) => Some(Severity::Nit),
            Some(Grade::Recommended) => Some(Severity::Recommended),
            Some(Grade::MustFix) => Some(Severity::MustFix),
            Some(Grade::Blocker) => Some(Severity::Blocker),
        }
    }
}

/// A linter. For clippy, eslint, ruff and shellcheck, only the keys that differ are needed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LinterSetting {
    pub enabled: bool,
    /// The program and its arguments, with no shell. The word `{files}` stands for the changed files.
    pub command: Option<Vec<String>>,
    pub format: Option<LinterFormat>,
    /// The files that it reads, in the syntax of `.gitignore`. It runs if one of them changed.
    pub paths: Option<Vec<String>>,
    /// Where it runs, relative to the repository root.
    pub folder: String,
    /// The exit codes, beside 0, with which it says that it found something.
    pub exit_codes: Vec<i32>,
    #[schemars(range(min = 0.1, max = 86400))]
    pub timeout_seconds: f64,
}

impl Default for LinterSetting {
    fn default() -> Self {
        Self {
            enabled: true,
            command: None,
            format: None,
            paths: None,
            folder: String::new(),
            exit_codes: vec![1],
            timeout_seconds: 600.0,
        }
    }
}

impl LinterSetting {
    pub(super) fn validate(&self, name: &str) -> Result<()> {
        ensure!(
            (0.1..=86400.0).contains(&self.timeout_seconds),
            "`linters.{name}.timeout_seconds` must be from 0.1 to 86400"
        );
        let is_inside = !self.folder.starts_with('/')
            && self.folder.split(['/', '\\']).all(|part| part != "..");
        ensure!(is_inside, "`linters.{name}.folder` must be inside the repository");
        let paths = self.paths.as_deref().map(PathSet::new).transpose();
        paths.map(drop).with_context(|| format!("`linters.{name}.paths`"))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LinterFormat {
    Sarif,
    /// One document, or one diagnostic a line.
    Rdjson,
    /// `FILE:LINE:COLUMN: MESSAGE`, on stdout or stderr.
    Lines,
    /// Cargo's `--message-format json`.
    Cargo,
    /// ESLint's `--format json`.
    Eslint,
    /// ShellCheck's `--format json1`.
    Shellcheck,
}

impl LinterFormat {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
