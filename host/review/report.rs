//! The verdict document. `schemas/verdict.json` is generated from these types.

use schemars::JsonSchema;
use serde::Serialize;

use crate::change::LeftOut;
use crate::finding::{Finding, Mode, Severity, Verdict};
use crate::models::Cost;
use crate::sandbox::Strategy;
use crate::state::Case;
use crate::state::backlog::Item;

/// What `squad-host review --json` prints.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Report {
    pub schema_version: &'static str,
    pub verdict: Verdict,
    /// Given with `SKIPPED` and `ABORTED`.
    pub reason: Option<Reason>,
    pub summary: String,
    /// Null if the classifier failed.
    pub routing_mode: Option<Mode>,
    /// The name of the classifier's rule that decided.
    pub routing_rule: Option<String>,
    pub routing_reason: Option<String>,
    /// `user-mode` after `--mode`.
    pub routing_override: Option<&'static str>,
    pub findings: Findings,
    pub overturned_findings: Vec<Overturned>,
    pub nando: Option<Opinion>,
    pub emily: Option<Opinion>,
    pub chunking: Chunking,
    /// With `--incremental`, oldest first.
    pub commits: Vec<CommitReport>,
    /// With `files_not_reviewed`, each file of the change exactly once.
    pub files_reviewed: Vec<String>,
    pub files_not_reviewed: Vec<NotReviewed>,
    /// The plugins that looked at the change without a model.
    pub offline_reviewers: Vec<String>,
    /// The models that took part.
    pub reviewers: Vec<ModelUse>,
    /// After a dry run or a refusal, the requests that the review would make.
    pub plan: Vec<PlannedCall>,
    /// With `--fix`, each fix that was offered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<FixReport>,
    /// The open items that are tied to a file of the change. They do not change the verdict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub backlog: Vec<Item>,
    /// What the user should know, though it does not change the verdict.
    pub notices: Vec<String>,
    /// Why the review is incomplete.
    pub errors: Vec<String>,
    pub metadata: Metadata,
    #[serde(skip)]
    pub(super) spent: Cost,
    /// What counted against the budget.
    #[serde(skip)]
    pub charged: Cost,
}

impl Report {
    /// Nothing if it is not known. With a `plan`, the metadata has the estimate in its place.
    pub fn spent_usd(&self) -> Option<f64> {
        self.spent.known_usd()
    }

    /// Adds what another review of the same run has cost.
    pub fn add_cost_of(&mut self, other: &Self) {
        self.spent += other.spent;
        self.metadata.cost_estimate_usd =
            self.metadata.cost_estimate_usd.zip(other.spent_usd()).map(|(own, more)| own + more);
        for more in &other.reviewers {
            let is_same =
                |own: &&mut ModelUse| (&own.name, &own.model) == (&more.name, &more.model);
            match self.reviewers.iter_mut().find(is_same) {
                Some(own) => {
                    own.input_tokens = own.input_tokens.saturating_add(more.input_tokens);
                    own.output_tokens = own.output_tokens.saturating_add(more.output_tokens);
                    own.cached &= more.cached;
                }
                None => self.reviewers.push(more.clone()),
            }
        }
    }
}

/// Of several reasons to abort, the earliest here is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// No file changed, or none of a kind that is reviewed.
    NoFilesChanged,
    ClassifierSkipMode,
    DryRun,
    TooManyCommits,
    AuthMissing,
    BudgetExceeded,
    ReviewIncomplete,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Findings {
    pub blockers: Vec<Finding>,
    pub must_fix: Vec<Finding>,
    pub recommended: Vec<Finding>,
    pub nits: Vec<Finding>,
    pub boyscout: Vec<Finding>,
}

impl Findings {
    /// Files it under its severity, and gives it its id.
    pub(super) fn push(&mut self, finding: Finding) {
        let tier = match finding.severity {
            Severity::Blocker => &mut self.blockers,
            Severity::MustFix => &mut self.must_fix,
            Severity::Recommended => &mut self.recommended,
            Severity::Nit => &mut self.nits,
            Severity::Boyscout => &mut self.boyscout,
        };
        tier.push(Finding {
            id: format!("{}{}", finding.severity.id_prefix(), tier.len() + 1),
            ..finding
        });
    }

    /// Those that have a finding, worst first.
    pub fn tiers(&self) -> impl Iterator<Item = (Severity, &[Finding])> {
        let tiers = [&self.blockers, &self.must_fix, &self.recommended, &self.nits, &self.boyscout];
        tiers.into_iter().filter_map(|tier| Some((tier.first()?.severity, tier.as_slice())))
    }

    /// Worst first.
    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.tiers().flat_map(|(_, tier)| tier)
    }
}

/// A finding that was raised and does not stand.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Overturned {
    pub reviewer: String,
    pub class: String,
    pub finding: String,
    /// `nando`, `grounding` or `user`.
    pub by: &'static str,
    pub reason: String,
    pub fingerprint: String,
    pub file: String,
    pub line: Option<u32>,
    pub severity: Severity,
    /// How a person overturned it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// The pull request under review adds that dismissal or comment itself.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub added_by_change: bool,
    #[serde(skip)]
    pub original: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// A file in `.squad/overturned/`.
    Dismissal,
    /// A `squad-ignore` comment in the code.
    Comment,
    /// `/squad overturn` on the pull request.
    Reply,
}

/// What `--fix` did with one finding's fix.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FixReport {
    pub round: u32,
    pub fingerprint: String,
    pub class: String,
    pub raised_by: String,
    pub file: String,
    /// Before that round's fixes.
    pub line: Option<u32>,
    pub title: String,
    pub outcome: FixOutcome,
    /// Why it is not applied.
    pub reason: Option<String>,
    pub commit: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FixOutcome {
    Applied,
    /// It broke the syntax or failed `validate`.
    Undone,
    /// It was not tried.
    Left,
}

impl Overturned {
    pub(super) fn new(original: Finding, by: &'static str, reason: String) -> Self {
        let Finding {
            raised_by: reviewer,
            class,
            title: finding,
            fingerprint,
            file,
            line,
            severity,
            ..
        } = original.clone();
        let (via, added_by_change) = (None, false);
        Self {
            reviewer,
            class,
            finding,
            by,
            reason,
            fingerprint,
            file,
            line,
            severity,
            via,
            added_by_change,
            original,
        }
    }

    pub(super) fn is_disputed_blocker(&self) -> bool {
        self.by == "nando" && self.severity == Severity::Blocker
    }

    pub fn reason_of_nando(&self) -> Option<String> {
        (self.by == "nando").then(|| self.reason.clone())
    }

    pub(super) fn case(&self) -> Case {
        Case { by: self.by.into(), reason: self.reason.clone(), ..Case::of(&self.original) }
    }
}

/// A request that a review expects to make.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PlannedCall {
    pub agent: String,
    pub model: String,
    pub chunk: String,
    pub file_count: usize,
    pub input_tokens: u32,
    /// Null for a model with no price.
    pub cost_usd: Option<f64>,
    #[serde(skip)]
    pub cost: Cost,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Opinion {
    pub verdict: String,
    pub summary: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Chunking {
    pub chunked: bool,
    pub strategy: Option<Strategy>,
    /// Together they hold each file that the `ignore` setting does not name.
    pub chunks: Vec<ChunkReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ChunkReport {
    pub label: String,
    pub file_count: usize,
    pub files: Vec<String>,
    pub routing_mode: Mode,
    pub routing_reason: String,
    pub verdict: Verdict,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CommitReport {
    pub sha: String,
    pub subject: String,
    pub verdict: Verdict,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct NotReviewed {
    pub file: String,
    pub reason: LeftOut,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ModelUse {
    pub name: String,
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// All of its answers came from the cache.
    pub cached: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Metadata {
    pub project: String,
    /// The branch that is checked out. Null on a detached HEAD and outside git.
    pub branch: Option<String>,
    /// The newest commit that the change holds or builds on.
    pub commit_sha: Option<String>,
    /// What was compared with what, for people.
    pub change: String,
    pub timestamp_utc: String,
    pub file_count: usize,
    /// Lines added plus lines removed.
    pub lines_changed: usize,
    pub duration_seconds: f64,
    /// From the tokens used, or with a `plan` the estimate. Null if a model has no price.
    pub cost_estimate_usd: Option<f64>,
}
