//! Review-and-fix: applies the fixes that are safe, commits them, and reviews again.

mod draft;
mod trial;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;

use crate::finding::{Finding, Verdict};
use crate::git::{Repository, Target};
use crate::models::Cancel;
use crate::review::{FixOutcome, FixReport, Progress, Report};
use crate::sandbox::Plugins;
use crate::session::Session;
use crate::settings::Settings;
use crate::state::Event;
use crate::state::events::{EVENTS_FILE, FIX_APPLIED, FIX_ROUND};
use crate::wording::some_of;
use draft::Draft;
use trial::Trial;

pub const ROUNDS: u32 = 2;
const SUBJECT: &str = "chore(auto-fix): round ";

pub struct Fixer<'a> {
    pub session: &'a Session,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
    /// Whether to apply this patch to a tree that holds uncommitted work.
    pub confirm: &'a dyn Fn(&str) -> bool,
    /// Whether untracked files, and edits made meanwhile, are such work. In CI they are the job's.
    pub is_persons_tree: bool,
    /// The repository has a `validate` command, which may not run.
    pub lacks_validation: bool,
}

/// What has been tried so far.
#[derive(Default)]
pub struct Fixes {
    pub all: Vec<FixReport>,
    pub notices: Vec<String>,
    /// The newest that was made.
    pub commit: Option<String>,
    /// Why the job could not be finished.
    pub failure: Option<anyhow::Error>,
}

impl Fixer<'_> {
    /// One round. Gives whether it made a commit, which is then to be reviewed.
    pub fn round(&self, round: u32, report: &Report, fixes: &mut Fixes) -> Result<bool> {
        let repository = self.session.workspace.repository()?;
        // Those that were left may have been in another's way.
        let mut tried = std::mem::take(&mut fixes.all);
        tried.retain(|fix| fix.outcome != FixOutcome::Left);
        let known: HashSet<String> = tried.iter().map(|fix| fix.fingerprint.clone()).collect();
        fixes.all = tried;
        let is_new = |finding: &&Finding| {
            finding.fix.is_some()
                && finding.commit.is_none()
                && !known.contains(&finding.fingerprint)
        };
        let mut offered = report.findings.iter().filter(is_new).peekable();
        if offered.peek().is_none() {
            return Ok(false);
        }
        // After the first round, a new file is one that `validate` left.
        let is_clean = repository.is_clean(self.is_persons_tree && round == 1)?;
        let place = head(repository)?;
        let mut trial = Trial::new(self, Draft::new(&self.session.workspace.root, offered));
        let objection = if trial.draft.fixes.is_empty() {
            None
        } else if report.verdict == Verdict::Aborted {
            Some("the review is incomplete")
        } else if self.lacks_validation {
            Some("the repository's `validate` command is not trusted")
        } else if is_clean && round == 1 && is_own_commit(repository)? {
            Some("the last commit is an automatic fix already")
        } else if !is_clean && !(self.confirm)(&trial.draft.patch()) {
            Some("the tree holds uncommitted work, so it needs a yes or `--yes`")
        } else {
            None
        };

        let (is_tried, mut commit) = (objection.is_none() && !trial.draft.fixes.is_empty(), None);
        if let Some(reason) = objection {
            let left = std::mem::take(&mut trial.draft.fixes).into_iter();
            trial.draft.rejected.extend(left.map(|it| (it, FixOutcome::Left, reason.into())));
        } else if is_tried {
            trial.run()?;
        }
        let is_undisturbed = !self.is_persons_tree || is_undisturbed(&mut trial, is_clean)?;
        let has_moved = head(repository)? != place;
        if has_moved && is_clean && !trial.draft.fixes.is_empty() {
            trial
                .notices
                .push("HEAD moved while the fixes were tried, so none is committed".into());
        } else if is_clean && is_undisturbed && !trial.draft.fixes.is_empty() {
            match commit_fixes(repository, round, &trial.draft.fixes) {
                Ok(made) => commit = Some(made),
                Err(error) => {
                    let reason = self.plugins.secrets().masked(&format!("{error:#}"))?;
                    trial.undo(&reason).context(reason.clone())?;
                    fixes.failure = Some(anyhow!("the fixes could not be committed: {reason}"));
                }
            }
        }

        let applied = trial.draft.fixes.iter().map(|it| (*it, FixOutcome::Applied, None));
        let rejected = trial.draft.rejected.into_iter().map(|(it, how, why)| (it, how, Some(why)));
        let reports = applied.chain(rejected).map(|(finding, outcome, reason)| FixReport {
            round,
            fingerprint: finding.fingerprint.clone(),
            class: finding.class.clone(),
            raised_by: finding.raised_by.clone(),
            file: finding.file.clone(),
            line: finding.line,
            title: finding.title.clone(),
            commit: commit.clone().filter(|_| reason.is_none()),
            outcome,
            reason,
        });
        let reports: Vec<FixReport> = reports.collect();
        let failure = self.record(round, &reports).err();
        fixes
            .notices
            .extend(failure.map(|error| format!("the fixes were not recorded: {error:#}")));
        fixes.notices.extend(trial.notices);
        fixes.all.extend(reports);
        fixes.commit = commit.clone().or(fixes.commit.take());
        Ok(commit.is_some())
    }

    fn record(&self, round: u32, fixes: &[FixReport]) -> Result<()> {
        let with = |outcome| fixes.iter().filter(move |fix| fix.outcome == outcome);
        let [applied, undone, left] =
            [FixOutcome::Applied, FixOutcome::Undone, FixOutcome::Left].map(|it| with(it).count());
        let project = self.session.project(self.settings).filter(|_| applied + undone > 0);
        let Some(project) = project else { return Ok(()) };
        let event = |name, detail| Event::new(&project, "review", name, detail).line();
        let tally = json!({"round": round, "applied": applied, "undone": undone, "left": left});
        let each = with(FixOutcome::Applied).map(|fix| {
            let FixReport { raised_by, class, fingerprint, file, title, commit, .. } = fix;
            let detail = json!({
                "round": round, "reviewer": raised_by, "finding_class": class,
                "fingerprint": fingerprint, "file": file, "finding": title, "commit": commit,
            });
            event(FIX_APPLIED, detail)
        });
        project.lock(EVENTS_FILE)?.append([event(FIX_ROUND, tally)].into_iter().chain(each))
    }
}

/// The same change with the commits that will be added to it. A name such as `HEAD~3` would move.
pub fn target_with_fixes(repository: &Repository, target: &Target) -> Result<Target> {
    let up_to_head = |base: String, end: &str| {
        ensure!(
            repository.commit(end)? == repository.commit("HEAD")?,
            "`--fix` changes the working tree, so `{end}` must be checked out"
        );
        Ok(Target::Range { base, head: "HEAD".into() })
    };
    match target {
        Target::Patch { .. } => bail!("`--fix` cannot change a patch. Apply it first"),
        Target::Range { base, head } => up_to_head(repository.commit(base)?, head),
        Target::Commit(revision) => {
            let parent = repository.first_parent(&repository.commit(revision)?)?;
            up_to_head(parent.context("`--fix` needs a commit that has a parent")?, revision)
        }
        Target::WorkingTree { since: Some(since) } => {
            Ok(Target::WorkingTree { since: repository.commit(since).ok() })
        }
        other => Ok(other.clone()),
    }
}

/// Whether the fixed files hold nothing but the fixes, as their commit must.
fn is_undisturbed(trial: &mut Trial, would_commit: bool) -> Result<bool> {
    let saved = Vec::from_iter(trial.saved_meanwhile()?);
    saved.iter().try_for_each(|path| trial.drop_those_saved_over(path))?;
    if would_commit && !saved.is_empty() {
        trial.notices.push(format!(
            "nothing is committed, as an editor or `validate` changed {} while the fixes were tried",
            some_of(&saved, 3)
        ));
    }
    Ok(saved.is_empty())
}

/// Its branch and its commit.
fn head(repository: &Repository) -> Result<[Option<String>; 2]> {
    Ok([repository.current_branch()?, repository.commit("HEAD").ok()])
}

fn is_own_commit(repository: &Repository) -> Result<bool> {
    let last = repository.commits(&["--max-count=1", "HEAD"])?;
    Ok(last.iter().any(|commit| commit.message.starts_with(SUBJECT)))
}

/// The message holds no words of a model, which a forge would act on: `fixes #1`, `[skip ci]`.
fn commit_fixes(repository: &Repository, round: u32, fixes: &[&Finding]) -> Result<String> {
    let paths: BTreeSet<&str> = fixes.iter().map(|fix| fix.file.as_str()).collect();
    let trailers: String =
        fixes.iter().map(|it| format!("Squad-Fix: {}\n", it.fingerprint)).collect();
    repository.commit_files(&Vec::from_iter(paths), &format!("{SUBJECT}{round}\n\n{trailers}"))
}
