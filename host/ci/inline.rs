//! Decides which findings get a comment on their lines, and which earlier comments change.

use std::collections::{HashMap, HashSet};

use super::marker::{FINDING, Marker};
use crate::change::{Change, Side};
use crate::digest;
use crate::finding::{Finding, Severity};
use crate::forge::{Comment, FileDiff, Forge, LineComment};
use crate::output::comment;
use crate::review::Report;

/// More would bury the pull request, and meet a rate limit. The rest are in the summary.
const MOST_INLINE: usize = 50;
const OPEN: &str = "open";

pub(super) struct Plan<'a> {
    /// The fingerprints of the standing findings that have a comment already.
    pub commented: HashSet<&'a str>,
    /// Each with its fingerprint.
    pub new: Vec<(&'a str, LineComment<'a>)>,
    pub edits: Vec<Edit<'a>>,
}

pub(super) struct Edit<'a> {
    pub comment: &'a Comment,
    pub body: String,
    pub is_resolved: bool,
}

pub(super) struct Planner<'a> {
    pub forge: &'a dyn Forge,
    pub report: &'a Report,
    pub change: &'a Change,
    pub head: &'a str,
}

impl<'a> Planner<'a> {
    pub fn plan(&self, comments: &'a [Comment], diffs: &'a HashMap<String, FileDiff>) -> Plan<'a> {
        let report = self.report;
        let standing = report.findings.iter().map(|finding| (finding, None));
        let overturned = report.overturned_findings.iter().map(|it| (&it.original, Some(it)));
        let (mut by_fingerprint, mut by_anchor) = (HashMap::new(), HashMap::new());
        for raised in standing.chain(overturned) {
            by_fingerprint.entry(raised.0.fingerprint.as_str()).or_insert(raised);
            by_anchor.entry(raised.0.anchor.as_str()).or_insert(raised);
        }

        let mut plan = Plan { commented: HashSet::new(), new: Vec::new(), edits: Vec::new() };
        for (marker, own) in Marker::all(FINDING, comments) {
            let path = own.path.as_deref().unwrap_or_default();
            let renamed = || {
                let same_code = by_anchor.get(marker.get("anchor"))?;
                self.change.surroundings.read(path, Side::New).is_none().then_some(same_code)
            };
            let (state, note) = match by_fingerprint.get(marker.get("fingerprint")).or_else(renamed)
            {
                Some((finding, None)) => {
                    plan.commented.insert(&finding.fingerprint);
                    if marker.get("state") != OPEN {
                        let body = self.body(finding, None);
                        plan.edits.push(Edit { comment: own, body, is_resolved: false });
                    }
                    continue;
                }
                Some((_, Some(overturned))) => ("overturned", comment::overturned(overturned)),
                None if self.is_rewritten(path, marker.get("code")) => {
                    ("fixed", format!("**Fixed** as of {:.10}.", self.head))
                }
                None if self.would_have_found(&marker) => {
                    ("gone", format!("**No longer reported** as of {:.10}.", self.head))
                }
                None => continue,
            };
            if marker.get("state") != state {
                let said = own.body.split_once('\n').map_or("", |(_, said)| said);
                let body =
                    format!("{}\n{}", marker.with("state", state), comment::closed(&note, said));
                plan.edits.push(Edit { comment: own, body, is_resolved: true });
            }
        }

        let mut seen = HashSet::new();
        let placed = (report.findings.iter())
            .filter(|finding| seen.insert(&finding.fingerprint))
            .filter_map(|finding| {
                Some((finding.fingerprint.as_str(), self.place(finding, diffs)?))
            });
        let new = placed.take(MOST_INLINE).filter(|(print, _)| !plan.commented.contains(print));
        plan.new = new.collect();
        plan
    }

    fn place(
        &self,
        finding: &'a Finding,
        diffs: &'a HashMap<String, FileDiff>,
    ) -> Option<LineComment<'a>> {
        // The lines of a finding in one commit are not those of the head.
        if finding.severity == Severity::Boyscout || finding.commit.is_some() {
            return None;
        }
        let (diff, lines) = (diffs.get(&finding.file)?, finding.line?..=finding.end_line?);
        let anchor = diff.anchor(lines.clone())?;
        let (first_line, last_line) = (*anchor.start(), *anchor.end());
        let tag = (anchor == lines).then(|| self.forge.suggestion_tag(last_line - first_line + 1));
        let body = self.body(finding, tag.as_deref());
        Some(LineComment { path: &finding.file, diff, first_line, last_line, body })
    }

    fn body(&self, finding: &Finding, suggestion_tag: Option<&str>) -> String {
        let code = finding.source.as_ref().zip(finding.line.zip(finding.end_line));
        let code = code.map(|(text, (first, last))| {
            let lines: Vec<&str> = (first..=last).map(|line| text.line(line).trim()).collect();
            format!("{}:{}", lines.len(), code_digest(&lines))
        });
        let marker = Marker::new(FINDING)
            .with("fingerprint", &finding.fingerprint)
            .with("anchor", &finding.anchor)
            .with("code", &code.unwrap_or_default())
            .with("by", if finding.rule.is_some() { "rule" } else { "model" })
            .with("state", OPEN);
        format!("{marker}\n{}", comment::finding(finding, suggestion_tag))
    }

    /// Whether the flagged lines are nowhere in the file. A review that broke off cannot say that
    /// what took their place is better.
    fn is_rewritten(&self, path: &str, code: &str) -> bool {
        let Some((count, digest)) = code.split_once(':') else { return false };
        let text = self.change.surroundings.read(path, Side::New).unwrap_or_default();
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        self.report.errors.is_empty()
            && !lines.windows(count.parse().unwrap_or(1).max(1)).any(|it| code_digest(it) == digest)
    }

    /// Silence means nothing from a review that broke off, or from a model that was not asked.
    fn would_have_found(&self, marker: &Marker) -> bool {
        self.report.errors.is_empty()
            && (marker.get("by") == "rule" || !self.report.reviewers.is_empty())
    }
}

/// Short, so that it cannot confirm a guess at a secret on those lines.
fn code_digest(lines: &[&str]) -> String {
    digest::of_parts(lines)[..6].to_owned()
}
