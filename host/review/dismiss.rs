//! Decides whether a person has overturned a finding, and whether their word counts.

use super::Engine;
use super::pass::Pass;
use super::report::{Overturned, Via};
use crate::change::{Change, Hunk, LeftOut, Side};
use crate::finding::Finding;
use crate::state::Dismissals;

/// What a pull request says of its own findings, beside the dismissals of its base.
#[derive(Default)]
pub struct PullRequestOverturns {
    /// Replies from people with write access.
    pub replies: Dismissals,
    /// The dismissals at its head.
    pub committed: Dismissals,
    /// What it adds is then only a request.
    pub is_from_fork: bool,
    /// A commit on its own cannot tell the base's comments from those of the commit before.
    pub is_by_commit: bool,
}

impl Pass<'_> {
    /// Lists the finding as overturned if it is, and otherwise notes a fork's request for that.
    pub fn dismiss(&mut self, finding: &mut Finding, engine: &Engine) -> bool {
        let is_gone = |path: &str| self.change.surroundings.read(path, Side::New).is_none();
        let old_path = self.change.file(&finding.file).and_then(|file| file.old_path.as_deref());
        let reason =
            |of: &Dismissals| of.of(finding, old_path, is_gone).map(|case| case.reason.clone());
        let pull_request = engine.pull_request;
        let is_new = pull_request
            .is_some_and(|it| it.is_by_commit || is_newly_excused(self.change, finding));
        let comment = |is_added| finding.excuse.clone().filter(|_| is_new == is_added);
        let given = [
            (comment(false), Via::Comment, false),
            (reason(engine.dismissals), Via::Dismissal, false),
            (pull_request.and_then(|it| reason(&it.replies)), Via::Reply, false),
            (comment(true), Via::Comment, true),
            (pull_request.and_then(|it| reason(&it.committed)), Via::Dismissal, true),
        ];
        let first = given.into_iter().find_map(|(reason, via, added)| Some((reason?, via, added)));
        let Some((reason, via, added_by_change)) = first else { return false };
        let reason = engine.plugins.secrets().masked(&reason).unwrap_or_default();
        if added_by_change && pull_request.is_some_and(|it| it.is_from_fork) {
            finding.overturn_requested = Some(reason);
            return false;
        }
        let is_listed = finding.rule.is_none()
            && self.overturned.iter().any(|old| old.fingerprint == finding.fingerprint);
        let new = Overturned::new(finding.clone(), "user", reason);
        self.overturned.extend((!is_listed).then_some(Overturned {
            via: Some(via),
            added_by_change,
            ..new
        }));
        true
    }
}

/// Whether the change wrote the finding's `squad-ignore` comment, or changed what an old one covers.
fn is_newly_excused(change: &Change, finding: &Finding) -> bool {
    let (Some(file), Some(comment), Some((first, last))) =
        (change.file(&finding.file), finding.excuse_line(), finding.line.zip(finding.end_line))
    else {
        return false;
    };
    // A finding can lie in a file that was not compared, such as an ignored one.
    let Some(text) = &file.new else { return file.left_out != Some(LeftOut::RenamedOnly) };
    let covered = first.min(comment + 1)..=last;
    let removes_from_it = |hunk: &Hunk| {
        hunk.new.is_empty() && covered.contains(&hunk.new.start.min(text.line_count()))
    };
    file.touches(&(first.min(comment)..=last)) || file.hunks.iter().any(removes_from_it)
}
